// The marks of the timeline: bars, arrows and the critical path.
import * as Plot from "@observablehq/plot";
import { fitted, textWidth } from "../../chart/text";
import { grey, ink, quiet, textOn, vermilion } from "../../palette";
import type { MistakeMark } from "../data";
import { type Bar, type Event, wholeRow } from "./bars";
import type { Rows } from "./rows";
import type { Stretch } from "./zoom";

/** What the marks are drawn in. */
export interface Frame {
  rows: Rows;
  stretch: Stretch;
  width: number;
  height: number;
  /** Set while a line of the source is chosen. */
  isMarked?: (bar: Bar) => boolean;
}

/** One that is made after the last event stands at the end. */
export const mistakeMarks = (mistakes: MistakeMark[], end: number, { rows }: Frame) =>
  Plot.dot(mistakes, {
    x: ({ time }: MistakeMark) => Math.min(time, end),
    y: ({ rank }: MistakeMark) => rows.placeOf(rank),
    title: "text",
    symbol: "triangle",
    r: 6,
    fill: vermilion,
    stroke: "white",
    className: "mistakes",
  });

const boxIn = ({ rows }: Frame) => ({
  x1: "x1",
  x2: "x2",
  y1: ({ rank, top }: Bar) => rows.placeOf(rank) + top,
  y2: ({ rank, bottom }: Bar) => rows.placeOf(rank) + bottom,
  clip: true,
});

export function barMarks(bars: Bar[], frame: Frame, className: string): Plot.Markish {
  const { isMarked, width } = frame;
  return Plot.rect(bars, {
    ...boxIn(frame),
    fill: "fill",
    fillOpacity: isMarked && ((bar: Bar) => (isMarked(bar) ? 1 : 0.13)),
    title: ({ title }: Bar) => title(),
    className,
    stroke: "white",
    strokeWidth: bars.length > 4 * width ? 0 : 0.4,
  });
}

/** An outline shows even a bar that is thinner than a pixel. */
export const outlines = (bars: Bar[], frame: Frame, className: string, look: Plot.RectOptions) =>
  Plot.rect(bars, { ...boxIn(frame), pointerEvents: "none", className, ...look });

/** A bar that has room names its call. */
export function barLabels(bars: Bar[], { rows, stretch: [low, high], width, height, isMarked }: Frame): Plot.Markish {
  const start = ({ x1 }: Bar) => Math.max(low, x1),
    lengthOf = (bar: Bar) => ((Math.min(high, bar.x2) - start(bar)) / (high - low)) * width;
  const font = { size: 11 },
    hasRoom = (bar: Bar) => lengthOf(bar) > 50 && ((bar.bottom - bar.top) * height) / rows.ranks.length >= 11;
  return Plot.text(
    bars.filter((bar) => bar.label && hasRoom(bar) && (isMarked?.(bar) ?? true)),
    {
      x: start,
      y: ({ rank, top, bottom }: Bar) => rows.placeOf(rank) + (top + bottom) / 2,
      text: (bar: Bar) => fitted(bar.label ?? "", lengthOf(bar) - 6, font),
      fill: ({ fill }: Bar) => textOn(fill),
      textAnchor: "start",
      dx: 3,
      fontSize: font.size,
      pointerEvents: "none",
      className: "calls",
    },
  );
}

/** A stretch without its events must not look idle. */
export function omittedMarks(omitted: Stretch[], { stretch: [low, high], width }: Frame): Plot.Markish[] {
  const parts = omitted
    .map(([x1, x2]) => ({ x1: Math.max(low, x1), x2: Math.min(high, x2) }))
    .filter(({ x1, x2 }) => x2 > x1);
  return [
    Plot.rect(parts, { x1: "x1", x2: "x2", fill: "white", fillOpacity: 0.8, stroke: grey, strokeDasharray: "3 3" }),
    Plot.text(
      parts.filter(({ x1, x2 }) => ((x2 - x1) / (high - low)) * width > textWidth("not drawn")),
      { x: ({ x1, x2 }: Bar) => (x1 + x2) / 2, frameAnchor: "middle", text: () => "not drawn", fill: quiet },
    ),
  ];
}

const linkIn = ({ rows }: Frame) => ({
  x1: "start",
  y1: ({ from }: Event) => rows.placeOf(from),
  x2: "end",
  y2: ({ to }: Event) => rows.placeOf(to),
  clip: true,
  pointerEvents: "none",
});

export const arrowMarks = (messages: Event[], frame: Frame) =>
  Plot.link(messages, {
    ...linkIn(frame),
    stroke: quiet,
    strokeWidth: 0.8,
    strokeOpacity: 0.75,
    markerEnd: "arrow",
    className: "arrows",
  });

/** The path goes round a computation's bar and not over it, which would hide the bar. */
export function pathMarks(path: Event[], frame: Frame): Plot.Markish[] {
  const { rows } = frame,
    look = { ...linkIn(frame), stroke: ink, strokeWidth: 1.6, className: "path" };
  return [
    Plot.rect(
      path.filter(({ isMessage, hasBar, from }) => !isMessage && hasBar && rows.has(from)),
      {
        ...look,
        y1: ({ from }: Event) => rows.placeOf(from) + wholeRow.top,
        y2: ({ from }: Event) => rows.placeOf(from) + wholeRow.bottom,
        inset: -0.8,
      },
    ),
    Plot.link(
      path.filter(({ isMessage, from, to }) => isMessage && (rows.has(from) || rows.has(to))),
      look,
    ),
  ];
}

/** The critical path's phases, as a strip over the rows. */
export function phaseStrip(path: Event[], { stretch: [low, high], width }: Frame): Plot.Markish[] {
  const spans: { phase: string; start: number; end: number }[] = [];
  for (const { phase, start, end } of path) {
    const last = spans.at(-1);
    if (last?.phase === phase) last.end = Math.min(end, high);
    else spans.push({ phase, start: Math.max(start, low), end: Math.min(end, high) });
  }
  const label = ({ phase, start, end }: (typeof spans)[number]) => {
    const room = ((end - start) / (high - low)) * width - 4;
    return [phase, phase.replace(/,.*/, "")].find((text) => textWidth(text, { size: 11 }) < room) ?? "";
  };
  const x = ({ start, end }: Event) => (start + end) / 2;
  return [
    Plot.text(spans, { frameAnchor: "top", dy: -15, x, text: label, fontSize: 11, title: "phase" }),
    Plot.ruleX(spans.length > width / 7 ? [] : spans, { x: "start", stroke: grey, strokeWidth: 0.6, insetTop: -18 }),
  ];
}
