// Who races whom on the map of the fastest, and the verdict on one problem and one machine.
import { number, percent, relativeError, seconds } from "../format";
import { distinct, groupBy } from "../lists";
import { isLowerBound, labelOf, problemOf, type Row, sides } from "../settings";
import type { Layout, Swept } from "./layout";
import { keyOf } from "./records";

/** What the map ranks by. */
export interface Race {
  name: string;
  title: string;
  /** NaN where it is not known. */
  timeOf: (row: Row) => number;
  /** If the times are not the runs' own. */
  formula?: string;
  /** Settings whose values in the records do not count for these times. */
  replaced?: string[];
}

export interface Course {
  /** The problem, across the map. */
  size: Swept;
  p: Swept;
  rivals: Swept[];
  /** Each rival enters with its best combination of these. */
  variants: Swept[];
  /** One map for each combination of these. */
  others: Swept[];
}

/** Algorithms race on one machine. Where there is only one, its variants do, or else whatever has the colours. */
export function courseOf(layout: Layout, rows: Row[]): Course | undefined {
  const swept = [...layout.keys()],
    p = swept.find(({ name }) => name === "p");
  // Such as a case with sizes of its own. Its values cannot race each other.
  const changesProblem = (setting: Swept) => {
    const rest = swept.filter((other) => other !== setting),
      groups = [...groupBy(rows, (row) => keyOf(row, rest)).values()];
    return groups.some(([first, ...others]) => others.some((row) => problemOf(row) !== problemOf(first)));
  };
  const isSize = ({ name, stands_for = [name] }: Swept) => stands_for.some((one) => one === "n" || sides.includes(one));
  const sizes = [
      ...swept.filter(isSize).sort((a, b) => b.values.length - a.values.length),
      ...swept.filter((setting) => setting !== p && changesProblem(setting)),
    ],
    [size] = sizes;
  const free = swept.filter((setting) => typeof layout.get(setting) === "string"),
    open = free.filter((setting) => !sizes.includes(setting));
  const allVariants = open.filter(({ is_variant }) => is_variant);
  const rivals = [
    open.filter(({ name }) => ["case", "algorithm", "program"].includes(name)),
    allVariants,
    open.filter((setting) => setting.kind === "name" && setting.name !== "engine" && layout.get(setting) === "colours"),
  ].find((settings) => settings.length > 0);
  if (!size || !p || !rivals) return undefined;
  const variants = rivals === allVariants ? [] : allVariants;
  const others = free.filter((setting) => ![size, p, ...rivals, ...variants].includes(setting));
  return { size, p, rivals, variants, others };
}

/** An algorithm may be another at the end of its range, as dns-cannon is DNS. `analyze best` has the same rule. */
const areTwins = (one: Row, other: Row) =>
  one.algorithm !== other.algorithm &&
  relativeError(Number(one.time), Number(other.time)) === 0 &&
  ["messages", "words"].every((name) => name in one && one[name] === other[name]);

export interface Verdict {
  row: Row;
  /** The winner's name, `tie`, `no rival` or `unknown`. */
  outcome: string;
  lead: number;
  /** For the cell, and for its tooltip. */
  lines: string[];
  title: string;
  /** Such as `dns-cannon has the time, messages and words of dns`. */
  twins: string[];
}

export function verdictOf(rows: [Row, ...Row[]], { timeOf, formula }: Race, { rivals, variants }: Course): Verdict {
  const nameOf = (one: Row) => labelOf(one, rivals),
    isBound = (one: Row) => formula === undefined && isLowerBound(one);
  const behind = (one: Row, other: Row) => relativeError(timeOf(one), timeOf(other));
  const untimed = rows.filter((one) => Number.isNaN(timeOf(one))),
    timed = rows.filter((one) => !untimed.includes(one)).sort(behind);
  const entries = [...groupBy(timed, (one) => keyOf(one, rivals)).values()].map(([best]) => best),
    [row = rows[0]] = entries;
  const lack = formula === undefined ? "not counted" : `no ${formula}`;
  const timeText = (one: Row) =>
    untimed.includes(one) ? lack : (isBound(one) ? "at least " : "") + seconds(timeOf(one));
  const title = [...entries, ...untimed].map((one) => `${labelOf(one, [...rivals, ...variants])}: ${timeText(one)}`);
  const verdict = (outcome: string, ...lines: string[]): Verdict => ({
    row,
    outcome,
    lead: NaN,
    lines,
    title: title.join("\n"),
    twins: [],
  });
  if (rows.every((one) => nameOf(one) === nameOf(row))) return verdict("no rival", "only", nameOf(row));

  // A run whose time is not known may be the fastest.
  const tied = entries.filter((one) => behind(one, row) === 0),
    unknown = [...untimed, ...tied.filter(isBound)];
  if (unknown.length > 0)
    return verdict("unknown", "unknown", `no time for ${distinct(unknown.map(nameOf)).join(", ")}`);
  const next = entries[tied.length],
    twins = tied.slice(1);
  if (!next || !twins.every((one) => areTwins(one, row))) return verdict("tie", "tie", tied.map(nameOf).join(", "));
  const lead = behind(next, row),
    least = isBound(next) ? "≥ " : "";
  const margin = lead >= 1 ? `${least}${number(1 + lead, 2)}× as fast` : `by ${least}${percent(lead, 2)}`;
  return {
    ...verdict(nameOf(row), nameOf(row), margin),
    lead,
    twins: twins.map((one) => `${nameOf(one)} has the time, messages and words of ${nameOf(row)}`),
  };
}
