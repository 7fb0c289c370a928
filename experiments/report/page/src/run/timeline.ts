// Each processor's computations and messages, with the critical path.
import * as Plot from "@observablehq/plot";
import { figure, fullWidth, type Key, keysOf, plot, textWidth } from "../chart";
import { button, checkbox, controls, html, note, replace, select, svg } from "../dom";
import { number, seconds } from "../format";
import { range } from "../lists";
import { blue, grey, ink, orange, pale, quiet, sky, vermilion } from "../palette";
import type { RawEvent, RunRecord, Timeline } from "./data";
import { timeScale } from "./time_scale";

const mostRowsAtOnce = 64,
  longestPathUnasked = 80,
  mostArrowsUnasked = 300,
  marginLeft = 70,
  marginRight = 20,
  marginTop = 34;
const colours = { computing: blue, sending: orange, receiving: sky, "lost to shared links": vermilion };

function eventOf([from, to, frame, start, end, amount, contention, critical]: RawEvent, frames: string[]) {
  const isMessage = from !== to,
    phase = frames[frame] ?? "";
  const what = isMessage ? `${from} → ${to}, ${number(amount)} words` : `processor ${from}, ${number(amount)} flops`;
  const lost = contention > 0 ? `, ${seconds(contention)} of it lost to shared links` : "";
  const title = `${phase}: ${what}, from ${seconds(start, 6)} to ${seconds(end, 6)}${lost}`;
  return { from, to, phase, start, end, contention, critical, isMessage, title };
}
type Event = ReturnType<typeof eventOf>;

/** Sending is the upper half of a row and receiving the lower, so both show over a computation. */
function barsOf(event: Event) {
  const { from, to, start, end, contention, title } = event;
  if (!event.isMessage)
    return [{ rank: from, x1: start, x2: end, y1: from - 0.45, y2: from + 0.45, fill: blue, title }];
  const halves = [
    { rank: from, y1: from - 0.32, y2: from, fill: orange },
    { rank: to, y1: to, y2: to + 0.32, fill: sky },
  ];
  return halves.flatMap((half) => [
    { ...half, x1: start, x2: end, title },
    ...(contention > 0 ? [{ ...half, x1: end - contention, x2: end, fill: vermilion, title }] : []),
  ]);
}

/** The critical path's phases, as a strip over the rows. */
function phaseStrip(path: Event[], [low, high]: [number, number]) {
  const spans: { phase: string; start: number; end: number }[] = [];
  for (const { phase, start, end } of path) {
    const last = spans.at(-1);
    if (last?.phase === phase) last.end = Math.min(end, high);
    else spans.push({ phase, start: Math.max(start, low), end: Math.min(end, high) });
  }
  const label = ({ phase, start, end }: (typeof spans)[number]) => {
    const room = ((end - start) / (high - low)) * (fullWidth - marginLeft - marginRight) - 4;
    return [phase, phase.replace(/,.*/, "")].find((text) => textWidth(text, "12px") < room) ?? "";
  };
  const above = { frameAnchor: "top", dy: -17 } as const;
  return [
    Plot.text(spans, {
      ...above,
      x: ({ start, end }: Event) => (start + end) / 2,
      text: label,
      fontSize: 12,
      title: "phase",
    }),
    Plot.ruleX(spans.length > 150 ? [] : spans, { x: "start", stroke: grey, strokeWidth: 0.6, insetTop: -20 }),
  ];
}

export class TimelineView {
  readonly node: HTMLElement;
  private readonly chart = html("div", { class: "zoomable" });
  private readonly events: Event[];
  private readonly whole: [number, number];
  private window: [number, number];
  private firstRow = 0;
  private showsPath: boolean;
  private showsArrows: boolean;

  constructor(
    private readonly timeline: Timeline,
    record: RunRecord,
    private readonly subtitle: string,
  ) {
    const { rows, cut_at } = timeline;
    this.events = timeline.events.map((event) => eventOf(event, timeline.frames));
    this.window = this.whole = [0, cut_at || record.time];
    this.showsArrows = this.events.filter(({ isMessage }) => isMessage).length <= mostArrowsUnasked;
    this.showsPath = this.events.filter(({ critical }) => critical).length <= longestPathUnasked;
    const then =
      <Value>(change: (value: Value) => void) =>
      (value: Value) => {
        change(value);
        this.draw();
      };
    const pages = range(Math.ceil(rows / mostRowsAtOnce)).map(
      (page) => `${page * mostRowsAtOnce} to ${Math.min(rows, (page + 1) * mostRowsAtOnce) - 1}`,
    );
    const leftOut = [
      rows < record.processors_used && `the first ${rows} of the ${number(record.processors_used)} processors`,
      cut_at !== null && `the first ${seconds(cut_at)} of the run`,
    ].filter(Boolean);
    this.node = html(
      "div",
      {},
      leftOut.length > 0 && note(`Single events are drawn only for ${leftOut.join(", and ")}.`),
      controls(
        pages.length > 1 &&
          select(
            "Processors",
            pages,
            0,
            then((page) => (this.firstRow = page * mostRowsAtOnce)),
          ),
        checkbox(
          "Message arrows",
          this.showsArrows,
          then((checked) => (this.showsArrows = checked)),
        ),
        checkbox(
          "Critical path",
          this.showsPath,
          then((checked) => (this.showsPath = checked)),
        ),
        button("Whole run", () => this.zoom(this.whole)),
        note("Drag across the chart to zoom in. Point at a bar for its times."),
      ),
      this.chart,
    );
    this.draw();
  }

