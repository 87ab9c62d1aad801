/** How questions are put to the engine: exactly if that is quick, and else by an estimate first. */

import { type Signal, useSignal } from "@preact/signals";
import { EngineError, type Job, type Params, patient, type Session, slow, useJob } from "../engine";
import type { Run } from "../engine/useJob";
import type { Schema as Description } from "../generated/describe";
import type { Findings, Odds, Progress } from "../generated/rpc-response";
import { engineLanguage } from "../ui/messages";
import { type Rules, rules } from "../work/files";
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
  /** Stands for the rules and the inputs with which it was asked. */
  stamp?: object;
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
const FEWEST_RUNS = 20;
const GROWTH = 5;
const MOST_RUNS = 100_000;
/** Exact work can only be ended with its worker, so it waits to see if the typing goes on. */
const STILLNESS = 800;

let described: { source: Rules; language: string; description: Description } | undefined;
let warmEpoch = -1;

/** How much longer to allow on a device that was slow to start Python. */
function pace(): number {
  return Math.min(4, Math.max(1, slow.process.startTime / 4000));
}

/** A job on the slow worker that follows the options, and hears of its own progress. */
export function useAsking<T>(
  job: (run: Run, show: (early: T) => void) => Promise<T>,
  inputs: readonly unknown[],
): Asking<T> {
  const progress = useSignal<Progress>();
  const afresh =
    (run: Run): Run =>
    (part, on) =>
      run(part, on).finally(() => {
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
  const [source, language] = [rules.peek(), engineLanguage.peek()];
  if (described?.source !== source || described.language !== language) {
    const description = await call("ruleset.describe", { ruleset: await ruleset() });
    described = { source, language, description: description as unknown as Description };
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
  if (!settings().length) return (await describe(session)).charts;
  const ruleset = await adjusted(session);
  return ((await session.call("ruleset.describe", { ruleset })) as unknown as Description).charts;
}

async function study(session: Session, { rival }: Question, asked: Study) {
  const own = await adjusted(session);
  // A chart is the first ruleset's. On the page, what is compared with comes first.
  const ruleset = rival
    ? { [words.peek().now]: own, [rival.name]: await session.ruleset({}, rival.rules) }
    : own;
  const found = await session.call("study", { progress: true, ...asked, ruleset });
  const isOwn = (each: Case) => Number(each.ruleset !== rival?.name);
  const cases = [...found.cases].sort((a, b) => isOwn(a) - isOwn(b));
  return { cases, found: { ...found, study: asked }, error: undefined };
}

/** `study` also draws and writes its answer, and loading that code would delay the first chart. */
async function quickly(session: Session, question: Question): Promise<Partial<Answer>> {
  const { epoch, startTime } = slow.process;
  // A worker's first question also loads the solver.
  const timeout = QUICK_SECONDS * pace() + (warmEpoch === epoch.peek() ? 0 : startTime / 2000);
  warmEpoch = epoch.peek();
  const [only, another] = question.chart?.cases ?? [];
  if (!only || another || question.rival) {
    return study(session, question, { ...question.study, timeout });
  }
  const ruleset = await adjusted(session);
  const odds = await session.call("odds", { ruleset, query: only.query, timeout });
  return { cases: [{ ...(odds as unknown as Odds), vary: only.values }] };
}

function codeOf(error: unknown): string | undefined {
  if (error instanceof EngineError) return error.fault?.code;
  throw error;
}

/** Each call tells of better estimates, until the next would take more than `seconds`. */
function estimator(run: Run, question: Question, tell: (answer: Answer) => void) {
  let runs = FEWEST_RUNS;
  const times: number[] = [];
  // The first is mostly the time to compile the question, which does not grow with the runs.
  const nextTime = () => {
    const [first = 0, ...later] = times;
    return later.length ? GROWTH * Math.max(0, (later.at(-1) ?? 0) - first) + first : first;
  };
  const once = async (session: Session) => {
    const began = performance.now();
    const asked = { ...question.study, runs, seed: 1, timeout: 15, progress: false };
    tell({ ...question, ...(await study(session, question, asked)) });
    times.push((performance.now() - began) / 1000);
    runs *= GROWTH;
  };
  return async (seconds: number, isWanted = () => true) => {
    try {
      while (runs <= MOST_RUNS && nextTime() <= seconds && isWanted()) await run(once);
    } catch (error) {
      // Exact odds say better what is wrong.
      codeOf(error);
      runs = Number.POSITIVE_INFINITY;
    }
  };
}

async function exactly(run: Run, question: Question): Promise<Partial<Answer>> {
  const within = (timeout?: number) => (session: Session) =>
    study(session, question, { ...question.study, timeout, progress: !timeout });
  if (patient.process.state.peek() === "off") {
    try {
      return await run(within(2 * pace()));
    } catch (error) {
      if (codeOf(error) !== "timeout") throw error;
    }
  }
  return run(within(), patient);
}

/** Each question keeps its `earlier` answer until it has a new one, so that nothing jumps. */
export async function answerAll(
  run: Run,
  questions: Question[],
  earlier: Answer[],
  show: (answers: Answer[]) => void,
): Promise<Answer[]> {
  const answers: Answer[] = questions.map(
    (question) => earlier.find(({ name }) => name === question.name) ?? question,
  );
  const put = (place: number, answer: Answer) => {
    answers[place] = answer;
    show([...answers]);
  };
  const isLong = (error: unknown) => ["timeout", "limit"].includes(codeOf(error) ?? "");

  const long = [];
  for (const [place, question] of questions.entries()) {
    try {
      put(place, { ...question, ...(await run((session) => quickly(session, question))) });
    } catch (error) {
      if (isLong(error)) {
        const state = { isSettled: false, isTooLarge: false };
        const tell = (answer: Answer) =>
          state.isSettled || put(place, { ...answer, isTooLarge: state.isTooLarge });
        const estimate = estimator(run, question, tell);
        long.push({ place, question, state, estimate });
        await estimate(QUICK_SECONDS / 2);
      } else put(place, { ...question, error: error as Error });
    }
  }
  if (long.length) await new Promise((resolve) => setTimeout(resolve, STILLNESS));
  const refining = (async () => {
    for (const { state, estimate } of long) await estimate(2 * pace(), () => !state.isSettled);
  })().catch(() => {});
  for (const { place, question, state, estimate } of long) {
    try {
      put(place, { ...question, ...(await exactly(run, question)) });
      state.isSettled = true;
    } catch (error) {
      const latest = answers[place];
      if (isLong(error) && latest?.found && latest.stamp === question.stamp) {
        state.isTooLarge = true;
        put(place, { ...latest, isTooLarge: true });
        await refining;
        await estimate(10);
      } else {
        state.isSettled = true;
        put(place, { ...question, error: error as Error });
      }
    }
  }
  return answers;
}

/** The engine's own picture and spreadsheet of an answer. */
export async function filesOf(run: Run, answer: Answer, running: Running): Promise<Findings> {
  if (answer.found && !running) return answer.found;
  const asked = {
    ...(answer.found?.study ?? answer.study),
    running,
    timeout: null,
    progress: true,
  };
  return (await run((session) => study(session, answer, asked))).found;
}

/** Whether a query is true or false. `best` and `tune` give a figure without saying of what. */
export async function isChance({ call }: Session, asked: Params<"study">): Promise<boolean> {
  const { cases } = await call("study", { ...asked, runs: 20, seed: 1 });
  return cases.some(({ outcomes }) => outcomes.some(({ value }) => typeof value === "boolean"));
}
