// Each processor's computations and messages, with the critical path.
import * as Plot from "@observablehq/plot";
import { linearAxis, roundTicks, timeAxis } from "../../chart/axes";
import { figure, type Room } from "../../chart/figure";
import { type Key, keysOf } from "../../chart/legend";
import { type Area, drawPanels } from "../../chart/panels";
import { type Control, menu, toggle } from "../../controls";
import { controls, html, note, replace } from "../../dom";
import { counted, number, seconds } from "../../format";
import { range } from "../../lists";
import { ink, pale, quiet, vermilion } from "../../palette";
import type { Run, Timeline } from "../data";
import {
  arrowMarks,
  barColours,
  barMarks,
  barsOf,
  type Event,
  eventOf,
  mistakeMarks,
  pathMarks,
  phaseStrip,
  stuckBar,
} from "./marks";
import { Zoom } from "./zoom";

const mostRowsAtOnce = 64,
  longestPathUnasked = 80,
  mostArrowsUnasked = 300;

export class TimelineView {
  readonly node: HTMLElement;
  private readonly events: Event[];
  private readonly end: number;
  private readonly zoom: Zoom;
  private readonly pages: string[];
  private readonly page: Control<string>;
  private readonly showsPath: Control<boolean>;
  private readonly showsArrows: Control<boolean>;

  constructor(
    private readonly timeline: Timeline,
    private readonly run: Run,
  ) {
    const { rows, cut_at, stuck = [] } = timeline,
      draw = () => this.draw();
    this.events = timeline.events.map((event) => eventOf(event, timeline));
    // A deadlock gets a stretch after the last event, for the calls that never return.
    this.end = cut_at || Math.max(run.longest, timeline.end * (stuck.length > 0 ? 1.5 : 1)) || 1e-6;
    this.zoom = new Zoom([0, this.end], draw);
    this.pages = range(Math.ceil(rows / mostRowsAtOnce)).map(
      (page) => `${page * mostRowsAtOnce} to ${Math.min(rows, (page + 1) * mostRowsAtOnce) - 1}`,
    );
    const count = (isCounted: (event: Event) => boolean) => this.events.filter(isCounted).length;
    this.page = menu("Processors", this.pages, draw);
    this.showsArrows = toggle("Message arrows", count(({ isMessage }) => isMessage) <= mostArrowsUnasked, draw);
    this.showsPath = toggle("Critical path", count(({ critical }) => critical) <= longestPathUnasked, draw);
    this.node = html(
      "div",
      {},
      controls(
        this.pages.length > 1 && this.page.node,
        this.showsArrows.node,
        this.showsPath.node,
        this.zoom.buttons(),
      ),
      this.zoom.node,
      note("Drag or pinch to zoom, or select the chart and press +, −, ←, → or 0. Point at a bar for its times."),
    );
    this.draw();
  }

  private draw(): void {
    const { timeline, zoom } = this,
      { stretch } = zoom,
      [low, high] = stretch;
    const first = this.pages.indexOf(this.page.value()) * mostRowsAtOnce,
      count = Math.min(mostRowsAtOnce, timeline.rows - first);
    const isShown = (rank: number) => rank >= first && rank < first + count;
    const during = this.events.filter(({ start, end }) => end >= low && start <= high);
    const events = during.filter(({ from, to }) => isShown(from) || isShown(to)),
      messages = events.filter(({ isMessage }) => isMessage),
      path = during.filter(({ critical }) => critical);
    const bars = [
      ...(timeline.stuck ?? []).map((stuck) => stuckBar(stuck, Math.max(this.end, stuck.since))),
      ...[...events.filter(({ isMessage }) => !isMessage), ...messages].flatMap(barsOf),
    ].filter(({ rank }) => isShown(rank));
    const mistakes = (timeline.mistakes ?? []).filter(
      ({ rank, time }) => isShown(rank) && time >= low && Math.min(time, this.end) <= high,
    );
    const [showsArrows, showsPath] = [this.showsArrows.value(), this.showsPath.value() && path.length > 0];

    const marks = (_: number, { width, height }: Area) => [
      Plot.ruleY(
        range(count).map((row) => first + row),
        { stroke: pale },
      ),
      ...phaseStrip(path, stretch, width),
      ...barMarks(bars, stretch, width, height / count),
      arrowMarks(showsArrows ? messages : []),
      ...pathMarks(showsPath ? path : []),
      mistakeMarks(mistakes, this.end),
    ];
    const y = linearAxis(first + count - 0.5, first - 0.5, "Processor", String);
    y.ticks = (room) => roundTicks(first, first + count - 1, Math.min(count, 2.5 * room)).filter(Number.isInteger);
    const draw = (room: Room) => {
      const drawing = drawPanels(room, {
        x: timeAxis(low, high),
        y,
        heights: [6 * count, 44 * count],
        marginTop: 22,
        marks,
      });
      zoom.span = () => ({
        left: (drawing.node.getScreenCTM()?.e ?? 0) + drawing.area.left,
        width: drawing.area.width,
      });
      return drawing;
    };

    const legend: Key[] = keysOf(barColours).filter(({ colour }) => bars.some(({ fill }) => fill === colour));
    if (showsArrows && messages.length > 0)
      legend.push({ label: "message", colour: quiet, dash: "none", strokeWidth: 1 });
    if (showsPath) legend.push({ label: "critical path", colour: ink, hollow: true, strokeWidth: 1.6 });
    if (mistakes.length > 0) legend.push({ label: "mistake", colour: vermilion, symbol: "triangle" });
    const isWhole = low === 0 && high >= timeline.end;
    const leftOut = [
      count < timeline.processors && `all but ${counted(count, "processor")} of the ${number(timeline.processors)}`,
      !isWhole && `all but ${seconds(low)} to ${seconds(high)} of the run's ${seconds(timeline.end)}`,
    ];
    const notes = [
      timeline.stuck?.length ? `The program is deadlocked from ${seconds(timeline.end, 6)} on.` : undefined,
    ];
    replace(
      zoom.slot,
      figure({
        name: "timeline",
        title: "What each processor does",
        settings: this.run.settings,
        legend,
        notes,
        leftOut,
        draw,
      }),
    );
  }
}
