import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button } from "../ui/controls";
import { type Line, linesOf } from "./entries";
import type { Scene } from "./game";
import { words } from "./messages";

const LINES_AT_ONCE = 300;
const MOST_FACES = 24;

export function Account({ scene: { account, viewer } }: { scene: Scene }) {
  const t = words.value;
  const [most, setMost] = useState(LINES_AT_ONCE);
  const element = useRef<HTMLDivElement>(null);
  const toEnd = () => element.current?.scrollTo(0, element.current.scrollHeight);
  useLayoutEffect(toEnd, [account]);
  useLayoutEffect(() => {
    // A question takes room from the account, and a hidden table cannot scroll.
    const observer = new ResizeObserver(toEnd);
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);

  const entries = account.map((entry) => ({ entry, lines: linesOf(entry, viewer) }));
  let skipped = entries.reduce((count, { lines }) => count + lines.length, 0) - most;
  const hasEarlier = skipped > 0;
  const shown = entries.flatMap(({ entry, lines }) => {
    const rest = lines.slice(Math.max(0, skipped));
    skipped -= lines.length;
    return rest.length ? [{ key: entry.id, lines: rest }] : [];
  });
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div ref={element} class="play-account" role="log" aria-label={t.account} tabIndex={0}>
      {hasEarlier && (
        <Button small onClick={() => setMost(most + LINES_AT_ONCE)}>
          {t.earlier}
        </Button>
      )}
      {!shown.length && <p class="muted">{t.nothingYet}</p>}
      {shown.map(({ key, lines }) => (
        <div key={key} class="play-entry">
          {lines.map((line, place) => (
            <Told key={place} line={line} />
          ))}
        </div>
      ))}
    </div>
  );
}

function Told({ line: { kind, text, depth, faces } }: { line: Line }) {
  return (
    <p class={`play-line ${kind}`} style={{ marginLeft: `${Math.min(depth, 4) * 0.75}rem` }}>
      {faces.length > 0 && faces.length <= MOST_FACES && (
        <span class="play-dice" aria-hidden="true">
          {faces.map((face, place) => (
            <span key={place} class="die">
              {face}
            </span>
          ))}
        </span>
      )}
      {text}
    </p>
  );
}
