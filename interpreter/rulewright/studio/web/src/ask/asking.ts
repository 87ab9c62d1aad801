/** How questions are put to the engine: exactly if that is quick, and else by an estimate first. */

import { type Signal, useSignal } from "@preact/signals";
import { EngineError, type Job, type Params, type Session, slow, useJob } from "../engine";
import type { Run } from "../engine/useJob";
import type { Schema as Description } from "../generated/describe";
import type { Findings, Odds, Progress } from "../generated/rpc-response";
import type { Rules } from "../work/files";
import type { Case, Running } from "./figures";
import { words } from "./messages";
import { settings } from "./question";

export type Chart = Description["charts"][number];
type Study = Omit<Params<"study">, "ruleset">;

/** What to compare with. Without `rules`, it is this ruleset with its options as written. */
export interface Rival {
  name: string;
  rules?: Rules;
}

export interface Question {
  /** Empty for the one in the query box. */
  name: string;
  title: string;
  chart?: Chart;
  study: Study;
  rival?: Rival;
}

export interface Answer extends Question {
  cases?: Case[];
  /** The request that gave the cases, and all that it gave. */
  found?: Findings & { study: Study };
  error?: Error;
  /** Exact odds were tried, and passed a limit. */
  isTooLarge?: boolean;
}

export interface Answers {
  description: Description;
  answers: Answer[];
}

export interface Asking<T> extends Job<T> {
  progress: Signal<Progress | undefined>;
}

const QUICK_SECONDS = 0.6;
const FEWEST_RUNS = 100;
const MOST_RUNS = 20_000;
/** Exact work can only be ended with its worker, so it waits to see if the typing goes on. */
const STILLNESS = 800;

let described: { key: string; description: Description } | undefined;
let warmEpoch = -1;

/** A job on the slow worker that follows the options, and hears of its own progress. */
export function useAsking<T>(
  job: (run: Run, show: (early: T) => void) => Promise<T>,
  inputs: readonly unknown[],
): Asking<T> {
  const progress = useSignal<Progress>();
  const afresh =
    (run: Run): Run =>
    (part) =>
      run(part).finally(() => {
        progress.value = undefined;
      });
  const onNotification = (_: string, told: unknown) => {
    progress.value = told as Progress;
  };
  const all = [JSON.stringify(settings()), words.value, ...inputs];
  const options = { pause: 200, onNotification };
  return { ...useJob<T>(slow, (run, show) => job(afresh(run), show), all, options), progress };
}

/** The ruleset as it is written. */
export async function describe({ call, ruleset }: Session): Promise<Description> {
  const number = await ruleset();
  const key = `${slow.process.epoch.peek()} ${number}`;
  if (described?.key !== key) {
    const description = await call("ruleset.describe", { ruleset: number });
    described = { key, description: description as unknown as Description };
  }
  return described.description;
}

/** The ruleset with the settings of those options that it still has. */
export async function adjusted(session: Session): Promise<number> {
  const { options } = await describe(session);
  const known = settings().filter(([name]) => options.some((option) => option.name === name));
  const given = Object.fromEntries<unknown>(known) as Params<"ruleset.load">["options"];
  return session.ruleset(known.length ? { options: given } : {});
}

/** An option may be one of a chart's cases, so they are those of the adjusted ruleset. */
export async function chartsOf(session: Session): Promise<Chart[]> {
  const ruleset = await adjusted(session);
  if (ruleset === (await session.ruleset())) return (await describe(session)).charts;
  return ((await session.call("ruleset.describe", { ruleset })) as unknown as Description).charts;
}

async function study(session: Session, { rival }: Question, asked: Study) {
  const own = await adjusted(session);
  const ruleset = rival
    ? { [rival.name]: await session.ruleset({}, rival.rules), [words.peek().now]: own }
    : own;
  const found = await session.call("study", { ...asked, ruleset, progress: true });
  return { cases: found.cases, found: { ...found, study: asked }, error: undefined };
}

/** `study` also draws and writes its answer, and loading that code would delay the first chart. */
async function quickly(session: Session, question: Question): Promise<Partial<Answer>> {
  const { epoch, startTime } = slow.process;
  // A worker's first question loads the solver, and a slow device is slow at everything.
  const timeout = Math.max(QUICK_SECONDS, startTime / (warmEpoch === epoch.peek() ? 8000 : 1000));
  warmEpoch = epoch.peek();
  const [only, another] = question.chart?.cases ?? [];
  if (!only || another || question.rival) {
    return study(session, question, { ...question.study, timeout });
  }
  const ruleset = await adjusted(session);
  const odds = await session.call("odds", { ruleset, query: only.query, timeout });
  return { cases: [{ ...(odds as unknown as Odds), vary: only.values }] };
}

async function estimate(session: Session, question: Question, seconds: number) {
  const simulate = (runs: number) =>
    study(session, question, { ...question.study, runs, seed: 1, timeout: 10 * seconds });
  const began = performance.now();
  const rough = await simulate(FEWEST_RUNS);
  const times = Math.floor((1000 * seconds) / (performance.now() - began));
  return times < 2 ? rough : simulate(Math.min(MOST_RUNS, times * FEWEST_RUNS));
}

function codeOf(error: unknown): string | undefined {
  if (error instanceof EngineError) return error.fault?.code;
  throw error;
}

/** Each question keeps its `earlier` answer until it has a new one, so that nothing jumps. */
export async function answerAll(
  run: Run,
  questions: Question[],
  earlier: Answer[],
  show: (answers: Answer[]) => void,
): Promise<Answer[]> {
  let answers: Answer[] = questions.map(
    (question) => earlier.find(({ name }) => name === question.name) ?? question,
  );
  const put = (place: number, answer: Answer) => {
    answers = answers.with(place, answer);
    show(answers);
  };
  const isLong = (error: unknown) => ["timeout", "limit"].includes(codeOf(error) ?? "");
  const guess = (question: Question, seconds: number) =>
    run((session) => estimate(session, question, seconds)).catch((error) => void codeOf(error));

  const long: [number, Question][] = [];
  for (const [place, question] of questions.entries()) {
    try {
      put(place, { ...question, ...(await run((session) => quickly(session, question))) });
    } catch (error) {
      if (isLong(error)) {
        long.push([place, question]);
        put(place, { ...question, ...(await guess(question, QUICK_SECONDS)) });
      } else put(place, { ...question, error: error as Error });
    }
  }
  if (long.length) await new Promise((resolve) => setTimeout(resolve, STILLNESS));
  for (const [place, question] of long) {
    try {
      const exact = await run((session) => study(session, question, question.study));
      put(place, { ...question, ...exact });
    } catch (error) {
      const better = isLong(error) && (await guess(question, 5));
      put(place, { ...question, ...(better || { error: error as Error }), isTooLarge: !!better });
    }
  }
  return answers;
}

/** The engine's own picture and spreadsheet of an answer. */
export async function filesOf(run: Run, answer: Answer, running: Running): Promise<Findings> {
  if (answer.found && !running) return answer.found;
  const asked = { ...(answer.found?.study ?? answer.study), running, timeout: null };
  return (await run((session) => study(session, answer, asked))).found;
}

/** Whether a query is true or false. `best` and `tune` give a figure without saying of what. */
export async function isChance({ call }: Session, asked: Params<"study">): Promise<boolean> {
  const { cases } = await call("study", { ...asked, runs: 20, seed: 1 });
  return cases.some(({ outcomes }) => outcomes.some(({ value }) => typeof value === "boolean"));
}
