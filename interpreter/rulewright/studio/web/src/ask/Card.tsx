import { useId, useMemo, useState } from "preact/hooks";
import type { Schema as Description } from "../generated/describe";
import { Button } from "../ui/controls";
import { download } from "../ui/download";
import { Failure, Message, Notice } from "../ui/feedback";
import { percent } from "../ui/messages";
import { type Answer, filesOf, useAsking } from "./asking";
import { Drawing, Table } from "./Drawing";
import {
  type Case,
  chance,
  figure,
  type Grid,
  gridOf,
  isOrdered,
  marginOf,
  meanOf,
  type Running,
} from "./figures";
import { words } from "./messages";
import { COLOURS } from "./Plot";
import { part, setPart } from "./question";
import { Status } from "./Status";

const RUNNINGS = ["at least", "at most"] as const;
const SUFFIXES = ["svg", "csv"] as const;
type Suffix = (typeof SUFFIXES)[number];

export function save(title: string, suffix: Suffix, text: string): void {
  const stem = title.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "odds";
  download(`${stem.slice(0, 60)}.${suffix}`, text);
}

/** Two versions share a picture if each has one case, and otherwise have one each. */
function panelsOf(cases: Case[], description: Description, isTable: boolean): [string, Grid][] {
  const whole = gridOf(cases, description);
  const versions = Map.groupBy(cases, ({ ruleset }) => ruleset ?? "");
  if (isTable || versions.size < 2 || cases.length === 2) return [["", whole]];
  return [...versions].map(([name, own]) => [
    name,
    { ...whole, series: gridOf(own, description).series },
  ]);
}

interface Props {
  answer: Answer;
  description: Description;
  isStale: boolean;
}

export function Card({ answer, description, isStale }: Props) {
  const t = words.value;
  const { name, title, chart, cases, error } = answer;
  const heading = useId();
  const isTable = !!part(`table:${name}`);
  const panels = useMemo(
    () => (cases ? panelsOf(cases, description, isTable) : []),
    [cases, description, isTable, t],
  );
  const canRun = panels.some(([, grid]) => isOrdered(grid));
  const running = RUNNINGS.find((each) => canRun && each === part(`running:${name}`)) ?? null;
  const runs = cases?.[0] && "runs" in cases[0] ? cases[0].runs : 0;
  const Shown = isTable ? Table : Drawing;
  const [wanted, want] = useState<Suffix>();
  return (
    <figure
      class={`card answer stack tight ${runs ? "estimate" : ""} ${isStale ? "stale" : ""}`}
      aria-labelledby={heading}
    >
      <div class="row">
        <h2 id={heading} class={chart ? "grow" : "grow asked"}>
          {title}
        </h2>
        {runs > 0 && <span class="badge warning">{t.estimate}</span>}
      </div>
      {chart?.documentation && (
        <p class="fine">
          <Message text={chart.documentation} />
        </p>
      )}
      {error && <Failure error={error} />}
      {answer.found?.warnings.map(({ message }) => (
        <Notice tone="warning" key={message}>
          <Message text={message} />
        </Notice>
      ))}
      {!cases && !error && <div class="awaited" />}
      <div class="panels">
        {panels.map(([version, grid]) => (
          <div class="stack tight" key={version}>
            {version && <h3 class="label">{version}</h3>}
            <Shown grid={grid} running={running} />
            <Summary grid={grid} hasMeans={!isTable} />
          </div>
        ))}
      </div>
      {cases && runs > 0 && (
        <p class="fine">
          {answer.isTooLarge && `${t.tooLarge} `}
          {t.estimated(figure(runs), figure(Math.ceil(1000 * marginOf(cases)) / 10))}
        </p>
      )}
      {cases && (
        <div class="row tools">
          {canRun && (
            <select
              class="input"
              aria-label={t.running}
              value={running ?? ""}
              onChange={(event) => setPart(`running:${name}`, event.currentTarget.value)}
            >
              <option value="">{t.exactly}</option>
              <option value="at least">{t.atLeast}</option>
              <option value="at most">{t.atMost}</option>
            </select>
          )}
          <Button
            small
            look="quiet"
            aria-pressed={isTable}
            onClick={() => setPart(`table:${name}`, isTable ? "" : "yes")}
          >
            {t.table}
          </Button>
          <span class="grow" />
          {SUFFIXES.map((suffix) => (
            <Button key={suffix} small look="quiet" icon="download" onClick={() => want(suffix)}>
              {suffix.toUpperCase()}
            </Button>
          ))}
        </div>
      )}
      {wanted && (
        <Saving
          key={wanted}
          answer={answer}
          running={running}
          suffix={wanted}
          onSaved={() => want(undefined)}
        />
      )}
    </figure>
  );
}

interface SavingProps {
  answer: Answer;
  running: Running;
  suffix: Suffix;
  onSaved(): void;
}

function Saving({ answer, running, suffix, onSaved }: SavingProps) {
  const job = useAsking(async (run) => {
    save(answer.title, suffix, (await filesOf(run, answer, running))[suffix]);
    onSaved();
  }, []);
  return <Status job={job} />;
}

function Summary({
  grid: { form, series, outcomes },
  hasMeans,
}: {
  grid: Grid;
  hasMeans: boolean;
}) {
  const t = words.value;
  const [first, second] = series;
  const facts: string[] = [];
  if (first && form === "numbers" && outcomes.length > 1) {
    const { median, standard_deviation: deviation } = first.source;
    if (second && hasMeans && series.length <= COLOURS) {
      facts.push(...series.map((each) => t.meanOf(each.name, meanOf(each))));
    } else if (!second) {
      if (hasMeans) facts.push(`${t.mean} ${meanOf(first)}`);
      // With a remainder, the spread of what was followed may be far from the true one.
      const bounds = "remainder" in first.source ? first.source.standard_deviation_bounds : null;
      const isKnown = !first.remainder || bounds?.every((end) => end !== null);
      if (first.remainder < 1e-6)
        facts.push(`${t.median} ${typeof median === "number" ? figure(median) : median}`);
      if (deviation !== null && isKnown) facts.push(`${t.deviation} ${figure(Number(deviation))}`);
    }
  }
  const most = (read: (each: Grid["series"][number]) => number) => Math.max(...series.map(read));
  const [refused, remainder] = [most((each) => each.refused), most((each) => each.remainder)];
  if (refused) facts.push(t.refusedNote(chance(refused), !!second));
  if (remainder > 1e-4) facts.push(t.remainder(percent(remainder, 2)));
  return facts.length ? (
    <ul class="facts list fine">
      {facts.map((fact) => (
        <li key={fact}>{fact}</li>
      ))}
    </ul>
  ) : null;
}
