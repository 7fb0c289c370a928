// Time, speedup, efficiency and formula error: runs as symbols, over the formulas as lines.
import { linearAxis, valueAxis } from "../chart/axes";
import type { Key } from "../chart/legend";
import { type Child, html, note } from "../dom";
import { counted, percent, resultColumn, signed, someOf } from "../format";
import { cyclic, distinct, extremesOf, least, most, range } from "../lists";
import { brokenDashes, formulaDashes, givenSymbols, grey, ink, quiet } from "../palette";
import { isLowerBound, numberAt, overBaselines, problemOf, type Row } from "../settings";
import { formulaLabel, formulaText, isGiven, type Theory } from "./formula";
import { type Horizontal, horizontalOf } from "./horizontal";
import { type Dot, type Line, lineChart } from "./line_chart";
import { errorOf, type Series, type View } from "./view";
import { costsText } from "./what_if";

/** What a chart shows of a run, which is the record's field `name`, and of any other time for that point. */
export interface Measure {
  name: string;
  label: string;
  format: (value: number) => string;
  ofTime: (time: number, row: Row, theory: Theory) => number;
}

/** The run's own speedup gives the baseline's time, which for a program is not that of 2n³ flops. */
function speedupAt(time: number, row: Row, { costs }: Theory): number {
  const alone = numberAt(row, "speedup") * numberAt(row, "time");
  return ((costs.t_flop === undefined ? 1 : costs.t_flop / numberAt(row, "t_flop")) * alone) / time;
}
const time: Measure = { ...resultColumn("time"), ofTime: (value) => value };
const speedup: Measure = { ...resultColumn("speedup"), ofTime: speedupAt };
const efficiency: Measure = {
  ...resultColumn("efficiency"),
  ofTime: (value, row, theory) => speedupAt(value, row, theory) / numberAt(row, "p"),
};

function dotsOf(view: View, horizontal: Horizontal, valueOf: (row: Row) => number, format: Measure["format"]) {
  const dots = view.series.flatMap((series) =>
    series.rows.map((row) => {
      const { panel, colour, symbol } = series,
        y = valueOf(row);
      const title = `${view.describe(row)}: ${isLowerBound(row) ? "at least " : ""}${format(y)}`;
      return { x: horizontal.place(row, series), y, panel, colour, symbol, title, row, series };
    }),
  );
  return dots.filter(({ y }) => Number.isFinite(y));
}

/** Straight from point to point. A curve between them would show values, such as a minimum, that no run can have. */
function linesOf(series: Series, horizontal: Horizontal, valueOf: (row: Row) => number, dash: string): Line[] {
  const { panel, colour } = series,
    lineThrough = (spots: Line["spots"]): Line => ({ panel, colour, dash, spots });
  const points = series.rows.filter((row) => !horizontal.stretch(row, series));
  return [
    lineThrough(points.map((row) => ({ x: horizontal.place(row, series), y: valueOf(row) }))),
    ...series.rows.map((row) =>
      lineThrough(horizontal.stretch(row, series)?.map((x) => ({ x, y: valueOf(row) })) ?? []),
    ),
  ].filter(({ spots }) => spots.some(({ y }) => Number.isFinite(y)));
}

function joinsOf(series: Series, runs: ReturnType<typeof dotsOf>): Line[] {
  const spots = runs.filter((run) => run.series === series && !isLowerBound(run.row));
  return spots.length > 1 ? [{ panel: series.panel, colour: series.colour, dash: "none", spots }] : [];
}

function runsKey({ rows, legend, series }: View, theory: Theory): Key {
  const real = rows.filter((row) => row.engine === "mpi").length;
  const kind = real === 0 ? "simulated" : real === rows.length ? "measured" : "simulated or measured";
  const label = `symbols: ${kind}${theory.isMoved ? " at the original costs" : ""}`;
  return { label, colour: legend.length > 0 ? quiet : (series[0]?.colour ?? ink), symbol: "circle" };
}

/** Such as `3 runs that exact does not cover (the machine has slow parts)`. */
function lacking({ rows }: View, formula: string): string | false {
  const without = rows.filter((row) => formulaText(row, formula) === undefined);
  const reasons = distinct(without.flatMap((row) => (formula === "exact" && row.no_exact_because) || [])).map(String);
  const why = reasons.length > 0 ? ` (${someOf(reasons, 2)})` : "";
  return without.length > 0 && `${counted(without.length, "run")} that ${formula} does not cover${why}`;
}

