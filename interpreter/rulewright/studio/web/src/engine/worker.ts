/** Starts Python from the packs that it is sent, and passes messages to studio/worker.py. */

import { unzipSync } from "fflate";
import { loadPyodide, type PyodideAPI } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import type { FromWorker, ToWorker } from "./wire";

interface PythonWorker {
  clear(): void;
  rpc(line: string): void;
  lsp(message: string): void;
}

const SITE = "/engine";
const HOME = "/rules";

let python: PyodideAPI;
let worker: PythonWorker;
let turn = Promise.resolve();

function post(kind: FromWorker["kind"], text = ""): void {
  postMessage({ kind, text } satisfies FromWorker);
}

function die(error: unknown): void {
  post("dead", String(error));
  close();
}

async function unpacked(pack: Blob): Promise<Record<string, Uint8Array>> {
  return unzipSync(new Uint8Array(await pack.arrayBuffer()));
}

function write(folder: string, files: Iterable<[string, string | Uint8Array]>): void {
  for (const [name, content] of files) {
    const path = `${folder}/${name}`;
    python.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    python.FS.writeFile(path, content);
  }
}

async function start(packs: Extract<ToWorker, { kind: "start" }>): Promise<void> {
  const runtime = await unpacked(packs.runtime);
  // Pyodide can only be given its files by address. After this, the worker can reach no network.
  globalThis.fetch = async (address) => {
    const file = runtime[String(address).split("/").at(-1) ?? ""] as BodyInit;
    return new Response(file, { headers: { "Content-Type": "application/wasm" } });
  };
  python = await loadPyodide({
    indexURL: "pack:/",
    createPyodideModule,
    lockFileContents: new TextDecoder().decode(runtime["pyodide-lock.json"]),
    env: { HOME, PYTHONPATH: SITE, XDG_CACHE_HOME: `${SITE}/cache` },
  });
  write(SITE, Object.entries(await unpacked(packs.libraries)));
  write(SITE, Object.entries(await unpacked(packs.engine)));
  // A ruleset's folder is no place to import from.
  python.runPython("import importlib, sys; sys.path.remove(''); importlib.invalidate_caches()");
  // Imports and states live long, and sweeping them often is slow.
  python.runPython("import gc; gc.set_threshold(100_000)");
  worker = python.pyimport("rulewright.studio.worker").Worker(post, packs.language);
  post("ready");
}

async function handle(message: ToWorker): Promise<void> {
  switch (message.kind) {
    case "start":
      return start(message);
    case "files":
      worker.clear();
      return write(HOME, message.files);
    case "rpc":
      return worker.rpc(message.text);
    case "lsp":
      return worker.lsp(message.text);
  }
}

addEventListener("message", (event: MessageEvent<ToWorker>) => {
  turn = turn.then(() => handle(event.data)).catch(die);
});
// The language server also works from timers.
addEventListener("error", (event) => die(event.message));
addEventListener("unhandledrejection", (event) => die(event.reason));
