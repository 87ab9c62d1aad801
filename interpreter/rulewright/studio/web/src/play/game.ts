/** A game at the table. Its save is the truth: the worker's copy is made from that when needed. */

import { batch, type Signal, signal } from "@preact/signals";
import { type Engine, EngineError, type Result, type Session, WorkerLost } from "../engine";
import type { Schema as Description } from "../generated/describe";
import type { Move, Question, View } from "../generated/rpc-response";
import { setting } from "../ui/settings";
import { type Rules, rules } from "../work/files";
import type { KeptGame } from "../work/games";
import { Conflict, newId, type Shelf } from "../work/store";
import {
  type Entry,
  EVERYONE,
  GM,
  latestPassage,
  type Viewer,
  viewersOf,
  withEntry,
} from "./entries";

export type Step = Move["step"] | "answer" | "finish";
type Given = Record<string, unknown>;
type Call = Session["call"];

/** All that is on the screen. It holds nothing that is secret from its viewer, but in `account`. */
export interface Scene {
  viewer: Viewer;
  description: Description;
  view: View;
  question: Question | null;
  /** The entity whose sheet is shown, or "gm" for the table. */
  chosen: string;
  /** Null if the viewer does not play the chosen one. */
  moves: Move[] | null;
  tableMoves: Move[];
  account: Entry[];
}

/** The worker's copy, and what it was made from. */
interface Copy {
  game: number;
  description: Description;
  epoch: number;
  /** Undefined while it has a step that no save has. */
  save: string | null | undefined;
}

export class Game {
  readonly engine: Engine;
  readonly viewer: Signal<Viewer>;
  readonly scene = signal<Scene | null>(null);
  /** Why the game is not under the rules as they are written: a mistake in them, or a loss. */
  readonly misfit = signal<EngineError | null>(null);
  /** Why the last thing that was asked for was not done. */
  readonly failure = signal<Error | null>(null);
  /** What another tab has kept, while this one took another step. */
  readonly rival = signal<KeptGame | null>(null);
  /** Counts the steps under way. */
  readonly steps = signal(0);
  readonly #shelf: Shelf<KeptGame>;
  readonly #id: string;
  #kept: Omit<KeptGame, "time">;
  #copy: Copy | undefined;
  /** The last rules that the game was tried under. */
  #tried: Rules | undefined;
  #chosen: string | undefined;

  constructor(engine: Engine, shelf: Shelf<KeptGame>, id: string) {
    this.engine = engine;
    this.#shelf = shelf;
    this.#id = id;
    this.#kept = { id, project: id, revision: 0, save: null, account: [] };
    // A reload in a player's hands must not show them the game master's view.
    this.viewer = setting(`${id}.viewer`, GM, "sessionStorage");
  }

  get save(): string | null {
    return this.#kept.save;
  }

  /** Shows the game as it is kept, under the rules as they are. */
  async refresh(): Promise<void> {
    const look = () =>
      this.engine.run(async (session) => {
        const theirs = await this.#shelf.get(this.#id);
        const isNewer = theirs && theirs.revision > this.#kept.revision;
        if (isNewer && !this.rival.peek()) this.#kept = theirs;
        await this.#look(session.call, await this.#ready(session));
      });
    try {
      await look().catch((error) => (error instanceof WorkerLost ? look() : Promise.reject(error)));
    } catch (error) {
      this.scene.value = null;
      if (error !== this.misfit.peek()) this.failure.value = error as Error;
    }
  }

  choose(entity: string): Promise<void> {
    this.#chosen = entity;
    return this.refresh();
  }

  show(viewer: Viewer): Promise<void> {
    batch(() => {
      this.viewer.value = viewer;
      this.failure.value = null;
    });
    if (viewer !== GM && viewer !== EVERYONE) this.#chosen = viewer;
    return this.refresh();
  }

  /** For questions that change nothing. */
  read<T>(ask: (call: Call, game: number) => Promise<T>, isWanted = () => true) {
    return this.engine.run(async (session) =>
      isWanted() ? ask(session.call, (await this.#ready(session)).game) : undefined,
    );
  }

  /** A function gives the parameters when the step's turn comes. */
  take(step: Step, parameters: Given | (() => Given)): Promise<void> {
    return this.#change(async (session) => {
      const given = typeof parameters === "function" ? parameters() : parameters;
      const { call } = session;
      const copy = await this.#ready(session);
      const { game } = copy;
      const goesOn = step === "answer" || step === "finish";
      const { account } = this.#kept;
      let result: Result<"game.do">;
      try {
        result = await call(`game.${step}`, { ...given, game, account: true } as never);
      } catch (error) {
        // An answer that fails may take its whole action back.
        if (goesOn && error instanceof EngineError) await this.#keep(call, copy, account);
        throw error;
      }
      copy.save = undefined;
      if (typeof given.source === "object") this.#chosen = String(result.value);
      const passage = await latestPassage(call, game, result.account ?? []);
      const begun = goesOn && account.at(-1)?.isWaiting ? account.at(-1) : undefined;
      const entry = {
        id: begun?.id ?? newId(),
        action: begun?.action ?? (given.action as string | undefined),
        isWaiting: Boolean(result.question),
        passages: [...(begun?.passages ?? []), passage],
      };
      await this.#keep(call, copy, withEntry(begun ? account.slice(0, -1) : account, entry));
    });
  }