  private zoom(window: [number, number]): void {
    this.window = window;
    this.draw();
  }

  private draw(): void {
    const [low, high] = this.window,
      first = this.firstRow,
      count = Math.min(mostRowsAtOnce, this.timeline.rows - first);
    const isShown = (rank: number) => rank >= first && rank < first + count;
    const during = this.events.filter(({ start, end }) => end >= low && start <= high);
    const events = during.filter(({ from, to }) => isShown(from) || isShown(to)),
      path = during.filter(({ critical }) => critical);
    const bars = [...events]
      .sort((a, b) => Number(a.isMessage) - Number(b.isMessage))
      .flatMap(barsOf)
      .filter(({ rank }) => isShown(rank));
    const ranks = range(count).map((row) => first + row),
      rowHeight = Math.max(9, Math.min(40, 480 / count));
    const link = { x1: "start", y1: "from", x2: "end", y2: "to", clip: true, pointerEvents: "none" };
    const drawing = plot({
      width: fullWidth,
      height: marginTop + 48 + count * rowHeight,
      marginLeft,
      marginRight,
      marginTop,
      marginBottom: 48,
      x: { ...timeScale(high), domain: this.window },
      y: {
        domain: [first + count - 0.5, first - 0.5],
        label: "Processor",
        labelAnchor: "center",
        labelArrow: "none",
        ticks: ranks.filter((rank) => rank % (count > 32 ? 4 : count > 25 ? 2 : 1) === 0),
        tickFormat: "d",
      },
      color: { type: "identity" },
      marks: [
        Plot.ruleY(ranks, { stroke: pale }),
        ...phaseStrip(path, this.window),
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
          strokeWidth: bars.length > 4000 ? 0 : 0.4,
        }),
        Plot.link(this.showsArrows ? events.filter(({ isMessage }) => isMessage) : [], {
          ...link,
          stroke: quiet,
          strokeWidth: 0.8,
          strokeOpacity: 0.75,
          markerEnd: "arrow",
          className: "arrows",
        }),
        Plot.link(this.showsPath ? path : [], { ...link, stroke: "white", strokeWidth: 6, strokeLinecap: "round" }),
        Plot.link(this.showsPath ? path : [], {
          ...link,
          stroke: ink,
          strokeWidth: 3.2,
          strokeLinecap: "round",
          className: "path",
        }),
      ],
    });
    const legend: Key[] = keysOf(colours).filter(({ colour }) => bars.some(({ fill }) => fill === colour));
    if (this.showsArrows) legend.push({ label: "message", colour: quiet, dash: "none", strokeWidth: 1 });
    if (this.showsPath) legend.push({ label: "critical path", colour: ink, dash: "none", strokeWidth: 3.2 });
    replace(
      this.chart,
      figure({ name: "timeline", title: "What each processor does", subtitle: this.subtitle, legend, drawing }),
    );
    this.zoomOnDrag(drawing.node, drawing.height);
  }

  private zoomOnDrag(drawing: SVGGElement, height: number): void {
    const picture = drawing.ownerSVGElement,
      right = fullWidth - marginRight,
      [low, high] = this.window;
    const xOf = ({ clientX }: PointerEvent) =>
      Math.max(marginLeft, Math.min(right, new DOMPoint(clientX).matrixTransform(drawing.getScreenCTM()?.inverse()).x));
    const timeAt = (x: number) => low + ((x - marginLeft) / (right - marginLeft)) * (high - low);
    const band = svg("rect", { y: marginTop, height: height - marginTop - 48, fill: ink, opacity: 0.15 });
    let anchor: number | undefined;
    picture?.addEventListener("pointerdown", (event) => {
      anchor = xOf(event);
      picture.setPointerCapture(event.pointerId);
    });
    picture?.addEventListener("pointermove", (event) => {
      if (anchor === undefined) return;
      band.setAttribute("x", String(Math.min(anchor, xOf(event))));
      band.setAttribute("width", String(Math.abs(xOf(event) - anchor)));
      drawing.append(band);
    });
    picture?.addEventListener("pointerup", (event) => {
      const [from = 0, to = 0] = [anchor ?? xOf(event), xOf(event)].sort((a, b) => a - b);
      anchor = undefined;
      band.remove();
      if (to - from > 5 && timeAt(to) - timeAt(from) > 1e-7 * high) this.zoom([timeAt(from), timeAt(to)]);
    });
  }
}
