/** A ruleset that `rulewright studio` serves from disk. Until it is saved, the browser has it. */

import { computed, signal } from "@preact/signals";
import { setting } from "../ui/settings";
import {
  bytesOf,
  contentOf,
  type Files,
  fromBase64,
  isSame,
  projectId,
  rules,
  toBase64,
  withFile,
} from "./files";
import { change, newProject, type Project, projects, saved } from "./project";
import { type Kept, Shelf } from "./store";
import { keepVersion } from "./versions";

interface Reply {
  id: string;
  main: string;
  revision: string;
  /** Left out if the revision is the one known. */
  files?: Record<string, string>;
}

interface Disk {
  project: string;
  main: string;
  revision: string;
  files: Files;
}

/** The files as they last were on disk, which tells an edit here from one there. */
interface Base extends Kept {
  files: Files;
}

const LOOK_EVERY = 1_500;
const PREFIX = "disk ";
const bases = new Shelf<Base>("bases");
const disk = signal<Disk | null>(null);
/** Files that the last save passed over, as the ruleset does not name them. */
const passedOver = signal<Files>(new Map());
/** Stands in for the store, where the browser keeps nothing. */
let lastBase: Base | undefined;

export const token = setting("token", "");
export const isFromDisk = computed(() => projectId.value.startsWith(PREFIX));
export const isConnected = computed(() => disk.value?.project === projectId.value);
/** Files that have changed both here and on disk. */
export const clashes = signal<string[]>([]);
export const unsaved = computed(() =>
  [...rules.value.files]
    .filter(([name, content]) => !isSame(content, disk.value?.files.get(name)))
    .filter(([name, content]) => !isSame(content, passedOver.value.get(name)))
    .map(([name]) => name),
);

/** The ruleset that is being served, with any edits that were left unsaved. */
export async function servedProject(): Promise<Project | undefined> {
  const found = await look();
  if (!found) return undefined;
  const { project, main, files } = found;
  return (await projects.get(project)) ?? newProject({ main, files }, project);
}

export async function followDisk(): Promise<void> {
  if (isFromDisk.peek() && token.peek() && !document.hidden) await alone(update);
  setTimeout(followDisk, LOOK_EVERY);
}

/** Gives the files that were not written, or null if a change on disk must be settled first. */
export function saveToDisk(): Promise<string[] | null> {
  return alone(async () => {
    await update();
    const before = disk.peek();
    if (!before || !isConnected.peek()) throw new Error();
    if (clashes.peek().length) return null;
    const changed = [...rules.peek().files].filter(([n, c]) => !isSame(c, before.files.get(n)));
    const files = Object.fromEntries(changed.map(([name, c]) => [name, toBase64(bytesOf(c))]));
    const id = before.project.slice(PREFIX.length);
    const response = await ask("PUT", JSON.stringify({ id, revision: before.revision, files }));
    if (response.status === 409) return update().then(() => null);
    if (!response.ok) throw new Error(await response.text());
    const after = read(await response.json());
    passedOver.value = new Map(changed.filter(([name]) => !after.files.has(name)));
    // Files that the ruleset has dropped stay in the editor, and those that it has gained come in.
    const base = new Map([...before.files, ...changed].filter(([name]) => after.files.has(name)));
    await merge(after, base);
    return changed.map(([n]) => n).filter((n) => !after.files.has(n) && !before.files.has(n));
  });
}

export function settleClash(winner: "mine" | "theirs"): Promise<void> {
  return alone(() => update(winner));
}

/** Two tabs share one base. */
function alone<T>(work: () => Promise<T>): Promise<T> {
  return navigator.locks.request("rulewright disk", work) as Promise<T>;
}

function ask(method: string, body?: string): Promise<Response> {
  const known = disk.peek()?.revision ?? "";
  const headers = { Authorization: `Bearer ${token.peek()}`, "Known-Revision": known };
  return fetch("ruleset", { method, headers, body, signal: AbortSignal.timeout(15_000) });
}

function read({ id, main, revision, files }: Reply): Disk {
  const known = disk.peek();
  if (!files && known?.project === PREFIX + id) return known;
  const entries = Object.entries(files ?? known?.files ?? {});
  const contents = new Map(
    entries.map(([name, data]) => [name, contentOf(name, fromBase64(data))]),
  );
  disk.value = { project: PREFIX + id, main, revision, files: contents };
  return disk.value;
}

async function look(): Promise<Disk | null> {
  const response = await ask("GET").catch(() => null);
  const reply: Reply | null = response?.ok ? await response.json().catch(() => null) : null;
  if (reply) return read(reply);
  disk.value = null;
  return null;
}

async function update(winner?: "mine" | "theirs"): Promise<void> {
  const now = await look();
  if (!now) return;
  const base = (await bases.get(now.project)) ?? (lastBase?.id === now.project ? lastBase : null);
  await merge(now, base?.files ?? new Map(), winner);
}

async function merge(now: Disk, base: Files, winner?: "mine" | "theirs"): Promise<void> {
  if (now.project !== projectId.peek()) return;
  const mine = rules.peek();
  const moved = [...new Set([...base.keys(), ...now.files.keys()])].filter(
    (name) => !isSame(base.get(name), now.files.get(name)),
  );
  const differing = moved.filter((name) => !isSame(mine.files.get(name), now.files.get(name)));
  const both = differing.filter((name) => !isSame(mine.files.get(name), base.get(name)));
  const taken = winner === "theirs" ? differing : differing.filter((name) => !both.includes(name));
  clashes.value = winner ? [] : both;
  if (clashes.peek().length) return;
  // Some editors remove a file for a moment as they save it.
  const next = now.files.has(now.main)
    ? taken.reduce((all, name) => withFile(all, name, now.files.get(name)), mine)
    : mine;
  if (next !== mine) change(next, "disk");
  if (winner === "mine")
    await keepVersion(now.project, { main: now.main, files: now.files }, "disk");
  if (now.files.has(now.main) && (moved.length || lastBase?.files !== now.files)) {
    await saved();
    const revision = (await bases.get(now.project))?.revision ?? 0;
    lastBase = { id: now.project, project: now.project, revision, time: 0, files: now.files };
    await bases.put(lastBase).catch(() => {});
  }
}
