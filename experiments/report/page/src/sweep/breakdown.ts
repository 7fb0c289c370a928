// Where the time goes: a bar for each run, split into shares.
import * as Plot from "@observablehq/plot";
import { figure, fullWidth, keysOf, panelsOf, plot, textWidth } from "../chart";
import { controls, html, note, replace, select } from "../dom";
import { percent, seconds } from "../format";
import { cyclic, distinct, most, spread } from "../lists";
import { activityColours, ink, seriesColours, termColours } from "../palette";
import { pathTimes } from "../terms";
import { keysUnder, numberAt, type Row, settingText } from "./records";
import { thinned, type View } from "./view";

const mostBars = 12,
  mostGroups = 12;

interface Split {
  name: string;
  colours: Record<string, string>;
  times: (row: Row) => Record<string, number>;
}

function splitsOf(rows: Row[]): Split[] {
  const phases = keysUnder(rows, "phases");
  const splits: (Split | false)[] = [
    rows.some((row) => "path.flops" in row) && {
      name: "the critical path, by cost",
      colours: termColours,
      times: (row) => pathTimes((name) => numberAt(row, name)),
    },
    phases.length > 0 && {
      name: "the critical path, by phase",
      colours: Object.fromEntries(phases.map((phase, index) => [phase, cyclic(seriesColours, index)])),
      times: (row) => Object.fromEntries(phases.map((phase) => [phase, numberAt(row, `phases.${phase}`)])),
    },
    rows.some((row) => "compute_time" in row) && {
      name: "the average processor",
      colours: activityColours,
      times: (row) => ({
        computing: numberAt(row, "compute_time"),
        communicating: numberAt(row, "comm_time"),
        idle: numberAt(row, "idle_time"),
      }),
    },
  ];
  return splits.filter((split) => split !== false);
}

function breakdownChart(view: View, split: Split): HTMLElement[] {
  const partsOf = (row: Row) =>
    Object.entries(split.times(row)).filter(([, time]) => Math.abs(time) > 1e-9 * numberAt(row, "time"));
  const known = view.series
    .map((series) => ({ ...series, rows: series.rows.filter((row) => partsOf(row).length > 0) }))
    .filter(({ rows }) => rows.length > 0);
  const groups = spread(known, mostGroups),
    notes: string[] = [],
    { axis } = view;
  if (groups.length === 0) return [note("These runs take no time, or their engine does not measure this.")];
  if (groups.length < known.length) notes.push(`Showing ${groups.length} of the ${known.length} series.`);
  const shown = thinned(
    groups.flatMap(({ rows }) => rows),
    [axis],
    mostBars,
    notes,
  );

  const bars = groups.flatMap(({ rows }, panel) =>
    rows
      .filter((row) => shown.indexOf(row) >= 0)
      .map((row) => ({
        row,
        panel,
        y: settingText(axis, row[axis.name]),
        total: numberAt(row, "time"),
      })),
  );
  const pieces = bars.flatMap((bar) =>
    partsOf(bar.row).map(([part, time]) => ({
      ...bar,
      part,
      share: time / bar.total,
      colour: split.colours[part],
      title: `${view.describe(bar.row)}: ${part} ${seconds(time)} (${percent(time / bar.total)})`,
    })),
  );
  const headings = groups.map(({ label, panel }) => [label, view.panels[panel]].filter(Boolean).join(", "));
  const panels = panelsOf(headings, groups.length === 4 ? 2 : 3, fullWidth),
    { channels } = panels;
  const marginLeft = 20 + most(shown.labels.map((label) => textWidth(label)));
  const barsHeight = shown.labels.length * 25,
    gap = 48;
  const drawing = plot({
    width: fullWidth,
    marginLeft,
    marginRight: 0,
    marginTop: 42,
    marginBottom: 48,
    height: panels.rows * (barsHeight + gap) - gap + 90,
    x: {
      insetRight: 84,
      ticks: [0, 0.5, 1],
      tickFormat: (share: number) => percent(share),
      label: "Share of the run's time",
      labelAnchor: "center",
      labelArrow: "none",
    },
    y: { domain: shown.labels, label: null, tickSize: 0, padding: 0.15 },
    fx: { axis: null, padding: 0.05 },
    fy: { axis: null, paddingInner: gap / (barsHeight + gap) },
    color: { type: "identity" },
    marks: [
      panels.headings,
      Plot.barX(pieces, { ...channels, x: "share", y: "y", fill: "colour", title: "title" }),
      Plot.text(bars, {
        ...channels,
        y: "y",
        frameAnchor: "right",
        dx: -78,
        textAnchor: "start",
        fontSize: 13,
        fill: ink,
        text: ({ total }: { total: number }) => seconds(total, 3),
      }),
    ],
  });
  const parts = distinct(pieces.map(({ part }) => part));
  const legend = keysOf(split.colours).filter(({ label }) => parts.includes(label));
  const title = `Where the time goes on ${split.name}`;
  return [figure({ name: "breakdown", title, subtitle: view.subtitle, legend, drawing }), ...notes.map(note)];
}

export function breakdown(view: View): HTMLElement {
  const splits = splitsOf(view.series.flatMap(({ rows }) => rows)),
    chart = html("div", {});
  const draw = (index: number) => replace(chart, ...(splits[index] ? breakdownChart(view, splits[index]) : []));
  if (splits.length === 0) return note("The engine of these runs does not measure where the time goes.");
  draw(0);
  return html(
    "div",
    {},
    controls(
      select(
        "Split",
        splits.map(({ name }) => name),
        0,
        draw,
      ),
    ),
    chart,
  );
}
