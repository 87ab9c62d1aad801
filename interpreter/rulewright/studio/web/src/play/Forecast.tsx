/** The odds of a move as its form stands, or why it would be refused. */

import { useEffect, useState } from "preact/hooks";
import { EngineError } from "../engine";
import type { Odds } from "../generated/odds";
import type { Move } from "../generated/rpc-response";
import { Button } from "../ui/controls";
import { Message, Notice, Working } from "../ui/feedback";
import { language, percent } from "../ui/messages";
import { GM } from "./entries";
import type { AtTable } from "./forms";
import type { Scene } from "./game";
import { words } from "./messages";
import { named, numberOf, routineOf, textOf } from "./wording";

/** Moves wait while odds are worked out, so only a person can ask for the longer time. */
const SECONDS = { unasked: 1.5, asked: 15 };
const MOST_ROWS = 12;

/** Whether something in play is kept from the viewer. Odds and reasons can read such things. */
export function hasSecrets({ description, view, viewer }: Scene): boolean {
  const others = view.entities.filter(({ name }) => name !== viewer);
  const fields = others.flatMap(({ kind }) => named(description.kinds, kind)?.fields ?? []);
  return viewer !== GM && [...description.fields, ...fields].some((field) => field.secret);
}

interface Found {
  odds?: Odds;
  reason?: string | null;
  isSlow?: boolean;
}

interface Props extends AtTable {
  move: Move;
  given: Record<string, unknown>;
}

export function Forecast({ game, scene, move, given }: Props) {
  const action = move.name;
  const t = words.value;
  const asked = JSON.stringify(given);
  const [found, setFound] = useState<Found & { asked?: string }>({});
  const [patientFor, setPatientFor] = useState("");
  const shape = routineOf(scene.description, action)?.returns_shape;
  const isSecret = hasSecrets(scene);
  const timeout = patientFor === asked ? SECONDS.asked : SECONDS.unasked;

  useEffect(() => {
    if (isSecret && move.reads_secrets) return;
    let isWanted = true;
    const ask = () =>
      game
        .read(
          async (call, game): Promise<Found> => {
            const filled = { game, arguments: JSON.parse(asked) };
            const reason = await call("game.why_not", { ...filled, action });
            if (reason || !shape || isSecret) return { reason };
            const odds = await call("game.odds", { ...filled, query: action, timeout });
            return { odds: odds as unknown as Odds };
          },
          () => isWanted,
        )
        // Other mistakes are told if the form is sent.
        .catch((error) => ({
          isSlow: error instanceof EngineError && error.fault?.code === "timeout",
        }))
        .then((answer) => isWanted && setFound({ ...answer, asked: `${timeout}${asked}` }));
    const timer = setTimeout(ask, found.asked ? 250 : 0);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [asked, timeout, scene]);

  const isFresh = found.asked === `${timeout}${asked}`;

  if (found.reason) {
    return (
      <Notice tone="warning" urgent>
        <Message text={found.reason} />
      </Notice>
    );
  }
  if (shape && isSecret) return <p class="fine">{t.secretOdds}</p>;
  if (!shape || (isFresh && !found.odds && !found.isSlow)) return null;
  const { odds } = found;
  const rows = (odds?.outcomes ?? []).map(({ value, probability }): Row => {
    const verdict = value ? t.success : t.failure;
    return [
      typeof value === "boolean" ? verdict : textOf(scene, shape, value),
      numberOf(probability),
    ];
  });
  if (odds && numberOf(odds.refused)) rows.push([t.refused, numberOf(odds.refused)]);
  // A list that is still empty often settles the result, and "Failure 100%" would mislead.
  const isBlank = Object.values(given).some((value) => Array.isArray(value) && !value.length);
  if (isBlank && rows.length === 1) return null;
  const isNumber = odds?.mean && ["int", "number", "roll"].includes(shape.form);
  return (
    <section class="play-odds" aria-label={t.odds} aria-busy={!isFresh}>
      <h3 class="label">
        {t.odds}
        {isNumber && ` · ${t.mean} ${figure(numberOf(odds.mean as string))}`}
        {odds && !isFresh && <span class="spinner" />}
      </h3>
      {odds && <Bars rows={likeliest(rows, t.others)} />}
      {!odds && !isFresh && <Working engine={game.engine} />}
      {!odds && isFresh && (
        <div class="row">
          <span class="fine grow">{t.slowOdds}</span>
          {timeout === SECONDS.unasked && (
            <Button small onClick={() => setPatientFor(asked)}>
              {t.tryLonger}
            </Button>
          )}
        </div>
      )}
    </section>
  );
}

export const figure = (number: number) =>
  number.toLocaleString(language.value, { maximumFractionDigits: 2 });

type Row = [label: string, chance: number];

function likeliest(rows: Row[], others: string): Row[] {
  if (rows.length <= MOST_ROWS) return rows;
  const rare = new Set([...rows].sort((a, b) => b[1] - a[1]).slice(MOST_ROWS - 1));
  const rest = [...rare].reduce((sum, [, chance]) => sum + chance, 0);
  return [...rows.filter((row) => !rare.has(row)), [others, rest]];
}

/** Rounding never makes a thing look impossible or sure. */
export function chanceText(chance: number): string {
  if (chance < 0.001) return chance ? `< ${percent(0.001)}` : percent(0);
  return chance > 0.999 && chance < 1 ? `> ${percent(0.999)}` : percent(chance);
}

function Bars({ rows }: { rows: Row[] }) {
  const most = Math.max(...rows.map(([, chance]) => chance));
  return (
    <dl>
      {rows.map(([label, chance], place) => (
        <div key={place}>
          <dt>{label}</dt>
          <dd>
            <span class="play-bar">
              <span style={{ width: `${(100 * chance) / most}%` }} />
            </span>
            <span>{chanceText(chance)}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}
