/** What the table's forms share. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Button, Dialog, Field } from "../ui/controls";
import { Failure } from "../ui/feedback";
import { common } from "../ui/messages";
import { setting } from "../ui/settings";
import type { Game, Scene } from "./game";
import { words } from "./messages";
import { faceText, labelOf } from "./wording";

export interface AtTable {
  game: Game;
  scene: Scene;
}

export interface DialogAtTable extends AtTable {
  onClose(): void;
}

/** Runs something, and holds its failure. */
export function useAttempt(onDone: () => void = () => {}) {
  const [state, setState] = useState<{ isBusy?: boolean; error?: Error }>({});
  const attempt = (work: () => Promise<unknown>) => {
    setState({ isBusy: true });
    work().then(
      () => {
        setState({});
        onDone();
      },
      (error) => setState({ error }),
    );
  };
  const failure = state.error && (
    <div role="alert">
      <Failure error={state.error} />
    </div>
  );
  return { ...state, attempt, failure };
}

interface FormProps {
  title: string;
  /** The words on the button that sends it. */
  verb: string;
  wide?: boolean;
  onSend(): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
}

/** Stays open, with the reason, if the rules refuse. */
export function FormDialog({ title, verb, wide, onSend, onClose, children }: FormProps) {
  const { isBusy, attempt, failure } = useAttempt(onClose);
  return (
    <Dialog title={title} wide={wide} onClose={onClose}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          if (!isBusy) attempt(onSend);
        }}
      >
        {children}
        <div class="play-send">
          {failure}
          <div class="row">
            {isBusy && <span class="spinner late" />}
            <Button onClick={onClose}>{common.value.cancel}</Button>
            <Button look="primary" type="submit" autofocus>
              {verb}
            </Button>
          </div>
        </div>
      </form>
    </Dialog>
  );
}

const realDice = setting<"on" | "off">("real-dice", "off");

/** `00` and symbols stay texts, for the engine to read. */
export function facesOf(text: string): (number | string)[] {
  const faces = realDice.value === "on" ? (text.match(/[^\s,;]+/g) ?? []) : [];
  return faces.map((face) => (/^(0|-?[1-9]\d{0,14})$/.test(face) ? Number(face) : face));
}

interface DiceProps {
  scene: Scene;
  text: string;
  onChange(text: string): void;
}

export function RealDice({ scene: { description }, text, onChange }: DiceProps) {
  const t = words.value;
  const dice = description.enums.flatMap(({ labels, faces, symbols }) =>
    labels.flatMap((die) => {
      const sides = (faces?.[die.name] ?? []).map((face): [string, string] => [
        [face.number || [], face.symbols].flat().join("+") || "blank",
        faceText(description, symbols, face),
      ]);
      return sides.length ? [{ die, sides: [...new Map(sides)] }] : [];
    }),
  );
  return (
    <details
      class="play-more"
      open={realDice.value === "on"}
      onToggle={(event) => {
        realDice.value = event.currentTarget.open ? "on" : "off";
      }}
    >
      <summary>{t.realDice}</summary>
      <div class="stack tight">
        <Field label={t.faces}>
          <input
            class="input"
            value={text}
            placeholder={t.facesHint}
            autocapitalize="off"
            autocomplete="off"
            onInput={(event) => onChange(event.currentTarget.value)}
          />
        </Field>
        {dice.map(({ die, sides }) => (
          <fieldset key={die} class="play-group">
            <legend class="label">{labelOf(die)}</legend>
            <div class="row">
              {sides.map(([typed, label]) => (
                <Button small key={typed} onClick={() => onChange(`${text} ${typed}`.trim())}>
                  {label}
                </Button>
              ))}
            </div>
          </fieldset>
        ))}
      </div>
    </details>
  );
}
