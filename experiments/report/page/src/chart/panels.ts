// The layout of every chart that has axes: one panel or many, with margins measured from the labels.
import * as Plot from "@observablehq/plot";
import { svg } from "../dom";
import { most, range } from "../lists";
import type { Axis } from "./axes";
import type { Room } from "./figure";
import { marksOf } from "./marks";
import { type Drawing, fitted, paragraph, placed, textWidth, wrapped } from "./text";

/** The part of a panel that lies between its axes. */
export interface Area {
  width: number;
  height: number;
}

export interface Panels {
  x: Axis;
  y: Axis;
  /** One for each panel. */
  headings?: string[];
  /** The least and the greatest height of the area. It takes what fits between them. */
  heights: [least: number, most: number];
  leastWidth?: number;
  /** For marks that stand outside the area. */
  marginTop?: number;
  marginRight?: number;
  marks: (panel: number, area: Area) => Plot.Markish[];
}

const labelSize = 20,
  gap = 8,
  leastSlant = (35 * Math.PI) / 180;

/** The ticks whose labels do not collide, where a label takes `sizeOf` pixels along the axis. */
function spacedTicks(axis: Axis, length: number, usual: number, sizeOf: (text: string) => number): number[] {
  const scale = Plot.scale({ x: { ...axis.scale, range: [0, length] } }),
    kept: number[] = [];
  const apart = (a: number, b: number) =>
    Math.abs(Number(scale.apply(a)) - Number(scale.apply(b))) >= (sizeOf(axis.text(a)) + sizeOf(axis.text(b))) / 2;
  for (const tick of axis.ticks(Math.max(2, length / usual))) {
    const last = kept.at(-1);
    if (axis.isNamed || last === undefined || apart(last, tick)) kept.push(tick);
  }
  return kept;
}

function bottomAxis(axis: Axis, width: number, left: number) {
  const ticks = spacedTicks(axis, width, 90, (text) => textWidth(text) + 10);
  const text = (tick: number) => fitted(axis.text(tick), 150),
    widest = most([0, ...ticks.map((tick) => textWidth(text(tick)))]);
  const isSlanted = axis.isNamed && widest + 6 > width / ticks.length;
  // Steep enough for the first name to end inside the picture.
  const reach = (left + width / ticks.length / 2 - gap) / textWidth(text(ticks[0] ?? 0)),
    slant = isSlanted ? Math.max(leastSlant, Math.acos(Math.min(1, reach))) : 0;
  return {
    mark: Plot.axisX({ ticks, text, label: null, tickRotate: (-slant * 180) / Math.PI, tickSize: 4 }),
    grid: axis.hasGrid ? Plot.gridX(ticks) : null,
    height: ticks.length === 0 ? 4 : 24 + widest * Math.sin(slant),
  };
}

/** A long name takes two lines. */
function sideText(axis: Axis, width: number) {
  return (tick: number) => {
    const [first = "", ...rest] = wrapped(axis.text(tick), width);
    return rest.length > 0 ? `${first}\n${fitted(rest.join(" "), width)}` : first;
  };
}

export function drawPanels(room: Room, panels: Panels): Drawing & { area: Area & { left: number; top: number } } {
  const { x, y, headings = [""], heights, leastWidth = 200, marginTop = 6 } = panels;
  const text = sideText(y, room.width * 0.36),
    widthOf = (axis: Axis, label: Axis["text"]) => most([0, ...axis.ticks(12).map((tick) => textWidth(label(tick)))]);
  const left = (y.label ? labelSize : 0) + widthOf(y, text) + 10;
  const right =
    panels.marginRight ??
    (x.isNamed ? gap : Math.max(gap, Math.min(65, widthOf(x, x.text) / 2) - (x.scale.inset ?? 0)));
  const rows = Math.ceil(headings.length / Math.max(1, Math.floor((room.width - left) / leastWidth))),
    columns = Math.ceil(headings.length / rows);
  const pitch = (room.width - left) / columns,
    width = pitch - right;

  const bottom = bottomAxis(x, width, left);
  const titles = headings.map((heading) => paragraph(heading, width, { weight: "bold" })),
    top = most(titles.map(({ height }) => height)) + marginTop;
  const offered = (room.height - labelSize) / rows - top - bottom.height,
    area = { width, height: Math.max(heights[0], Math.min(heights[1], offered)) };
  const ticks = spacedTicks(y, area.height, 45, () => 15),
    rowHeight = top + area.height + bottom.height;

  const node = svg("g", {});
  for (const panel of range(headings.length)) {
    const marks = marksOf({
      width: left + pitch,
      height: rowHeight,
      marginLeft: left,
      marginRight: right,
      marginTop: top,
      marginBottom: bottom.height,
      x: { ...x.scale, axis: null },
      y: { ...y.scale, axis: null },
      marks: [
        bottom.grid,
        y.hasGrid ? Plot.gridY(ticks) : null,
        bottom.mark,
        panel % columns === 0 ? Plot.axisY({ ticks, text, label: null, tickSize: y.isNamed ? 0 : 4 }) : null,
        ...panels.marks(panel, area),
      ],
    });
    const title = placed(left, 2, titles[panel]?.node ?? svg("g", {}));
    node.append(placed((panel % columns) * pitch, Math.floor(panel / columns) * rowHeight, title, marks));
  }
  const height = rows * rowHeight,
    centred = { "text-anchor": "middle" };
  if (x.label)
    node.append(
      svg("text", { ...centred, x: (left + room.width - right) / 2, y: height + 13, class: "x-label" }, x.label),
    );
  if (y.label)
    node.append(
      svg(
        "text",
        { ...centred, transform: `translate(12,${(top + height - bottom.height) / 2}) rotate(-90)` },
        y.label,
      ),
    );
  return { node, width: room.width, height: height + (x.label ? labelSize : 0), area: { ...area, left, top } };
}
