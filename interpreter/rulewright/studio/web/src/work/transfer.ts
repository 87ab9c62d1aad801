/** Rulesets on their way in and out: as files, as a zip archive and as a link. */

import { unzipSync, zipSync } from "fflate";
import { download } from "../ui/download";
import {
  bytesOf,
  type Content,
  contentOf,
  type Files,
  fromBase64,
  isFileName,
  MOST_BYTES,
  MOST_FILE_BYTES,
  type Rules,
  stemOf,
  toBase64,
} from "./files";

export class Unreadable extends Error {
  readonly reason: "damaged" | "large" | "sort" | "noRules";

  constructor(reason: Unreadable["reason"], name = "") {
    super(name);
    this.reason = reason;
  }
}

const MOST_FILES = 200;

export function downloadRules({ main, files }: Rules): void {
  if (files.size > 1) download(`${stemOf(main)}.zip`, zipped(files));
  else download(`${stemOf(main)}.rules`, files.get(main) ?? "");
}

export async function readFiles(chosen: Iterable<File>): Promise<Files> {
  const files = new Map<string, Content>();
  for (const file of chosen) {
    const isArchive = file.name.toLowerCase().endsWith(".zip");
    if (!isArchive && !isFileName(file.name)) throw new Unreadable("sort", file.name);
    if (file.size > MOST_FILE_BYTES) throw new Unreadable("large", file.name);
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (!isArchive) files.set(file.name, contentOf(file.name, bytes));
    else for (const entry of unzipped(bytes, file.name)) files.set(...entry);
  }
  return files;
}

/** The first file is the rule file that no other names. */
export function rulesFrom(files: Files): Rules {
  const names = [...files.keys()].filter((name) => name.endsWith(".rules"));
  const isUsed = (name: string) =>
    names.some(
      (other) =>
        other !== name &&
        files
          .get(other)
          ?.toString()
          .includes(`${stemOf(name)}.rules"`),
    );
  const main = names.find((name) => !isUsed(name)) ?? names[0];
  if (!main) throw new Unreadable("noRules");
  return { main, files };
}

/** All of it is in the fragment, which a browser sends to no server. */
export function linkTo({ main, files }: Rules, question: Record<string, string>): string {
  const data = toBase64(zipped(files))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
  const fragment = new URLSearchParams({ ...question, main, rules: data });
  return new URL(`#${fragment}`, location.href).href;
}

export function rulesInLink(fragment: URLSearchParams): Rules {
  const data = (fragment.get("rules") ?? "").replaceAll("-", "+").replaceAll("_", "/");
  if (!/^[\w+/]*$/.test(data) || data.length % 4 === 1) throw new Unreadable("damaged");
  const [main, files] = [fragment.get("main") ?? "", unzipped(fromBase64(data), "")];
  if (!main.endsWith(".rules") || !files.has(main)) throw new Unreadable("damaged");
  return { main, files };
}

function zipped(files: Files): Uint8Array {
  const entries = [...files].map(([name, content]) => [name, bytesOf(content)]);
  // With a fixed time, the same rules give the same link.
  return zipSync(Object.fromEntries(entries), { level: 9, mtime: new Date(2000, 0, 1) });
}

function unzipped(archive: Uint8Array, name: string): Files {
  let [size, count] = [0, 0];
  try {
    const files = unzipSync(archive, {
      filter(file) {
        if (!isFileName(file.name)) return false;
        const length = Math.max(file.originalSize, file.size);
        size += length;
        if (length > MOST_FILE_BYTES || size > MOST_BYTES || ++count > MOST_FILES) {
          throw new Unreadable("large", file.name);
        }
        return true;
      },
    });
    return new Map(Object.entries(files).map(([path, bytes]) => [path, contentOf(path, bytes)]));
  } catch (error) {
    throw error instanceof Unreadable ? error : new Unreadable("damaged", name);
  }
}
