// The rows that a layout shows, in series and panels, thinned to what a chart can hold.
import type { Key } from "../chart";
import { listed, number } from "../format";
import { cyclic, groupBy, spread } from "../lists";
import { seriesColours, seriesSymbols } from "../palette";
import { type Layout, mostColours, mostPanels, type Swept, withRole } from "./layout";
import { keyOf, labelOf, numberAt, type Row, type Setting, settingText, valuesOf } from "./records";

const mostDots = 1500,
  mostNamesOnAxis = 16;

/** The rows of one colour in one panel, in order along the axis. */
export interface Series extends Required<Pick<Key, "label" | "colour" | "symbol">> {
  index: number;
  panel: number;
  rows: Row[];
}

export interface View {
  axis: Swept;
  series: Series[];
  legend: Key[];
  panels: string[];
  /** What all the rows have in common. */
  subtitle: string;
  /** What was left out. */
  notes: string[];
  describe: (row: Row) => string;
}

export function passesFilters(layout: Layout, row: Row, ignored: string[] = []): boolean {
  return [...layout].every(
    ([{ name }, role]) => typeof role === "string" || ignored.includes(name) || (row[name] ?? null) === role.only,
  );
}

/** One row for each combination of the settings, in the order of their values. */
export function combinationsOf(rows: Row[], settings: Swept[]): Row[] {
  const order = (a: Row, b: Row) =>
    settings
      .map(({ name, values }) => values.indexOf(a[name] ?? null) - values.indexOf(b[name] ?? null))
      .find(Boolean) ?? 0;
  return [...groupBy(rows, (row) => keyOf(row, settings)).values()].map(([first]) => first).sort(order);
}

/** Keeps the rows of at most `limit` combinations of the settings, and notes it when that leaves some out. */
export function thinned(rows: Row[], settings: Swept[], limit: number, notes: string[]) {
  const all = combinationsOf(rows, settings),
    kept = spread(all, limit);
  const indices = new Map(kept.map((row, index) => [keyOf(row, settings), index]));
  const names = listed(settings.map(({ name }) => name));
  if (kept.length < all.length) notes.push(`Showing ${kept.length} of the ${number(all.length)} values of ${names}.`);
  const indexOf = (row: Row) => indices.get(keyOf(row, settings)) ?? -1;
  return { rows: rows.filter((row) => indexOf(row) >= 0), labels: kept.map((row) => labelOf(row, settings)), indexOf };
}

const alwaysSaid = ["algorithm", "program", "n", "p", "platform", "topology", "network", "t_s", "t_w", "t_flop"];
const saidWhenSet = ["t_h", "noise", "lockstep", "overlap", "last_shift", "scatter", "gather"];

export function commonSettings(rows: Row[], settings: Setting[], alsoSaid: string[] = []): string {
  const texts = settings.flatMap((setting) => {
    const [value = null, ...others] = valuesOf(rows, setting),
      { name } = setting;
    const matters = alwaysSaid.includes(name) || alsoSaid.includes(name) || (saidWhenSet.includes(name) && value);
    return matters && value !== null && others.length === 0 ? [settingText(setting, value)] : [];
  });
  return texts.join(", ");
}

/** With nothing swept, the one point stands under its name. */
function onlyName(rows: Row[]): Swept {
  const setting: Setting = { name: rows.some((row) => row.program) ? "program" : "algorithm", kind: "name" };
  return { ...setting, values: valuesOf(rows, setting) };
}

export function viewOf(all: Row[], settings: Setting[], layout: Layout): View {
  const notes: string[] = [],
    [axis = onlyName(all)] = withRole(layout, "axis");
  const passing = all.filter((row) => passesFilters(layout, row));
  const panels = thinned(passing, withRole(layout, "panels"), mostPanels, notes);
  const colours = thinned(panels.rows, withRole(layout, "colours"), mostColours, notes);
  const perSeries = Math.min(200, Math.floor(mostDots / (panels.labels.length * colours.labels.length)));
  const isCrowded = axis.kind === "name" || colours.rows.length > mostDots;
  const { rows } = thinned(
    colours.rows,
    [axis],
    isCrowded ? (axis.kind === "name" ? mostNamesOnAxis : perSeries) : mostDots,
    notes,
  );

  const look = (index: number) => ({
    label: colours.labels[index] ?? "",
    colour: cyclic(seriesColours, index),
    symbol: cyclic(seriesSymbols, index),
  });
  const groups = groupBy(rows, (row) => panels.indexOf(row) * mostColours + colours.indexOf(row));
  const series = [...groups]
    .sort(([a], [b]) => a - b)
    .map(([, members]): Series => {
      const index = colours.indexOf(members[0]);
      members.sort((a, b) => numberAt(a, axis.name) - numberAt(b, axis.name) || 0);
      return { ...look(index), index, panel: panels.indexOf(members[0]), rows: members };
    });
  const filters = [...layout].filter(([, role]) => typeof role !== "string").map(([{ name }]) => name);
  return {
    axis: { ...axis, values: valuesOf(rows, axis) },
    series,
    legend: colours.labels.map((_, index) => look(index)).filter(({ label }) => label),
    panels: panels.labels,
    subtitle: commonSettings(rows, settings, filters),
    notes,
    describe: (row) => labelOf(row, layout.size > 0 ? [...layout.keys()] : [axis]),
  };
}
