/** What the query comes to when the players choose as well as they can. */

import type { ComponentChildren } from "preact";
import type { Schema as Found } from "../generated/best";
import type { Schema as Description } from "../generated/describe";
import { Notice } from "../ui/feedback";
import { adjusted, describe, isChance, useAsking } from "./asking";
import { Bars, scale } from "./Drawing";
import { Entry } from "./Entry";
import { chance, figure, numberOf } from "./figures";
import { words } from "./messages";
import { presetsIn } from "./offers";
import { part, setPart } from "./question";
import { Status } from "./Status";

const namesIn = (text: string) => text.split(/[\s,]+/).filter(Boolean);

function firstPlayer(description: Description, text: string): string {
  return presetsIn(description, text)[0]?.name ?? "gm";
}

export function Sides({ text, description }: { text: string; description: Description }) {
  const t = words.value;
  const offered = [...presetsIn(description, text).map(({ name }) => name), "gm"];
  return (
    <div class="stack tight">
      <p class="fine">{t.bestNote}</p>
      <div class="entries">
        <Entry
          name="for"
          label={t.players}
          placeholder={firstPlayer(description, text)}
          offered={offered}
        />
        <Entry name="against" label={t.opponents} offered={offered} />
      </div>
      <label class="row">
        <input
          type="checkbox"
          checked={!!part("least")}
          onChange={(event) => setPart("least", event.currentTarget.checked ? "yes" : "")}
        />
        {t.least}
      </label>
    </div>
  );
}

export function Best({ text }: { text: string }) {
  const [mine, theirs, least] = [part("for"), part("against"), !!part("least")];
  const job = useAsking(
    (run) =>
      run(async (session) => {
        const players = namesIn(mine.trim() || firstPlayer(await describe(session), text));
        const ruleset = await adjusted(session);
        const sides = { players, opponents: namesIn(theirs), least };
        const found = await session.call("ruleset.best", {
          ruleset,
          query: text,
          ...sides,
          progress: true,
        });
        const isShare = await isChance(session, { ruleset, queries: [text] });
        return { text, found: found as unknown as Found, isShare };
      }),
    [text, mine, theirs, least],
  );
  return (
    <>
      {job.value && job.state !== "failed" && (
        <div class={job.state === "done" ? undefined : "stale"}>
          <Report {...job.value} />
        </div>
      )}
      <Status job={job} />
    </>
  );
}

function Report({ text, found, isShare }: { text: string; found: Found; isShare: boolean }) {
  const t = words.value;
  const shown = (exact: string | null) =>
    exact === null ? "?" : (isShare ? chance : figure)(numberOf(exact));
  const gap = (size: number | null) =>
    size === null ? "?" : isShare ? t.points(figure(100 * size)) : figure(size);
  const [low, high] = [shown(found.low), shown(found.high)];
  const [best = 0, usual = 0] = [found.value ?? found.low, found.default].map((exact) =>
    numberOf(exact ?? 0),
  );
  const length = scale(isShare ? [1] : [best, usual]);
  const bars = [
    { name: t.best, length: length(best), text: low === high ? low : `${low} – ${high}` },
    { name: t.defaults, length: length(usual), text: shown(found.default), isFaint: true },
  ];
  return (
    <figure class="card answer stack tight">
      <h2 class="asked">{text}</h2>
      <Bars caption={isShare ? t.chanceOfYes : t.mean} bars={bars} />
      {found.unasked.length > 0 && <Notice>{t.unasked(found.unasked.join(", "))}</Notice>}
      {found.sees_secrets && <Notice tone="warning">{t.seesSecrets}</Notice>}
      <Findings title={t.mistakes}>
        {found.mistakes.map((each) => (
          <li key={JSON.stringify(each)}>
            <strong>{each.who}</strong> · {each.prompt}
            <p class="fine">{each.situation}</p>
            <p>{t.better(each.better, each.default, gap(each.loss))}</p>
          </li>
        ))}
      </Findings>
      <Findings title={t.neverBest}>
        {found.never_best.map(({ who, prompt, place, options }) => (
          <li key={`${who} ${place} ${prompt}`}>
            <strong>{who}</strong> · {prompt}
            <p>{options.join(", ")}</p>
          </li>
        ))}
      </Findings>
      <Findings title={t.worth}>
        {found.abilities.map(({ who, ability, worth, reason }) => (
          <li key={`${who} ${ability}`}>
            <strong>{who}</strong> · {ability} · {worth === null ? reason : gap(worth)}
          </li>
        ))}
      </Findings>
    </figure>
  );
}

function Findings({ title, children }: { title: string; children: ComponentChildren[] }) {
  return children.length ? (
    <>
      <h3 class="label">{title}</h3>
      <ul class="remarks list">{children}</ul>
    </>
  ) : null;
}
