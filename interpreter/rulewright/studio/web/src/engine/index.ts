import { Engine } from "./engine";
import { Process } from "./process";

export type { Engine, Params, Result, Session } from "./engine";
export { EngineError, Stopped, WorkerLost } from "./errors";
export { type Job, useJob } from "./useJob";

/** For games and the language server. Ending it loses them, so it is given a long time. */
export const quick = new Engine(new Process("quick"), 60_000);

/** For odds, simulations and tests. It holds nothing that matters, and is ended to stop it. */
export const slow = new Engine(new Process("slow"), 1_500);

/** For exact odds that take long, so that charts and tests never wait for them. Seldom started. */
export const patient = new Engine(new Process("patient"), 500);
