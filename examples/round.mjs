// Plays one round of JDR Express through `rulewright rpc`, with a save and a restore at each
// question. It needs Node 18 or later, and no packages.
//
//     node examples/round.mjs [SEED]
//
// RULEWRIGHT names the command, if it is not on the PATH.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const server = spawn(process.env.RULEWRIGHT ?? "rulewright", ["rpc"], {
  stdio: ["pipe", "pipe", "inherit"],
});
const waiting = new Map();
let lastId = 0;

function call(method, params) {
  const id = ++lastId;
  server.stdin.write(JSON.stringify({ jsonrpc: "2.0", id, method, params }) + "\n");
  return new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
}

createInterface({ input: server.stdout }).on("line", (line) => {
  const { id, result, error } = JSON.parse(line);
  const { resolve, reject } = waiting.get(id);
  waiting.delete(id);
  if (error) reject(Object.assign(new Error(error.message), error.data));
  else resolve(result);
});

function abandon(error) {
  for (const { reject } of waiting.values()) reject(error);
}
server.on("error", abandon);
server.on("exit", () => abandon(new Error("rulewright has stopped")));

const { ruleset } = await call("ruleset.load", { name: "jdr-express" });
let { game } = await call("game.new", { ruleset, seed: process.argv[2] ?? null });

// Plays one step to its end, taking the default answer to each question.
async function play(method, params) {
  let result = await call(method, { game, ...params });
  for (;;) {
    for (const event of result.events) console.log(`  ${event.text}`);
    if (!result.question) return result.value;
    const save = await call("game.save", { game });
    await call("game.close", { game });
    const restored = await call("game.restore", { ruleset, save });
    game = restored.game;
    result = await call("game.answer", { game, answer: restored.question.default });
  }
}

const fighters = [];
for (const source of ["Assassin", "Capitaine"]) fighters.push(await play("game.add", { source }));
const order = await play("game.do", { action: "initiative", arguments: { fighters } });

await play("game.start", { period: "round" });
for (const attacker of order) {
  const target = order.find((name) => name !== attacker);
  try {
    const wound = await play("game.do", { action: "attack", arguments: { attacker, target } });
    console.log(`${attacker} attacks ${target}: ${wound}`);
  } catch (error) {
    if (error.code !== "refused") throw error;
    console.log(`${attacker} cannot attack: ${error.message}`);
  }
}
await play("game.end", { period: "round" });

for (const { name, fields } of (await call("game.view", { game })).entities) {
  console.log(`${name} ends the round with Defence ${fields.defence.text}`);
}
server.stdin.end();
