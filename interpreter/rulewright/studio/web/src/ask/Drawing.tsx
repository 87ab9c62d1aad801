/** Picks the picture that suits an answer. All but the plot are tables, which anyone can read. */

import { percent } from "../ui/messages";
import {
  chance,
  column,
  figure,
  type Grid,
  meanOf,
  numberOf,
  outcomeName,
  type Running,
} from "./figures";
import { words } from "./messages";
import { COLOURS, Key, Plot } from "./Plot";

interface Props {
  grid: Grid;
  running: Running;
}

export interface Bar {
  name: string;
  /** Between 0 and 1. */
  length: number;
  text: string;
  colour?: number;
  isFaint?: boolean;
}

const MOST_BARS = 8;
const MOST_ROWS = 200;
const MOST_COLUMNS = 30;
/** The `step-` colours for so many outcomes in order. */
const RAMPS: Record<number, string> = { 2: "04", 3: "024", 4: "0134", 5: "01234" };

export function Drawing({ grid, running }: Props) {
  const t = words.value;
  const { form, outcomes, series } = grid;
  const [first, second] = series;
  if (!first) return null;
  const isLong = form === "numbers" && outcomes.length > MOST_BARS;
  if (!second) {
    if (isLong) return <Plot grid={grid} running={running} />;
    const shares = column(first, outcomes, running);
    const bars = outcomes.map(({ name }, place) => bar(outcomeName(name, running), shares[place]));
    return <Bars bars={first.refused ? [...bars, refusal(first.refused)] : bars} />;
  }
  const isVaried = Object.keys(first.source.vary).length > 0;
  const isPair = series.length === 2 && !isLong && !(isVaried && form === "truth");
  if (isPair) return <Pairs grid={grid} running={running} />;
  if (form === "truth") {
    const bars = series.map(({ name, chances }) => bar(name, chances.get("true")));
    return <Bars caption={t.chanceOfYes} bars={bars} />;
  }
  if (form === "numbers" && series.length <= COLOURS && (running || !RAMPS[outcomes.length]))
    return <Plot grid={grid} running={running} />;
  if (form === "numbers" && !running && !RAMPS[outcomes.length]) {
    const means = series.map(({ source }) => numberOf(source.mean ?? 0));
    const length = scale(means);
    const bars = series.map((each, place) => ({
      name: each.name,
      length: length(means[place] ?? 0),
      text: meanOf(each),
    }));
    return <Bars caption={t.mean} bars={bars} />;
  }
  const isStacked = !running && outcomes.length <= COLOURS;
  return isStacked ? <Stacks grid={grid} /> : <Table grid={grid} running={running} />;
}

function bar(name: string, share = 0): Bar {
  return { name, length: share, text: chance(share) };
}

function refusal(share: number): Bar {
  return { ...bar(words.value.refused, share), isFaint: true };
}

/** Lengths for figures that are not chances, from zero or from the lowest if that is below it. */
export function scale(figures: number[]): (value: number) => number {
  const [low, high] = [Math.min(0, ...figures), Math.max(0, ...figures)];
  return (value) => (value - low) / (high - low || 1);
}

function Fill({ length, colour = 0, isFaint }: Omit<Bar, "name" | "text">) {
  return (
    <div class="bar-track">
      <div
        class={`bar ${isFaint ? "faint" : `hue-${colour}`}`}
        style={{ width: `${100 * length}%` }}
      />
    </div>
  );
}

function Rest({ count }: { count: number }) {
  return count > 0 ? <p class="fine">{words.value.more(count)}</p> : null;
}

