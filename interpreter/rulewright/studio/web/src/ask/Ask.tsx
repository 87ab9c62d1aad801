import { type Session, slow, useJob } from "../engine";
import type { Schema as Description } from "../generated/describe";
import type { Odds } from "../generated/odds";
import { Field } from "../ui/controls";
import { Empty, JobStatus, Message } from "../ui/feedback";
import { percent } from "../ui/messages";
import { query } from "../work/query";
import { words } from "./messages";
import "./ask.css";

interface Chart {
  title: string;
  cases: { label: string; odds: Odds }[];
}

const MOST_ROWS = 200;

export function Ask() {
  return (
    <div class="page stack">
      <Field label={words.value.question}>
        <input
          class="input code"
          value={query}
          autocapitalize="off"
          spellcheck={false}
          onInput={(event) => {
            query.value = event.currentTarget.value;
          }}
        />
      </Field>
      {query.value.trim() ? <Answer text={query.value} /> : <Charts />}
    </div>
  );
}

async function oddsOf({ call, ruleset }: Session, text: string): Promise<Odds> {
  return (await call("odds", { ruleset: await ruleset(), query: text })) as unknown as Odds;
}

function Answer({ text }: { text: string }) {
  const job = useJob(slow, (run) => run((session) => oddsOf(session, text)), [text]);
  return (
    <>
      {job.value && job.state !== "failed" && (
        <Card title={text} cases={[{ label: "", odds: job.value }]} />
      )}
      <JobStatus engine={slow} job={job} />
    </>
  );
}

function Charts() {
  const job = useJob<Chart[]>(
    slow,
    (run) =>
      run(async (session) => {
        const described = await session.call("ruleset.describe", {
          ruleset: await session.ruleset(),
        });
        const charts: Chart[] = [];
        for (const { title, cases } of (described as unknown as Description).charts) {
          const chart: Chart = { title, cases: [] };
          for (const { label, query } of cases)
            chart.cases.push({ label, odds: await oddsOf(session, query) });
          charts.push(chart);
        }
        return charts;
      }),
    [],
  );
  return (
    <>
      {job.value?.map((chart) => (
        <Card key={chart.title} {...chart} />
      ))}
      <JobStatus engine={slow} job={job} />
      {job.value?.length === 0 && (
        <Empty icon="chart">
          <p>
            <Message text={words.value.hint} />
          </p>
        </Empty>
      )}
    </>
  );
}

function Card({ title, cases }: Chart) {
  return (
    <figure class="card stack tight">
      <h2>{title}</h2>
      {cases.map(({ label, odds }) => (
        <table class="bars" key={label}>
          {cases.length > 1 && <caption>{label}</caption>}
          <tbody>
            {odds.outcomes.slice(0, MOST_ROWS).map(({ value, probability }) => (
              <tr key={JSON.stringify(value)}>
                <th scope="row">{typeof value === "string" ? value : JSON.stringify(value)}</th>
                <td>
                  <div class="bar" style={{ width: `${100 * shareOf(probability)}%` }} />
                </td>
                <td>{percent(shareOf(probability))}</td>
              </tr>
            ))}
          </tbody>
        </table>
      ))}
    </figure>
  );
}

/** The two halves of a fraction may each be too large for a number. */
function shareOf(fraction: string): number {
  const [above = 0n, below = 1n] = fraction.split("/").map(BigInt);
  return Number((above * 10n ** 15n) / below) / 1e15;
}
