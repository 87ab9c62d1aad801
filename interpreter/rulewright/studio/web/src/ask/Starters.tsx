/** Ways in for someone who has never written a query. */

import { useState } from "preact/hooks";
import type { Schema as Description } from "../generated/describe";
import { Button, Dialog, Field } from "../ui/controls";
import { Message } from "../ui/feedback";
import { words } from "./messages";
import { actionsOf, callOf, choicesFor, examplesOf, sampleFor } from "./offers";

interface Props {
  description?: Description;
  onPick(text: string): void;
}

export function Chips({ texts, onPick }: { texts: string[]; onPick(text: string): void }) {
  return (
    <>
      {texts.map((text) => (
        <button type="button" class="chip" key={text} onClick={() => onPick(text)}>
          {text}
        </button>
      ))}
    </>
  );
}

export function Starters({ description, onPick }: Props) {
  return (
    <div class="row starters">
      <span class="fine">{words.value.tryThese}</span>
      <Chips texts={description ? examplesOf(description) : ["3d6"]} onPick={onPick} />
    </div>
  );
}

export function Builder({ description, onPick, onClose }: Required<Props> & { onClose(): void }) {
  const t = words.value;
  const actions = actionsOf(description);
  const start = (action = actions[0]) => ({
    action,
    given: action ? sampleFor(description, action) : [],
  });
  const [{ action, given }, setCall] = useState(() => start());
  if (!action) return null;
  return (
    <Dialog title={t.build} onClose={onClose}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          onPick(callOf(action, given));
          onClose();
        }}
      >
        <Field label={t.action}>
          <select
            class="input"
            value={action.name}
            onChange={(event) => setCall(start(actions[event.currentTarget.selectedIndex]))}
          >
            {actions.map(({ name, label }) => (
              <option key={name} value={name}>
                {label ?? name}
              </option>
            ))}
          </select>
        </Field>
        {action.documentation && (
          <p class="muted">
            <Message text={action.documentation} />
          </p>
        )}
        <div class="entries">
          {action.parameters.map(({ name, label, shape, type, default: usual }, place) => {
            const choices = choicesFor(description, shape);
            if (shape.form === "bool") choices.push(["true", t.yes], ["false", t.no]);
            const control = {
              value: given[place],
              onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
                setCall({ action, given: given.with(place, currentTarget.value) }),
            };
            return (
              <Field key={`${action.name} ${name}`} label={label ?? name}>
                {choices.length ? (
                  <select class="input" {...control}>
                    {usual && <option value="">{t.usual(usual.text)}</option>}
                    {choices.map(([text, shown]) => (
                      <option key={text} value={text}>
                        {shown}
                      </option>
                    ))}
                  </select>
                ) : (
                  <input
                    class="input code"
                    required={!usual}
                    placeholder={usual?.text ?? type}
                    autocapitalize="off"
                    {...control}
                  />
                )}
              </Field>
            );
          })}
        </div>
        <div class="row">
          <span class="grow asked">{callOf(action, given)}</span>
          <Button look="primary" type="submit">
            {t.seeOdds}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
