// Time, speedup, efficiency and formula error: runs as symbols, over the formulas as lines.
import * as Plot from "@observablehq/plot";
import { figure, fullWidth, halfWidth, type Key, panelsOf, plot } from "../chart";
import { html } from "../dom";
import { number, percent, relativeError, seconds, signed } from "../format";
import { cyclic, least, most } from "../lists";
import { formulaDashes, grey, ink, quiet } from "../palette";
import { curvesOf, type Sample } from "./curves";
import type { Symbols } from "./formula";
import { numberAt, type Row } from "./records";
import { type Horizontal, horizontalScale, labelledAxis, verticalScale } from "./scales";
import type { Series, View } from "./view";
import { costsText } from "./what_if";

/** The formulas to draw, and the costs that the sliders have moved. */
export interface Theory {
  formulas: string[];
  costs: Symbols;
}

interface Spot {
  x: number;
  y: number;
  panel: number;
}
interface Line {
  spots: Spot[];
  colour: string;
  dash: string;
  faint?: boolean;
}
interface Dot extends Spot {
  series: Series;
  title: string;
  /** The fastest and the slowest repetition of a real run. */
  spread?: [number, number];
}
interface Content {
  dots: Dot[];
  lines: Line[];
  legend: Key[];
  y: (ticks: number) => Plot.ScaleOptions;
}

function lineChart(view: View, name: string, title: string, width: number, make: (axis: Horizontal) => Content) {
  const panels = panelsOf(view.panels, view.panels.length === 4 ? 2 : 3, width),
    { channels } = panels;
  const marginLeft = 88,
    panelWidth = (width - marginLeft) / panels.columns,
    axis = horizontalScale(view, panelWidth);
  const content = make(axis),
    dots = content.dots.filter(({ y }) => Number.isFinite(y));
  if (dots.length === 0) return undefined;
  const panelHeight = panels.rows > 1 ? 260 : width === fullWidth && name !== "error" ? 420 : 310;
  const along = { ...channels, x: "x", y: "y" };
  const spots = content.lines.flatMap((line, index) => line.spots.map((spot) => ({ ...spot, line, index })));
  const lines = [...new Set(content.lines.map(({ dash }) => dash))].map((dash) =>
    Plot.line(
      spots.filter(({ line }) => line.dash === dash),
      {
        ...along,
        z: "index",
        strokeDasharray: dash,
        strokeLinecap: "butt",
        className: "curves",
        clip: true,
        stroke: ({ line }: { line: Line }) => line.colour,
        strokeWidth: ({ line }: { line: Line }) => (line.faint ? 1 : 2),
      },
    ),
  );
  const colour = ({ series }: Dot) => series.colour;
  const isCramped = view.axis.kind === "name" && view.axis.values.length * 95 > panelWidth;
  const vertical = content.y(panels.rows > 1 ? 4 : 6);
  const drawing = plot({
    width,
    marginLeft,
    marginRight: 20,
    marginTop: view.panels.length > 1 ? 32 : 10,
    marginBottom: isCramped ? 100 : 50,
    height: panels.rows * panelHeight + (isCramped ? 130 : 80),
    x: axis.scale,
    y: { ...vertical, grid: true },
    fx: { axis: null, padding: 0.06 },
    fy: { axis: null, padding: 0.16 },
    color: { type: "identity" },
    symbol: { type: "identity" },
    marks: [
      Plot.axisX({ ...labelledAxis(axis.scale), tickRotate: isCramped ? -35 : 0 }),
      Plot.axisY(labelledAxis(vertical)),
      Plot.frame({ stroke: grey }),
      panels.headings,
      ...lines,
      Plot.ruleX(
        dots.filter(({ spread }) => spread),
        {
          ...channels,
          x: "x",
          stroke: colour,
          strokeWidth: 2,
          marker: "tick",
          className: "spread",
          clip: true,
          y1: ({ spread }: Dot) => spread?.[0],
          y2: ({ spread }: Dot) => spread?.[1],
        },
      ),
      Plot.dot(dots, {
        ...along,
        fill: colour,
        symbol: ({ series }: Dot) => series.symbol,
        title: "title",
        className: "runs",
        r: view.axis.values.length > 30 ? 3 : 6,
        stroke: "white",
        strokeWidth: view.axis.values.length > 30 ? 0 : 0.8,
      }),
    ],
  });
  return figure({ name, title, subtitle: view.subtitle, legend: [...view.legend, ...content.legend], drawing });
}

const heightsOf = (dots: Dot[], lines: Line[]) =>
  [...dots, ...lines.flatMap(({ spots }) => spots)].map(({ y }) => y).filter(Number.isFinite);

/** What a chart shows of a run, and of a formula's time. */
interface Measure {
  name: string;
  label: string;
  format: (value: number) => string;
  ofSample: (sample: Sample) => number;
}

