/** What players call things. */

import type { Schema as Description } from "../generated/describe";
import type { EntityView, FieldView, Shape } from "../generated/rpc-response";
import { language } from "../ui/messages";
import { GM } from "./entries";
import type { Scene } from "./game";
import { words } from "./messages";

interface Labelled {
  name: string;
  label?: string | null;
}

export function labelOf({ name, label }: Labelled): string {
  const text = label || name.replaceAll("_", " ").trim();
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function named<T extends Labelled>(all: T[], name: unknown): T | undefined {
  return all.find((each) => each.name === name);
}

export function labelIn(all: Labelled[], name: string): string {
  return labelOf(named(all, name) ?? { name });
}

export function fieldLabel(name: string, field: FieldView): string {
  return labelOf(field.key ?? { name, label: field.label });
}

export function entityLabel({ view }: Scene, name: string): string {
  return name === GM ? words.value.gm : (named(view.entities, name)?.label ?? name);
}

export function entityOf({ view }: Scene, name: string): EntityView {
  return named(view.entities, name) ?? view.table;
}

/** A name that starts with `_` is the rules' own bookkeeping. */
export function shownFields(entity: EntityView): [string, FieldView][] {
  return Object.entries(entity.fields).filter(([name]) => !name.startsWith("_"));
}

export function labelsOf({ enums, bands }: Description, name: unknown): Labelled[] {
  return named([...enums, ...bands], name)?.labels ?? [];
}

/** A kind's name, then those of the kinds that it comes from. */
export function lineage(description: Description, kind: string | null | undefined): string[] {
  return kind ? [kind, ...lineage(description, named(description.kinds, kind)?.parent)] : [];
}

/** An action or a usable ability, as the ruleset describes it. */
export function routineOf({ actions, abilities }: Description, name: unknown) {
  const ability = named(abilities, name);
  return named(actions, name) ?? (ability?.use ? { ...ability, ...ability.use } : undefined);
}

/** For a value that comes from the engine without words of its own. */
export function textOf(scene: Scene, shape: Shape | null | undefined, value: unknown): string {
  const [t, { description }] = [words.value, scene];
  if (value === null || value === undefined) return t.none;
  if (typeof value === "boolean") return value ? t.yes : t.no;
  if (typeof value === "number") return value.toLocaleString(language.value);
  if (Array.isArray(value)) {
    return value.map((item) => textOf(scene, shape?.item, item)).join(", ") || t.none;
  }
  if (typeof value === "string") {
    if (shape?.form === "entity") return entityLabel(scene, value);
    if (shape?.form === "preset") return labelIn(description.presets, value);
    return shape?.form === "label" ? labelIn(labelsOf(description, shape.name), value) : value;
  }
  const parts = value as Record<string, unknown>;
  if (shape?.form === "face") {
    const dice = named(description.enums, shape.name);
    const die = labelIn(dice?.labels ?? [], String(parts.die));
    return `${die} (${faceText(description, dice?.symbols, parts as unknown as Face)})`;
  }
  if (typeof parts.name === "string") return parts.name;
  const fields = named(description.records, shape?.name)?.fields ?? [];
  return Object.entries(parts)
    .map(([name, part]) => {
      const text = textOf(scene, named(fields, name)?.shape, part);
      return `${labelIn(fields, name)} ${text}`;
    })
    .join(" · ");
}

interface Face {
  symbols: string[];
  number: number;
}

export function faceText(description: Description, symbols: unknown, face: Face): string {
  const marks = face.symbols.map((name) => labelIn(labelsOf(description, symbols), name));
  return [face.number || [], marks].flat().join(" + ") || words.value.blank;
}

/** The engine's exact figures, such as "7/12", can be too long for a float. */
export function numberOf(fraction: string): number {
  const [top = "0", bottom = "1"] = fraction.split("/");
  return Number((BigInt(top) * 10n ** 12n) / BigInt(bottom)) / 1e12;
}
