// The bars, arrows and critical path of the timeline.
import * as Plot from "@observablehq/plot";
import { fitted, textWidth } from "../../chart/text";
import { counted, seconds } from "../../format";
import { blue, grey, ink, orange, purple, quiet, sky, vermilion } from "../../palette";
import type { MistakeMark, RawEvent, Stuck, Timeline } from "../data";
import type { Stretch } from "./zoom";

export const barColours = {
  computing: blue,
  sending: orange,
  receiving: sky,
  "lost to shared links": vermilion,
  sleeping: grey,
  "waiting for ever": purple,
};

const pauseWords = { sleep: "asleep", overhead: "the overhead o of a send", gap: "waiting out the gap g" };

export function eventOf(raw: RawEvent, { frames, sites = [] }: Timeline) {
  const [from, to, frame, start, end, amount, contention, critical, site = -1, receiverSite = -1, pause] = raw;
  const isMessage = from !== to,
    isPause = Boolean(pause),
    phase = frames[frame] ?? "",
    [call, receiverCall] = [sites[site], sites[receiverSite]];
  // Most events are never drawn, so their words wait until they are.
  const title = () => {
    const what = isMessage
      ? `${from} → ${to}, ${counted(amount, "word")}`
      : `processor ${from}, ${pause ? pauseWords[pause] : counted(amount, "flop")}`;
    const lost = contention > 0 ? `, ${seconds(contention)} of it lost to shared links` : "";
    const calls = [call && `${isMessage ? "sent by" : "up to"} ${call}`, receiverCall && `received by ${receiverCall}`];
    const times = `from ${seconds(start, 6)} to ${seconds(end, 6)}`;
    return [`${phase && `${phase}: `}${what}, ${times}${lost}`, ...calls].filter(Boolean).join("\n");
  };
  return { from, to, phase, start, end, contention, critical, isMessage, isPause, call, receiverCall, title };
}
export type Event = ReturnType<typeof eventOf>;

export interface Bar {
  rank: number;
  x1: number;
  x2: number;
  y1: number;
  y2: number;
  fill: string;
  title: string;
  label?: string;
}

/** Sending is the upper half of a row and receiving the lower, so both show over a computation. */
export function barsOf(event: Event): Bar[] {
  const { from, to, start, end, contention } = event,
    title = event.title();
  if (!event.isMessage)
    return [
      { rank: from, x1: start, x2: end, y1: from - 0.42, y2: from + 0.42, fill: event.isPause ? grey : blue, title },
    ];
  const halves = [
    { rank: from, y1: from - 0.32, y2: from, fill: orange, label: event.call },
    { rank: to, y1: to, y2: to + 0.32, fill: sky, label: event.receiverCall },
  ];
  return halves.flatMap((half) => [
    { ...half, x1: start, x2: end, title },
    ...(contention > 0 ? [{ ...half, x1: end - contention, x2: end, fill: vermilion, title, label: undefined }] : []),
  ]);
}

export function stuckBar({ rank, since, call }: Stuck, until: number): Bar {
  const title = `processor ${rank} waits for ever in ${call}, from ${seconds(since, 6)}`;
  return { rank, x1: since, x2: until, y1: rank - 0.42, y2: rank + 0.42, fill: purple, title, label: call };
}

/** One that is made after the last event stands at the end. */
export const mistakeMarks = (mistakes: MistakeMark[], end: number) =>
  Plot.dot(mistakes, {
    x: ({ time }: MistakeMark) => Math.min(time, end),
    y: "rank",
    title: "text",
    symbol: "triangle",
    r: 6,
    fill: vermilion,
    stroke: "white",
    className: "mistakes",
  });

/** A bar that has room names its call. */
export function barMarks(bars: Bar[], [low, high]: Stretch, width: number, rowHeight: number): Plot.Markish[] {
  const start = ({ x1 }: Bar) => Math.max(low, x1),
    lengthOf = (bar: Bar) => ((Math.min(high, bar.x2) - start(bar)) / (high - low)) * width;
  const font = { size: 11 },
    labelled = bars.filter((bar) => bar.label && lengthOf(bar) > 50 && (bar.y2 - bar.y1) * rowHeight >= 11);
  return [
    Plot.rect(bars, {
      x1: "x1",
      x2: "x2",
      y1: "y1",
      y2: "y2",
      fill: "fill",
      title: "title",
      clip: true,
      className: "bars",
      stroke: "white",
      strokeWidth: bars.length > 4 * width ? 0 : 0.4,
    }),
    Plot.text(labelled, {
      x: start,
      y: ({ y1, y2 }: Bar) => (y1 + y2) / 2,
      text: (bar: Bar) => fitted(bar.label ?? "", lengthOf(bar) - 6, font),
      textAnchor: "start",
      dx: 3,
      fontSize: font.size,
      pointerEvents: "none",
      className: "calls",
    }),
  ];
}

const link = { x1: "start", y1: "from", x2: "end", y2: "to", clip: true, pointerEvents: "none" };

export const arrowMarks = (messages: Event[]) =>
  Plot.link(messages, {
    ...link,
    stroke: quiet,
    strokeWidth: 0.8,
    strokeOpacity: 0.75,
    markerEnd: "arrow",
    className: "arrows",
  });

/** The path goes round a computation's bar and not over it, which would hide the bar. */
export function pathMarks(path: Event[]): Plot.Markish[] {
  const look = { stroke: ink, strokeWidth: 1.6, className: "path" };
  return [
    Plot.rect(
      path.filter(({ isMessage }) => !isMessage),
      {
        ...link,
        ...look,
        y1: ({ from }: Event) => from - 0.42,
        y2: ({ from }: Event) => from + 0.42,
        inset: -0.8,
      },
    ),
    Plot.link(
      path.filter(({ isMessage }) => isMessage),
      { ...link, ...look },
    ),
  ];
}

/** The critical path's phases, as a strip over the rows. */
export function phaseStrip(path: Event[], [low, high]: Stretch, width: number): Plot.Markish[] {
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
