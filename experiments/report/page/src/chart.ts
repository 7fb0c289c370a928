// The frame of every chart: title, legend and drawing in one SVG that stands alone when it is saved.
import * as Plot from "@observablehq/plot";
import { button, html, svg } from "./dom";
import { shortened } from "./format";
import { ink, quiet } from "./palette";

export const fullWidth = 1100,
  halfWidth = 540;
const fontSize = 15,
  fontFamily = "Helvetica, Arial, sans-serif",
  padding = 16,
  lineHeight = 23;

/** A symbol, a line, or else a patch of colour. */
export interface Key {
  label: string;
  colour: string;
  symbol?: Plot.SymbolName;
  dash?: string;
  strokeWidth?: number;
}

export interface Drawing {
  node: SVGGElement;
  width: number;
  height: number;
}

export interface Chart {
  /** Of the saved file. */
  name: string;
  title: string;
  subtitle?: string;
  legend?: Key[];
  drawing: Drawing;
}

const ruler = document.createElement("canvas").getContext("2d");

export function textWidth(text: string, font = `${fontSize}px`): number {
  if (!ruler) return text.length * fontSize * 0.6;
  ruler.font = `${font} ${fontFamily}`;
  return ruler.measureText(text).width;
}

/** Plot's own SVG leans on a style sheet, which drawing programs and LaTeX ignore, so only its marks are kept. */
export function plot(options: Plot.PlotOptions & { width: number; height: number }) {
  const made = Plot.plot({ ...options, figure: false });
  const marks = [...made.children].filter((child) => child.tagName !== "style");
  const node = svg("g", { fill: ink, "text-anchor": "middle" }, ...marks);
  return { node, width: options.width, height: options.height, scale: made.scale.bind(made) };
}

export const keysOf = (colours: Record<string, string>): Key[] =>
  Object.entries(colours).map(([label, colour]) => ({ label, colour }));

function swatch({ colour, symbol, dash, strokeWidth = 2 }: Key): SVGElement {
  if (dash) return svg("path", { d: "M0,9h30", stroke: colour, "stroke-width": strokeWidth, "stroke-dasharray": dash });
  if (!symbol) return svg("rect", { y: 1, width: 16, height: 16, rx: 2, fill: colour });
  const dot = Plot.dot([0], { frameAnchor: "middle", x: null, y: null, symbol, fill: colour, r: 6 });
  return plot({ width: 18, height: 18, margin: 0, marks: [dot] }).node;
}

function legendOf(keys: Key[], width: number): Drawing {
  const node = svg("g", { "aria-label": "legend" });
  let x = 0,
    y = 0;
  for (const key of keys) {
    const label = shortened(key.label, 60),
      indent = key.dash ? 37 : 23,
      length = indent + textWidth(label);
    if (x > 0 && x + length > width) [x, y] = [0, y + lineHeight];
    node.append(svg("g", { transform: `translate(${x},${y})` }, swatch(key), svg("text", { x: indent, y: 14 }, label)));
    x += length + 22;
  }
  return { node, width, height: keys.length > 0 ? y + lineHeight + 6 : 0 };
}

function paragraph(text: string, width: number, size: number, weight: string, fill: string): Drawing {
  const lines: string[] = [];
  for (const word of shortened(text, 400).split(" ").filter(Boolean)) {
    const longer = `${lines.at(-1) ?? ""} ${word}`;
    if (lines.length > 0 && textWidth(longer, `${weight} ${size}px`) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  const texts = lines.map((line, at) => svg("text", { y: size + at * size * 1.35 }, line));
  const node = svg("g", { "font-size": size, "font-weight": weight, fill }, ...texts);
  return { node, width, height: lines.length > 0 ? lines.length * size * 1.35 + 6 : 0 };
}

function save(picture: SVGSVGElement, name: string): void {
  const file = new Blob([new XMLSerializer().serializeToString(picture), "\n"], { type: "image/svg+xml" });
  html("a", { href: URL.createObjectURL(file), download: `${name}.svg` }).click();
}

export function figure({ name, title, subtitle = "", legend = [], drawing }: Chart): HTMLElement {
  const roomForButton = 90;
  const parts = [
    paragraph(title, drawing.width - roomForButton, 19, "bold", ink),
    paragraph(subtitle, drawing.width, 14, "normal", quiet),
    legendOf(legend, drawing.width),
    drawing,
  ];
  let height = padding;
  const placed = parts.map((part) => {
    const group = svg("g", { transform: `translate(${padding},${height})` }, part.node);
    height += Math.ceil(part.height);
    return group;
  });
  const size = { width: drawing.width + 2 * padding, height: height + padding / 2 };
  const look = { "font-family": fontFamily, "font-size": fontSize, fill: ink, color: ink };
  const picture = svg(
    "svg",
    { ...size, ...look, viewBox: `0 0 ${size.width} ${size.height}`, role: "img", "aria-label": title },
    svg("rect", { ...size, rx: 8, fill: "white" }),
    ...placed,
  );
  return html(
    "figure",
    { "data-chart": name },
    picture,
    button("Save SVG", () => save(picture, name), { class: "save" }),
  );
}

/** Small multiples in rows: options for the plot, channels for its marks, and a heading over each panel. */
export function panelsOf(labels: string[], mostColumns: number, width: number) {
  const rows = Math.ceil(labels.length / mostColumns),
    columns = Math.ceil(labels.length / rows);
  const channels = {
    fx: ({ panel }: { panel: number }) => panel % columns,
    fy: ({ panel }: { panel: number }) => Math.floor(panel / columns),
  };
  const panels = labels.map((label, panel) => ({ label, panel }));
  const headings = Plot.text(panels, {
    ...channels,
    text: "label",
    frameAnchor: "top",
    lineAnchor: "bottom",
    dy: -7,
    fontWeight: "bold",
    fontSize: 14,
    lineWidth: width / columns / 17,
  });
  return { rows, columns, channels, panels, headings };
}
