// A map of which algorithm, or which variant of one, is fastest at each size and p.
import * as Plot from "@observablehq/plot";
import { type Axis, namedAxis } from "../chart/axes";
import { figure } from "../chart/figure";
import type { Key } from "../chart/legend";
import { type Area, drawPanels } from "../chart/panels";
import { fitted } from "../chart/text";
import { listed } from "../format";
import { cyclic, distinct, extremesOf, groupBy } from "../lists";
import { grey, pale, seriesColours, textOn } from "../palette";
import { settingsText, valuesOf, valueText } from "../settings";
import { axisLabel } from "./horizontal";
import { type Layout, mostColours, type Swept } from "./layout";
import { controlsHeight } from "./line_chart";
import { type Course, type Race, type Verdict, verdictOf } from "./race";
import { keyOf } from "./records";
import { heldRows, type Points, thinned } from "./view";

const mostCells = 4000,
  mostMaps = 8;

export function fastestMap(points: Points, layout: Layout, course: Course, race: Race): HTMLElement {
  const { size, p, rivals, variants, others } = course,
    { rows, leftOut, held } = heldRows(points, layout);
  const all = [...groupBy(rows, (row) => keyOf(row, [size, p, ...others])).values()].map((members) =>
    verdictOf(members, race, course),
  );
  // Thinning keeps the largest lead of every winner.
  const extremes = [...groupBy(all, ({ outcome }) => outcome).values()].map(
    (wins) => (extremesOf(wins, ({ lead }) => lead)[1] ?? wins[0]).row,
  );
  const maps = thinned(
      all.map(({ row }) => row),
      others,
      mostMaps,
      extremes,
    ),
    side = Math.floor(Math.sqrt(mostCells / maps.labels.length));
  const across = thinned(maps.rows, [size], side, extremes),
    up = thinned(across.rows, [p], side, extremes);
  const kept = new Set(up.rows),
    cells = all.filter(({ row }) => kept.has(row));

  const runners = thinned(rows, rivals, Infinity, []).labels,
    outcomes = distinct(cells.map(({ outcome }) => outcome));
  const coloured = runners.length <= mostColours - 1 ? runners : runners.filter((label) => outcomes.includes(label));
  const legend: Key[] = [
    ...coloured.map((label, index) => ({ label, colour: cyclic(seriesColours, index % (mostColours - 1)) })),
    ...[
      { label: "tie", colour: grey },
      { label: "no rival", colour: pale },
      { label: "unknown", colour: grey, hollow: true },
    ].filter(({ label }) => outcomes.includes(label)),
  ];
  const colourOf = ({ outcome }: Verdict) =>
    outcome === "unknown" ? "white" : legend.find(({ label }) => label === outcome)?.colour;
  const [ns, ps] = [valuesOf(up.rows, size), valuesOf(up.rows, p)];
  const axisOf = (setting: Swept, values: typeof ns): Axis => ({
    ...namedAxis(
      values.map((value) => valueText(setting, value)),
      axisLabel(setting),
    ),
    isNamed: setting.kind === "name",
  });
  const x = ({ row }: Verdict) => ns.indexOf(row[size.name] ?? null),
    y = ({ row }: Verdict) => ps.indexOf(row.p ?? null);
  const marks = (panel: number, area: Area) => {
    const own = cells.filter(({ row }) => maps.indexOf(row) === panel),
      width = area.width / ns.length;
    const isRoomy = width >= 54 && area.height / ps.length >= 30,
      font = { size: width < 90 ? 11 : 13 };
    const edge = (place: typeof x, by: number) => (cell: Verdict) => place(cell) + by;
    const corners = { x1: edge(x, -0.5), x2: edge(x, 0.5), y1: edge(y, -0.5), y2: edge(y, 0.5) };
    return [
      Plot.rect(own, {
        ...corners,
        fill: colourOf,
        stroke: ({ outcome }: Verdict) => (outcome === "unknown" ? grey : "none"),
        title: "title",
        inset: isRoomy ? 1 : 0,
        className: "cells",
      }),
      Plot.text(isRoomy ? own : [], {
        x,
        y,
        text: ({ lines }: Verdict) => lines.map((line) => fitted(line, width - 4, font)).join("\n"),
        fontSize: font.size,
        lineHeight: 1.15,
        pointerEvents: "none",
        fill: (cell: Verdict) => textOn(colourOf(cell)),
        className: "verdicts",
      }),
    ];
  };
  const names = (settings: Swept[]) => settings.map(({ name }) => name);
  const shown = [...names([size, p, ...rivals, ...variants, ...others]), ...(race.replaced ?? [])];
  const twins = distinct(cells.flatMap((cell) => cell.twins));
  return figure({
    ...race,
    settings: settingsText(rows, points.settings, shown, held),
    legend,
    notes: [
      "A lead is how much longer the next rival takes.",
      variants.length > 0 && `Each enters with its best ${listed(names(variants))}.`,
      twins.length > 0 && `Where ${listed(twins, "disjunction")}, the two count as one.`,
      outcomes.includes("unknown") &&
        (race.formula
          ? `The winner is unknown where ${race.formula} does not cover every rival. Simulate these costs to see.`
          : "The winner is unknown where the least time leaves out work that was not counted."),
      coloured.length >= mostColours && "Colours repeat: point at a cell to see its winner.",
    ],
    leftOut: [...leftOut, ...[maps, across, up].flatMap((step) => step.leftOut)],
    draw: ({ width, height }) =>
      drawPanels(
        { width, height: height - controlsHeight },
        {
          x: axisOf(size, ns),
          y: axisOf(p, ps),
          headings: maps.labels,
          heights: [Math.min(32 * ps.length, 200), 50 * ps.length],
          leastWidth: Math.min(400, 90 * ns.length),
          marks,
        },
      ),
  });
}
