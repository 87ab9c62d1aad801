/** The account of a whole game. The engine tells each step once, so the page keeps the words. */

import type { Session } from "../engine";
import type { Line as WholeLine } from "../generated/account";

/** Whose eyes the screen is for: one of these two, or an entity's name. */
export type Viewer = string;
export const GM = "gm";
export const EVERYONE = "";

export interface Line extends Pick<WholeLine, "kind" | "text" | "depth"> {
  faces: (number | string)[];
}

/** What one call told. Viewers who are not in `own` get `shared`. */
export interface Passage {
  shared: Line[];
  own: [Viewer, Line[]][];
}

/** One step with its answers, which is what one undo takes back. */
export interface Entry {
  id: string;
  action?: string;
  isWaiting: boolean;
  passages: Passage[];
}

/** The whole account is written to the store at every step. */
const MOST_LINES = 10_000;

export function viewersOf(viewer: Viewer): string[] {
  return viewer === EVERYONE ? [] : [viewer];
}

export function linesOf(entry: Entry, viewer: Viewer): Line[] {
  return entry.passages.flatMap(({ shared, own }) => new Map(own).get(viewer) ?? shared);
}

export function withEntry(account: Entry[], entry: Entry): Entry[] {
  const sizeOf = ({ passages }: Entry) =>
    passages.flatMap(({ shared, own }) => [...shared, ...own.flatMap(([, lines]) => lines)]).length;
  let room = MOST_LINES - sizeOf(entry);
  const lastDropped = account.findLastIndex((each) => {
    room -= 1 + sizeOf(each);
    return room < 0;
  });
  return [...account.slice(lastDropped + 1), entry];
}

/** Asks for each player's own account only where the step had something secret. */
export async function latestPassage(
  call: Session["call"],
  game: number,
  whole: WholeLine[],
): Promise<Passage> {
  const seenBy = async (viewers: string[]) =>
    ((await call("game.latest", { game, viewers, account: true })).account ?? []).map(short);
  const [all, shared] = [whole.map(short), await seenBy([])];
  if (JSON.stringify(all) === JSON.stringify(shared)) return { shared, own: [] };
  const own: Passage["own"] = [[GM, all]];
  for (const { name } of (await call("game.view", { game })).entities) {
    own.push([name, await seenBy([name])]);
  }
  return { shared, own };
}

function short({ kind, text, depth, dice }: WholeLine): Line {
  return { kind, text, depth, faces: dice?.faces ?? [] };
}
