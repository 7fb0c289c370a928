import * as Plot from "@observablehq/plot";
import { svg } from "../dom";
import { marksOf } from "./marks";
import { type Drawing, fitted, placed, textWidth } from "./text";

/** A symbol, a line, or else a patch of colour. */
export interface Key {
  label: string;
  colour: string;
  symbol?: Plot.SymbolName;
  /** Only the outline of the symbol or the patch. */
  hollow?: boolean;
  dash?: string;
  strokeWidth?: number;
}

const lineHeight = 20;

export const keysOf = (colours: Record<string, string>): Key[] =>
  Object.entries(colours).map(([label, colour]) => ({ label, colour }));

function swatch({ colour, symbol, hollow, dash, strokeWidth = 2 }: Key): SVGElement {
  if (dash) return svg("path", { d: "M0,8h26", stroke: colour, "stroke-width": strokeWidth, "stroke-dasharray": dash });
  const paint = hollow ? { fill: "none", stroke: colour } : { fill: colour };
  if (!symbol) return svg("rect", { x: 1, y: 1, width: 14, height: 14, rx: 2, "stroke-width": strokeWidth, ...paint });
  const dot = Plot.dot([0], { frameAnchor: "middle", x: null, y: null, symbol, r: hollow ? 6.5 : 5.5, ...paint });
  return marksOf({ width: 16, height: 16, margin: 0, marks: [dot] });
}

export function legendOf(keys: Key[], width: number): Drawing {
  const node = svg("g", { "aria-label": "legend" });
  let x = 0,
    y = 0;
  for (const key of keys) {
    const indent = key.dash ? 31 : 20,
      label = fitted(key.label, width - indent),
      length = indent + textWidth(label);
    if (x > 0 && x + length > width) [x, y] = [0, y + lineHeight];
    node.append(placed(x, y, swatch(key), svg("text", { x: indent, y: 12.5 }, label)));
    x += length + 16;
  }
  return { node, width, height: keys.length > 0 ? y + lineHeight + 2 : 0 };
}
