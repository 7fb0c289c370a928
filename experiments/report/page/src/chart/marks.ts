import * as Plot from "@observablehq/plot";
import { svg } from "../dom";
import { ink } from "../palette";

/** Plot's own SVG leans on a style sheet, which drawing programs and LaTeX ignore, so only its marks are kept. */
export function marksOf(options: Plot.PlotOptions): SVGGElement {
  const made = Plot.plot({ color: { type: "identity" }, symbol: { type: "identity" }, ...options, figure: false });
  const marks = [...made.children].filter((child) => child.tagName !== "style");
  return svg("g", { fill: ink, "text-anchor": "middle" }, ...marks);
}
