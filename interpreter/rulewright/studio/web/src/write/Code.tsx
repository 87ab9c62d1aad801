import { highlightCode } from "@lezer/highlight";
import type { ComponentChildren } from "preact";
import { colours, rulesLanguage } from "./colours";

/** Rules in colour, outside the editor. */
export function Code({ text }: { text: string }) {
  const parts: ComponentChildren[] = [];
  highlightCode(
    text,
    rulesLanguage.parser.parse(text),
    colours,
    (part, classes) => parts.push(classes ? <span class={classes}>{part}</span> : part),
    () => parts.push("\n"),
  );
  return <code>{parts}</code>;
}
