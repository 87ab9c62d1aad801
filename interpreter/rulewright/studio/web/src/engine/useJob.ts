import { useEffect, useRef, useState } from "preact/hooks";
import { rules } from "../work/files";
import { type Engine, OUTDATED, type Session } from "./engine";
import { WorkerLost } from "./errors";

interface Outcome<T> {
  /** The latest answer. It stays while the next is worked out, and if that fails. */
  value?: T;
  error?: Error;
  state: "working" | "done" | "failed" | "stopped";
}

export interface Job<T> extends Outcome<T> {
  stop(): void;
  again(): void;
}

/** Runs part of a job. Other jobs may go between two parts, and a part may name another engine. */
export type Run = <T>(part: (session: Session) => Promise<T>, on?: Engine) => Promise<T>;

interface Options {
  /** How long the rules and the inputs must stay still, in milliseconds. */
  pause?: number;
  background?: boolean;
  onNotification?(method: string, params: unknown): void;
}

/**
 * Keeps an answer up to date with the rules and with `inputs`, stopping work that is out of date.
 * The job may `show` an early answer, such as an estimate, before it returns the last.
 */
export function useJob<T>(
  engine: Engine,
  job: (run: Run, show: (early: T) => void) => Promise<T>,
  inputs: readonly unknown[],
  { pause = 250, ...options }: Options = {},
): Job<T> {
  const [outcome, setOutcome] = useState<Outcome<T>>({ state: "working" });
  const [attempt, setAttempt] = useState(0);
  const controller = useRef<AbortController>(undefined);
  const update = (change: Partial<Outcome<T>>) => setOutcome((old) => ({ ...old, ...change }));

  useEffect(() => {
    const isFirst = !controller.current;
    const mine = new AbortController();
    controller.current = mine;
    const tell = (change: Partial<Outcome<T>>) => mine.signal.aborted || update(change);
    const run: Run = (part, on = engine) => on.run(part, { ...options, signal: mine.signal });
    const work = () => job(run, (value) => tell({ value }));
    const begin = () =>
      work()
        .catch((error) => (error instanceof WorkerLost ? work() : Promise.reject(error)))
        .then(
          (value) => tell({ value, error: undefined, state: "done" }),
          (error) => tell({ error, state: "failed" }),
        );
    tell({ state: "working" });
    const timer = setTimeout(begin, isFirst && !options.background ? 0 : pause);
    return () => {
      clearTimeout(timer);
      mine.abort(OUTDATED);
    };
  }, [rules.value, attempt, ...inputs]);

  return {
    ...outcome,
    stop() {
      controller.current?.abort();
      update({ state: "stopped", error: undefined });
    },
    again: () => setAttempt(attempt + 1),
  };
}
