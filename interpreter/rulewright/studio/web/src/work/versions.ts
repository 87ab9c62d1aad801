/** Earlier states of a ruleset, which can be brought back. */

import { areSame, type Rules } from "./files";
import { type Kept, newId, Shelf } from "./store";

export type Reason = "editing" | "replaced" | "tab" | "disk";

export interface Version extends Kept {
  rules: Rules;
  reason: Reason;
}

export const versions = new Shelf<Version>("versions");

const MOST_VERSIONS = 60;
const ALWAYS_KEPT = 20;

export async function keepVersion(project: string, rules: Rules, reason: Reason): Promise<void> {
  const kept = await versions.list(project);
  if (kept[0] && areSame(kept[0].rules, rules)) return;
  // The store itself tells the page when it cannot keep something.
  await versions.put({ id: newId(), project, revision: 0, rules, reason }).catch(() => {});
  if (kept.length >= MOST_VERSIONS) await versions.delete(leastMissed(kept));
}

/** The one closest in time to the one before it, so that old versions thin out and do not end. */
function leastMissed(kept: Version[]): string {
  const gaps = kept.slice(ALWAYS_KEPT, -1).map((version, place) => ({
    id: version.id,
    gap: version.time - (kept[ALWAYS_KEPT + place + 1]?.time ?? 0),
  }));
  return gaps.reduce((best, each) => (each.gap < best.gap ? each : best)).id;
}