/** Only runs of one problem on one machine's costs can be ranked. */
function fastestRuns(view: View, runs: ReturnType<typeof dotsOf>) {
  const isContest = ({ rows }: Series) =>
    view.axis.kind !== "cost" &&
    rows.length > 1 &&
    !rows.some(isLowerBound) &&
    distinct(rows.map(problemOf)).length === 1;
  return view.series.filter(isContest).flatMap((series) => {
    const own = runs.filter((run) => run.series === series);
    return own.filter(({ y }) => y <= least(own.map((run) => run.y)) * (1 + 1e-9));
  });
}

/** A colour whose every run has the time of a later colour's cannot be seen. */
function hiddenSeries({ series, legend, axis }: View): string[] {
  if (axis.kind === "name") return [];
  const spots = legend.map((_, index) =>
    series
      .filter((one) => one.index === index)
      .flatMap(({ panel, rows }) => rows.map((row) => [panel, row[axis.name], row.time].join()))
      .join(" "),
  );
  return legend.flatMap(({ label }, index) => {
    const top = spots.lastIndexOf(spots[index] ?? "");
    return top > index ? `The runs of “${label}” lie under those of “${legend[top]?.label ?? ""}”.` : [];
  });
}

function perfectSpeedup({ axis, panels }: View): Line[] {
  const counts = axis.values.map(Number),
    low = least(counts);
  const spots = range(33)
    .map((at) => low * (most(counts) / low) ** (at / 32))
    .map((p) => ({ x: p, y: p }));
  return panels.map((_, panel) => ({ panel, spots, colour: grey, dash: "none", faint: true }));
}

function measureChart(view: View, theory: Theory, formulas: string[], measure: Measure, mostHeight: number): Child {
  const { name, label, format } = measure,
    horizontal = horizontalOf(view);
  const runs = dotsOf(view, horizontal, (row) => numberAt(row, name), format);
  if (runs.length === 0) return undefined;
  const legend = [runsKey(view, theory)],
    lines: Line[] = [],
    given: Dot[] = [];
  const drawn = formulas.filter((formula) => view.rows.some((row) => formulaText(row, formula)));
  // A program may have no formula to lead the eye, so solid lines join its runs, and any formulas are dashed.
  const isJoined = view.axis.kind !== "name" && view.rows.some((row) => row.program),
    dashes = isJoined ? brokenDashes : formulaDashes;
  if (isJoined) lines.push(...view.series.flatMap((series) => joinsOf(series, runs)));
  drawn
    .filter((formula) => !isGiven(view.rows, formula))
    .forEach((formula, index) => {
      const dash = cyclic(dashes, index),
        valueOf = (row: Row) => measure.ofTime(theory.time(row, formula), row, theory);
      lines.push(...view.series.flatMap((series) => linesOf(series, horizontal, valueOf, dash)));
      const moved = theory.isMoved ? ` at ${costsText(theory.costs)}` : "";
      legend.push({ label: `formula ${formula}${moved}`, colour: quiet, dash });
    });
  drawn
    .filter((formula) => isGiven(view.rows, formula))
    .forEach((formula, index) => {
      const symbol = cyclic(givenSymbols, index),
        valueOf = (row: Row) => measure.ofTime(numberAt(row, `formulas.${formula}`), row, theory.atRest);
      const dots = dotsOf(view, horizontal, valueOf, (value) => `${formula} ${format(value)}`);
      given.push(...dots.map((dot) => ({ ...dot, symbol })));
      legend.push({ label: formula, colour: quiet, symbol, hollow: true });
    });

  const spreadOf = (row: Row): Dot["spread"] =>
    measure === time && "time_min" in row ? [numberAt(row, "time_min"), numberAt(row, "time_max")] : undefined;
  const heights = [...runs, ...given, ...lines.flatMap(({ spots }) => spots)].map(({ y }) => y).filter(Number.isFinite);
  heights.push(...runs.flatMap(({ row }) => spreadOf(row) ?? []), ...(measure === efficiency ? [0, 1] : []));
  const hasIdeal = measure === speedup && view.axis.name === "p";
  // Over a logarithmic p, only a logarithmic speedup keeps the joins of the runs below the ideal.
  const isLog = hasIdeal && horizontal.axis.scale.type === "log";
  if (isLog) heights.push(1);
  if (hasIdeal) {
    lines.push(...perfectSpeedup(view));
    legend.push({ label: "speedup = p", colour: grey, dash: "none", strokeWidth: 1 });
  }
  const ringed = measure === time ? fastestRuns(view, runs) : [],
    [fastest] =
      view.panels.length === 1 && distinct(ringed.map(({ row }) => problemOf(row))).length === 1
        ? extremesOf(ringed, ({ y }) => y)
        : [];
  if (ringed.length > 0) legend.push({ label: "fastest of its colour", colour: ink, symbol: "circle", hollow: true });
  const bounds = runs.filter(({ row }) => isLowerBound(row)),
    places = distinct(bounds.map(({ row }) => String(row.uncounted)));
  if (bounds.length > 0) legend.push({ label: "at least this time", colour: quiet, symbol: "triangle", hollow: true });
  const unmeasured = view.rows.filter((row) => !(name in row)).length;
  return lineChart(view, {
    name,
    title: `${label} against ${view.axis.name}`,
    x: horizontal.axis,
    y: valueAxis(heights, label, (value) => format(value), isLog ? 1 : undefined),
    runs: runs.filter(({ row }) => !isLowerBound(row)).map((run) => ({ ...run, spread: spreadOf(run.row) })),
    lines,
    given: [...given, ...bounds.map((run): Dot => ({ ...run, symbol: "triangle" }))],
    ringed,
    legend,
    mostHeight,
    notes: [
      isJoined && drawn.length > 0 && "Solid lines join the runs, and hide a formula that agrees with them.",
      ...hiddenSeries(view),
      measure !== time && overBaselines(view.rows) && `Speedups are${overBaselines(view.rows)}.`,
      bounds.length > 0 && `A hollow triangle leaves out work that was not counted: ${someOf(places, 2)}.`,
      fastest && `The fastest ringed run is ${fastest.title}.`,
      view.axis.kind !== "name" &&
        view.axis.values.includes(null) &&
        `Runs that have no ${view.axis.name} stand at the left, and their formulas are level.`,
    ],
    leftOut: [
      unmeasured > 0 && `${counted(unmeasured, "run")} with no ${name}`,
      ...formulas.map((formula) => lacking(view, formula)).map((runs) => runs && `the formula at ${runs}`),
    ],
  });
}

