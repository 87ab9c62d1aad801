import { Text } from "@codemirror/state";
import { computed } from "@preact/signals";
import { quick } from "../engine";
import { Button } from "../ui/controls";
import { Message, Notice, Working } from "../ui/feedback";
import { Icon } from "../ui/Icon";
import { common } from "../ui/messages";
import { rules, withFile } from "../work/files";
import { change } from "../work/project";
import { edited } from "./assistance";
import { words } from "./messages";
import { plain, reveal, savedLike } from "./place";
import { hasGivenUp, type Problem, reports } from "./server";

const MOST_SHOWN = 100;

/** Each once, errors first. A used file's problem also comes with the file that uses it. */
export const problems = computed(() => {
  const all = [...reports.value.values()].flatMap((report) => report.problems);
  const key = ({ file, range, message }: Pick<Problem, "file" | "range" | "message">) =>
    JSON.stringify([file, range, message.split("\n")[0]]);
  const own = new Set(all.map(key));
  return all
    .filter(({ origin }) => !origin || !own.has(key(origin)))
    .sort((one, other) => one.severity.localeCompare(other.severity));
});

export function Problems() {
  const t = words.value;
  if (hasGivenUp.value) return <Notice tone="error">{t.notChecked}</Notice>;
  if (!reports.value.size) return <Working engine={quick}>{t.checking}</Working>;
  if (!problems.value.length) return <p class="muted">{t.noProblems}</p>;
  return (
    <ul class="list findings">
      {problems.value.slice(0, MOST_SHOWN).map((problem, place) => (
        <ProblemRow key={place} problem={problem} />
      ))}
    </ul>
  );
}

function ProblemRow({ problem }: { problem: Problem }) {
  const { origin, severity, fixes } = problem;
  const { file, range } = origin && rules.value.files.has(origin.file) ? origin : problem;
  const [message = "", ...advice] = problem.message.split("\n");
  const isCurrent = reports.value.get(problem.file)?.rules === rules.value;
  const line = common.value.line(range.start.line + 1);
  const mend = (edit: Problem["fixes"][number]["edit"]) => {
    const old = String(rules.value.files.get(problem.file));
    const text = edited(Text.of(plain(old).split("\n")), edit);
    change(withFile(rules.value, problem.file, savedLike(old, text)));
    reveal(problem.file, edit.range.start.line + 1, edit.range.start.character + 1);
  };
  return (
    <li class={`finding ${severity}`}>
      <button
        type="button"
        onClick={() => reveal(file, range.start.line + 1, range.start.character + 1)}
      >
        <Icon name={severity === "error" ? "error" : "alert"} />
        <span class="unseen">{words.value[severity]}</span>
        <span class="grow">
          <Message text={origin?.file === file ? origin.message : message} />
          <span class="muted lines">
            <Message text={advice.join("\n")} />
          </span>
        </span>
        <span class="fine">{rules.value.files.size > 1 ? `${file}, ${line}` : line}</span>
      </button>
      {fixes.map(({ title, edit }) => (
        <Button small key={title} disabled={!isCurrent} onClick={() => mend(edit)}>
          <Message text={title} />
        </Button>
      ))}
    </li>
  );
}
