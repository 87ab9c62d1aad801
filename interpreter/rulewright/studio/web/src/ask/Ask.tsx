import { slow, useJob } from "../engine";
import type { Odds } from "../generated/odds";
import { Field } from "../ui/controls";
import { Empty, JobStatus, Message } from "../ui/feedback";
import { percent } from "../ui/messages";
import { query } from "../work/query";
import { words } from "./messages";

const MOST_ROWS = 200;

export function Ask() {
  const t = words.value;
  return (
    <div class="page stack">
      <Field label={t.question}>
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
      {query.value.trim() ? (
        <Answer text={query.value} />
      ) : (
        <Empty icon="chart">
          <p>
            <Message text={t.hint} />
          </p>
        </Empty>
      )}
    </div>
  );
}

function Answer({ text }: { text: string }) {
  const t = words.value;
  const job = useJob(
    slow,
    (run) =>
      run(async ({ call, ruleset }) => {
        return (await call("odds", { ruleset: await ruleset(), query: text })) as unknown as Odds;
      }),
    [text],
  );
  return (
    <>
      <JobStatus engine={slow} job={job} />
      {job.value && job.state !== "failed" && (
        <table class="table">
          <thead>
            <tr>
              <th>{t.outcome}</th>
              <th>{t.chance}</th>
            </tr>
          </thead>
          <tbody>
            {job.value.outcomes.slice(0, MOST_ROWS).map(({ value, probability }) => (
              <tr key={JSON.stringify(value)}>
                <td>{typeof value === "string" ? value : JSON.stringify(value)}</td>
                <td>{percent(shareOf(probability))}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}

/** The two halves of a fraction may each be too large for a number. */
function shareOf(fraction: string): number {
  const [above = 0n, below = 1n] = fraction.split("/").map(BigInt);
  return Number((above * 10n ** 15n) / below) / 1e15;
}
