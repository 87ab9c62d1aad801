// Runs a job of python.py under Pyodide, with each folder mounted at /0, /1 and so on.
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [job, ...folders] = process.argv.slice(2);
// Columns for tracebacks would be a quarter of the bytecode's size.
const env = { XDG_CACHE_HOME: "/0", PYTHONDONTWRITEBYTECODE: "1", PYTHONNODEBUGRANGES: "1" };
const python = await loadPyodide({ env });
for (const [place, folder] of folders.entries()) python.mountNodeFS(`/${place}`, folder);
try {
  python.runPython(readFileSync(new URL("python.py", import.meta.url), "utf8"));
  python.globals.get("run")(job);
} catch (error) {
  // Left to itself, Node would print the line of the throw, which is all of Pyodide.
  console.error(error.message);
  process.exitCode = 1;
}
