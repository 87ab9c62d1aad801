import { useState } from "preact/hooks";
import type { Input, Move } from "../generated/rpc-response";
import { Message } from "../ui/feedback";
import { GM } from "./entries";
import { Forecast, hasSecrets } from "./Forecast";
import { type AtTable, type DialogAtTable, FormDialog, facesOf, RealDice } from "./forms";
import type { Scene } from "./game";
import { words } from "./messages";
import { firstValue, type Slot, ValueInput } from "./ValueInput";
import { entityLabel, entityOf, labelOf, named, routineOf } from "./wording";

export function Moves({ game, scene }: AtTable) {
  const t = words.value;
  const [opened, open] = useState<string | null>(null);
  const unowned = scene.chosen === GM ? scene.tableMoves.filter(({ step }) => step === "do") : [];
  const moves = [...(scene.moves ?? []).filter(({ name }) => !named(unowned, name)), ...unowned];
  const [allowed, closed] = [moves.filter((m) => m.allowed), moves.filter((m) => !m.allowed)];
  const move = named(moves, opened);
  if (!scene.moves) return <p class="muted">{t.notYours}</p>;
  if (scene.view.waiting) return <p class="muted">{t.answerFirst}</p>;
  return (
    <>
      {!allowed.length && <p class="muted">{t.noMoves}</p>}
      <div class="play-moves">
        {allowed.map((each) => (
          <button type="button" key={each.name} onClick={() => open(each.name)}>
            {labelOf(each)}
          </button>
        ))}
      </div>
      {closed.length > 0 && (
        <details class="play-more">
          <summary>{t.closed(closed.length)}</summary>
          <dl class="play-closed">
            {closed.map((each) => (
              <div key={each.name}>
                <dt>{labelOf(each)}</dt>
                <dd>
                  <Message
                    text={
                      each.reads_secrets && hasSecrets(scene) ? t.secretReason : (each.reason ?? "")
                    }
                  />
                </dd>
              </div>
            ))}
          </dl>
        </details>
      )}
      {move && <MoveForm game={game} scene={scene} move={move} onClose={() => open(null)} />}
    </>
  );
}

/** The records of a type that are on the chosen sheet, such as the cards in a hand. */
function heldBy(scene: Scene, { form, name }: Input["shape"]): Slot["held"] {
  const lists = Object.values(entityOf(scene, scene.chosen).fields).filter(
    ({ shape }) => form === "record" && shape.item?.name === name,
  );
  return lists.flatMap(({ items, value }) =>
    (items ?? []).map((text, place): [unknown, string] => [value[place], text]),
  );
}

function slotOf(scene: Scene, input: Input): Slot {
  if (input.argument) {
    return { ...input, label: labelOf({ name: input.label }), held: heldBy(scene, input.shape) };
  }
  // Beside the arguments, a form here asks only until when something is given.
  return { ...input, label: words.value.until, default: null };
}

function firstValues(scene: Scene, inputs: Input[]): Map<Input["name"], unknown> {
  const values = new Map<string, unknown>();
  for (const input of inputs) {
    values.set(
      keyOf(input),
      firstValue(scene, slotOf(scene, input), [scene.chosen, ...values.values()]),
    );
  }
  return values;
}

const keyOf = (input: Input) => `${input.argument} ${input.name}`;

/** A move that gives an ability gives it to the chosen entity. */
export function MoveForm({ game, scene, move, onClose }: DialogAtTable & { move: Move }) {
  const t = words.value;
  const isGrant = move.step === "grant";
  const inputs = move.inputs.filter((input) => input.argument || input.name !== "entity");
  const [values, setValues] = useState(() => firstValues(scene, inputs));
  const [dice, setDice] = useState("");
  const filled = (argument: boolean) =>
    Object.fromEntries(
      inputs.filter((i) => i.argument === argument).map((i) => [i.name, values.get(keyOf(i))]),
    );
  const given = { ...move.given.arguments, ...filled(true) };
  const control = (input: Input) => (
    <ValueInput
      key={keyOf(input)}
      scene={scene}
      slot={slotOf(scene, input)}
      value={values.get(keyOf(input))}
      onChange={(value) => setValues(new Map(values).set(keyOf(input), value))}
    />
  );
  const isFolded = (input: Input) => inputs.length > 4 && !input.required;
  const routine = routineOf(scene.description, move.name);
  const about = (routine ?? named(scene.description.abilities, move.name))?.documentation;
  const send = () =>
    game.take(move.step, {
      ...move.given,
      ...filled(false),
      ...(isGrant ? { entity: scene.chosen } : { dice: facesOf(dice) }),
      arguments: given,
    });
  return (
    <FormDialog
      title={
        scene.chosen === GM
          ? labelOf(move)
          : `${entityLabel(scene, scene.chosen)} · ${labelOf(move)}`
      }
      verb={isGrant ? t.give : t.play}
      onSend={send}
      onClose={onClose}
    >
      {about && (
        <p class="muted">
          <Message text={about} />
        </p>
      )}
      <div class="play-inputs">{inputs.filter((input) => !isFolded(input)).map(control)}</div>
      {inputs.some(isFolded) && (
        <details class="play-more">
          <summary>{t.moreOptions}</summary>
          <div class="play-inputs">{inputs.filter(isFolded).map(control)}</div>
        </details>
      )}
      {!isGrant && (
        <>
          <Forecast game={game} scene={scene} move={move} given={given} />
          <RealDice scene={scene} text={dice} onChange={setDice} />
        </>
      )}
    </FormDialog>
  );
}
