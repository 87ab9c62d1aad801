/** Colours from the TextMate grammar in dsl/vscode, so that every editor has the same words. */

import { HighlightStyle, StreamLanguage, type StringStream } from "@codemirror/language";
import { tags } from "@lezer/highlight";
import grammar from "../generated/grammar.json";

interface Written {
  name?: string;
  match?: string;
  begin?: string;
  end?: string;
  include?: string;
  patterns?: Written[];
}

interface Rule {
  token: string | null;
  start: RegExp;
  end?: RegExp;
  inside: Written[];
}

const TOKENS = Object.entries({
  "comment.line.documentation": "docComment",
  comment: "comment",
  string: "string",
  "constant.character": "escape",
  "constant.numeric.dice": "unit",
  constant: "number",
  "keyword.operator": "operator",
  keyword: "keyword",
  storage: "definitionKeyword",
  "variable.language": "keyword",
  "entity.name": "macroName",
});

const repository: Record<string, Written> = grammar.repository;
const compiled = new Map<Written[], Rule[]>();

function sticky(pattern: string): RegExp {
  return new RegExp(pattern.replace("(?i)", ""), pattern.startsWith("(?i)") ? "iy" : "y");
}

function rulesOf(patterns: Written[]): Rule[] {
  const found =
    compiled.get(patterns) ??
    patterns.flatMap(({ name = "", match, begin, end, include, patterns: inside = [] }) => {
      if (include) return rulesOf(repository[include.slice(1)]?.patterns ?? []);
      const token = TOKENS.find(([scope]) => name.startsWith(scope))?.[1] ?? null;
      return {
        token,
        start: sticky(match ?? begin ?? ""),
        end: end ? sticky(end) : undefined,
        inside,
      };
    });
  compiled.set(patterns, found);
  return found;
}

interface State {
  /** The line, with `_` for each letter that JavaScript's `\w` does not know. */
  line: string;
  open: Rule[];
}

function token(stream: StringStream, state: State): string | null {
  if (stream.sol()) {
    state.line = stream.string.replace(/(?![a-zA-Z])[\p{L}\p{M}]/gu, (s) => "_".repeat(s.length));
    state.open = [];
  }
  const takes = (pattern: RegExp) => {
    pattern.lastIndex = stream.pos;
    if (!pattern.test(state.line)) return false;
    stream.pos = pattern.lastIndex;
    return true;
  };
  const within = state.open.at(-1);
  if (within?.end && takes(within.end)) {
    state.open = state.open.slice(0, -1);
    return stream.pos > stream.start ? within.token : token(stream, state);
  }
  const rule = rulesOf(within?.inside ?? grammar.patterns).find((each) => takes(each.start));
  if (rule?.end) state.open = [...state.open, rule];
  if (!rule && !takes(/\w+/y)) stream.next();
  return (rule ?? within)?.token ?? null;
}

export const rulesLanguage = StreamLanguage.define<State>({
  name: "rulewright",
  startState: () => ({ line: "", open: [] }),
  copyState: (state) => ({ ...state }),
  token,
  languageData: { commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", "[", '"'] } },
});

export const colours = HighlightStyle.define([
  { tag: tags.comment, class: "code-comment" },
  { tag: tags.docComment, class: "code-description" },
  { tag: tags.string, class: "code-text" },
  { tag: [tags.number, tags.escape], class: "code-number" },
  { tag: tags.unit, class: "code-dice" },
  { tag: tags.keyword, class: "code-keyword" },
  { tag: tags.definitionKeyword, class: "code-declaration" },
  { tag: tags.macroName, class: "code-call" },
]);
