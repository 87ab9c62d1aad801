/** An entity as the viewer may see it. For the game master, what is stored can be corrected. */

import { useState } from "preact/hooks";
import type { FieldView, GrantView } from "../generated/rpc-response";
import { Button, Dialog } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { GM } from "./entries";
import { type AtTable, type DialogAtTable, FormDialog } from "./forms";
import { MoveForm } from "./Moves";
import { words } from "./messages";
import { isAlike, ValueInput } from "./ValueInput";
import { entityOf, fieldLabel, labelIn, labelOf, named, shownFields, textOf } from "./wording";

type Named = [name: string, field: FieldView];
const MOST_PIPS = 12;

export function isGauge(field: FieldView): boolean {
  return field.form === "counter" && typeof field.maximum === "number" && !field.error;
}

export function Gauge({ field }: { field: FieldView }) {
  const [low, high] = [Math.min(0, field.minimum ?? 0), field.maximum ?? 0];
  const [size, filled] = [high - low, Number(field.value) - low];
  if (size > MOST_PIPS || size < 1) {
    return (
      <span class="play-bar">
        <span style={{ width: `${size && (100 * filled) / size}%` }} />
      </span>
    );
  }
  return (
    <span class="play-pips">
      {Array.from({ length: size }, (_, place) => (
        <span key={place} class={place < filled ? "on" : undefined} />
      ))}
    </span>
  );
}

