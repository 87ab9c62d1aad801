import type { Entry } from "../play/entries";
import { type Kept, Shelf } from "./store";

/** A ruleset has one game, kept under the ruleset's own id. */
export interface KeptGame extends Kept {
  /** As `game.save` gave it. Null until something has happened. */
  save: string | null;
  account: Entry[];
}

export const games = new Shelf<KeptGame>("games");
