import { type Kept, Shelf } from "./store";

export interface KeptGame extends Kept {
  title: string;
  /** As `game.save` gave it. */
  save: string;
}

export const games = new Shelf<KeptGame>("games");
