/** The engine's answers, laid out in rows and columns and put into words. */

import type { Schema as Description } from "../generated/describe";
import type { Findings } from "../generated/rpc-response";
import { language, percent } from "../ui/messages";
import { words } from "./messages";

export type Case = Findings["cases"][number];
export type Running = "at least" | "at most" | null;

export interface Outcome {
  key: string;
  name: string;
  value: unknown;
}

export interface Series {
  name: string;
  source: Case;
  /** By the outcome's key. */
  chances: Map<string, number>;
  refused: number;
  remainder: number;
}

export interface Grid {
  form: "truth" | "numbers" | "labels" | "others";
  outcomes: Outcome[];
  series: Series[];
}

const NEARLY_ALL = 1 - 1e-12;

/** The two halves of a fraction may each be too large for a number. */
export function numberOf(exact: unknown): number {
  if (typeof exact === "number") return exact;
  if (!/^-?\d+(\/\d+)?$/.test(String(exact))) return Number(exact);
  const [above = 0n, below = 1n] = String(exact).split("/").map(BigInt);
  return Number(above / below) + Number(((above % below) * 10n ** 15n) / below) / 1e15;
}

function shareOf(exact: string): number {
  return exact === "0" ? 0 : numberOf(exact) || Number.MIN_VALUE;
}

/** Only the impossible is 0%, and only the certain is 100%. */
export function chance(share: number): string {
  if (share > 0 && share < 0.0005) return `<${percent(0.001)}`;
  return share < 1 && share >= 0.9995 ? `>${percent(0.999)}` : percent(share);
}

export function figure(value: number, signDisplay: "auto" | "exceptZero" = "auto"): string {
  return value.toLocaleString(language.value, { maximumFractionDigits: 2, signDisplay });
}

export function meanOf({ source }: Series): string {
  if (source.mean === null) return "–";
  const mean = figure(numberOf(source.mean));
  if ("runs" in source) return `≈ ${mean}`;
  const [low, high] = (source.mean_bounds ?? []).map((end) => end && figure(numberOf(end)));
  if (low && high) return low === high ? low : `${low} – ${high}`;
  return low ? `≥ ${low}` : high ? `≤ ${high}` : `≈ ${mean}`;
}

/** How far an estimate's chances may be from the true ones, at most. */
export function marginOf(cases: Case[]): number {
  let margin = 0;
  for (const each of cases) {
    if (!("runs" in each)) continue;
    for (const { count, interval } of each.outcomes) {
      for (const end of interval) margin = Math.max(margin, Math.abs(end - count / each.runs));
    }
  }
  return margin;
}

function textOf(value: unknown): string {
  const t = words.value;
  if (typeof value === "boolean") return value ? t.yes : t.no;
  if (value === null) return t.nothing;
  if (Array.isArray(value)) return `[${value.map(textOf).join(", ")}]`;
  if (typeof value !== "object") return String(value);
  return Object.entries(value)
    .map(([name, field]) => `${name}: ${textOf(field)}`)
    .join(", ");
}

/** What tells a case from the others. */
function nameOf(one: Case, all: Case[], { presets, enums, bands }: Description): string {
  const named = [...presets, ...[...enums, ...bands].flatMap(({ labels }) => labels)];
  const differs = (read: (each: Case) => unknown) => all.some((each) => read(each) !== read(one));
  const varied = Object.entries(one.vary).map(([name, text]) => {
    const [only, another] = named.filter((each) => each.name === text);
    return only && !another ? (only.label ?? text) : `${name} = ${text}`;
  });
  const isOwnQuery = all.some(
    (each) => each.query !== one.query && JSON.stringify(each.vary) === JSON.stringify(one.vary),
  );
  const parts = [isOwnQuery && one.query, ...varied, differs((c) => c.ruleset) && one.ruleset];
  return parts.filter(Boolean).join(", ");
}

export function gridOf(cases: Case[], description: Description): Grid {
  const values = new Map<string, unknown>();
  const series = cases.map((source): Series => {
    const keyed = (value: unknown, share: number): [string, number] => {
      const key = JSON.stringify(value);
      values.set(key, value);
      return [key, share];
    };
    const name = nameOf(source, cases, description);
    if ("runs" in source) {
      const shares = source.outcomes.map(({ value, count }) => keyed(value, count / source.runs));
      const refused = source.refused / source.runs;
      return { name, source, chances: new Map(shares), refused, remainder: 0 };
    }
    const shares = source.outcomes.map((each) => keyed(each.value, shareOf(each.probability)));
    const [refused, remainder] = [shareOf(source.refused), shareOf(source.remainder)];
    return { name, source, chances: new Map(shares), refused, remainder };
  });
  const all = [...values.values()];
  const outcome = (value: unknown, name = textOf(value)) => ({
    key: JSON.stringify(value),
    name,
    value,
  });
  const grid = (form: Grid["form"], listed: unknown[]) => ({
    form,
    series,
    outcomes: listed.map((value) => outcome(value)),
  });
  if (!all.length) return grid("others", all);
  if (all.every((value) => typeof value === "boolean")) return grid("truth", [true, false]);
  const everyCase = (test: (each: Case) => boolean) =>
    cases.every((each) => !each.outcomes.length || test(each));
  if (everyCase((each) => each.mean !== null) && !all.some((v) => typeof v === "boolean")) {
    all.sort((a, b) => numberOf(a) - numberOf(b));
    return grid("numbers", all);
  }
  const labels = everyCase((each) => each.quartiles !== null) && labelsOf(cases, description);
  if (!labels) return grid("others", all);
  const outcomes = labels.map(({ name, label }) => outcome(name, label ?? name));
  return { form: "labels", series, outcomes: outcomes.filter(({ key }) => values.has(key)) };
}

/** The labels of an enum that has every outcome, in the order in which the engine gave them. */
function labelsOf(cases: Case[], { bands, enums }: Description) {
  return [...bands, ...enums].find(({ labels }) =>
    cases.every(({ outcomes }) => {
      const places = outcomes.map(({ value }) =>
        labels.findIndex(({ name }) => name === String(value)),
      );
      return places.every((place, index) => place > (places[index - 1] ?? -1));
    }),
  )?.labels;
}

export function isOrdered({ form, outcomes }: Grid): boolean {
  return (form === "numbers" || form === "labels") && outcomes.length > 1;
}

/** The chance of each outcome, alone or with those after it or before it. */
export function column(series: Series, outcomes: Outcome[], running: Running): number[] {
  const shares = outcomes.map(({ key }) => series.chances.get(key) ?? 0);
  return running ? addedUp(shares, series, running) : shares;
}

export function addedUp(shares: number[], series: Series, running: Running): number[] {
  const inTurn = running === "at least" ? shares.toReversed() : shares;
  const last = inTurn.findLastIndex((share) => share > 0);
  const isWhole = !series.refused && !series.remainder;
  let sum = 0;
  const sums = inTurn.map((share, place) => {
    sum += share;
    return isWhole && place >= last ? 1 : Math.min(sum, NEARLY_ALL);
  });
  return running === "at least" ? sums.reverse() : sums;
}

export function outcomeName(name: string, running: Running): string {
  return running ? `${running === "at least" ? "≥" : "≤"} ${name}` : name;
}