/** The measure of that name, or else the time, and then the other two. */
export function measuresFrom(first: string): [Measure, ...Measure[]] {
  const all = [time, speedup, efficiency],
    main = all.find(({ name }) => name === first) ?? time;
  return [main, ...all.filter((measure) => measure !== main)];
}

export const mainChart = (view: View, theory: Theory, formulas: string[], measure: Measure) =>
  measureChart(view, theory, formulas, measure, 420);

export function smallCharts(view: View, theory: Theory, formulas: string[], measures: Measure[]): HTMLElement {
  const charts = measures.map((measure) => measureChart(view, theory, formulas, measure, 280));
  return html("div", { class: view.panels.length > 1 ? undefined : "pair" }, ...charts);
}

/** At the costs that were simulated, whatever the sliders say. */
export function errorChart(view: View, formula: string): HTMLElement {
  const format = (error: number) => signed(error, percent(error)),
    horizontal = horizontalOf(view);
  const valueOf = (row: Row) => errorOf(row, formula),
    runs = dotsOf(view, horizontal, valueOf, format);
  if (runs.length === 0) return note(`There is nothing to draw for the ${lacking(view, formula) || "runs shown"}.`);
  const errors = [0, ...runs.map(({ y }) => y)],
    margin = (most(errors) - least(errors)) * 0.08 || 0.01;
  const [, furthest] = extremesOf(runs, ({ y }) => Math.abs(y));
  const lines = view.series.flatMap((series) => linesOf(series, horizontal, valueOf, "none"));
  return lineChart(view, {
    name: "error",
    title: `How far the runs are from ${formulaLabel(view.rows, formula).replace(/^formula /, "the $&")}`,
    x: horizontal.axis,
    y: linearAxis(least(errors) - margin, most(errors) + margin, `Time over ${formula}`, format),
    runs,
    lines: lines.map((line) => ({ ...line, faint: true })),
    mostHeight: 280,
    notes: [furthest?.y ? `The furthest is ${furthest.title}.` : "Every run drawn meets it."],
    leftOut: [lacking(view, formula)],
  });
}
