import {
  acceptCompletion,
  closeBrackets,
  closeBracketsKeymap,
  completionKeymap,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentService, syntaxHighlighting } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Annotation, Compartment, EditorState, type Extension } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { effect, signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { projectId, rules, withFile } from "../work/files";
import { change } from "../work/project";
import { assistance, changeTo, offsetOf, showProblems } from "./assistance";
import { colours, rulesLanguage } from "./colours";
import { words } from "./messages";
import { openFile, plain, savedLike, wanted } from "./place";
import { reports } from "./server";

export const editor = signal<EditorView | null>(null);

const fromOutside = Annotation.define<true>();
const wording = new Compartment();

function worded(file: string): Extension {
  const { editorLabel, editorHelp, phrases } = words.value;
  const attributes = {
    "aria-label": editorLabel(file),
    "aria-description": editorHelp,
    tabindex: "0",
  };
  return [EditorState.phrases.of(phrases), EditorView.contentAttributes.of(attributes)];
}

/** A line goes under the one before it, and further in after a colon. */
const indentation = indentService.of((context, offset) => {
  const { text, from } = context.lineAt(offset, -1);
  return context.lineIndent(from, -1) + (/^[^#]*:\s*(#.*)?$/.test(text) ? context.unit : 0);
});

/** After a word that is whole, Enter starts the next line. */
function acceptUnlessTyped(view: EditorView): boolean {
  const { label = "" } = selectedCompletion(view.state) ?? {};
  const { head } = view.state.selection.main;
  return (
    view.state.sliceDoc(Math.max(0, head - label.length), head) !== label && acceptCompletion(view)
  );
}

function stateOf(file: string, text: string): EditorState {
  const isRules = file.endsWith(".rules") || file === rules.peek().main;
  const keep = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
    if (!docChanged || transactions.some((each) => each.annotation(fromOutside))) return;
    const old = rules.peek();
    change(withFile(old, file, savedLike(String(old.files.get(file)), state.doc.toString())));
  });
  return EditorState.create({
    doc: text,
    extensions: [
      isRules ? [rulesLanguage, indentation, closeBrackets(), assistance(file)] : [],
      isRules ? EditorView.lineWrapping : [],
      lineNumbers(),
      EditorView.scrollMargins.of(() => ({ bottom: 48 })),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      history(),
      bracketMatching(),
      search({ top: true }),
      syntaxHighlighting(colours),
      wording.of([]),
      keymap.of([
        { key: "Enter", run: acceptUnlessTyped },
        { key: "Tab", run: acceptCompletion },
        ...completionKeymap.filter(({ key }) => key !== "Enter"),
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...searchKeymap,
        ...historyKeymap,
        ...lintKeymap,
        indentWithTab,
      ]),
      keep,
    ],
  });
}

/** Keeps the view on the open file, and gives the functions that end this. */
function follow(view: EditorView): (() => void)[] {
  // Each file has its own cursor and its own undo.
  const states = new Map<string, EditorState>();
  const shown = signal("");
  // An edit changes `rules` while the view is updating, and the view may not be touched then.
  const soon = (work: () => void) => void Promise.resolve().then(work);

  const show = () => {
    const [file, content] = [openFile.peek(), rules.peek().files.get(openFile.peek())];
    const [key, text] = [
      `${projectId.peek()}/${file}`,
      typeof content === "string" ? plain(content) : "",
    ];
    if (key !== shown.peek()) {
      states.set(shown.peek(), view.state);
      // A view that is scrolled to its end would keep to the end of the next file too.
      view.scrollDOM.scrollTop = 0;
      view.setState(states.get(key) ?? stateOf(file, text));
      view.dispatch({ scrollIntoView: true });
    }
    const old = view.state.doc.toString();
    if (old !== text)
      view.dispatch({ changes: changeTo(old, text), annotations: fromOutside.of(true) });
    shown.value = key;
  };

  const moveCursor = () => {
    const place = wanted.peek();
    if (!place) return;
    const anchor = offsetOf(view.state.doc, { line: place.line - 1, character: place.column - 1 });
    view.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: "center" }),
    });
    view.focus();
    wanted.value = null;
  };

  const underline = () => {
    const [file, { main }] = [openFile.peek(), rules.peek()];
    const report = reports.peek().get(file) ?? reports.peek().get(main);
    if (report?.rules === rules.peek()) showProblems(view, file, report.problems);
  };

  const reword = () => view.dispatch({ effects: wording.reconfigure(worded(openFile.peek())) });

  const after = (sources: { value: unknown }[], work: () => void) =>
    effect(() => {
      for (const source of sources) source.value;
      work();
    });
  return [
    after([rules, openFile, projectId], () => soon(show)),
    after([reports, shown], () => soon(underline)),
    after([words, shown], () => soon(reword)),
    // The screen may have to be drawn first.
    after([wanted], () => requestAnimationFrame(moveCursor)),
  ];
}

export function Editor({ hidden }: { hidden: boolean }) {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const view = new EditorView({ parent: holder.current ?? undefined });
    const endings = follow(view);
    editor.value = view;
    return () => {
      for (const end of endings) end();
      view.destroy();
    };
  }, []);
  return <div ref={holder} class="editor" hidden={hidden} />;
}
