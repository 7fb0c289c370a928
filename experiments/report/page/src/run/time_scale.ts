import type * as Plot from "@observablehq/plot";
import { number, timeUnit } from "../format";

/** A horizontal axis of time, in the unit that suits its end. */
export function timeScale(end: number): Plot.ScaleOptions {
  const { name, size } = timeUnit(end);
  const tickFormat = (time: number) => number(time / size, 9);
  return { label: `Time (${name})`, labelAnchor: "center", labelArrow: "none", ticks: 8, tickFormat };
}
