/** Who is in play, and how someone joins. */

import { useEffect, useRef, useState } from "preact/hooks";
import type { Field as Declared, Kind } from "../generated/describe";
import type { EntityView } from "../generated/rpc-response";
import { Button, Dialog, Field } from "../ui/controls";
import { GM } from "./entries";
import { type AtTable, type DialogAtTable, FormDialog, useAttempt } from "./forms";
import { words } from "./messages";
import { Gauge, isGauge } from "./Sheet";
import { type Slot, Tick, ValueInput } from "./ValueInput";
import { fieldLabel, labelIn, labelOf, labelsOf, lineage, shownFields } from "./wording";

export function Cast({ game, scene }: AtTable) {
  const t = words.value;
  const element = useRef<HTMLUListElement>(null);
  useEffect(() => {
    const chosen = element.current?.querySelector("[aria-pressed=true]");
    chosen?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [scene.chosen]);
  const member = (entity: EntityView, name: string, label: string) => (
    <li key={name}>
      <button type="button" aria-pressed={scene.chosen === name} onClick={() => game.choose(name)}>
        <b class="clipped">{label}</b>
        {shownFields(entity)
          .filter(([, field]) => isGauge(field))
          .slice(0, 3)
          .map(([key, field]) => (
            <span key={key} class="play-glance">
              <span class="clipped">{fieldLabel(key, field)}</span>
              <Gauge field={field} />
              {field.text}
            </span>
          ))}
        <span class="play-conditions clipped">
          {entity.abilities
            .filter(({ form, name }) => form === "condition" && !name.startsWith("_"))
            .map(labelOf)
            .join(", ")}
        </span>
      </button>
    </li>
  );
  return (
    <ul ref={element} class="list play-cast" aria-label={t.cast}>
      {scene.view.entities.map((entity) => member(entity, entity.name, entity.label))}
      {member(scene.view.table, GM, t.table)}
    </ul>
  );
}

/** Stays open after a preset is added, as a scene needs several. */
export function Joining({ game, scene, onClose }: DialogAtTable) {
  const t = words.value;
  const [kind, setKind] = useState<Kind | null>(null);
  const [name, setName] = useState("");
  const { attempt, failure } = useAttempt();
  const { presets, kinds } = scene.description;
  const count = (preset: string) => scene.view.entities.filter((e) => e.preset === preset).length;
  const add = (source: string) => {
    attempt(() => game.take("add", { source, name: name.trim() || null }));
    setName("");
  };
  if (kind) return <Creation game={game} scene={scene} kind={kind} onClose={onClose} />;
  return (
    <Dialog title={t.addCharacters} onClose={onClose}>
      {kinds.map((each) => {
        const own = presets.filter((preset) => preset.kind === each.name);
        return own.length ? (
          <div key={each.name} class="stack tight">
            <h3 class="label">{labelOf(each)}</h3>
            <div class="play-moves">
              {own.map((preset) => (
                <button type="button" key={preset.name} onClick={() => add(preset.name)}>
                  {labelOf(preset)}
                  {count(preset.name) > 0 && <span class="badge good">{count(preset.name)}</span>}
                </button>
              ))}
            </div>
          </div>
        ) : null;
      })}
      {presets.length > 0 && (
        <Field label={t.nextName}>
          <input class="input" value={name} onInput={(e) => setName(e.currentTarget.value)} />
        </Field>
      )}
      <div class="stack tight">
        <h3 class="label">{t.makeOne}</h3>
        <div class="row">
          {kinds.map((each) => (
            <Button key={each.name} icon="pen" onClick={() => setKind(each)}>
              {labelOf(each)}
            </Button>
          ))}
        </div>
      </div>
      <div class="play-send">
        {failure}
        <div class="row">
          <Button look="primary" onClick={onClose}>
            {t.done}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}

function slotOf(field: Declared, label: string): Slot {
  const end = (value: unknown) => (typeof value === "number" ? value : undefined);
  return {
    label,
    shape: field.shape,
    required: false,
    default: field.default?.value,
    options: field.rungs as unknown as unknown[] | null,
    between: [end(field.minimum?.value), end(field.maximum?.value)],
  };
}

/** Fills in a character sheet. What is left alone starts as the rules say. */
function Creation({ game, scene, kind, onClose }: DialogAtTable & { kind: Kind }) {
  const t = words.value;
  const { description } = scene;
  const [name, setName] = useState("");
  const [exempt, setExempt] = useState("");
  const [has, setHas] = useState<string[]>([]);
  const [values, setValues] = useState(new Map<string, unknown>());
  const fields = kind.fields.filter(
    (field) => !["derived", "boxes"].includes(field.form) && !field.resets && field.name[0] !== "_",
  );
  const abilities = description.abilities.filter(
    ({ form, owner, name, parameters }) =>
      form === "ability" &&
      lineage(description, kind.name).includes(owner ?? "") &&
      !kind.has.includes(name) &&
      parameters.every((parameter) => parameter.default),
  );
  const control = (key: string, slot: Slot) => (
    <ValueInput
      key={key}
      scene={scene}
      slot={slot}
      value={values.get(key)}
      onChange={(value) => setValues(new Map(values).set(key, value))}
    />
  );
  const send = () => {
    const own = (key: string) => (kind.fields.some((f) => f.name === key) ? `$${key}` : key);
    const starts = fields.map(({ name, each }) => {
      const labels = labelsOf(description, each).map((label) => label.name);
      const family = labels.map((label) => [label, values.get(`${name} ${label}`)]);
      return [name, each ? Object.fromEntries(family) : values.get(name)];
    });
    const source = {
      ...Object.fromEntries(starts),
      [own("kind")]: kind.name,
      [own("has")]: has,
      [own("exempt")]: exempt.trim() || undefined,
    };
    return game.take("add", { source, name: name.trim() || null });
  };
  return (
    <FormDialog wide title={labelOf(kind)} verb={t.add} onSend={send} onClose={onClose}>
      {kind.documentation && <p class="muted">{kind.documentation}</p>}
      <Field label={t.name}>
        <input
          autofocus
          class="input"
          value={name}
          onInput={(e) => setName(e.currentTarget.value)}
        />
      </Field>
      <div class="play-inputs">
        {fields.map((field) =>
          field.each ? (
            <fieldset key={field.name} class="play-group">
              <legend class="label">{labelIn(fields, field.name)}</legend>
              <div class="play-inputs">
                {labelsOf(description, field.each).map((label) =>
                  control(`${field.name} ${label.name}`, slotOf(field, labelOf(label))),
                )}
              </div>
            </fieldset>
          ) : (
            control(field.name, slotOf(field, labelOf(field)))
          ),
        )}
      </div>
      {abilities.length > 0 && (
        <fieldset class="play-group">
          <legend class="label">{t.forms.ability}</legend>
          <div class="row">
            {abilities.map((ability) => (
              <Tick
                key={ability.name}
                label={labelOf(ability)}
                isOn={has.includes(ability.name)}
                onChange={(isOn) =>
                  setHas(isOn ? [...has, ability.name] : has.filter((n) => n !== ability.name))
                }
              />
            ))}
          </div>
        </fieldset>
      )}
      {kind.requirements.some(({ strength }) => strength === "advise") && (
        <Field label={t.exempt}>
          <input class="input" value={exempt} onInput={(e) => setExempt(e.currentTarget.value)} />
        </Field>
      )}
    </FormDialog>
  );
}
