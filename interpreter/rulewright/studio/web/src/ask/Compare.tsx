/** The choice of a second version to show beside this one. */

import { useEffect, useMemo, useState } from "preact/hooks";
import { Field } from "../ui/controls";
import { moment } from "../ui/messages";
import { type Example, examples } from "../work/examples";
import { projectId } from "../work/files";
import { type Version, versions } from "../work/versions";
import type { Rival } from "./asking";
import { Entry } from "./Entry";
import { Fold } from "./Fold";
import { words } from "./messages";
import { part, setPart } from "./question";

export interface Rivals {
  earlier: Version[];
  bundled: Example[];
  chosen?: Rival;
  /** Looks for them. The bundled games are a download, which the first chart must not wait for. */
  find(): void;
}

export function useRivals(): Rivals {
  const t = words.value;
  const [earlier, setEarlier] = useState<Version[]>([]);
  const [bundled, setBundled] = useState<Example[]>([]);
  const key = part("compare");
  const find = () => {
    void versions.list(projectId.peek()).then(setEarlier);
    // Without a network, the rest can still be compared.
    if (!bundled.length) examples().then(setBundled, () => {});
  };
  useEffect(() => void (key && find()), [key]);
  const version = earlier.find(({ id }) => key === `version:${id}`);
  const game = bundled.find(({ name }) => key === `game:${name}`);
  const chosen = useMemo(() => {
    if (version) return { name: moment(version.time), rules: version.rules };
    if (game) return { name: game.title, rules: game.rules };
    return key === "written" ? { name: t.asWritten } : undefined;
  }, [key === "written", version?.id, game, t]);
  return { earlier, bundled, chosen, find };
}

export function Compare({ rivals, hasQuery }: { rivals: Rivals; hasQuery: boolean }) {
  const t = words.value;
  const isOther = hasQuery && part("compare") === "query";
  return (
    <Fold title={t.compare} note={isOther ? part("other") : rivals.chosen?.name}>
      <div class="entries">
        <Choices rivals={rivals} hasQuery={hasQuery} isChosen={isOther || !!rivals.chosen} />
        {isOther && <Entry name="other" label={t.otherQuery} placeholder="1d12" />}
      </div>
      {part("compare") === "written" && <p class="fine">{t.writtenNote}</p>}
    </Fold>
  );
}

function Choices(props: { rivals: Rivals; hasQuery: boolean; isChosen: boolean }) {
  const t = words.value;
  const { earlier, bundled, find } = props.rivals;
  useEffect(find, []);
  return (
    <Field label={t.compareWith}>
      <select
        class="input"
        value={props.isChosen ? part("compare") : ""}
        onFocus={find}
        onChange={(event) => setPart("compare", event.currentTarget.value)}
      >
        <option value="">{t.noRival}</option>
        {props.hasQuery && <option value="query">{t.otherQuery}</option>}
        <option value="written">{t.writtenOptions}</option>
        {earlier.length > 0 && (
          <optgroup label={t.earlier}>
            {earlier.map(({ id, time }) => (
              <option key={id} value={`version:${id}`}>
                {moment(time)}
              </option>
            ))}
          </optgroup>
        )}
        <optgroup label={t.bundled}>
          {bundled.map(({ name, title }) => (
            <option key={name} value={`game:${name}`}>
              {title}
            </option>
          ))}
        </optgroup>
      </select>
    </Field>
  );
}
