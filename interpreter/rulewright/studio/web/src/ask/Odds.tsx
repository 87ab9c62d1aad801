/** The odds of the query, or of the ruleset's own charts. */

import { useMemo, useRef } from "preact/hooks";
import type { Session } from "../engine";
import type { Schema as Description } from "../generated/describe";
import { Empty, Failure, Message, Notice } from "../ui/feedback";
import { rules } from "../work/files";
import {
  type Answer,
  type Answers,
  answerAll,
  chartsOf,
  describe,
  type Question,
  type Rival,
  useAsking,
} from "./asking";
import { Card } from "./Card";
import { Entry } from "./Entry";
import { Fold } from "./Fold";
import { words } from "./messages";
import { fieldsIn, valuesFor, variablesIn } from "./offers";
import { measure, type Part, part, setPart, settings, titleOf } from "./question";
import { Chips } from "./Starters";
import { Status } from "./Status";

const VARIED = [
  ["vary", "values"],
  ["vary2", "values2"],
] as const;

function useAnswers(
  questionsOf: (session: Session) => Promise<Question[]>,
  inputs: readonly unknown[],
) {
  const latest = useRef<Answer[]>([]);
  const stamp = useMemo(() => ({}), [rules.value, JSON.stringify(settings()), ...inputs]);
  const job = useAsking<Answers>(async (run, show) => {
    const [description, questions] = await run(
      async (session) => [await describe(session), await questionsOf(session)] as const,
    );
    const tell = (answers: Answer[]) => show({ description, answers });
    return {
      description,
      answers: await answerAll(
        run,
        questions.map((each) => ({ ...each, stamp })),
        latest.current,
        tell,
      ),
    };
  }, inputs);
  latest.current = job.value?.answers ?? [];
  const hasEstimate = latest.current.some((each) => each.stamp === stamp && each.found?.study.runs);
  return { ...job, hasEstimate, isStale: (answer: Answer) => answer.stamp !== stamp };
}

export function Charts({ rival }: { rival?: Rival }) {
  const job = useAnswers(
    async (session) =>
      (await chartsOf(session)).map((chart) => {
        const { name, title } = chart;
        return { name, title, chart, study: { chart: title }, rival };
      }),
    [rival],
  );
  const { answers, description } = job.value ?? {};
  return (
    <>
      <div class="stack">
        {description &&
          answers?.map((answer) => (
            <Card
              key={answer.name}
              answer={answer}
              description={description}
              isStale={job.isStale(answer)}
            />
          ))}
      </div>
      {answers?.length === 0 && (
        <Empty icon="chart">
          <p>
            <Message text={words.value.hint} />
          </p>
        </Empty>
      )}
      <Status job={job} hasEstimate={job.hasEstimate} />
    </>
  );
}

export function Odds({ text, rival }: { text: string; rival?: Rival }) {
  const t = words.value;
  const typed = (name: Part) => part(name).trim();
  const queries = [text, part("compare") === "query" ? typed("other") : ""].filter(Boolean);
  const varied = VARIED.map((names) => names.map(typed)).filter(([name]) => name);
  const measured = measure();
  const title = titleOf(queries.join(" | "));
  const job = useAnswers(
    async (session) => {
      const description = await describe(session);
      const vary = varied.map(([name = "", values]) => [
        name,
        values || valuesFor(description, name),
      ]);
      const instead = measured && { [measured[0]]: [measured[1]] };
      const study = { queries, vary: Object.fromEntries(vary), ...instead };
      return [{ name: "", title, study, rival }];
    },
    [title, JSON.stringify(varied), rival],
  );
  const [answer] = job.value?.answers ?? [];
  const isSilent = answer?.cases?.every(
    ({ outcomes }) => outcomes.length === 1 && outcomes[0]?.value === null,
  );
  return (
    <>
      {job.value && answer && job.state !== "failed" && (
        <div class="stack">
          {answer.error ? (
            <Failure error={answer.error} />
          ) : (
            <Card
              answer={answer}
              description={job.value.description}
              isStale={job.isStale(answer)}
            />
          )}
          {isSilent && (
            <Notice>
              <p>{t.silent}</p>
              <div class="row">
                <Chips
                  texts={fieldsIn(job.value.description, text).slice(0, 6)}
                  onPick={(field) => setPart("then", field)}
                />
              </div>
            </Notice>
          )}
        </div>
      )}
      <Status job={job} hasEstimate={job.hasEstimate} />
    </>
  );
}

export function Variations({ text, description }: { text: string; description: Description }) {
  const t = words.value;
  const offered = variablesIn(description, text);
  const rows = VARIED.slice(0, part("vary") || part("vary2") ? 2 : 1);
  return (
    <Fold title={t.vary} note={[part("vary"), part("vary2")].filter(Boolean).join(", ")}>
      {rows.map(([name, values], place) => (
        <div class="entries" key={name}>
          <Entry name={name} label={place ? t.varyToo : t.varyWhat} offered={offered} />
          <Entry
            name={values}
            label={place ? t.valuesToo : t.values}
            placeholder={part(name) && valuesFor(description, part(name).trim())}
          />
        </div>
      ))}
      {!part("vary") && (
        <div class="row">
          <Chips texts={offered.slice(0, 5)} onPick={(name) => setPart("vary", name)} />
        </div>
      )}
      <p class="fine">
        <Message text={t.varyNote} />
      </p>
    </Fold>
  );
}

export function Measure({ text, description }: { text: string; description: Description }) {
  const t = words.value;
  const fields = fieldsIn(description, text);
  const counted = [...description.periods, ...description.actions].map(({ name }) => name);
  return (
    <Fold title={t.measure} note={part("then") || part("count")}>
      <div class="entries">
        <Entry name="then" label={t.afterwards} offered={fields} />
        {!part("then") && <Entry name="count" label={t.count} offered={counted} />}
      </div>
      {!part("then") && !part("count") && (
        <div class="row">
          <Chips texts={fields.slice(0, 5)} onPick={(field) => setPart("then", field)} />
        </div>
      )}
    </Fold>
  );
}
