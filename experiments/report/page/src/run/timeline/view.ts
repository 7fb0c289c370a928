// Each processor's computations, messages and waits, with the critical path, and a program's source beside them.
import * as Plot from "@observablehq/plot";
import { timeAxis } from "../../chart/axes";
import { type Caption, figure, type Room } from "../../chart/figure";
import { type Key, keysOf } from "../../chart/legend";
import { type Area, drawPanels } from "../../chart/panels";
import { choose, chosen } from "../../choices";
import { type Control, menu, toggle } from "../../controls";
import { controls, html, note, replace } from "../../dom";
import { counted, number, seconds } from "../../format";
import { range } from "../../lists";
import { grey, ink, pale, quiet, vermilion } from "../../palette";
import type { Run, Timeline } from "../data";
import { type Bar, barColours, type Event, eventBars, eventOf, idleBars } from "./bars";
import { barAcross, barAlong, barAtSpot } from "./cursor";
import {
  arrowMarks,
  barLabels,
  barMarks,
  type Frame,
  mistakeMarks,
  omittedMarks,
  outlines,
  pathMarks,
  phaseStrip,
} from "./marks";
import { Rows } from "./rows";
import { SourceView } from "./source";
import { Zoom } from "./zoom";

const mostRowsAtOnce = 64,
  longestPathUnasked = 80,
  mostArrowsUnasked = 300;

const usage =
  "A row ends where its processor has finished. Drag or pinch to zoom, and click or tap a bar for its details. " +
  "With the chart selected, +, −, ←, → and 0 zoom; ↑, ↓ and Shift with ← or → go from bar to bar.";

export class TimelineView {
  readonly node: HTMLElement;
  private readonly events: Event[];
  private readonly idle: Bar[];
  private readonly busy: Bar[];
  private readonly end: number;
  private readonly zoom: Zoom;
  private readonly pages: Map<string, number[]>;
  private readonly page: Control<string>;
  private readonly showsPath: Control<boolean>;
  private readonly showsArrows: Control<boolean>;
  private readonly source: SourceView;
  private readonly details = html("p", { class: "chosen", role: "status" });
  /** The reader has chosen a bar, a line of the source, or neither. */
  private bar: Bar | undefined;
  private line: string | undefined;

  constructor(
    private readonly timeline: Timeline,
    private readonly run: Run,
  ) {
    const { ranks, omitted, stuck, sources, sites } = timeline,
      draw = () => this.draw();
    // A failed run gets a stretch after the last event, for the calls that never return.
    const cut = omitted.find(([, end]) => end === timeline.end && stuck.length === 0)?.[0];
    this.end = cut || Math.max(run.longest || 0, timeline.end * (stuck.length > 0 ? 1.5 : 1)) || 1e-6;
    this.events = timeline.events.map((event) => eventOf(event, timeline));
    this.idle = idleBars(timeline, this.end);
    this.busy = eventBars(timeline);
    this.zoom = new Zoom([0, this.end], draw);
    this.zoom.node.addEventListener("keydown", (event) => this.press(event));
    this.pages = new Map(
      range(Math.ceil(ranks.length / mostRowsAtOnce))
        .map((page) => ranks.slice(page * mostRowsAtOnce, (page + 1) * mostRowsAtOnce))
        .map((some) => [`${some[0] ?? 0} to ${some.at(-1) ?? 0}`, some]),
    );
    const count = (isCounted: (event: Event) => boolean) => this.events.filter(isCounted).length;
    this.page = menu("Processors", [...this.pages.keys()], draw);
    this.showsArrows = toggle("Message arrows", count(({ isMessage }) => isMessage) <= mostArrowsUnasked, draw);
    this.showsPath = toggle("Critical path", count(({ critical }) => critical) <= longestPathUnasked, draw);
    this.source = new SourceView(timeline, run, (line) =>
      this.select(undefined, line === this.line ? undefined : line),
    );
    const chart = html(
      "div",
      {},
      controls(this.pages.size > 1 && this.page.node, this.showsArrows.node, this.showsPath.node, this.zoom.buttons()),
      this.zoom.node,
      this.details,
      note(usage),
      sites.length > 0 && sources.length === 0 && note("Give the program as its source to see its lines here."),
    );
    this.node = sources.length > 0 ? html("div", { class: "with-source" }, chart, this.source.node) : chart;
    this.line = [chosen("line")].find((line) => line && this.source.has(line));
    this.showChoice();
  }

  private rows(): Rows {
    return new Rows(this.pages.get(this.page.value()) ?? [], this.timeline.named);
  }

  private linesOf({ sites }: { sites: number[] }): string[] {
    return sites.map((site) => this.source.lineOf(this.timeline.sites[site]));
  }

  private select(bar?: Bar, line?: string): void {
    [this.bar, this.line] = [bar, line];
    choose("line", line);
    this.showChoice();
  }

  private showChoice(): void {
    const { bar, line } = this;
    this.source.highlight(bar ? this.linesOf(bar) : [line ?? ""]);
    this.draw();
  }

