// Runs jobs of python.py under Pyodide. Each is a line of JSON: its name, then its folders, which
// are mounted at /0, /1 and so on.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { loadPyodide } from "pyodide";

// Columns for tracebacks would be a quarter of the bytecode's size.
const env = { XDG_CACHE_HOME: "/0", PYTHONDONTWRITEBYTECODE: "1", PYTHONNODEBUGRANGES: "1" };
const python = await loadPyodide({ env });
try {
  python.runPython(readFileSync(new URL("python.py", import.meta.url), "utf8"));
  for await (const line of createInterface({ input: process.stdin })) {
    const [job, ...folders] = JSON.parse(line);
    for (const [place, folder] of folders.entries()) python.mountNodeFS(`/${place}`, folder);
    python.globals.get("run")(job);
    for (const place of folders.keys()) python.FS.unmount(`/${place}`);
    console.log("done");
  }
} catch (error) {
  // Left to itself, Node would print the line of the throw, which is all of Pyodide.
  console.error(error.message);
  process.exitCode = 1;
  process.stdin.destroy();
}
