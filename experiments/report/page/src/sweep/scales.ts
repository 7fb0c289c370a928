import type * as Plot from "@observablehq/plot";
import { number, seconds } from "../format";
import { least, most, range, spread } from "../lists";
import type { Swept } from "./layout";
import { numberAt, type Row, valueText } from "./records";
import type { Series, View } from "./view";

const meanings: Partial<Record<string, string>> = {
  n: "Matrix order n",
  p: "Processors p",
  t_s: "Start-up time t_s",
  t_w: "Time per word t_w",
  t_h: "Time per hop t_h",
  t_flop: "Time per flop t_flop",
  panel: "Panel width",
};
export const axisLabel = ({ name }: Swept) => meanings[name] ?? name.charAt(0).toUpperCase() + name.slice(1);

/** Whether the values, in ascending order, are nearer to equal ratios than to equal steps. */
function looksGeometric(values: number[]): boolean {
  const low = least(values),
    high = most(values),
    centre = (values.length - 1) / 2,
    middle = ((values[Math.floor(centre)] ?? low) + (values[Math.ceil(centre)] ?? low)) / 2;
  return low > 0 && high / low >= 4 && (values.length === 2 || high / low > 200 || middle < low + 0.42 * (high - low));
}

/** Round values between the two, for a log scale. */
function logTicks(low: number, high: number, count: number): number[] {
  const first = Math.floor(Math.log10(low)),
    decades = range(Math.ceil(Math.log10(high)) - first + 1);
  const ticksAt = (multiples: number[], stride: number) =>
    decades
      .filter((decade) => (first + decade) % stride === 0)
      .flatMap((decade) => multiples.map((multiple) => Number(`${multiple}e${first + decade}`)))
      .filter((tick) => tick >= low && tick <= high);
  const choices = [ticksAt([1, 2, 5], 1), ticksAt([1, 3], 1), ...[1, 2, 3, 6].map((stride) => ticksAt([1], stride))];
  return choices.find((ticks) => ticks.length <= count) ?? [low, high];
}

/** Logarithmic when the values span more than a factor of 20, and otherwise from zero. */
export function verticalScale(values: number[], ticks: number, label: string, format: (value: number) => string) {
  const low = least(values),
    high = most(values);
  const scale: Plot.ScaleOptions =
    low > 0 && high / low > 20
      ? {
          type: "log",
          domain: [low / 1.3, high * 1.3],
          ticks: logTicks(low / 1.3, high * 1.3, ticks + 2),
          label: `${label} (log scale)`,
        }
      : { domain: [Math.min(0, low * 1.06), high > 0 ? high * 1.06 : low < 0 ? 0 : 1], ticks, label };
  return { ...scale, tickFormat: format };
}

/** For an axis mark. Left to itself, Plot drops those labels of a log scale that are not round. */
export function labelledAxis({ ticks, tickFormat, label }: Plot.ScaleOptions) {
  return { ticks, text: tickFormat as Plot.ChannelValue, label, labelAnchor: "center", labelArrow: "none" } as const;
}

export interface Horizontal {
  scale: Plot.ScaleOptions;
  place: (row: Row, series: Series) => number;
  /** Where a row stands for a stretch of the axis: a name, or a row without the axis's setting. */
  stretch: (row: Row, series: Series) => [number, number] | undefined;
}

function axisOfNames({ axis, legend }: View): Horizontal {
  const count = Math.max(1, legend.length),
    slot = Math.min(0.2, 0.8 / count);
  const place = (row: Row, { index }: Series) =>
    axis.values.indexOf(row[axis.name] ?? null) + (index - (count - 1) / 2) * slot;
  return {
    scale: {
      domain: [-0.5, axis.values.length - 0.5],
      ticks: range(axis.values.length),
      tickFormat: (index: number) => valueText(axis, axis.values[index]),
      label: axisLabel(axis),
    },
    place,
    stretch: (row, series) => [place(row, series) - slot / 2, place(row, series) + slot / 2],
  };
}

/** `width` is a panel's. */
export function horizontalScale(view: View, width: number): Horizontal {
  const { axis } = view,
    values = axis.values.filter((value) => typeof value === "number");
  if (values.length < 2) return axisOfNames(view);
  const low = least(values),
    high = most(values),
    isLog = looksGeometric(values);
  const format = axis.kind === "cost" ? seconds : number;
  const room = Math.max(2, Math.floor(width / (22 + 8 * most(values.map((value) => format(value).length)))));
  const position = (value: number) =>
    isLog ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low);
  // The swept values make the best ticks, as far as their labels fit.
  const ownTicks = [low];
  for (const value of values) if (position(value) - position(most(ownTicks)) >= 0.95 / room) ownTicks.push(value);
  const ticks = values.length <= 24 ? ownTicks : isLog ? spread(logTicks(low, high, room), room) : Math.min(room, 10);
  return {
    scale: {
      type: isLog ? "log" : "linear",
      domain: [low, high],
      inset: 18,
      ticks,
      tickFormat: (value: number) => format(value),
      label: axisLabel(axis) + (isLog ? " (log scale)" : ""),
    },
    place: (row) => (axis.name in row ? numberAt(row, axis.name) : low),
    stretch: (row) => (axis.name in row ? undefined : [low, high]),
  };
}
