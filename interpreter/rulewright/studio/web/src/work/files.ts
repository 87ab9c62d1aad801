/** A ruleset's files. Nothing here is changed in place, so that `===` tells if it has changed. */

import { computed, signal } from "@preact/signals";

/** Text keeps its byte order mark and its line endings. A workbook is bytes. */
export type Content = string | Uint8Array;
export type Files = ReadonlyMap<string, Content>;

export interface Rules {
  readonly main: string;
  readonly files: Files;
}

/** The ruleset that every screen and both workers are about. */
export const rules = signal<Rules>({ main: "", files: new Map() });
/** What it is kept under, in the store. */
export const projectId = signal("");
export const title = computed(() => titleOf(rules.value));

/** The engine's own limits, which are also what a page can hold with ease. */
export const MOST_FILE_BYTES = 5_000_000;
export const MOST_BYTES = 20_000_000;
export const TEXT_SUFFIXES = [
  ".rules",
  ".csv",
  ".tsv",
  ".md",
  ".markdown",
  ".txt",
  ".json",
  ".toml",
  ".po",
];
export const SUFFIXES = [...TEXT_SUFFIXES, ".xlsx"];

export function titleOf({ main, files }: Rules): string {
  const written = /^\ufeff?ruleset +["“«](.{1,80}?)["”»]/m.exec(String(files.get(main)));
  return written?.[1]?.trim() || stemOf(main);
}

export function stemOf(name: string): string {
  return name.replace(/^.*\/|\.[^.]*$/g, "");
}

export function hasSuffix(name: string, suffixes: string[]): boolean {
  return suffixes.some((suffix) => name.toLowerCase().endsWith(suffix));
}

/** A path that stays inside the ruleset's folder, with no folder that could also be a file. */
export function isFileName(name: string): boolean {
  const parts = name.split("/");
  return (
    name.length <= 200 &&
    name.isWellFormed() &&
    hasSuffix(name, SUFFIXES) &&
    parts.every((part) => /^[^.\\\p{Cc}][^\\\p{Cc}]*$/u.test(part)) &&
    !parts.slice(0, -1).some((part) => hasSuffix(part, SUFFIXES))
  );
}

export function contentOf(name: string, bytes: Uint8Array): Content {
  if (hasSuffix(name, [".xlsx"])) return bytes;
  const mark = String(bytes.subarray(0, 2));
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[mark] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** From what `ruleset_pack` in site.py wrote. */
export function rulesOfPack(packed: ReadonlyMap<string, Uint8Array>): Rules {
  const files = new Map<string, Content>();
  for (const [name, bytes] of packed) {
    if (name !== "main") files.set(name.slice("files/".length), contentOf(name, bytes));
  }
  return { main: new TextDecoder().decode(packed.get("main")), files };
}

export function bytesOf(content: Content): Uint8Array {
  return typeof content === "string" ? new TextEncoder().encode(content) : content;
}

export function isSame(one: Content | undefined, other: Content | undefined): boolean {
  if (typeof one !== "object" || typeof other !== "object") return one === other;
  return one.length === other.length && one.every((byte, place) => byte === other[place]);
}

export function areSame(one: Rules, other: Rules): boolean {
  return (
    one.main === other.main &&
    one.files.size === other.files.size &&
    [...one.files].every(([name, content]) => isSame(content, other.files.get(name)))
  );
}

export function withFile(old: Rules, name: string, content: Content | undefined): Rules {
  const files = new Map(old.files);
  if (content === undefined) files.delete(name);
  else files.set(name, content);
  return { main: old.main, files };
}

export function toBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export function fromBase64(text: string): Uint8Array {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}
