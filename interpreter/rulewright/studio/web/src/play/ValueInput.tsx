/** A control for a value of any type. `undefined` leaves the value to the rules. */

import { useState } from "preact/hooks";
import type { Shape } from "../generated/rpc-response";
import { Button, Field } from "../ui/controls";
import { GM } from "./entries";
import type { Scene } from "./game";
import { words } from "./messages";
import { labelOf, labelsOf, lineage, named, textOf } from "./wording";

export interface Slot {
  label: string;
  shape: Shape;
  required: boolean;
  /** What it is when it is left out, where that is known. */
  default?: unknown;
  options?: unknown[] | null;
  labels?: string[] | null;
  /** Records to offer first, with their words. Any other may be filled in. */
  held?: [unknown, string][];
  between?: (number | undefined)[] | null;
}

interface Props {
  scene: Scene;
  slot: Slot;
  value: unknown;
  onChange(value: unknown): void;
}

export const isAlike = (one: unknown, other: unknown) =>
  JSON.stringify(one) === JSON.stringify(other);

/** The lawful values, or else all that the type has, if they can be listed. */
function optionsOf({ description, view }: Scene, slot: Slot): unknown[] | undefined {
  if (slot.options) return slot.options;
  const { form, name } = slot.shape.item ?? slot.shape;
  const fits = ({ kind }: { kind: string | null }) =>
    !name || lineage(description, kind).includes(name);
  const names = (all: { name: string }[]) => all.map((each) => each.name);
  if (form === "bool") return [false, true];
  if (form === "label") return names(labelsOf(description, name));
  if (form === "preset") return names(description.presets.filter(fits));
  if (form === "entity") return [...names(view.entities.filter(fits)), ...(name ? [] : [GM])];
  if (form !== "face") return undefined;
  const faces = Object.entries(named(description.enums, name)?.faces ?? {}).flatMap(
    ([die, sides]) => sides.map((side) => ({ die, ...side })),
  );
  return [...new Map(faces.map((face) => [JSON.stringify(face), face])).values()];
}

function partsOf({ description }: Scene, shape: Shape): [string, Slot][] {
  return (named(description.records, shape.name)?.fields ?? []).map((part) => [
    part.name,
    {
      label: labelOf(part),
      shape: part.shape,
      required: !part.default,
      default: part.default?.value,
    },
  ]);
}

/** What a form starts with. An entity that is `taken` comes last. */
export function firstValue(scene: Scene, slot: Slot, taken: unknown[] = []): unknown {
  const { shape } = slot;
  if (!slot.required) return undefined;
  if (shape.optional) return null;
  if (shape.form === "list" || shape.form === "boxes") return [];
  const options = optionsOf(scene, slot);
  const isFree = (option: unknown) => shape.form !== "entity" || !taken.includes(option);
  if (options) return options.find(isFree) ?? options[0];
  if (slot.held?.[0]) return slot.held[0][0];
  if (shape.form === "record") {
    const parts = partsOf(scene, shape);
    return Object.fromEntries(parts.map(([name, part]) => [name, firstValue(scene, part)]));
  }
  if (shape.form === "dice") return "d6";
  if (shape.form === "text" || shape.form === "any") return "";
  return Math.min(Math.max(1, slot.between?.[0] ?? 1), slot.between?.[1] ?? Infinity);
}

export function ValueInput(props: Props) {
  const { scene, slot, value, onChange } = props;
  const { form, optional } = slot.shape;
  const options = optionsOf(scene, slot);
  const shown = value === undefined ? slot.default : value;
  if (form === "list") return <ListInput {...props} value={shown} options={options} />;
  if (form === "boxes") {
    const sizes: Shape = { form: "list", optional, item: { form: "int", optional: false } };
    return <ListInput {...props} slot={{ ...slot, shape: sizes }} value={shown} />;
  }
  if (form === "bool" && typeof shown === "boolean" && !optional && options?.length === 2) {
    return <Tick label={slot.label} isOn={shown} onChange={onChange} />;
  }
  if (options) return <Select {...props} options={options} />;
  if (slot.held?.length) return <HeldInput {...props} />;
  return form === "record" ? <RecordInput {...props} value={shown} /> : <Typed {...props} />;
}

interface TickProps {
  label: string;
  isOn: boolean;
  onChange(isOn: boolean): void;
}

export function Tick({ label, isOn, onChange }: TickProps) {
  return (
    <label class="play-tick">
      <input type="checkbox" checked={isOn} onChange={() => onChange(!isOn)} />
      {label}
    </label>
  );
}

function optionText(scene: Scene, slot: Slot, options: unknown[], option: unknown): string {
  const label = slot.labels?.[options.findIndex((each) => isAlike(each, option))];
  return label
    ? labelOf({ name: "", label })
    : textOf(scene, slot.shape.item ?? slot.shape, option);
}

