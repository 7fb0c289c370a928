// The page of `calibrate --check`: predictions beside a measured benchmark.
import * as Plot from "@observablehq/plot";
import { type Axis, valueAxis } from "./chart/axes";
import { figure } from "./chart/figure";
import { drawPanels } from "./chart/panels";
import { html, section, table } from "./dom";
import { counted, number, percent, seconds, signed } from "./format";
import { groupBy, least, most } from "./lists";
import { blue, grey, ink, seriesColours } from "./palette";

interface CheckedRow {
  bytes: number;
  method: string | null;
  measured: number;
  predicted: number;
  error: number;
}

interface CheckedRun {
  title: string;
  p: number;
  nodes: number;
  time_of: "mean" | "slowest";
  median_error: number;
  rows: CheckedRow[];
}

export interface CheckData {
  kind: "check";
  title: string;
  platform: string;
  runs: CheckedRun[];
}

function size(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${number(bytes / 1024 ** power)} ${["B", "KiB", "MiB", "GiB"][power] ?? ""}`;
}

/** A size of 0 stands one doubling before 1. */
const place = ({ bytes }: CheckedRow) => Math.max(0.5, bytes);
const errorText = (error: number) => signed(error, percent(Math.round(100 * error) / 100));

function sizeAxis(rows: CheckedRow[]): Axis {
  const places = rows.map(place);
  return {
    label: "Size (log scale)",
    scale: { type: "log", domain: [least(places) / 1.5, most(places) * 1.5] },
    ticks: () => places,
    text: (tick) => size(Math.floor(tick)),
  };
}

/** Half and double are equally far from no error. */
function errorAxis(rows: CheckedRow[]): Axis {
  const reach = 1.1 * most([2, ...rows.flatMap(({ error }) => [1 + error, 1 / (1 + error)])]);
  return {
    label: "Error",
    scale: { type: "log", domain: [1 / reach, reach] },
    ticks: () => [0.01, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 4, 11, 101].filter((at) => at > 1 / reach && at < reach),
    text: (factor) => errorText(factor - 1),
  };
}

function runSection(run: CheckedRun, index: number, platform: string): HTMLElement {
  const { rows } = run,
    heading = `${run.title}: ${counted(run.p, "rank")} on ${counted(run.nodes, "node")}`,
    methods = [...groupBy(rows, ({ method }) => method ?? "predicted").keys()];
  const colour = (method: string | null) =>
    seriesColours[methods.indexOf(method ?? "predicted") % seriesColours.length] ?? blue;
  const legend = methods.map((label) => ({ label, colour: colour(label), symbol: "circle" as const }));
  const predictions = (y: (row: CheckedRow) => number) =>
    Plot.dot(rows, { x: place, y, r: 4.5, fill: (row: CheckedRow) => colour(row.method), className: "runs" });
  const chart = (name: string, title: string, y: Axis, line: string, marks: () => Plot.Markish[]) =>
    figure({
      name: `${name}-${index + 1}`,
      title,
      settings: `${heading}, predicted with ${platform}`,
      legend: [{ label: line, colour: ink, dash: "none" }, ...legend],
      draw: (room) =>
        drawPanels(room, {
          x: sizeAxis(rows),
          y: { ...y, hasGrid: true },
          heights: [160, 300],
          marks: () => [Plot.frame({ stroke: grey }), ...marks()],
        }),
    });
  const times = rows.flatMap(({ measured, predicted }) => [measured, predicted]);
  return section(
    `run-${index + 1}`,
    heading,
    chart("error", `The median error is ${percent(run.median_error, 2)}`, errorAxis(rows), "no error", () => [
      Plot.ruleY([1], { stroke: ink }),
      predictions(({ error }) => 1 + error),
    ]),
    chart("time", `The time of the ${run.time_of} rank`, valueAxis(times, "Time", seconds), "measured", () => [
      Plot.line(rows, { x: place, y: "measured", stroke: ink }),
      predictions(({ predicted }) => predicted),
    ]),
    table(
      ["Method", "Size", "Measured", "Predicted", "Error"],
      rows.map((row) => [
        row.method ?? "",
        size(row.bytes),
        seconds(row.measured, 3),
        seconds(row.predicted, 3),
        errorText(row.error),
      ]),
    ),
  );
}

export const checkPage = (data: CheckData): Node[] => [
  html("h1", {}, data.title),
  html("p", { class: "lead" }, "An error is predicted/measured − 1, so below zero the real machine is slower."),
  ...data.runs.map((run, index) => runSection(run, index, data.platform)),
];
