// Bundles the entries of the sources in one folder into another, and lists the packages used.
import { writeFileSync } from "node:fs";
import { join, parse, resolve } from "node:path";
import { build } from "esbuild";

const [sources, output, ...entries] = process.argv.slice(2);
const result = await build({
  absWorkingDir: sources,
  entryPoints: entries.map((entry) => ({ in: `src/${entry}`, out: parse(entry).name })),
  outdir: output,
  nodePaths: [resolve("node_modules")],
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  loader: { ".rules": "text" },
  // Pyodide imports these only under Node.
  external: ["node:*", "ws"],
  metafile: true,
}).catch(() => process.exit(1));

const names = Object.keys(result.metafile.inputs).flatMap(
  (path) => path.match(/.*node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1] ?? [],
);
writeFileSync(join(output, "packages.txt"), [...new Set(names)].sort().join("\n"));
