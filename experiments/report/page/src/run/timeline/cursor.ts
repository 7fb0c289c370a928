// Which bar a tap or a key chooses.
import { least } from "../../lists";
import { type Bar, barColours } from "./bars";
import type { Rows } from "./rows";

/** Of those that are as near, the one on top. */
function nearest(bars: Bar[], distanceOf: (bar: Bar) => number): Bar | undefined {
  const distances = bars.map(distanceOf);
  return bars[distances.lastIndexOf(least(distances))];
}

const beyond = (value: number, low: number, high: number) => Math.max(0, low - value, value - high);

/** `pixels` are those of a second and of a row. A finger need not hit a thin bar exactly. */
export function barAtSpot(bars: Bar[], rows: Rows, time: number, place: number, pixels: [number, number]) {
  const distanceOf = ({ rank, x1, x2, top, bottom }: Bar) =>
    Math.hypot(beyond(time, x1, x2) * pixels[0], beyond(place - rows.placeOf(rank), top, bottom) * pixels[1]);
  return nearest(
    bars.filter((bar) => distanceOf(bar) < 20),
    distanceOf,
  );
}

/** The marks of lost time are parts of other bars. */
const barsOfRank = (bars: Bar[], rank?: number) =>
  bars.filter((bar) => bar.rank === rank && bar.fill !== barColours["lost to shared links"]);

/** The next in time on the same row, or the one before. */
export function barAlong(bars: Bar[], from: Bar, step: number): Bar {
  const row = [...new Set([...barsOfRank(bars, from.rank), from])].sort((a, b) => a.x1 - b.x1);
  return row[row.indexOf(from) + step] ?? from;
}

/** The bar at that time, on the first of these rows that has any. */
export function barAcross(bars: Bar[], ranks: number[], time: number): Bar | undefined {
  const row = barsOfRank(
    bars,
    ranks.find((rank) => bars.some((bar) => bar.rank === rank)),
  );
  return nearest(row, ({ x1, x2 }) => beyond(time, x1, x2));
}
