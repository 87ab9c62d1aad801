/** What the language server adds to the editor. Its words only ever become text. */

import { autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import type { ChangeSpec, Extension, Text } from "@codemirror/state";
import { type EditorView, hoverTooltip, keymap } from "@codemirror/view";
import { type ComponentChild, render } from "preact";
import type * as lsp from "vscode-languageserver-types";
import { Message, toast } from "../ui/feedback";
import { Markdown } from "../ui/Markdown";
import { Code } from "./Code";
import { words } from "./messages";
import { reveal } from "./place";
import { ask, nameOf, type Problem, reports } from "./server";

function positionOf(text: Text, offset: number): lsp.Position {
  const line = text.lineAt(offset);
  return { line: line.number - 1, character: offset - line.from };
}

export function offsetOf(text: Text, { line, character }: lsp.Position): number {
  if (line >= text.lines) return text.length;
  const { from, to } = text.line(line + 1);
  return Math.min(from + character, to);
}

function spanOf(text: Text, range: lsp.Range): { from: number; to: number } {
  return { from: offsetOf(text, range.start), to: offsetOf(text, range.end) };
}

function element(content: ComponentChild, classes: string): HTMLElement {
  const holder = document.createElement("div");
  holder.className = classes;
  render(content, holder);
  return holder;
}

/** Changes only the middle of the text, so that the cursor and the scroll stay where they are. */
export function changeTo(old: string, text: string): ChangeSpec {
  const most = Math.min(old.length, text.length);
  let [start, end] = [0, 0];
  while (start < most && old[start] === text[start]) start++;
  while (end < most - start && old.at(-1 - end) === text.at(-1 - end)) end++;
  return { from: start, to: old.length - end, insert: text.slice(start, text.length - end) };
}

export function edited(text: Text, edit: lsp.TextEdit): string {
  const { from, to } = spanOf(text, edit.range);
  return text.sliceString(0, from) + edit.newText + text.sliceString(to);
}

export function showProblems(view: EditorView, file: string, problems: Problem[]): void {
  const diagnostics = problems.flatMap((problem): Diagnostic[] => {
    const place = [problem, problem.origin].find((each) => each?.file === file);
    if (!place) return [];
    const actions = problem.fixes.map(({ title, edit }) => ({
      name: title.replaceAll("`", ""),
      apply: (editor: EditorView, from: number, to: number) =>
        editor.dispatch({ changes: { from, to, insert: edit.newText }, userEvent: "input.fix" }),
    }));
    const { severity } = problem;
    const renderMessage = () => element(<Message text={place.message} />, "lines");
    const span = spanOf(view.state.doc, place.range);
    return [{ ...span, severity, message: place.message, renderMessage, actions }];
  });
  view.dispatch(setDiagnostics(view.state, diagnostics));
}

export async function format(view: EditorView, file: string): Promise<void> {
  const text = view.state.doc;
  const options = { tabSize: 2, insertSpaces: true };
  const edits = await ask<lsp.TextEdit[]>("formatting", file, { options });
  if (!edits || view.state.doc !== text) return;
  const isBroken = reports
    .peek()
    .get(file)
    ?.problems.some((each) => each.severity === "error");
  if (!edits[0]) return toast(isBroken ? words.value.mendFirst : words.value.tidyAlready);
  view.dispatch({
    changes: changeTo(text.toString(), edited(text, edits[0])),
    userEvent: "format",
  });
}

async function goToDefinition(view: EditorView, file: string): Promise<void> {
  const position = positionOf(view.state.doc, view.state.selection.main.head);
  const found = await ask<lsp.Location>("definition", file, { position });
  if (found) reveal(nameOf(found.uri), found.range.start.line + 1, found.range.start.character + 1);
}

function completions(file: string): CompletionSource {
  return async (context) => {
    if (!context.explicit && !context.matchBefore(/[\p{L}_.]/u)) return null;
    const position = positionOf(context.state.doc, context.pos);
    const items = await ask<lsp.CompletionItem[]>("completion", file, { position });
    const edit = items?.[0]?.textEdit;
    if (!items || !edit || !("range" in edit)) return null;
    return {
      from: offsetOf(context.state.doc, edit.range.start),
      validFor: /^[\p{L}\p{N}_]*$/u,
      options: items.map(({ label, detail, documentation, sortText, textEdit }) => ({
        label,
        detail,
        sortText,
        apply: textEdit?.newText,
        info: documentation as string | undefined,
      })),
    };
  };
}

function hover(file: string): Extension {
  return hoverTooltip(async (view, offset) => {
    const text = view.state.doc;
    const found = await ask<lsp.Hover>("hover", file, { position: positionOf(text, offset) });
    if (!found?.range || view.state.doc !== text) return null;
    const { from, to } = spanOf(text, found.range);
    const content = (
      <Markdown
        text={(found.contents as lsp.MarkupContent).value}
        code={({ text, lang }) => <pre>{lang === "rulewright" ? <Code text={text} /> : text}</pre>}
      />
    );
    const create = () => ({ dom: element(content, "hover stack tight") });
    return { pos: from, end: to, above: true, create };
  });
}

export function assistance(file: string): Extension {
  const command = (run: typeof format) => (view: EditorView) => {
    void run(view, file);
    return true;
  };
  return [
    autocompletion({ override: [completions(file)], icons: false, defaultKeymap: false }),
    hover(file),
    keymap.of([
      { key: "Shift-Alt-f", run: command(format) },
      { key: "F12", run: command(goToDefinition) },
    ]),
  ];
}
