import { details } from "../work/query";
import { words } from "./messages";

/** The parts of a question besides its text. A part that is empty has its default. */
export type Part =
  | "mode"
  | "then"
  | "count"
  | "vary"
  | "values"
  | "vary2"
  | "values2"
  | "compare"
  | "other"
  | "for"
  | "against"
  | "least"
  | "tune"
  | "among"
  | "target"
  | `set:${string}`
  | `running:${string}`
  | `table:${string}`;

export function part(name: Part): string {
  return details.value.get(name) ?? "";
}

export function setPart(name: Part, text: string): void {
  const next = new Map(details.peek());
  if (text) next.set(name, text);
  else next.delete(name);
  details.value = next;
}

/** The options that have been given other values, as they were typed. */
export function settings(): [name: string, text: string][] {
  return [...details.value]
    .filter(([name]) => name.startsWith("set:"))
    .map(([name, text]) => [name.slice(4), text]);
}

/** What is measured in place of the query's own value, if anything. */
export function measure(): ["then" | "count", string] | undefined {
  const name = (["then", "count"] as const).find((each) => part(each).trim());
  return name && [name, part(name).trim()];
}

export function titleOf(query: string): string {
  const [name, text = ""] = measure() ?? [];
  return name ? words.value[name === "then" ? "after" : "countOf"](text, query) : query;
}