  private press(event: KeyboardEvent): void {
    const across = { ArrowUp: -1, ArrowDown: 1 }[event.key],
      along = event.shiftKey ? { ArrowLeft: -1, ArrowRight: 1 }[event.key] : undefined;
    if (event.key === "Escape") this.select();
    if (!(across ?? along) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const { bar, zoom } = this,
      [low, high] = zoom.stretch;
    const bars = [...this.idle, ...this.busy],
      { ranks } = this.rows();
    let next = bar && along ? barAlong(bars, bar, along) : barAcross(bars, ranks, low);
    if (bar && across) {
      const further = ranks.filter((rank) => across * (rank - bar.rank) > 0).sort((a, b) => across * (a - b));
      next = barAcross(bars, further, (Math.max(low, bar.x1) + Math.min(high, bar.x2)) / 2) ?? bar;
    }
    if (next) zoom.reach(next.x1, next.x2);
    this.select(next);
  }

  private draw(): void {
    const { timeline, zoom, line } = this,
      { stretch } = zoom,
      [low, high] = stretch;
    const rows = this.rows(),
      count = rows.ranks.length;
    const during = this.events.filter(({ start, end }) => end >= low && start <= high);
    const messages = during.filter(({ from, to, isMessage }) => isMessage && (rows.has(from) || rows.has(to))),
      path = during.filter(({ critical }) => critical);
    const isInView = ({ rank, x1, x2 }: Bar) => rows.has(rank) && x2 >= low && x1 <= high;
    const [idle, busy] = [this.idle.filter(isInView), this.busy.filter(isInView)],
      bars = [...idle, ...busy];
    const mistakes = timeline.mistakes.filter(
      ({ rank, time }) => rows.has(rank) && time >= low && Math.min(time, this.end) <= high,
    );
    const [showsArrows, showsPath] = [this.showsArrows.value(), this.showsPath.value() && path.length > 0];
    const isMarked = line === undefined ? undefined : (bar: Bar) => this.linesOf(bar).includes(line),
      marked = isMarked ? bars.filter(isMarked) : [];
    this.details.textContent =
      this.bar?.title() ??
      (line ? `${line} has ${marked.length > 0 ? counted(marked.length, "bar") : "no bar"} in view.` : "");

    const marks = (_: number, area: Area) => {
      const frame: Frame = { ...area, rows, stretch, isMarked };
      return [
        Plot.ruleY(range(count), { stroke: pale }),
        Plot.ruleY(rows.breaks(), { y: (row: number) => row - 0.5, stroke: grey, strokeDasharray: "2 3" }),
        ...phaseStrip(path, frame),
        barMarks(idle, frame, "waits"),
        barMarks(busy, frame, "bars"),
        barLabels(bars, frame),
        ...omittedMarks(timeline.omitted, frame),
        arrowMarks(showsArrows ? messages : [], frame),
        ...pathMarks(showsPath ? path : [], frame),
        outlines(marked, frame, "marked", { stroke: "fill", strokeWidth: 1.5 }),
        outlines(this.bar && isInView(this.bar) ? [this.bar] : [], frame, "cursor", {
          stroke: vermilion,
          strokeWidth: 3,
          inset: -2,
        }),
        mistakeMarks(mistakes, this.end, frame),
      ];
    };
    const draw = (room: Room) => {
      const drawing = drawPanels(room, {
        x: timeAxis(low, high),
        y: rows.axis(),
        heights: [6 * count, 44 * count],
        marginTop: 22,
        marks,
      });
      const { left, top, width, height } = drawing.area;
      zoom.span = () => ({ left: (drawing.node.getScreenCTM()?.e ?? 0) + left, width });
      zoom.onTap = (time, y) => {
        const place = ((y - (drawing.node.getScreenCTM()?.f ?? 0) - top) / height) * count - 0.5;
        this.select(barAtSpot(bars, rows, time, place, [width / (high - low), height / count]));
      };
      return drawing;
    };

    const legend: Key[] = keysOf(barColours).filter(({ colour }) => bars.some(({ fill }) => fill === colour));
    if (showsArrows && messages.length > 0)
      legend.push({ label: "message", colour: quiet, dash: "none", strokeWidth: 1 });
    if (showsPath) legend.push({ label: "critical path", colour: ink, hollow: true, strokeWidth: 1.6 });
    if (mistakes.length > 0) legend.push({ label: "mistake", colour: vermilion, symbol: "triangle" });
    const title = "What each processor does";
    replace(
      zoom.slot,
      figure({ name: "timeline", title, settings: this.run.settings, legend, ...this.caption(count), draw }),
    );
  }

  private caption(rows: number): Caption {
    const { processors, end, omitted, stuck } = this.timeline,
      [low, high] = this.zoom.stretch;
    const ending = stuck[0]?.deadlocked
      ? `The program is deadlocked from ${seconds(end, 6)} on.`
      : `The run is stopped at ${seconds(end, 6)}.`;
    return {
      notes: [stuck.length > 0 && ending, this.line && `The bars of ${this.line} are in full colour.`],
      leftOut: [
        rows < processors && `all but ${counted(rows, "processor")} of the ${number(processors)}`,
        (low > 0 || high < end) && `all but ${seconds(low)} to ${seconds(high)} of the run's ${seconds(end)}`,
        ...omitted.map(([from, to]) => from < high && to > low && `the events from ${seconds(from)} to ${seconds(to)}`),
      ],
    };
  }
}
