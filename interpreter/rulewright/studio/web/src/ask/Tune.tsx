/** The value of one number that brings the query nearest a target. */

import type { Result } from "../engine";
import type { Schema as Description } from "../generated/describe";
import { Button } from "../ui/controls";
import { Notice } from "../ui/feedback";
import { adjusted, describe, isChance, useAsking } from "./asking";
import { save } from "./Card";
import { Bars, scale } from "./Drawing";
import { Entry } from "./Entry";
import { chance, figure, numberOf } from "./figures";
import { words } from "./messages";
import { valuesFor, variablesIn } from "./offers";
import { measure, part, titleOf } from "./question";
import { Status } from "./Status";

type Trial = Result<"tune">["tried"][number];

const TARGET = "50%";
const MOST_RUNS = 5_000;

function tuned(description: Description, text: string): string {
  return part("tune").trim() || (variablesIn(description, text)[0] ?? "");
}

export function Aim({ text, description }: { text: string; description: Description }) {
  const t = words.value;
  const name = tuned(description, text);
  const offered = variablesIn(description, text);
  return (
    <div class="stack tight">
      <p class="fine">{t.tuneNote}</p>
      <div class="entries">
        <Entry name="tune" label={t.tuneWhat} placeholder={name} offered={offered} />
        <Entry name="among" label={t.values} placeholder={valuesFor(description, name)} />
        <Entry name="target" label={t.target} placeholder={TARGET} />
      </div>
    </div>
  );
}

export function Tune({ text }: { text: string }) {
  const t = words.value;
  const [how = "then", measured] = measure() ?? [];
  const title = titleOf(text);
  const job = useAsking(
    (run) =>
      run(async (session) => {
        const description = await describe(session);
        const name = tuned(description, text);
        if (!name) return t.needsName;
        const vary = { [name]: part("among").trim() || valuesFor(description, name) };
        const ruleset = await adjusted(session);
        const asked = { ruleset, vary, ...(measured && { [how]: [measured] }) };
        const isShare = await isChance(session, { ...asked, queries: [text] });
        const aim = part("target").trim() || (isShare ? TARGET : "");
        const number = Number(aim.replace(/\s*%$/, "").replace(",", ".") || Number.NaN);
        if (!Number.isFinite(number)) return isShare ? t.needsChance : t.needsMean;
        const isPercent = aim.endsWith("%") || (isShare && number > 1);
        const found = await session.call("tune", {
          ruleset,
          vary,
          ...(measured && { [how]: measured }),
          query: text,
          target: isPercent ? Number((number / 100).toPrecision(12)) : number,
          runs: MOST_RUNS,
          seed: 1,
          progress: true,
        });
        return { title, found, isShare };
      }),
    [title, part("tune"), part("among"), part("target")],
  );
  return (
    <>
      {job.value && job.state !== "failed" && (
        <div class={job.state === "done" ? undefined : "stale"}>
          {typeof job.value === "string" ? <Notice>{job.value}</Notice> : <Report {...job.value} />}
        </div>
      )}
      <Status job={job} />
    </>
  );
}

function Report(props: { title: string; found: Result<"tune">; isShare: boolean }) {
  const t = words.value;
  const { title, found, isShare } = props;
  const written = isShare ? chance : figure;
  const shown = ({ reached, runs }: Trial) => (runs ? "≈ " : "") + written(numberOf(reached));
  const reached = found.tried.map((each) => numberOf(each.reached));
  const length = scale(isShare ? [1] : reached);
  const target = numberOf(found.target);
  const bars = found.tried.map((each) => ({
    name: String(each.value),
    length: length(numberOf(each.reached)),
    text: shown(each),
    isFaint: each.value !== found.value,
  }));
  const notes = [
    (target < Math.min(...reached) || target > Math.max(...reached)) && t.outOfReach,
    found.trend === "flat" && t.flat,
    found.trend === "mixed" && t.mixed,
    found.trend !== "flat" && found.rivals.length > 0 && t.asNear(found.rivals.join(", ")),
    found.tried.some(({ runs }) => runs) && t.someEstimated,
    ...found.failed.map(({ value, reason }) => `${value} · ${reason}`),
  ];
  return (
    <figure class="card answer stack tight">
      <h2 class="asked">{title}</h2>
      <p class="verdict">{t.gives(`${found.name} = ${found.value}`, shown(found))}</p>
      <Bars caption={t.aiming(written(target))} bars={bars} />
      {notes.filter(Boolean).map((note) => (
        <p class="fine" key={note}>
          {note}
        </p>
      ))}
      <div class="row tools">
        <span class="grow" />
        <Button small look="quiet" icon="download" onClick={() => save(title, "svg", found.svg)}>
          SVG
        </Button>
      </div>
    </figure>
  );
}