const speedupOf = ({ symbols: { n = NaN, t_flop = NaN }, time }: Sample) => (2 * n ** 3 * t_flop) / time;
const time: Measure = { name: "time", label: "Time", format: seconds, ofSample: (sample) => sample.time };
const speedup: Measure = { name: "speedup", label: "Speedup", format: number, ofSample: speedupOf };
const efficiency: Measure = {
  name: "efficiency",
  label: "Efficiency",
  format: percent,
  ofSample: (sample) => speedupOf(sample) / sample.processors,
};

function runsKey(view: View, { costs }: Theory): Key {
  const rows = view.series.flatMap((series) => series.rows),
    real = rows.filter((row) => row.engine === "mpi").length;
  const kind = real === 0 ? "simulated" : real === rows.length ? "measured" : "simulated or measured";
  const label = Object.keys(costs).length > 0 ? `symbols: ${kind} at the original costs` : `symbols: ${kind}`;
  return { label, colour: view.legend.length > 0 ? quiet : (view.series[0]?.colour ?? ink), symbol: "circle" };
}

function spreadOf(row: Row): [number, number] | undefined {
  return "time_min" in row ? [numberAt(row, "time_min"), numberAt(row, "time_max")] : undefined;
}

function measureChart(view: View, theory: Theory, measure: Measure, width: number) {
  const { name, label, format } = measure,
    moved = costsText(theory.costs);
  return lineChart(view, name, `${label} against ${view.axis.name}`, width, (axis) => {
    const dots = view.series.flatMap((series) =>
      series.rows.map((row): Dot => ({
        x: axis.place(row, series),
        y: numberAt(row, name),
        panel: series.panel,
        series,
        title: `${view.describe(row)}: ${format(numberAt(row, name))}`,
        spread: measure === time ? spreadOf(row) : undefined,
      })),
    );
    const legend = [runsKey(view, theory)],
      lines: Line[] = [];
    theory.formulas.forEach((formula, index) => {
      const dash = cyclic(formulaDashes, index),
        before = lines.length;
      for (const series of view.series)
        for (const curve of curvesOf(series, formula, theory.costs, axis)) {
          const spots = curve.map((sample) => ({ x: sample.x, y: measure.ofSample(sample), panel: series.panel }));
          if (spots.length > 0) lines.push({ spots, colour: series.colour, dash });
        }
      if (lines.length > before)
        legend.push({ label: `formula ${formula}${moved && ` at ${moved}`}`, colour: quiet, dash });
    });
    const heights = [...heightsOf(dots, lines), ...dots.flatMap(({ spread }) => spread ?? [])];
    if (measure === speedup && view.axis.name === "p") {
      lines.push(...perfectSpeedup(view));
      legend.push({ label: "speedup = p", colour: grey, dash: "none", strokeWidth: 1 });
    }
    if (measure === efficiency) heights.push(0, 1);
    return { dots, lines, legend, y: (ticks) => verticalScale(heights, ticks, label, (value) => format(value)) };
  });
}

function perfectSpeedup({ axis, panels }: View): Line[] {
  const counts = axis.values.map(Number),
    low = least(counts),
    high = most(counts);
  const samples = Array.from({ length: 33 }, (_, at) => low * (high / low) ** (at / 32));
  return panels.map((_, panel) => ({
    spots: samples.map((p) => ({ x: p, y: p, panel })),
    colour: grey,
    dash: "none",
    faint: true,
  }));
}

export const timeChart = (view: View, theory: Theory) => measureChart(view, theory, time, fullWidth);

export function scalingCharts(view: View, theory: Theory): HTMLElement {
  const width = view.panels.length > 1 ? fullWidth : halfWidth;
  const charts = [speedup, efficiency].map((measure) => measureChart(view, theory, measure, width));
  return html("div", { class: width === halfWidth ? "pair" : undefined }, ...charts);
}

/** At the costs that were simulated, whatever the sliders say. */
export function errorChart(view: View, formula: string) {
  const format = (error: number) => signed(error, percent(error));
  return lineChart(view, "error", `How far the runs are from the formula ${formula}`, fullWidth, (axis) => {
    const groups = view.series.map((series) =>
      series.rows.map((row): Dot => {
        const y = relativeError(numberAt(row, "time"), numberAt(row, `formulas.${formula}`));
        return {
          x: axis.place(row, series),
          y,
          panel: series.panel,
          series,
          title: `${view.describe(row)}: ${format(y)}`,
        };
      }),
    );
    const dots = groups.flat(),
      heights = heightsOf(dots, []);
    const low = Math.min(0, least(heights)),
      high = Math.max(0, most(heights)),
      room = (high - low) * 0.08 || 0.01;
    const lines = (view.axis.kind === "name" ? [] : groups).map((spots): Line => ({
      spots,
      colour: spots[0]?.series.colour ?? ink,
      dash: "none",
      faint: true,
    }));
    const label = "Time over the formula's";
    return {
      dots,
      lines,
      legend: [],
      y: (ticks) => ({ domain: [low - room, high + room], ticks, label, tickFormat: format }),
    };
  });
}
