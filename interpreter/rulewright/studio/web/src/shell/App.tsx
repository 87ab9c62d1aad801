import { useEffect, useRef, useState } from "preact/hooks";
import { Ask } from "../ask/Ask";
import { Learn } from "../learn/Learn";
import { Play } from "../play/Play";
import { Button } from "../ui/controls";
import { Toasts } from "../ui/feedback";
import { Icon, type IconName } from "../ui/Icon";
import { isWide } from "../ui/settings";
import { isConnected, unsaved } from "../work/disk";
import { projectId, title } from "../work/files";
import { isKeeping } from "../work/store";
import { Write } from "../write/Write";
import { History } from "./History";
import { Library } from "./Library";
import { words } from "./messages";
import { Notices, save } from "./Notices";
import { type Screen, screen } from "./navigation";
import { Settings } from "./Settings";
import { Share } from "./Share";
import "./shell.css";

const ICONS: Record<Screen, IconName> = { write: "pen", ask: "chart", play: "die", learn: "book" };
const DIALOGS = { library: Library, share: Share, history: History, settings: Settings };

/** The panes that each screen shows, where there is room for two. */
const PANES: Record<Screen, Screen[]> = {
  write: ["write", "ask"],
  ask: ["ask"],
  play: ["play"],
  learn: ["write", "learn"],
};

export function App() {
  const t = words.value;
  const [dialog, setDialog] = useState<keyof typeof DIALOGS | null>(null);
  const Open = dialog && DIALOGS[dialog];
  const name = title.value;
  useEffect(() => {
    document.title = `${name} · Rulewright`;
  }, [name]);
  return (
    <div class="app">
      <header class="top">
        <h1>
          <button
            type="button"
            class="project"
            title={t.library}
            onClick={() => setDialog("library")}
          >
            <img src="icon.svg" alt={`${t.library}.`} />
            <span class="clipped">{name}</span>
            <Icon name="down" />
          </button>
        </h1>
        {isWide.value && <Navigation />}
        <div class="top-actions">
          <Keeping onExplain={() => setDialog("share")} />
          <Button
            look="quiet"
            icon="history"
            label={t.history}
            onClick={() => setDialog("history")}
          />
          <Button
            look="quiet"
            icon="settings"
            label={t.settings}
            onClick={() => setDialog("settings")}
          />
          <Button look="primary" icon="link" label={t.share} onClick={() => setDialog("share")}>
            {isWide.value && t.share}
          </Button>
        </div>
      </header>
      <main>
        <Notices />
        <Panes />
      </main>
      {!isWide.value && <Navigation />}
      {Open && <Open onClose={() => setDialog(null)} />}
      <Toasts />
    </div>
  );
}

function Navigation() {
  const t = words.value;
  return (
    <nav class="screens" aria-label={t.screens}>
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
  );
}

/** A pane is made when it is first shown, and keeps its state until another ruleset is opened. */
function Panes() {
  const shown = isWide.value ? PANES[screen.value] : [screen.value];
  const made = useRef(new Set<Screen>()).current;
  for (const name of shown) made.add(name);
  const pane = (name: Screen) => ({
    class: `pane pane-${name}`,
    hidden: !shown.includes(name),
    "aria-label": words.value[name],
  });
  return (
    <div class="panes">
      <section {...pane("write")}>
        <Write />
      </section>
      <section {...pane("ask")}>{made.has("ask") && <Ask key={projectId.value} />}</section>
      <section {...pane("play")}>{made.has("play") && <Play key={projectId.value} />}</section>
      <section {...pane("learn")}>{made.has("learn") && <Learn />}</section>
    </div>
  );
}

/** Says where the work is. */
function Keeping({ onExplain }: { onExplain(): void }) {
  const t = words.value;
  if (isConnected.value) {
    const isSaved = !unsaved.value.length;
    return (
      <Button
        look={isSaved ? "quiet" : "plain"}
        icon={isSaved ? "check" : undefined}
        onClick={save}
      >
        {isSaved ? t.savedToDisk : t.saveToDisk}
      </Button>
    );
  }
  const text = isKeeping.value ? t.onlyHere : t.notKept;
  if (!isWide.value) return <span class="subtitle">{text}</span>;
  return (
    <button type="button" class="keeping" onClick={onExplain}>
      {text}
    </button>
  );
}
