/** Markdown as elements. Tags and pictures in it stay text, and the caller decides on links. */

import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import type { ComponentChildren } from "preact";

interface Props {
  text: string;
  code(block: Tokens.Code): ComponentChildren;
  link?(target: string, children: ComponentChildren): ComponentChildren;
}

/** As GitHub names a heading, so that the manual's own links work. */
export function anchorOf(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
}

export function Markdown({ text, code, link }: Props) {
  const all = (tokens: Token[] = []): ComponentChildren[] =>
    tokens.map((token) => one(token as MarkedToken));

  function one(token: MarkedToken): ComponentChildren {
    switch (token.type) {
      case "heading": {
        const Heading = `h${Math.min(6, token.depth + 1)}` as "h2";
        return <Heading data-anchor={anchorOf(token.text)}>{all(token.tokens)}</Heading>;
      }
      case "paragraph":
        return <p>{all(token.tokens)}</p>;
      case "blockquote":
        return <blockquote>{all(token.tokens)}</blockquote>;
      case "list":
        return token.ordered ? <ol>{all(token.items)}</ol> : <ul>{all(token.items)}</ul>;
      case "list_item":
        return <li>{all(token.tokens)}</li>;
      case "table":
        return (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
          <div class="scrolls" tabIndex={0}>
            <table class="table">
              <thead>
                <tr>
                  {token.header.map((cell) =>
                    cell.text ? <th key={cell}>{all(cell.tokens)}</th> : <td key={cell} />,
                  )}
                </tr>
              </thead>
              <tbody>
                {token.rows.map((row) => (
                  <tr key={row}>
                    {row.map((cell) => (
                      <td key={cell}>{all(cell.tokens)}</td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        );
      case "code":
        return code(token);
      case "codespan":
        return <code>{token.text}</code>;
      case "strong":
        return <strong>{all(token.tokens)}</strong>;
      case "em":
        return <em>{all(token.tokens)}</em>;
      case "link":
        return link ? link(token.href, all(token.tokens)) : token.raw;
      case "text":
        return token.tokens ? all(token.tokens) : token.text;
      case "escape":
      case "image":
        return token.text;
      case "br":
        return <br />;
      case "space":
      case "def":
        return null;
      default:
        return token.raw;
    }
  }

  return <>{all(Lexer.lex(text))}</>;
}
