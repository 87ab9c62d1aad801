/** The manual, opening on the tutorial. Its examples open in the editor. */

import type { Tokens } from "marked";
import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { words as shell } from "../shell/messages";
import { reporting } from "../shell/opening";
import { Button, Field } from "../ui/controls";
import { Message, Notice } from "../ui/feedback";
import { Markdown } from "../ui/Markdown";
import { examples, manual } from "../work/examples";
import { openCopy } from "../work/project";
import { Code } from "../write/Code";
import { reveal } from "../write/place";
import { words } from "./messages";
import "./learn.css";

const FRENCH = "tutoriel.md";
const FIRST = ["guide.md", "cookbook.md", "language.md", "dice.md"];

export function Learn() {
  const t = words.value;
  const [pages, setPages] = useState<Map<string, string> | null>(new Map());
  const [place, setPlace] = useState({ page: t.tutorial, anchor: "" });
  const top = useRef<HTMLDivElement>(null);
  useEffect(() => void manual().then(setPages, () => setPages(null)), []);
  useEffect(() => {
    const heading = top.current?.querySelector(`[data-anchor="${CSS.escape(place.anchor)}"]`);
    (heading ?? top.current)?.scrollIntoView();
  }, [place]);
  const text = pages?.get(place.page) ?? "";

  const link = (target: string, children: ComponentChildren) => {
    const address = new URL(target, `manual:/docs/${place.page}`);
    const page = address.pathname.replace("/docs/", "");
    const name = /^\/rulesets\/(.*)\.rules$/.exec(address.pathname)?.[1];
    if (!name && !pages?.has(page)) return children;
    const follow = () => {
      if (name) void reporting(() => openExample(name));
      else setPlace({ page, anchor: decodeURIComponent(address.hash.slice(1)) });
    };
    return (
      <button type="button" class="link" onClick={follow}>
        {children}
      </button>
    );
  };
  const article = useMemo(
    () => (
      <Markdown text={text} link={link} code={(block) => <Block block={block} page={text} />} />
    ),
    [text],
  );

  if (!pages) return <Notice tone="error">{shell.value.notFetched}</Notice>;
  const names = [...new Set([t.tutorial, ...FIRST, ...pages.keys()])].filter((name) =>
    pages.has(name),
  );
  return (
    <div class="page stack" ref={top}>
      <Field label={t.manual}>
        <select
          class="input"
          value={place.page}
          onChange={(event) => setPlace({ page: event.currentTarget.value, anchor: "" })}
        >
          {names.map((name) => (
            <option key={name} value={name}>
              {/^# (.*)/m.exec(pages.get(name) ?? "")?.[1] ?? name}
            </option>
          ))}
        </select>
      </Field>
      <Notice>
        <Message text={t.noTerminal} />
      </Notice>
      <article class="prose stack" lang={place.page === FRENCH ? "fr" : "en"}>
        {article}
      </article>
    </div>
  );
}

async function openExample(name: string): Promise<void> {
  const found = (await examples()).find((example) => example.name === name);
  if (!found) return;
  await openCopy(found.rules);
  reveal(found.rules.main, 1);
}

function Block({ block, page }: { block: Tokens.Code; page: string }) {
  const isRules = block.lang?.startsWith("rules");
  const main = /^rules file=(\S+\.rules)/.exec(block.lang ?? "")?.[1];
  const open = async (name: string) => {
    // An example may use files that stand elsewhere on its page. The last of each name counts.
    const blocks = page.matchAll(/^```\w* file=(\S+).*\n([\s\S]*?)^```/gm);
    const onPage = new Map([...blocks].map(([, file = "", text = ""]) => [file, text]));
    const files = new Map([[name, `${block.text}\n`]]);
    for (const text of files.values()) {
      for (const [file, content] of onPage) {
        if (!files.has(file) && text.includes(`"${file}`)) files.set(file, content);
      }
    }
    await openCopy({ main: name, files });
    reveal(name, 1);
  };
  return (
    <div class="block">
      {main && (
        <div class="row block-head" lang={document.documentElement.lang}>
          <span class="fine grow">{main}</span>
          <Button small icon="pen" onClick={() => open(main)}>
            {words.value.openExample}
          </Button>
        </div>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <pre tabIndex={0}>{isRules ? <Code text={block.text} /> : <code>{block.text}</code>}</pre>
    </div>
  );
}
