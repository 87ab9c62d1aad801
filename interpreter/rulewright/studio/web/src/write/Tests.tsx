import { useState } from "preact/hooks";
import { EngineError, type Job, type Result, slow, useJob } from "../engine";
import { Button } from "../ui/controls";
import { JobStatus, Message } from "../ui/feedback";
import { Icon } from "../ui/Icon";
import { common } from "../ui/messages";
import { rules } from "../work/files";
import { words } from "./messages";
import { plain, reveal } from "./place";

type Outcome = Result<"ruleset.test">["tests"][number];

const PAUSE = 700;
const MOST_DICE = 40;
const MOST_EVENTS = 40;

/** The tests go one by one and after all other work, so that a chart never waits long for them. */
export function useTests(): Job<Outcome[]> {
  return useJob<Outcome[]>(
    slow,
    async (run) => {
      const outcomes = new Map<number, Outcome>();
      for (const title of beginningsOfTitles()) {
        const { tests } = await run(async ({ call, ruleset }) =>
          call("ruleset.test", { ruleset: await ruleset(), titles: [title] }),
        );
        for (const test of tests) outcomes.set(test.line, test);
      }
      return [...outcomes.values()];
    },
    [],
    { pause: PAUSE, background: true },
  );
}

/** The engine runs the tests whose title holds a text, so an empty one stands for them all. */
function beginningsOfTitles(): Set<string> {
  const { main, files } = rules.peek();
  const lines = plain(String(files.get(main))).matchAll(/^test\b[^"“„«\n]*.?([^"“”»\\{}\n]*)/gm);
  const found = new Set([...lines].map(([, title = ""]) => title.trim()));
  return found.size && !found.has("") ? found : new Set([""]);
}

export function TestsBadge({ job }: { job: Job<Outcome[]> }) {
  if (!job.value?.length || job.state === "failed") return null;
  const passed = job.value.filter((test) => test.passed).length;
  const tone = job.state !== "done" ? "" : passed === job.value.length ? "good" : "error";
  return <span class={`badge ${tone}`}>{`${passed}/${job.value.length}`}</span>;
}

export function Tests({ job }: { job: Job<Outcome[]> }) {
  const t = words.value;
  if (
    job.state === "failed" &&
    job.error instanceof EngineError &&
    job.error.fault?.problems.length
  ) {
    return <p class="muted">{t.testsWait}</p>;
  }
  return (
    <>
      {job.value?.length === 0 && (
        <p class="muted">
          <Message text={t.noTests} />
        </p>
      )}
      <ul class="list findings">
        {job.value
          ?.toSorted((one, other) => Number(one.passed) - Number(other.passed))
          .map((test) => (
            <TestRow key={test.title} test={test} />
          ))}
      </ul>
      <JobStatus engine={slow} job={job} />
    </>
  );
}

function TestRow({ test }: { test: Outcome }) {
  const t = words.value;
  const [isChosen, setChosen] = useState<boolean>();
  const isOpen = isChosen ?? !test.passed;
  const { path, line } = test.problems[0] ?? { path: rules.value.main, line: test.line };
  const earlier = test.events.length - MOST_EVENTS;
  return (
    <li class={test.passed ? "finding passed" : "finding error"}>
      <button type="button" aria-expanded={isOpen} onClick={() => setChosen(!isOpen)}>
        <Icon name={test.passed ? "check" : "error"} />
        <span class="unseen">{test.passed ? t.passed : t.failed}</span>
        <span class="grow">{test.title}</span>
        {test.dice.length > 0 && (
          <span class="row faces">
            <span class="unseen">{t.dice}</span>
            {test.dice.slice(0, isOpen ? MOST_DICE : 6).map((face, place) => (
              <span class="die" key={place}>
                {face}
              </span>
            ))}
            {test.dice.length > (isOpen ? MOST_DICE : 6) && "…"}
          </span>
        )}
      </button>
      {isOpen && (
        <div class="story stack tight">
          {test.problems.map(({ message, notes }, place) => (
            <p class="lines" key={place}>
              <Message text={[message, ...notes].join("\n")} />
            </p>
          ))}
          <p class="muted lines">
            {earlier > 0 && `${t.earlier(earlier)}\n`}
            {test.events
              .slice(-MOST_EVENTS)
              .map((event) => event.text)
              .join("\n")}
          </p>
          <div>
            <Button small icon="pen" onClick={() => reveal(path, line)}>
              {`${t.showInEditor} (${common.value.line(line)})`}
            </Button>
          </div>
        </div>
      )}
    </li>
  );
}
