/** A control for each option. They change the answers, and leave the rules as they are written. */

import { batch } from "@preact/signals";
import { useId, useState } from "preact/hooks";
import type { Schema as Description } from "../generated/describe";
import { Button } from "../ui/controls";
import { Fold } from "./Fold";
import { words } from "./messages";
import { choicesFor } from "./offers";
import { part, setPart } from "./question";

type Option = Description["options"][number];

const FEW = 3;

export function Options({ description }: { description: Description }) {
  const t = words.value;
  const { options } = description;
  const changed = options.filter(({ name }) => part(`set:${name}`));
  const reset = () =>
    batch(() => {
      for (const { name } of changed) setPart(`set:${name}`, "");
    });
  if (!options.length) return null;
  return (
    <Fold
      title={t.options}
      note={changed.length ? t.changed(changed.length) : ""}
      isOpen={options.length <= FEW}
    >
      <div class="options">
        {options.map((option) => (
          <Control key={option.name} option={option} description={description} />
        ))}
      </div>
      <div class="row">
        <span class="fine grow">{t.optionsNote}</span>
        <Button small look="quiet" icon="undo" disabled={!changed.length} onClick={reset}>
          {t.reset}
        </Button>
      </div>
    </Fold>
  );
}

function Control({ option, description }: { option: Option; description: Description }) {
  const id = useId();
  // A box that has been emptied must not fill itself again while it is typed in.
  const [draft, setDraft] = useState<string>();
  const { name, shape, value } = option;
  const label = option.label ?? name;
  const choices = shape.form === "label" && !shape.optional ? choicesFor(description, shape) : [];
  const isSlider = shape.form === "int" && typeof value === "number";
  const isPlain = isSlider || choices.length || shape.form === "bool" || shape.form === "text";
  const written = isPlain ? String(value) : option.text;
  const setting = part(`set:${name}`);
  const text = setting || written;
  const set = (next: string) => setPart(`set:${name}`, next === written ? "" : next);
  const take = (event: { currentTarget: { value: string } }) => set(event.currentTarget.value);
  return (
    <div class={setting ? "option changed" : "option"}>
      <label for={id} title={option.documentation ?? undefined}>
        {label}
      </label>
      {isSlider ? (
        <>
          <input
            id={id}
            type="range"
            min={Math.min(value < 0 ? 2 * value - 3 : 0, Number(text) || 0)}
            max={Math.max(2 * value, value + 5, 0, Number(text) || 0)}
            value={text}
            onInput={take}
          />
          <input
            class="input"
            type="number"
            aria-label={words.value.valueFor(label)}
            value={draft ?? text}
            onInput={(event) => {
              setDraft(event.currentTarget.value);
              take(event);
            }}
            onBlur={() => setDraft(undefined)}
          />
        </>
      ) : shape.form === "bool" ? (
        <input
          id={id}
          type="checkbox"
          checked={text === "true"}
          onChange={(event) => set(String(event.currentTarget.checked))}
        />
      ) : choices.length ? (
        <select id={id} class="input" value={text} onChange={take}>
          {choices.map(([choice, shown]) => (
            <option key={choice} value={choice}>
              {shown}
            </option>
          ))}
        </select>
      ) : (
        <input
          id={id}
          class="input code"
          value={setting}
          placeholder={written}
          autocapitalize="off"
          spellcheck={false}
          onInput={(event) => setPart(`set:${name}`, event.currentTarget.value)}
        />
      )}
    </div>
  );
}
