// The frame of every chart. All that is said of a chart is inside its SVG, so a saved file says it too.
import { button, download, html, replace, svg } from "../dom";
import { ink, quiet } from "../palette";
import { type Key, legendOf } from "./legend";
import { type Drawing, fontFamily, fontSize, paragraph, placed } from "./text";

/** The width that a drawing gets, and the height at which it shares the screen with its caption and controls. */
export interface Room {
  width: number;
  height: number;
}

type Sentences = (string | false | undefined)[];

export interface Caption {
  /** What the chart shows, or how to read it. */
  notes?: Sentences;
  /** Each follows "Left out:". */
  leftOut?: Sentences;
  legend?: Key[];
}

export interface Chart extends Caption {
  /** The name of the saved file. */
  name: string;
  title: string;
  /** The settings that hold for the whole chart. */
  settings: string;
  /** It adds to the caption whatever depends on the room. */
  draw: (room: Room) => Drawing & Caption;
}

const padding = 6,
  captionAndControls = 240,
  roomForButton = 80;

function pictureOf(chart: Chart, fullWidth: number): SVGSVGElement {
  const width = fullWidth - 2 * padding;
  const drawing = chart.draw({ width, height: Math.max(300, window.innerHeight - captionAndControls) });
  const both = <Item>(listOf: (caption: Caption) => Item[] | undefined) =>
    [chart, drawing].flatMap((caption) => listOf(caption) ?? []).filter(Boolean);
  const leftOut = both((caption) => caption.leftOut).join("; ");
  const parts = [
    paragraph(chart.title, width - roomForButton, { size: 17, weight: "bold" }),
    paragraph(chart.settings, width, { fill: quiet }),
    legendOf(
      both((caption) => caption.legend),
      width,
    ),
    drawing,
    paragraph(both((caption) => caption.notes).join(" "), width),
    paragraph(leftOut && `Left out: ${leftOut}.`, width),
  ];
  let height = padding;
  const groups = parts.map((part) => {
    const group = placed(padding, height, part.node);
    height += Math.ceil(part.height);
    return group;
  });
  const size = { width: fullWidth, height: height + padding };
  const look = { "font-family": fontFamily, "font-size": fontSize, fill: ink, color: ink };
  return svg(
    "svg",
    { ...size, ...look, viewBox: `0 0 ${size.width} ${size.height}`, role: "img", "aria-label": chart.title },
    svg("rect", { ...size, fill: "white" }),
    ...groups,
  );
}

/** Draws its chart once it is shown, and again whenever its width changes. */
class ChartFrame extends HTMLElement {
  private readonly observer = new ResizeObserver(() => requestAnimationFrame(() => this.fit()));
  private width = 0;

  constructor(private readonly chart: Chart) {
    super();
  }

  connectedCallback(): void {
    this.fit();
    this.observer.observe(this);
  }

  disconnectedCallback(): void {
    this.observer.disconnect();
  }

  private fit(): void {
    if (this.clientWidth === 0 || this.clientWidth === this.width) return;
    this.width = this.clientWidth;
    const { name } = this.chart,
      picture = pictureOf(this.chart, this.width);
    const save = () => download(`${name}.svg`, `${new XMLSerializer().serializeToString(picture)}\n`, "image/svg+xml");
    replace(this, html("figure", { "data-chart": name }, picture, button("Save SVG", save, { class: "save" })));
  }
}
customElements.define("chart-frame", ChartFrame);

export const figure = (chart: Chart): HTMLElement => new ChartFrame(chart);
