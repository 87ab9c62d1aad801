/** The protocol of docs/protocol.md, as jobs that take turns on a worker. */

import type { Methods } from "../generated/methods";
import { type Rules, rules } from "../work/files";
import { Connection } from "./connection";
import { EngineError, Stopped } from "./errors";
import type { Process } from "./process";

export type Params<M extends keyof Methods> = Methods[M]["params"];
export type Result<M extends keyof Methods> = Methods[M]["result"];
type Settings = Omit<Params<"ruleset.load">, "name" | "text">;

export interface Session {
  call<M extends keyof Methods>(method: M, params: Params<M>): Promise<Result<M>>;
  /** The number of the ruleset in the editor, or of another. It is loaded once, and lasts for this job. */
  ruleset(settings?: Settings, other?: Rules): Promise<number>;
}

export interface JobOptions {
  signal?: AbortSignal;
  /** Waits until no other job does. */
  background?: boolean;
  onNotification?(method: string, params: unknown): void;
}

interface Turn {
  background: boolean;
  take(): Promise<void>;
}

/** The reason to give a signal when other work is wanted instead, and no one has pressed Stop. */
export const OUTDATED = "outdated";

const MOST_RULESETS = 8;

const numbers = new WeakMap<Rules, number>();
let lastNumber = 0;

function numberOf(other: Rules): number {
  if (!numbers.has(other)) numbers.set(other, ++lastNumber);
  return numbers.get(other) ?? 0;
}

export class Engine {
  readonly process: Process;
  readonly #connection: Connection;
  readonly #grace: number;
  readonly #queue: Turn[] = [];
  #isBusy = false;
  #loaded = new Map<string, number | EngineError>();
  #loadedFrom: [Rules, number] | undefined;
  #unused: number[] = [];

  /** A stopped request has at least `grace` milliseconds to end, before its worker is ended. */
  constructor(process: Process, grace: number) {
    this.process = process;
    this.#grace = grace;
    this.#connection = new Connection(process, "rpc");
  }

  /** Rejects with `Stopped` as soon as the signal says so. A job must not wait for another. */
  run<T>(job: (session: Session) => Promise<T>, options: JobOptions = {}): Promise<T> {
    const { signal, background = false } = options;
    return new Promise((resolve, reject) => {
      const stop = () => reject(new Stopped());
      signal?.addEventListener("abort", stop);
      const take = async () => {
        try {
          if (signal?.aborted) throw new Stopped();
          this.#connection.onNotification = options.onNotification ?? (() => {});
          this.#closeUnused();
          resolve(await job(this.#session(signal)));
        } catch (error) {
          reject(error);
        } finally {
          signal?.removeEventListener("abort", stop);
        }
      };
      this.#queue.push({ background, take });
      void this.#work();
    });
  }

  async #work(): Promise<void> {
    if (this.#isBusy) return;
    this.#isBusy = true;
    while (this.#queue.length) {
      const urgent = this.#queue.findIndex((turn) => !turn.background);
      await this.#queue.splice(Math.max(0, urgent), 1)[0]?.take();
    }
    this.#isBusy = false;
  }

  #session(signal: AbortSignal | undefined): Session {
    const call = async <M extends keyof Methods>(method: M, params: Params<M>) => {
      if (signal?.aborted) throw new Stopped();
      let timer: number | undefined;
      const endSoon = () => {
        let since = performance.now();
        timer = setInterval(() => {
          const { state, startTime } = this.process;
          if (state.peek() !== "ready") since = performance.now();
          // On a slow device, waiting for the request is often quicker than starting again.
          const patience = signal?.reason === OUTDATED ? startTime : 0;
          if (performance.now() - since > Math.max(this.#grace, patience)) this.process.restart();
        }, 100);
      };
      signal?.addEventListener("abort", endSoon);
      try {
        return await this.#connection.request<Result<M>>(method, params);
      } finally {
        signal?.removeEventListener("abort", endSoon);
        clearInterval(timer);
      }
    };
    return { call, ruleset: (settings = {}, other) => this.#ruleset(call, settings, other) };
  }

  async #ruleset(call: Session["call"], settings: Settings, other?: Rules): Promise<number> {
    this.#forgetOld();
    const [loaded, key] = [this.#loaded, JSON.stringify([settings, other && numberOf(other)])];
    const { main, files } = other ?? rules.peek();
    const load = () => call("ruleset.load", { ...settings, name: main });
    const found: number | EngineError =
      loaded.get(key) ??
      (await this.process.withFiles(files, load).then(
        (result) => result.ruleset,
        (error) => (error instanceof EngineError ? error : Promise.reject(error)),
      ));
    // A map keeps its order, so the first is the one longest unused.
    loaded.delete(key);
    loaded.set(key, found);
    if (found instanceof EngineError) throw found;
    return found;
  }

  #forgetOld(): void {
    const [source, epoch] = this.#loadedFrom ?? [];
    const isSameWorker = epoch === this.process.epoch.peek();
    const most = isSameWorker && source === rules.peek() ? MOST_RULESETS : 0;
    for (const [key, found] of this.#loaded) {
      if (this.#loaded.size <= most) break;
      this.#loaded.delete(key);
      if (typeof found === "number") this.#unused.push(found);
    }
    if (!isSameWorker) this.#unused = [];
    this.#loadedFrom = [rules.peek(), this.process.epoch.peek()];
  }

  #closeUnused(): void {
    this.#forgetOld();
    for (const ruleset of this.#unused.splice(0)) {
      this.#connection.notify("ruleset.close", { ruleset });
    }
  }
}
