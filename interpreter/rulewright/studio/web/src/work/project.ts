/** The open ruleset, kept in the browser at every change. */

import { batch, signal } from "@preact/signals";
import { setting } from "../ui/settings";
import { areSame, projectId, type Rules, rules } from "./files";
import { Conflict, type Kept, newId, Shelf } from "./store";
import { keepVersion, type Reason } from "./versions";

export interface Project extends Kept {
  rules: Rules;
}

export const projects = new Shelf<Project>("projects");
/** What another tab has kept, while this one had other changes. Neither is lost. */
export const rival = signal<Project | null>(null);
/** Counts the changes taken from other tabs. */
export const takenFromTabs = signal(0);

const VERSION_EVERY = 2 * 60_000;
const lastInTab = setting("project", "", "sessionStorage");
const lastOpened = setting("project", "");

/** The record as this tab last saw it in the store. */
let kept: Project | undefined;
let versionTime = 0;
let saving = Promise.resolve();

export function isUnkept(): boolean {
  return kept !== undefined && (kept.revision === 0 || kept.rules !== rules.peek());
}

export async function open(project: Project): Promise<void> {
  await saved();
  if (rival.peek()) await keepVersion(projectId.peek(), rules.peek(), "tab");
  versionTime = 0;
  lastInTab.value = lastOpened.value = project.id;
  take(project);
  await saved();
}

/** Never replaces anything: the rules become a new ruleset, unless the same one is kept already. */
export async function openCopy(copy: Rules): Promise<void> {
  await saved();
  const same = (await projects.list()).find(
    (each) => !each.id.startsWith("disk") && areSame(each.rules, copy),
  );
  await open(same ?? newProject(copy));
}

export function newProject(copy: Rules, id = newId()): Project {
  return { id, project: id, revision: 0, time: Date.now(), rules: copy };
}

export async function lastProject(): Promise<Project | undefined> {
  const last = (await projects.get(lastInTab.value)) ?? (await projects.get(lastOpened.value));
  return last ?? (await projects.list())[0];
}

/** A `reason` keeps the present state as a version, however recent the last one is. */
export function change(next: Rules, reason?: Reason): void {
  const old = rules.peek();
  const isDue = Date.now() - versionTime > VERSION_EVERY || sizeOf(next) < sizeOf(old) * 0.7 - 50;
  if (reason || isDue) {
    versionTime = Date.now();
    void keepVersion(projectId.peek(), old, reason ?? "editing");
  }
  rules.value = next;
  void saved();
}

export function saved(): Promise<void> {
  saving = saving.then(save);
  return saving;
}

export async function settle(winner: "mine" | "theirs"): Promise<void> {
  const theirs = (await projects.get(projectId.peek())) ?? rival.peek();
  if (!theirs) return;
  const mine = rules.peek();
  await keepVersion(theirs.id, winner === "mine" ? theirs.rules : mine, "tab");
  take(theirs, winner === "mine" ? rules.peek() : theirs.rules);
  await saved();
}

function take(project: Project, shown = project.rules): void {
  kept = project;
  batch(() => {
    projectId.value = project.id;
    rules.value = shown;
    rival.value = null;
  });
}

async function save(): Promise<void> {
  if (!kept || !isUnkept() || rival.peek()) return;
  const [before, mine] = [kept, rules.peek()];
  try {
    const after = await projects.put({ ...before, rules: mine });
    if (kept === before) kept = after;
  } catch (error) {
    if (!(error instanceof Conflict) || kept !== before) return;
    const theirs: Project = error.theirs;
    if (areSame(theirs.rules, mine) || areSame(theirs.rules, before.rules)) {
      kept = theirs;
      return save();
    }
    rival.value = theirs;
    await keepVersion(before.id, mine, "tab");
  }
}

function sizeOf({ files }: Rules): number {
  return [...files.values()].reduce((size, content) => size + content.length, 0);
}

projects.watch(async (id) => {
  const theirs = id === kept?.id && (await projects.get(id));
  if (!theirs || id !== kept?.id || theirs.revision <= kept.revision || isUnkept()) return;
  if (!areSame(theirs.rules, kept.rules)) takenFromTabs.value++;
  take(theirs);
});
