/** The program of published.html. The book is in that page already, and needs none of this. */

import "../ui/styles.css";
import "./published.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { useRef, useState } from "preact/hooks";
import { quick } from "../engine";
import { filesOfPack } from "../engine/packs";
import { Play } from "../play/Play";
import { Button } from "../ui/controls";
import { Notice, Toasts } from "../ui/feedback";
import { Icon, type IconName } from "../ui/Icon";
import { setting } from "../ui/settings";
import { projectId, rules, rulesOfPack } from "../work/files";
import { isKeeping } from "../work/store";
import { About } from "./About";
import { words } from "./messages";
import { Roller } from "./Roller";

const ICONS = { book: "book", table: "people", roller: "die" } satisfies Record<string, IconName>;
type Screen = keyof typeof ICONS;

const element = (id: string) => document.getElementById(id) as HTMLElement;

projectId.value = `published-${element("screens").dataset.game}`;
const screen = setting<Screen>(`${projectId.value}.screen`, "book", "sessionStorage");

function Controls() {
  const t = words.value;
  const [isTelling, setTelling] = useState(false);
  return (
    <>
      <nav aria-label={t.screens}>
        {(Object.keys(ICONS) as Screen[]).map((name) => (
          <button
            type="button"
            key={name}
            aria-current={screen.value === name && "page"}
            onClick={() => {
              screen.value = name;
            }}
          >
            <Icon name={ICONS[name]} />
            {t[name]}
          </button>
        ))}
      </nav>
      <Button look="quiet" icon="info" label={t.about} onClick={() => setTelling(true)} />
      {isTelling && <About onClose={() => setTelling(false)} />}
    </>
  );
}

/** A screen is made when it is first shown, and keeps its state. */
function Screens() {
  const t = words.value;
  const made = useRef(new Set<Screen>()).current.add(screen.value);
  const pane = (name: Screen) => ({
    class: "pane",
    hidden: screen.value !== name,
    "aria-label": t[name],
  });
  return (
    <>
      {screen.value === "table" && !isKeeping.value && <Notice tone="warning">{t.notKept}</Notice>}
      <section {...pane("table")}>{made.has("table") && <Play />}</section>
      <section {...pane("roller")}>{made.has("roller") && <Roller />}</section>
      <Toasts />
    </>
  );
}

// The frame is only put out of sight, as `hidden` would lose the reader's place.
effect(() => {
  element("book").classList.toggle("away", screen.value !== "book");
});
render(<Controls />, element("controls"));
rules.value = rulesOfPack(await filesOfPack("rules"));
quick.process.start();
render(<Screens />, element("screens"));
