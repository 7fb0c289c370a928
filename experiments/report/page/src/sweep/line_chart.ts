// Symbols and lines against the swept setting, in panels.
import * as Plot from "@observablehq/plot";
import type { Axis } from "../chart/axes";
import { type Caption, figure } from "../chart/figure";
import { drawPanels } from "../chart/panels";
import { groupBy } from "../lists";
import { grey, ink } from "../palette";
import type { View } from "./view";

/** The controls of a sweep stay in view above its charts. */
export const controlsHeight = 70;

export interface Spot {
  x: number;
  y: number;
}

/** It breaks at a spot that has no height. */
export interface Line {
  panel: number;
  spots: Spot[];
  colour: string;
  dash: string;
  faint?: boolean;
}

export interface Dot extends Spot {
  panel: number;
  colour: string;
  symbol: Plot.SymbolName;
  title: string;
  /** The fastest and the slowest repetition of a real run. */
  spread?: [number, number];
}

export interface LineChart extends Caption {
  name: string;
  title: string;
  x: Axis;
  y: Axis;
  runs: Dot[];
  lines: Line[];
  /** Drawn hollow: values that the user gave, and lower bounds. */
  given?: Dot[];
  ringed?: Dot[];
  mostHeight: number;
}

const at = { x: "x", y: "y" };

/** What is left of a line at a point whose neighbours lack the formula. */
const level = {
  draw(path: CanvasPath) {
    path.moveTo(-11, 0);
    path.lineTo(11, 0);
  },
};

function lineMarks(lines: Line[]): Plot.Markish[] {
  const isDrawn = (spot?: Spot) => Number.isFinite(spot?.y);
  return [...groupBy(lines, ({ dash }) => dash)].flatMap(([dash, members]) => {
    const spots = members.flatMap(({ spots, colour, faint }, index) =>
      spots.map((spot, place) => {
        const isAlone = !faint && !isDrawn(spots[place - 1]) && !isDrawn(spots[place + 1]);
        return { ...spot, colour, index, isAlone, width: faint ? 1 : 2 };
      }),
    );
    const look = { ...at, stroke: "colour", strokeWidth: "width" };
    return [
      Plot.line(spots, {
        ...look,
        z: "index",
        strokeDasharray: dash,
        strokeLinecap: "butt",
        className: "curves",
        clip: true,
      }),
      Plot.dot(
        spots.filter(({ isAlone }) => isAlone),
        { ...look, symbol: level },
      ),
    ];
  });
}

export function lineChart(view: View, chart: LineChart): HTMLElement {
  const { x, y, runs, lines, given = [], ringed = [], mostHeight } = chart;
  const marks = (panel: number, { width }: { width: number }) => {
    const own = <Item extends { panel: number }>(items: Item[]) => items.filter((item) => item.panel === panel);
    const dot = { ...at, symbol: "symbol", title: "title" },
      r = Math.max(2.5, Math.min(5.5, width / view.axis.values.length / 4));
    return [
      Plot.frame({ stroke: grey }),
      ...lineMarks(own(lines)),
      Plot.ruleX(
        own(runs).filter(({ spread }) => spread),
        {
          x: "x",
          y1: ({ spread }: Dot) => spread?.[0],
          y2: ({ spread }: Dot) => spread?.[1],
          stroke: "colour",
          strokeWidth: 2,
          marker: "tick",
          className: "spread",
        },
      ),
      Plot.dot(own(runs), {
        ...dot,
        r,
        fill: "colour",
        stroke: "white",
        strokeWidth: r > 3 ? 0.8 : 0,
        className: "runs",
      }),
      Plot.dot(own(given), { ...dot, r: r + 1, stroke: "colour", strokeWidth: 1.6, className: "given" }),
      Plot.dot(own(ringed), { ...at, title: "title", r: r + 5, stroke: ink, className: "fastest" }),
    ];
  };
  return figure({
    ...chart,
    settings: view.settings,
    legend: [...view.legend, ...(chart.legend ?? [])],
    leftOut: [...view.leftOut, ...(chart.leftOut ?? [])],
    draw: ({ width, height }) =>
      drawPanels(
        { width, height: height - controlsHeight },
        { x, y: { ...y, hasGrid: true }, headings: view.panels, heights: [100, mostHeight], marks },
      ),
  });
}
