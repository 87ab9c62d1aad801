import { signal } from "@preact/signals";

/** What is in the Ask screen's box. A link carries it. */
export const query = signal("");
/** The rest of the question, as it was typed, such as what to vary. A link carries that too. */
export const details = signal<ReadonlyMap<string, string>>(new Map());

const DETAIL = "ask.";

/** The question, as fields of a link. */
export function questionFields(): Record<string, string> {
  const fields = [...details.value].map(([name, text]) => [DETAIL + name, text]);
  return { ...(query.value && { query: query.value }), ...Object.fromEntries(fields) };
}

export function takeQuestion(fields = new URLSearchParams()): void {
  const own = [...fields].filter(([name]) => name.startsWith(DETAIL));
  query.value = fields.get("query") ?? "";
  details.value = new Map(own.map(([name, text]) => [name.slice(DETAIL.length), text]));
}