function Select({ scene, slot, value, onChange, options }: Props & { options: unknown[] }) {
  const shown = value === undefined ? slot.default : value;
  const all = [...options];
  if (slot.shape.optional && !all.includes(null)) all.unshift(null);
  if (!slot.required && slot.default === undefined) all.unshift(undefined);
  if (!all.some((option) => isAlike(option, shown))) all.unshift(shown);
  const unset = slot.required ? words.value.none : words.value.usual;
  return (
    <Field label={slot.label}>
      <select
        class="input"
        value={all.findIndex((option) => isAlike(option, shown))}
        onChange={(event) => onChange(all[Number(event.currentTarget.value)])}
      >
        {all.map((option, place) => (
          <option key={place} value={place}>
            {option === undefined ? unset : optionText(scene, slot, options, option)}
          </option>
        ))}
      </select>
    </Field>
  );
}

function Typed({ scene, slot, value, onChange }: Props) {
  const { form, optional } = slot.shape;
  const isWhole = form === "int" || form === "roll";
  const [low, high] = slot.between ?? [];
  const read = (text: string) => {
    if (text === "" && !slot.required) return undefined;
    if (text === "") return optional ? null : "";
    return isWhole ? Number(text) : text;
  };
  const usual =
    slot.default === undefined ? words.value.usual : textOf(scene, slot.shape, slot.default);
  const range = low !== undefined && high !== undefined ? ` (${words.value.range(low, high)})` : "";
  const shared = {
    class: "input",
    required: slot.required && !optional && form !== "text",
    placeholder: slot.required ? undefined : usual,
    value: String(value ?? ""),
    onInput: ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
      // French keyboards write 2,5.
      const text = form === "number" ? currentTarget.value.replace(",", ".") : currentTarget.value;
      onChange(read(text));
    },
  };
  return (
    <Field label={slot.label + range}>
      {isWhole ? (
        <input {...shared} type="number" min={low} max={high} />
      ) : (
        <input {...shared} type="text" inputMode={form === "number" ? "decimal" : "text"} />
      )}
    </Field>
  );
}

function HeldInput(props: Props) {
  const [isOther, setOther] = useState(false);
  const { held = [] } = props.slot;
  const slot = { ...props.slot, labels: held.map(([, text]) => text) };
  return (
    <>
      {isOther ? (
        <RecordInput {...props} />
      ) : (
        <Select {...props} slot={slot} options={held.map(([value]) => value)} />
      )}
      <Tick label={words.value.another} isOn={isOther} onChange={setOther} />
    </>
  );
}

function RecordInput({ scene, slot, value, onChange }: Props) {
  const parts = value as Record<string, unknown> | null | undefined;
  const whole = { ...slot, required: true, shape: { ...slot.shape, optional: false } };
  const canLack = slot.shape.optional || (!slot.required && slot.default === undefined);
  const lack = slot.shape.optional ? null : undefined;
  return (
    <fieldset class="play-group">
      <legend class="label">{slot.label}</legend>
      {canLack && (
        <Tick
          label={words.value.fillIn}
          isOn={Boolean(parts)}
          onChange={(isOn) => onChange(isOn ? firstValue(scene, whole) : lack)}
        />
      )}
      <div class="play-inputs">
        {parts &&
          partsOf(scene, slot.shape).map(([name, part]) => (
            <ValueInput
              key={name}
              scene={scene}
              slot={part}
              value={parts[name]}
              onChange={(given) => onChange({ ...parts, [name]: given })}
            />
          ))}
      </div>
    </fieldset>
  );
}

function ListInput({ scene, slot, value, onChange, options }: Props & { options?: unknown[] }) {
  const t = words.value;
  const items: unknown[] = Array.isArray(value) ? value : [];
  const shape = slot.shape.item ?? { form: "any", optional: false };
  const item: Slot = { ...slot, shape, required: true, default: undefined };
  // A list of lists offers its options further down.
  const isPicked = options && shape.form !== "list";
  const text = (option: unknown) => optionText(scene, item, options ?? [], option);
  const without = (place: number) => onChange(items.filter((_, each) => each !== place));
  return (
    <fieldset class="play-group">
      <legend class="label">
        {slot.label}
        {value === undefined && ` · ${t.usual}`}
      </legend>
      {isPicked && shape.form === "entity" ? (
        <div class="row">
          {options.map((option) => (
            <Tick
              key={option}
              label={text(option)}
              isOn={items.includes(option)}
              onChange={(isOn) =>
                isOn ? onChange([...items, option]) : without(items.indexOf(option))
              }
            />
          ))}
          {!options.length && <span class="muted">{t.none}</span>}
        </div>
      ) : (
        <div class="stack tight">
          {items.map((each, place) => (
            <div key={place} class="play-item">
              <ValueInput
                scene={scene}
                slot={{ ...item, label: `${slot.label} ${place + 1}` }}
                value={each}
                onChange={(given) => onChange(items.map((old, at) => (at === place ? given : old)))}
              />
              <Button
                look="quiet"
                icon="close"
                label={t.takeOut(`${slot.label} ${place + 1}`)}
                onClick={() => without(place)}
              />
            </div>
          ))}
          <div>
            <Button small icon="add" onClick={() => onChange([...items, firstValue(scene, item)])}>
              {t.addItem}
            </Button>
          </div>
        </div>
      )}
    </fieldset>
  );
}
