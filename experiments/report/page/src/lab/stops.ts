// The values that a slider offers.
import { distinct, range } from "../lists";
import type { Offer } from "./data";

const roundNumbers = (firstPower: number, lastPower: number) =>
  range(lastPower - firstPower + 1).flatMap((at) => [1, 2, 5].map((digit) => Number(`${digit}e${firstPower + at}`)));

/** Where a slider stops. Counts stop at powers of two, and at the small squares and cubes that grids need. */
export function stopsOf({ kind, range: limits }: Offer): number[] {
  if (kind === "cost") return [0, ...roundNumbers(-12, 4)];
  if (!limits) return [];
  const counts = [
    ...range(10),
    ...range(20).flatMap((at) => [2 ** (at + 2), 3 * 2 ** (at + 1)]),
    25,
    27,
    36,
    49,
    81,
    100,
    125,
    144,
    216,
  ];
  const stops = limits.is_whole ? distinct(counts).sort((a, b) => a - b) : [0, ...roundNumbers(-2, 1)];
  return stops.filter((stop) => stop >= limits.least && stop <= limits.most);
}

/** Such as `20us`, which the program reads. */
export function costText(cost: number): string {
  const units = Object.entries({ "": 1, ms: 1e-3, us: 1e-6, ns: 1e-9 }),
    [name, size] = units.find(([, unit]) => cost >= unit * 0.999) ?? ["", 1];
  return `${+(cost / size).toPrecision(6)}${name}`;
}
