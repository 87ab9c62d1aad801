/** Things to ask about, taken from what the ruleset declares. */

import type { Schema as Description } from "../generated/describe";

export type Action = Description["actions"][number];
type Parameter = Action["parameters"][number];
export type Offer = [text: string, label: string];

function isKind({ kinds }: Description, name: string | null, wanted?: string | null): boolean {
  let kind = name;
  while (kind && wanted && kind !== wanted) {
    kind = kinds.find((each) => each.name === kind)?.parent ?? null;
  }
  return !!kind;
}

export function choicesFor(description: Description, shape: Parameter["shape"]): Offer[] {
  const { presets, enums, bands } = description;
  const offer = ({ name, label }: Parameter | Description["presets"][number]): Offer => [
    name,
    label ?? name,
  ];
  if (shape.form === "label") {
    const labels = [...enums, ...bands].find(({ name }) => name === shape.name)?.labels ?? [];
    return labels.map(({ name, label }) => [name, label ?? name]);
  }
  if (shape.form !== "entity" && shape.form !== "preset") return [];
  const fitting = presets.filter(({ kind }) => isKind(description, kind, shape.name)).map(offer);
  const fresh = `new ${shape.name}`;
  return fitting.length || !shape.name || shape.form === "preset" ? fitting : [[fresh, fresh]];
}

const SAMPLES: Partial<Record<Parameter["shape"]["form"], string>> = {
  int: "1",
  number: "1",
  bool: "true",
  dice: "2d6",
};

/** A text for each parameter. It is empty where there is a default, or nothing to offer. */
export function sampleFor(description: Description, { parameters }: Action): string[] {
  const taken: string[] = [];
  for (const { shape, default: usual, minimum } of parameters) {
    const choices = choicesFor(description, shape).map(([text]) => text);
    const least = typeof minimum?.value === "number" ? String(minimum.value) : undefined;
    const sample =
      choices.find((text) => !taken.includes(text)) ?? choices[0] ?? least ?? SAMPLES[shape.form];
    taken.push(usual ? "" : (sample ?? (shape.optional ? "none" : "")));
  }
  return taken;
}

export function callOf({ name, parameters }: Action, given: string[]): string {
  const texts = parameters.flatMap((parameter, place) => {
    if (!given[place]) return [];
    return given.slice(0, place).every(Boolean)
      ? given[place]
      : `${parameter.name} = ${given[place]}`;
  });
  return `${name}(${texts.join(", ")})`;
}

/** Players' moves that give a value come first. */
export function actionsOf({ actions }: Description): Action[] {
  const rank = ({ access, returns }: Action) => (access ? 2 : 0) + (returns ? 0 : 1);
  return actions.toSorted((a, b) => rank(a) - rank(b));
}

/** The author's own charts make the best examples, as they are known to be worth asking. */
export function examplesOf(description: Description): string[] {
  const charted = description.charts.flatMap(({ cases }) => cases[0]?.query ?? []);
  const calls = actionsOf(description).flatMap((action) => {
    const given = sampleFor(description, action);
    const isWhole = action.parameters.every((each, place) => each.default || given[place]);
    const known = charted.find((text) => text.startsWith(`${action.name}(`));
    return known ?? (isWhole ? callOf(action, given) : []);
  });
  const short = calls
    .filter((text) => text.length <= 36)
    .sort((a, b) => Number(charted.includes(b)) - Number(charted.includes(a)));
  return [...short.slice(0, 3), "3d6", "4d6kh3", "1d20 + 5 >= 15"].slice(0, 4);
}

export function presetsIn({ presets }: Description, query: string): Description["presets"] {
  const names = new Set(query.match(/[\p{L}\p{M}\p{N}_]+/gu));
  return [...names].flatMap((name) => presets.find((each) => each.name === name) ?? []);
}

/** The numbers of the table, and of the presets that a query names. What play changes is first. */
export function fieldsIn(description: Description, query: string, canChange = false): string[] {
  const { kinds, fields } = description;
  const owned = presetsIn(description, query).flatMap(({ name, kind }) =>
    (kinds.find((each) => each.name === kind)?.fields ?? []).map((field) => ({
      ...field,
      name: `${name}.${field.name}`,
    })),
  );
  return [...owned, ...fields]
    .filter(
      ({ shape, each, form }) =>
        shape.form === "int" && !each && !(canChange && form === "derived"),
    )
    .sort((a, b) => Number(b.form === "counter") - Number(a.form === "counter"))
    .map(({ name }) => name);
}

export function variablesIn(description: Description, query: string): string[] {
  const options = description.options.filter(({ shape }) => shape.form === "int");
  return [...options.map(({ name }) => name), ...fieldsIn(description, query, true)];
}

/** Values to try for a name, as `vary` takes them. */
export function valuesFor(description: Description, name: string): string {
  const { options, presets, kinds, fields } = description;
  const [owner, own] = name.split(".");
  const preset = presets.find((each) => each.name === owner);
  const held = own ? kinds.find((each) => each.name === preset?.kind)?.fields : fields;
  const field = held?.find((each) => each.name === (own ?? name));
  const option = options.find((each) => each.name === name);
  if (option?.shape.form === "bool") return "false, true";
  const now = option?.value ?? preset?.values[own ?? ""]?.value ?? field?.default?.value;
  const whole = (value: unknown, otherwise: number) =>
    typeof value === "number" ? value : otherwise;
  const middle = whole(now, 3);
  const low = Math.max(middle - 3, whole(field?.minimum?.value, middle < 0 ? -Infinity : 0));
  return `${low}..${Math.min(middle + 3, whole(field?.maximum?.value, Infinity))}`;
}
