import { useEffect, useState } from "preact/hooks";
import { Button, Dialog } from "../ui/controls";
import { Empty, toast } from "../ui/feedback";
import { moment } from "../ui/messages";
import { isSame, projectId, type Rules, rules } from "../work/files";
import { change } from "../work/project";
import { type Version, versions } from "../work/versions";
import { words } from "./messages";

const MOST_LINES = 200;

export function History({ onClose }: { onClose(): void }) {
  const t = words.value;
  const [kept, setKept] = useState<Version[]>();
  const [chosen, setChosen] = useState<Version>();
  useEffect(() => void versions.list(projectId.value).then(setKept), []);
  const shown = chosen ?? kept?.[0];
  const restore = (version: Version) => {
    change(version.rules, "replaced");
    toast(t.restored);
    onClose();
  };
  return (
    <Dialog wide title={t.history} onClose={onClose}>
      {kept?.length === 0 && <Empty icon="history">{t.noVersions}</Empty>}
      {shown && (
        <div class="history">
          <ul class="list">
            {kept?.map((version) => (
              <li key={version.id}>
                <button
                  type="button"
                  class="entry-name"
                  aria-current={version === shown}
                  onClick={() => setChosen(version)}
                >
                  <span>{moment(version.time)}</span>
                  <span class="fine">{t.reasons[version.reason]}</span>
                </button>
              </li>
            ))}
          </ul>
          <div class="stack">
            <Changes from={rules.value} to={shown.rules} />
            <div>
              <Button look="primary" icon="undo" onClick={() => restore(shown)}>
                {t.restore}
              </Button>
            </div>
          </div>
        </div>
      )}
    </Dialog>
  );
}

/** The lines that only one of the two has, which is enough to recognise a version. */
function Changes({ from, to }: { from: Rules; to: Rules }) {
  const t = words.value;
  const names = [...new Set([...to.files.keys(), ...from.files.keys()])].filter(
    (name) => !isSame(from.files.get(name), to.files.get(name)),
  );
  const linesOf = ({ files }: Rules, name: string) => {
    const content = files.get(name);
    return typeof content === "string" ? content.split(/\r?\n/).filter((line) => line.trim()) : [];
  };
  const onlyIn = (one: Rules, other: Rules, name: string) => {
    const known = new Set(linesOf(other, name));
    return linesOf(one, name)
      .filter((line) => !known.has(line))
      .slice(0, MOST_LINES);
  };
  if (!names.length) return <p class="muted">{t.sameAsNow}</p>;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <div class="changes stack tight" tabIndex={0}>
      <p class="fine">{t.wouldChange}</p>
      {names.map((name) => (
        <pre key={name}>
          <strong>{name}</strong>
          {onlyIn(from, to, name).map((line, place) => (
            <del key={`-${place}`}>− {line}</del>
          ))}
          {onlyIn(to, from, name).map((line, place) => (
            <ins key={`+${place}`}>+ {line}</ins>
          ))}
        </pre>
      ))}
    </div>
  );
}
