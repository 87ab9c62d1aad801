import type { Error as Failure, Fault } from "../generated/rpc-response";

/** The engine's own answer to a request that it cannot meet. */
export class EngineError extends Error {
  /** Its code, hint and places. Mistakes in the protocol have none. */
  readonly fault: Fault | null;

  constructor(failure: Failure) {
    super(failure.message);
    this.fault = failure.data ?? null;
  }
}

/** The caller's signal ended the work. */
export class Stopped extends Error {}

/** The worker died or could not start. The next request starts another. */
export class WorkerLost extends Error {}
