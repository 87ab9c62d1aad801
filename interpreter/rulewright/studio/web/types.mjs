// Writes src/generated/ for the type checker: the types of schemas/, and the editors' grammar.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

const root = new URL("../../../../", import.meta.url);
const output = new URL("src/generated/", import.meta.url);
const read = (name) =>
  // Every field has a title, and each would become a type.
  JSON.parse(readFileSync(new URL(`schemas/${name}.schema.json`, root), "utf8"), (key, value) =>
    key === "title" && typeof value === "string" ? undefined : value,
  );

mkdirSync(output, { recursive: true });
copyFileSync(new URL("dsl/vscode/rules.tmLanguage.json", root), new URL("grammar.json", output));
for (const file of readdirSync(new URL("schemas/", root))) {
  const name = file.replace(".schema.json", "");
  const types = await compile(read(name), "Schema", { format: false, bannerComment: "" });
  writeFileSync(new URL(`${name}.ts`, output), types);
}

const methods = Object.entries(read("rpc-request").anyOf[0].discriminator.mapping).map(
  ([method, place]) => {
    const name = place.match(/(\w+)Request$/)[1];
    const [params, result] = [`Requests.${name}Request`, `Responses.${name}Response`];
    return `  "${method}": { params: ${params}["params"]; result: ${result}["result"] };`;
  },
);
const lines = [
  'import type * as Requests from "./rpc-request";',
  'import type * as Responses from "./rpc-response";',
  "export interface Methods {",
  ...methods,
  "}",
];
writeFileSync(new URL("methods.ts", output), lines.join("\n"));
