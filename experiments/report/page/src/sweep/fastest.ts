// A map of which algorithm, or which variant of one, is fastest at each n and p.
import * as Plot from "@observablehq/plot";
import { figure, fullWidth, type Key, panelsOf, plot } from "../chart";
import { note } from "../dom";
import { number, percent, relativeError, seconds } from "../format";
import { cyclic, groupBy, spread } from "../lists";
import { grey, ink, pale, seriesColours } from "../palette";
import { type Layout, mostColours, type Swept } from "./layout";
import { keyOf, labelOf, numberAt, type Row, type Setting } from "./records";
import { axisLabel } from "./scales";
import { commonSettings, passesFilters, thinned } from "./view";

const mostCells = 4000,
  mostMaps = 6;

/** What the map ranks by. */
export interface Race {
  name: string;
  title: string;
  timeOf: (row: Row) => number;
}

interface Course {
  n: Swept;
  p: Swept;
  rivals: Swept[];
  /** One map for each combination of these. */
  others: Swept[];
}

export function courseOf(layout: Layout): Course | undefined {
  const swept = [...layout.keys()],
    named = (name: string) => swept.find((setting) => setting.name === name);
  const [n, p] = [named("n"), named("p")];
  const rivals = swept.filter(
    (setting) =>
      setting.name === "algorithm" ||
      (setting.kind === "name" && setting.name !== "engine" && layout.get(setting) === "colours"),
  );
  const others = swept.filter((setting) => setting !== n && setting !== p && !rivals.includes(setting));
  return n && p && rivals.length > 0 ? { n, p, rivals, others } : undefined;
}

function verdictOf(rows: [Row, ...Row[]], race: Race, rivals: Swept[]) {
  const [first, second] = rows.sort((a, b) => race.timeOf(a) - race.timeOf(b));
  const lead = second ? relativeError(race.timeOf(second), race.timeOf(first)) : NaN,
    name = labelOf(first, rivals);
  const margin = lead >= 1 ? `${number(1 + lead, 2)}× as fast` : `by ${percent(lead, 2)}`;
  return {
    first,
    outcome: !second ? "no rival" : lead === 0 ? "tie" : "win",
    text: !second ? `only ${name}` : lead === 0 ? "tie" : `${name}\n${margin}`,
    title: rows.map((row) => `${labelOf(row, rivals)}: ${seconds(race.timeOf(row))}`).join("\n"),
  };
}

export function fastestMap(all: Row[], settings: Setting[], layout: Layout, course: Course, race: Race): HTMLElement[] {
  const { n, p, rivals, others } = course,
    notes: string[] = [];
  const free = [n, p, ...rivals].map(({ name }) => name);
  const rows = all.filter((row) => passesFilters(layout, row, free) && Number.isFinite(race.timeOf(row)));
  if (rows.length === 0) return [];
  const maps = thinned(rows, others, mostMaps, notes),
    side = Math.floor(Math.sqrt(mostCells / maps.labels.length));
  const across = thinned(maps.rows, [n], side, notes),
    up = thinned(across.rows, [p], side, notes);
  // Every rival races, however many there are; colours then repeat, and the cells name the winner.
  const runners = thinned(rows, rivals, Infinity, notes);
  if (runners.labels.length > mostColours) notes.push("Colours repeat: point at a cell to see its winner.");

  const cells = [...groupBy(up.rows, (row) => keyOf(row, [n, p, ...others])).values()].map((members) => {
    const { first, ...verdict } = verdictOf(members, race, rivals),
      winner = runners.indexOf(first);
    const colour = verdict.outcome === "win" ? cyclic(seriesColours, winner) : verdict.outcome === "tie" ? grey : pale;
    return { ...verdict, colour, n: numberAt(first, "n"), p: numberAt(first, "p"), panel: maps.indexOf(first) };
  });
  const panels = panelsOf(maps.labels, 2, fullWidth),
    [columns, lines] = [across.labels.length, up.labels.length];
  const cellWidth = (fullWidth - 90) / panels.columns / columns,
    cellHeight = Math.min(52, 480 / lines);
  const ticks = (name: "n" | "p", count: number) => {
    const values = [...new Set(cells.map((cell) => cell[name]))].sort((a, b) => a - b);
    return { domain: values, ticks: spread(values, Math.floor(count)), tickFormat: (value: number) => number(value) };
  };
  const look = { padding: 0, labelAnchor: "center", tickSize: 0, round: false } as const,
    at = { ...panels.channels, x: "n", y: "p" };
  const isRoomy = cellWidth >= 72 && cellHeight >= 32;
  const drawing = plot({
    width: fullWidth,
    height: panels.rows * (lines * cellHeight + 44) + 36,
    marginLeft: 84,
    marginTop: 28,
    marginBottom: 48,
    x: { ...look, ...ticks("n", (cellWidth * columns) / 62), label: axisLabel(n) },
    y: { ...look, ...ticks("p", (cellHeight * lines) / 24), label: axisLabel(p), reverse: true },
    fx: { axis: null, padding: 0.05 },
    fy: { axis: null, paddingInner: 44 / (lines * cellHeight + 44), paddingOuter: 0 },
    color: { type: "identity" },
    marks: [
      panels.headings,
      Plot.cell(cells, { ...at, fill: "colour", title: "title", inset: isRoomy ? 1 : 0 }),
      (isRoomy &&
        Plot.text(cells, {
          ...at,
          text: "text",
          title: "title",
          fontSize: cellWidth < 100 ? 12 : 14,
          lineHeight: 1.15,
          lineWidth: cellWidth / 13,
          textOverflow: "ellipsis",
          fill: ({ colour }: { colour: string }) =>
            seriesColours.slice(0, 3).some((dark) => dark === colour) || colour === ink ? "white" : ink,
        })) ||
        null,
    ],
  });
  const legend: Key[] = runners.labels.map((label, index) => ({ label, colour: cyclic(seriesColours, index) }));
  for (const [label, colour] of [
    ["tie", grey],
    ["no rival", pale],
  ] as const)
    if (cells.some(({ outcome }) => outcome === label)) legend.push({ label, colour });
  const subtitle = commonSettings(
    up.rows,
    race.name === "fastest" ? settings : settings.filter(({ kind }) => kind !== "cost"),
  );
  return [figure({ name: race.name, title: race.title, subtitle, legend, drawing }), ...notes.map(note)];
}