  undo(): Promise<void> {
    return this.#change(async (session) => {
      const copy = await this.#ready(session);
      await session.call("game.undo", { game: copy.game });
      await this.#keep(session.call, copy, this.#kept.account.slice(0, -1));
    });
  }

  /** Puts a save, or a new game, in this one's place. If that fails, nothing changes. */
  replace(save: string | null, allowLoss = false): Promise<void> {
    return this.#change(async (session) => {
      const account = save !== null && save === this.#kept.save ? this.#kept.account : [];
      await this.#keep(session.call, await this.#open(session, save, allowLoss), account);
    });
  }

  async settle(winner: "mine" | "theirs"): Promise<void> {
    const theirs = (await this.#shelf.get(this.#id)) ?? this.rival.peek();
    if (!theirs) return;
    this.#kept = winner === "theirs" ? theirs : { ...this.#kept, revision: theirs.revision };
    this.rival.value = null;
    if (winner === "mine") await this.#store();
    await this.refresh();
  }

  /** For what has no form of its own in which to tell of a failure. */
  report(work: Promise<unknown>): void {
    const viewer = this.viewer.peek();
    work.catch((error) => {
      // An error may quote a secret, so it is only for whoever acted.
      if (viewer === this.viewer.peek()) this.failure.value = error;
    });
  }

  close(): void {
    void this.engine.run(async ({ call }) => this.#drop(call)).catch(() => {});
  }

  async #change(job: (session: Session) => Promise<void>): Promise<void> {
    this.failure.value = null;
    this.steps.value++;
    try {
      await this.engine.run(job);
    } finally {
      this.steps.value--;
    }
  }

  /** If edited rules do not fit, the copy under the old ones serves for as long as it lasts. */
  async #ready(session: Session): Promise<Copy> {
    const { save } = this.#kept;
    const copy = this.#copy;
    const isTrue = copy?.epoch === this.engine.process.epoch.peek() && copy.save === save;
    if (isTrue && this.#tried === rules.peek()) return copy;
    try {
      return await this.#open(session, save, false);
    } catch (error) {
      if (!(error instanceof EngineError)) throw error;
      this.misfit.value = error;
      this.#tried = rules.peek();
      if (isTrue) return copy;
      throw error;
    }
  }

  async #open({ call, ruleset: load }: Session, save: string | null, allowLoss: boolean) {
    const [source, epoch] = [rules.peek(), this.engine.process.epoch.peek()];
    const ruleset = await load();
    const description = (await call("ruleset.describe", { ruleset })) as unknown as Description;
    const { game } = await (save === null
      ? call("game.new", { ruleset })
      : call("game.restore", { ruleset, save, allow_loss: allowLoss }));
    await this.#drop(call);
    this.#copy = { game, description, epoch, save };
    this.#tried = source;
    this.misfit.value = null;
    return this.#copy;
  }

  async #drop(call: Call): Promise<void> {
    const copy = this.#copy;
    this.#copy = undefined;
    if (copy?.epoch === this.engine.process.epoch.peek()) {
      await call("game.close", { game: copy.game });
    }
  }

  /** A step is kept before it is shown. */
  async #keep(call: Call, copy: Copy, account: Entry[]): Promise<void> {
    const { game } = copy;
    const save = await call("game.save", { game });
    const isDropped = account.at(-1)?.isWaiting && !(await call("game.view", { game })).waiting;
    this.#kept = { ...this.#kept, save, account: isDropped ? account.slice(0, -1) : account };
    copy.save = save;
    await this.#store();
    await this.#look(call, copy);
  }

  async #store(): Promise<void> {
    try {
      this.#kept = await this.#shelf.put(this.#kept);
    } catch (error) {
      // The store itself tells of a browser that keeps nothing.
      if (error instanceof Conflict) this.rival.value = error.theirs;
    }
  }

  async #look(call: Call, { game, description }: Copy): Promise<void> {
    const asked = this.viewer.peek();
    let view = await call("game.view", { game, viewers: asked === GM ? [GM] : [] });
    const names = view.entities.map((entity) => entity.name);
    const viewer = asked === GM || names.includes(asked) ? asked : EVERYONE;
    const viewers = viewersOf(viewer);
    if (names.includes(viewer)) view = await call("game.view", { game, viewers });
    const wanted = [this.#chosen, viewer === GM ? names[0] : viewer, names[0]];
    const chosen = wanted.find((name) => name === GM || names.includes(name ?? "")) ?? GM;
    const latest = view.question && (await call("game.latest", { game, viewers, account: true }));
    const tableMoves = viewer === GM ? await call("game.table_moves", { game }) : [];
    const isPlayed = viewer === GM || viewer === chosen;
    const moves = isPlayed ? await call("game.moves", { game, entity: chosen }) : null;
    if (asked !== this.viewer.peek()) return;
    const question = latest?.question ?? null;
    const { account } = this.#kept;
    batch(() => {
      if (!this.scene.peek()) this.failure.value = null;
      this.viewer.value = viewer;
      this.scene.value = {
        viewer,
        description,
        view,
        question,
        chosen,
        moves,
        tableMoves,
        account,
      };
    });
  }
}
