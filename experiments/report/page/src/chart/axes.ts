// What runs along a side of a chart. panels.ts measures the labels, and makes room for them.
import type * as Plot from "@observablehq/plot";
import { number, timeUnit } from "../format";
import { least, most, range } from "../lists";

export interface Axis {
  label?: string;
  scale: Plot.ScaleOptions;
  /** About so many. Those whose labels would collide are dropped. */
  ticks: (count: number) => number[];
  text: (tick: number) => string;
  /** Names cannot be guessed from their neighbours, so every one stays. */
  isNamed?: boolean;
  hasGrid?: boolean;
}

/** Multiples of 1, 2 or 5 times a power of ten. */
export function roundTicks(low: number, high: number, count: number): number[] {
  if (!(high > low)) return [low];
  const rough = (high - low) / Math.max(1, count),
    power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((multiple) => multiple * power * 1.25 >= rough) ?? 10);
  const first = Math.ceil(low / step - 1e-9);
  return range(Math.floor(high / step + 1e-9) - first + 1).map((at) => +((first + at) * step).toPrecision(12));
}

export function logTicks(low: number, high: number, count: number): number[] {
  const first = Math.floor(Math.log10(low)),
    decades = range(Math.ceil(Math.log10(high)) - first + 1);
  const ticksAt = (multiples: number[], stride: number) =>
    decades
      .filter((decade) => (first + decade) % stride === 0)
      .flatMap((decade) => multiples.map((multiple) => Number(`${multiple}e${first + decade}`)))
      .filter((tick) => tick >= low && tick <= high);
  const choices = [ticksAt([1, 2, 5], 1), ticksAt([1, 3], 1), ...[1, 2, 3, 6].map((stride) => ticksAt([1], stride))];
  return choices.find((ticks) => ticks.length <= count + 2) ?? [low, high];
}

export const linearAxis = (low: number, high: number, label: string, text: Axis["text"]): Axis => ({
  label,
  scale: { type: "linear", domain: [low, high] },
  ticks: (count) => roundTicks(low, high, count),
  text,
});

/** Logarithmic when the values span more than a factor of `span`, and otherwise from zero. */
export function valueAxis(values: number[], label: string, text: Axis["text"], span = 20): Axis {
  const low = least(values),
    high = most(values);
  if (low <= 0 || high / low <= span)
    return linearAxis(Math.min(0, low * 1.08), high > 0 ? high * 1.08 : low < 0 ? 0 : 1, label, text);
  const domain = [low / 1.4, high * 1.4] as const;
  return {
    label: `${label} (log scale)`,
    scale: { type: "log", domain },
    ticks: (count) => logTicks(...domain, count),
    text,
  };
}

/** In the unit that suits its end. */
export function timeAxis(low: number, high: number): Axis {
  const { name, size } = timeUnit(high);
  return linearAxis(low, high, `Time (${name})`, (time) => number(time / size, 9));
}

/** The names stand at 0, 1, 2 and so on. Up the side of a chart, `downwards` puts the first on top. */
export function namedAxis(names: string[], label?: string, downwards = false): Axis {
  const ends = [-0.5, names.length - 0.5];
  return {
    label,
    scale: { type: "linear", domain: downwards ? ends.reverse() : ends },
    ticks: () => range(names.length),
    text: (index) => names[index] ?? "",
    isNamed: true,
  };
}

/** Channels for a horizontal bar on a named axis. */
export const barAt = <Item>(indexOf: (item: Item, at: number) => number) => ({
  y1: (item: Item, at: number) => indexOf(item, at) - 0.4,
  y2: (item: Item, at: number) => indexOf(item, at) + 0.4,
});
