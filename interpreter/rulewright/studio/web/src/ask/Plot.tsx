/** Numbers along an axis: columns for one case, and a line for each of several. */

import { useMemo, useState } from "preact/hooks";
import { percent } from "../ui/messages";
import { addedUp, chance, figure, type Grid, numberOf, outcomeName, type Running } from "./figures";
import { words } from "./messages";

/** ask.css has a `hue-` class for each. */
export const COLOURS = 8;
const MOST_STEPS = 100;
const MOST_TICKS = 8;
/** Outcomes rarer than this at either end are left off the axis. */
const TAIL = 1e-4;

interface KeyProps {
  names: string[];
  figures?: string[];
  hue?(place: number): string;
}

export function Key({ names, figures, hue = (place) => `hue-${place}` }: KeyProps) {
  return (
    <ul class="key list">
      {names.map((name, place) => (
        <li key={name}>
          <span class={`swatch ${hue(place)}`} />
          {name} {figures && <strong>{figures[place]}</strong>}
        </li>
      ))}
    </ul>
  );
}

/** The least of 1, 2, 5, 10, 20 and so on that is at least this. */
function roundUp(size: number): number {
  const power = 10 ** Math.floor(Math.log10(size));
  return power * ([1, 2, 5].find((times) => times * power >= size) ?? 10);
}

function stepsOf({ outcomes, series }: Grid, running: Running) {
  const points = outcomes.map(({ key, value }) => ({ key, at: numberOf(value) }));
  const isSeen = series.map(({ chances }) => {
    const shares = points.map(({ key }) => chances.get(key) ?? 0);
    const total = shares.reduce((sum, share) => sum + share, 0);
    let below = 0;
    return shares.map((share) => {
      below += share;
      return below > total * TAIL && total - below + share > total * TAIL;
    });
  });
  const seen = points.filter((_, place) => isSeen.some((each) => each[place]));
  const isShort = points.length <= 40 && series.every(({ remainder }) => !remainder);
  const shown = isShort ? points : seen;
  const [least, most] = [shown[0]?.at ?? 0, shown.at(-1)?.at ?? 0];
  const isWhole = points.every(({ at }) => Number.isInteger(at));
  const width = roundUp(Math.max(isWhole ? 1 : 1e-9, (most - least) / MOST_STEPS));
  const stepOf = (at: number) => Math.floor(at / width + 1e-9);
  const first = stepOf(least);
  const count = Math.min(MOST_STEPS + 2, stepOf(most) - first + 1) || 1;
  const lines = series.map((each) => {
    // The two extra steps hold the tails, which running totals must count.
    const shares = new Array<number>(count + 2).fill(0);
    for (const { key, at } of points) {
      const place = Math.max(0, Math.min(count + 1, stepOf(at) - first + 1));
      shares[place] = (shares[place] ?? 0) + (each.chances.get(key) ?? 0);
    }
    return (running ? addedUp(shares, each, running) : shares).slice(1, -1);
  });
  const steps = Array.from({ length: count }, (_, place) => {
    const low = figure((first + place) * width);
    const next = (first + place + 1) * width;
    const high = isWhole ? figure(next - 1) : `<${figure(next)}`;
    const range = low === high ? low : `${low} – ${high}`;
    const upTo = isWhole ? outcomeName(high, running) : high;
    const name = running === "at most" ? upTo : running ? outcomeName(low, running) : range;
    return { name, low, hasTick: (first + place) % roundUp(Math.max(1, count / MOST_TICKS)) === 0 };
  });
  return { steps, lines };
}

export function Plot({ grid, running }: { grid: Grid; running: Running }) {
  const { steps, lines } = useMemo(() => stepsOf(grid, running), [grid, running]);
  const [picked, pick] = useState<number>();
  const [first = []] = lines;
  const sums = steps.map((_, at) => lines.reduce((sum, shares) => sum + (shares[at] ?? 0), 0));
  const usual = running ? steps.length >> 1 : sums.indexOf(Math.max(...sums));
  const place = Math.min(picked ?? usual, steps.length - 1);
  const tallest = Math.max(...lines.flat(), 1e-6);
  const rung = roundUp(tallest / 5);
  const rungs = Math.ceil(tallest / rung - 1e-9);
  const height = (share: number) => (100 * share) / (rung * rungs);
  const middle = (index: number) => (100 * (index + 0.5)) / steps.length;
  const figures = lines.map((shares) => chance(shares[place] ?? 0));
  const names = grid.series.map(({ name }) => name);
  const said = names.map((name, index) => `${name} ${figures[index]}`).join(", ");
  return (
    <>
      <div class="readout">
        <span>
          {words.value.outcome} <strong>{steps[place]?.name}</strong>
        </span>
        <Key names={names} figures={figures} />
      </div>
      <div class="plot">
        <div aria-hidden="true">
          {Array.from({ length: rungs + 1 }, (_, index) => (
            <span class="rung" key={index} style={{ bottom: `${height(index * rung)}%` }}>
              <span>{percent(index * rung, 2)}</span>
            </span>
          ))}
          {steps.map(
            ({ low, hasTick }, index) =>
              hasTick && (
                <span class="tick" key={low} style={{ left: `${middle(index)}%` }}>
                  {low}
                </span>
              ),
          )}
        </div>
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
          <rect
            class="cursor"
            x={(100 * place) / steps.length}
            width={100 / steps.length}
            height={100}
          />
          {lines.length === 1
            ? first.map((share, index) => (
                <rect
                  key={index}
                  class="column"
                  x={middle(index - 0.42)}
                  width={84 / steps.length}
                  y={100 - height(share)}
                  height={height(share)}
                />
              ))
            : lines.map((shares, index) => (
                <polyline
                  key={index}
                  class={`hue-${index}`}
                  points={shares
                    .map((share, at) => `${middle(at)},${100 - height(share)}`)
                    .join(" ")}
                />
              ))}
        </svg>
        <input
          type="range"
          aria-label={words.value.outcome}
          aria-valuetext={`${steps[place]?.name}, ${said}`}
          max={steps.length - 1}
          value={place}
          onInput={(event) => pick(event.currentTarget.valueAsNumber)}
          onPointerMove={({ offsetX, currentTarget }) =>
            pick(Math.max(0, Math.floor((steps.length * offsetX) / currentTarget.clientWidth)))
          }
        />
      </div>
    </>
  );
}
