import { batch } from "@preact/signals";
import { useId, useRef, useState } from "preact/hooks";
import { slow, useJob } from "../engine";
import { Button, Choice } from "../ui/controls";
import { details, query } from "../work/query";
import { describe } from "./asking";
import { Best, Sides } from "./Best";
import { Compare, useRivals } from "./Compare";
import { words } from "./messages";
import { Charts, Measure, Odds, Variations } from "./Odds";
import { Options } from "./Options";
import { part, setPart } from "./question";
import { Builder, Starters } from "./Starters";
import { Aim, Tune } from "./Tune";
import "./ask.css";
import "./drawing.css";

const MODES = ["odds", "best", "tune"] as const;

export function Ask() {
  const t = words.value;
  const description = useJob(slow, (run) => run(describe), [t]).value;
  const rivals = useRivals();
  const [isBuilding, setBuilding] = useState(false);
  const [id, box] = [useId(), useRef<HTMLInputElement>(null)];
  const text = query.value.trim();
  const mode = MODES.find((each) => text && each === part("mode")) ?? "odds";
  const about = description && text ? { text, description } : undefined;
  /** Starts afresh, but for what also applies to the charts. */
  const ask = (next: string) => {
    batch(() => {
      query.value = next;
      details.value = new Map([...details.peek()].filter(([name]) => /^compare$|:./.test(name)));
    });
    if (!matchMedia("(pointer: coarse)").matches) box.current?.focus();
  };
  return (
    <div class="ask">
      <div class="ask-controls stack tight">
        <div class="row">
          <label class="label grow" for={id}>
            {t.question}
          </label>
          <Button
            small
            look="quiet"
            icon="die"
            disabled={!description?.actions.length}
            onClick={() => setBuilding(true)}
          >
            {t.build}
          </Button>
        </div>
        <div class="query">
          <input
            id={id}
            ref={box}
            class="input code"
            value={query}
            placeholder={t.placeholder}
            autocapitalize="off"
            autocomplete="off"
            autocorrect="off"
            spellcheck={false}
            onInput={(event) => {
              if (event.currentTarget.value) query.value = event.currentTarget.value;
              else ask("");
            }}
          />
          {text && <Button look="quiet" icon="close" label={t.clear} onClick={() => ask("")} />}
        </div>
        {text ? (
          <Choice
            label={t.mode}
            hideLabel
            value={mode}
            options={MODES.map((each) => [each, t[each]])}
            onChange={(next) => setPart("mode", next === "odds" ? "" : next)}
          />
        ) : (
          <Starters description={description} onPick={ask} />
        )}
        {about && mode === "best" && <Sides {...about} />}
        {about && mode === "tune" && <Aim {...about} />}
        <div class="folds">
          {about && mode === "odds" && <Variations {...about} />}
          {about && mode !== "best" && <Measure {...about} />}
          {description && mode === "odds" && <Compare rivals={rivals} hasQuery={!!text} />}
          {description && <Options description={description} />}
        </div>
      </div>
      <div class="ask-answers stack">
        {!text && <Charts rival={rivals.chosen} />}
        {text && mode === "odds" && <Odds text={text} rival={rivals.chosen} />}
        {mode === "best" && <Best text={text} />}
        {mode === "tune" && <Tune text={text} />}
      </div>
      {isBuilding && description && (
        <Builder description={description} onPick={ask} onClose={() => setBuilding(false)} />
      )}
    </div>
  );
}