export function Bars({ caption, bars }: { caption?: string; bars: Bar[] }) {
  return (
    <>
      <table class="bars">
        {caption && <caption class="fine">{caption}</caption>}
        <tbody>
          {bars.slice(0, MOST_ROWS).map((each) => (
            <tr key={each.name}>
              <th scope="row">
                <span>{each.name || "“”"}</span>
              </th>
              <td class="bar-cell">
                <Fill {...each} />
              </td>
              <td>{each.text}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <Rest count={bars.length - MOST_ROWS} />
    </>
  );
}

function rowsOf({ outcomes, series }: Grid, running: Running) {
  const columns = series.map((each) => column(each, outcomes, running));
  const rows = outcomes.slice(0, MOST_ROWS).map(({ name }, place) => ({
    name: outcomeName(name || "“”", running),
    shares: columns.map((shares) => shares[place] ?? 0),
  }));
  const shares = series.map(({ refused }) => refused);
  return shares.some(Boolean) ? [...rows, { name: words.value.refused, shares }] : rows;
}

function change([before = 0, after = 0]: number[]): string {
  return words.value.points(figure(Math.round(1000 * (after - before)) / 10, "exceptZero"));
}

function Pairs({ grid, running }: Props) {
  return (
    <>
      <Key names={grid.series.map(({ name }) => name)} />
      <table class="bars pairs">
        <tbody>
          {rowsOf(grid, running).map(({ name, shares }) => (
            <tr key={name}>
              <th scope="row">
                <span>{name}</span>
              </th>
              <td class="bar-cell">
                {shares.map((share, place) => (
                  <Fill key={place} length={share} colour={place} />
                ))}
              </td>
              <td>
                {shares.map((share, place) => (
                  <div key={place}>
                    <span class="unseen">{grid.series[place]?.name} </span>
                    {chance(share)}
                  </div>
                ))}
              </td>
              <td class="muted">{change(shares)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <Rest count={grid.outcomes.length - MOST_ROWS} />
    </>
  );
}

function Stacks({ grid }: { grid: Grid }) {
  const rows = rowsOf(grid, null);
  const names = rows.map(({ name }) => name);
  const ramp = grid.form !== "others" && RAMPS[grid.outcomes.length];
  const hue = (place: number) =>
    place >= grid.outcomes.length ? "faint" : ramp ? `step-${ramp[place]}` : `hue-${place}`;
  return (
    <>
      <Key names={names} hue={hue} />
      <table class="bars">
        <tbody>
          {grid.series.slice(0, MOST_ROWS).map(({ name }, index) => (
            <tr key={name}>
              <th scope="row">
                <span>{name}</span>
              </th>
              <td class="bar-cell">
                <div class="bar-track stacked">
                  {rows.map(({ name, shares: { [index]: share = 0 } }, place) => (
                    <div
                      key={name}
                      class={hue(place)}
                      style={{ width: `${100 * share}%` }}
                      title={`${name} ${chance(share)}`}
                    >
                      <span class="unseen">{`${name} ${chance(share)}`}</span>
                      <span aria-hidden="true">{percent(share, 0)}</span>
                    </div>
                  ))}
                </div>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <Rest count={grid.series.length - MOST_ROWS} />
    </>
  );
}

export function Table({ grid: whole, running }: Props) {
  const t = words.value;
  const grid = { ...whole, series: whole.series.slice(0, MOST_COLUMNS) };
  const isPair = grid.series.length === 2;
  const rest = Math.max(0, grid.outcomes.length - MOST_ROWS) + whole.series.length;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="scrolls figures" tabIndex={0}>
        <table class="table">
          <thead>
            <tr>
              <th scope="col">{t.outcome}</th>
              {grid.series.map(({ name }) => (
                <th scope="col" key={name}>
                  {name || t.chance}
                </th>
              ))}
              {isPair && <th scope="col">{t.change}</th>}
            </tr>
          </thead>
          <tbody>
            {rowsOf(grid, running).map(({ name, shares }) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                {shares.map((share, place) => (
                  <td key={place}>{share ? chance(share) : "–"}</td>
                ))}
                {isPair && <td>{change(shares)}</td>}
              </tr>
            ))}
            {grid.form === "numbers" && (
              <tr>
                <th scope="row">{t.mean}</th>
                {grid.series.map((each) => (
                  <td key={each.name}>{meanOf(each)}</td>
                ))}
                {isPair && <td />}
              </tr>
            )}
          </tbody>
        </table>
      </div>
      <Rest count={rest - grid.series.length} />
    </>
  );
}