export function Sheet({ game, scene }: AtTable) {
  const t = words.value;
  const [corrected, setCorrected] = useState<string | null>(null);
  const entity = entityOf(scene, scene.chosen);
  const fields = shownFields(entity);
  const canCorrect = scene.viewer === GM && !scene.view.waiting;
  const isTrack = ([, field]: Named) => !["stat", "derived"].includes(field.form) && !field.error;
  const isList = ([, field]: Named) => Boolean(field.items);
  const family = ([name, field]: Named) => (field.key ? name.replace(/\[.*/, "") : "");
  const title = ([name, field]: Named) => (
    <dt>
      {fieldLabel(name, field)}
      {field.secret && (
        <span class="play-secret" role="img" aria-label={t.secret} title={t.secret}>
          <Icon name="lock" />
        </span>
      )}
    </dt>
  );
  const value = ([name, field]: Named, text: string) =>
    canCorrect && field.form !== "derived" ? (
      <button
        type="button"
        class="play-value"
        title={t.correct(fieldLabel(name, field))}
        aria-label={`${text}. ${t.correct(fieldLabel(name, field))}`}
        onClick={() => setCorrected(name)}
      >
        {text}
      </button>
    ) : (
      <span class="play-value">{text}</span>
    );
  const group = (own: Named[]) => {
    const stats = own.filter((each) => !isTrack(each) && !isList(each));
    return (
      <>
        <dl class="play-tracks">
          {own.filter(isTrack).map((each) => (
            <div key={each[0]}>
              {title(each)}
              <dd>
                <Track game={game} scene={scene} named={each} canCorrect={canCorrect} />
                {each[1].form === "counter" &&
                  value(each, each[1].text + (isGauge(each[1]) ? ` / ${each[1].maximum}` : ""))}
              </dd>
            </div>
          ))}
        </dl>
        <dl class="play-stats">
          {stats.map((each) => {
            const { text, unmodified, shape, error, value: held } = each[1];
            const isModified = unmodified !== undefined && !isAlike(unmodified, held);
            return (
              <div key={each[0]} class={text.length > 14 ? "long" : undefined}>
                {title(each)}
                <dd>
                  {value(each, held === null && !error ? "–" : text || "–")}
                  {isModified && (
                    <span class="fine">{t.usually(textOf(scene, shape, unmodified))}</span>
                  )}
                  {error && <span class="fine">{error}</span>}
                </dd>
              </div>
            );
          })}
        </dl>
        <dl class="play-lists">
          {own.filter(isList).map((each) => (
            <div key={each[0]}>
              {title(each)}
              <dd>
                {each[1].items?.map((text, place) => (
                  <span key={place} class={`play-chip ${each[1].shape.item?.form}`}>
                    {text}
                  </span>
                ))}
                {!each[1].items?.length && <span class="muted">–</span>}
                {canCorrect && each[1].form !== "derived" && (
                  <Button
                    small
                    look="quiet"
                    icon="pen"
                    label={t.correct(fieldLabel(...each))}
                    onClick={() => setCorrected(each[0])}
                  />
                )}
              </dd>
            </div>
          ))}
        </dl>
      </>
    );
  };
  const declared = named(scene.description.kinds, entity.kind)?.fields ?? scene.description.fields;
  const field = fields.find(([name]) => name === corrected);
  return (
    <>
      <Abilities game={game} scene={scene} canCorrect={canCorrect} />
      {[...new Set(fields.map(family))].filter(Boolean).map((name) => (
        <div key={name} class="play-family">
          <p class="label">{labelIn(declared, name)}</p>
          {group(fields.filter((each) => family(each) === name))}
        </div>
      ))}
      {group(fields.filter((each) => !family(each)))}
      {scene.chosen === GM && <Decks game={game} scene={scene} />}
      {field && (
        <Correction game={game} scene={scene} named={field} onClose={() => setCorrected(null)} />
      )}
    </>
  );
}

function Track({
  game,
  scene,
  named,
  canCorrect,
}: AtTable & { named: Named; canCorrect: boolean }) {
  const t = words.value;
  const [name, field] = named;
  const label = fieldLabel(name, field);

  const correct = (value: unknown) => {
    if (game.steps.peek()) return;
    game.report(game.take("correct", { entity: scene.chosen, field: name, value }));
  };
  if (field.form === "counter") {
    // Presses may come faster than the engine answers, and each must count.
    const moved = (by: number) => () => {
      const { value, unmodified } =
        entityOf(game.scene.peek() ?? scene, scene.chosen).fields[name] ?? field;
      return { entity: scene.chosen, field: name, value: Number(unmodified ?? value) + by };
    };
    const nudge = (by: number, sign: string, verb: string) =>
      canCorrect && (
        <Button
          small
          class="play-nudge"
          label={verb}
          onClick={() => game.report(game.take("correct", moved(by)))}
        >
          {sign}
        </Button>
      );
    return (
      <>
        {isGauge(field) ? <Gauge field={field} /> : <span class="grow" />}
        {nudge(-1, "−", t.lower(label))}
        {nudge(1, "+", t.raise(label))}
      </>
    );
  }
  const marks = field.form === "boxes" ? boxesOf(field) : rungsOf(field);
  function rungsOf({ rungs, shape, value }: FieldView): Mark[] {
    const here = (rungs ?? []).findIndex((rung) => isAlike(rung, value));
    return (rungs ?? []).map((rung, place) => [textOf(scene, shape, rung), place === here, rung]);
  }
  return (
    <span class={`play-marks ${field.form}`}>
      {marks.map(([text, isOn, next], place) => (
        <button
          type="button"
          key={place}
          aria-label={`${label} ${text}`}
          aria-pressed={isOn}
          disabled={!canCorrect}
          onClick={() => correct(next)}
        >
          {text}
        </button>
      ))}
      {field.form === "ladder" && !marks.some(([, isOn]) => isOn) && <b>{field.text}</b>}
    </span>
  );
}

/** A box or a rung, and the field's value once it is pressed. */
type Mark = [text: string, isOn: boolean, next: unknown];

function boxesOf(field: FieldView): Mark[] {
  const { free, ticked } = field.value as Record<"free" | "ticked", number[]>;
  const boxes = [
    ...ticked.map((size) => ({ size, isOn: true })),
    ...free.map((size) => ({ size, isOn: false })),
  ].sort((one, other) => one.size - other.size);
  return boxes.map((box) => {
    const sizes = (isOn: boolean) =>
      boxes.filter((each) => (each.isOn === isOn) !== (each === box)).map(({ size }) => size);
    return [String(box.size), box.isOn, { free: sizes(false), ticked: sizes(true) }];
  });
}

function Correction({ game, scene, named, onClose }: DialogAtTable & { named: Named }) {
  const t = words.value;
  const [name, field] = named;
  const [value, setValue] = useState<unknown>(field.unmodified ?? field.value);
  const label = fieldLabel(name, field);
  const between = [field.minimum ?? undefined, field.maximum ?? undefined];
  const slot = { label, shape: field.shape, required: true, between };
  const send = () => game.take("correct", { entity: scene.chosen, field: name, value });
  return (
    <FormDialog title={t.correct(label)} verb={t.confirm} onSend={send} onClose={onClose}>
      <ValueInput scene={scene} slot={slot} value={value} onChange={setValue} />
    </FormDialog>
  );
}

function Abilities({ game, scene, canCorrect }: AtTable & { canCorrect: boolean }) {
  const t = words.value;
  const [isGiving, setGiving] = useState(false);
  const [given, setGiven] = useState<string | null>(null);
  const [read, setRead] = useState<GrantView | null>(null);
  const { chosen, description } = scene;
  const held = entityOf(scene, chosen).abilities.filter(({ name }) => !name.startsWith("_"));
  const movesOf = (step: string) =>
    scene.tableMoves.filter(
      (move) => move.step === step && (move.inputs[0]?.options as unknown[])?.includes(chosen),
    );
  const grants = canCorrect ? movesOf("grant").filter(({ name }) => !name.startsWith("_")) : [];
  const details = ({ name, arguments: values, until, uses }: GrantView) => {
    const parameters = named(description.abilities, name)?.parameters ?? [];
    const texts = Object.entries(values).map(([key, value]) =>
      textOf(scene, named(parameters, key)?.shape, value),
    );
    return [...texts, ...until.map(t.lasting), uses ? `${uses.left} / ${uses.maximum}` : []]
      .flat()
      .join(" · ");
  };
  const move = named(grants, given);
  if (!held.length && !grants.length) return null;
  return (
    <div class="row">
      {held.map((grant, place) => (
        <button
          type="button"
          key={place}
          class={`play-chip ${grant.form}`}
          onClick={() => setRead(grant)}
        >
          {labelOf(grant)} <span>{details(grant)}</span>
        </button>
      ))}
      {grants.length > 0 && (
        <Button small look="quiet" icon="add" onClick={() => setGiving(true)}>
          {t.giveAbility}
        </Button>
      )}
      {read && (
        <Dialog title={labelOf(read)} onClose={() => setRead(null)}>
          <p>{named(description.abilities, read.name)?.documentation ?? t.undescribed}</p>
          {details(read) && <p class="muted">{details(read)}</p>}
          {canCorrect && named(movesOf("revoke"), read.name) && (
            <Button
              look="danger"
              onClick={() => {
                setRead(null);
                game.report(game.take("revoke", { entity: chosen, ability: read.name }));
              }}
            >
              {t.revoke}
            </Button>
          )}
        </Dialog>
      )}
      {isGiving && (
        <Dialog title={t.giveAbility} onClose={() => setGiving(false)}>
          {(["condition", "ability"] as const).map((form) => {
            const own = grants.filter(
              ({ name }) => named(description.abilities, name)?.form === form,
            );
            return own.length ? (
              <div key={form} class="stack tight">
                <h3 class="label">{t.forms[form]}</h3>
                <div class="play-moves">
                  {own.map((each) => (
                    <button type="button" key={each.name} onClick={() => setGiven(each.name)}>
                      {labelOf(each)}
                    </button>
                  ))}
                </div>
              </div>
            ) : null;
          })}
        </Dialog>
      )}
      {move && (
        <MoveForm
          game={game}
          scene={scene}
          move={move}
          onClose={() => {
            setGiven(null);
            setGiving(false);
          }}
        />
      )}
    </div>
  );
}

function Decks({ scene }: AtTable) {
  return (
    <dl class="play-stats">
      {Object.entries(scene.view.decks).map(([name, { left, discarded }]) => (
        <div key={name} class="long">
          <dt>{labelIn(scene.description.decks, name)}</dt>
          <dd>{words.value.deck(left, discarded)}</dd>
        </div>
      ))}
    </dl>
  );
}
