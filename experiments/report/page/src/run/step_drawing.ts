import { type Drawing, type Key, textWidth } from "../chart";
import { svg } from "../dom";
import { groupBy } from "../lists";
import { blue, green, grey, ink, quiet, vermilion } from "../palette";
import { isStraight, pathsOf } from "./arrows";
import { type Board, type Box, labelHeight, matrices, valueHeight, valueText } from "./board";
import type { Tile } from "./data";
import { blockName, caption, fullName, matrixOf, type Part, type Scene, shortName } from "./scene";

const mostFreeArrows = 12;
const looks: Partial<Record<string, { strong: string; light: string }>> = {
  A: { strong: vermilion, light: "#fbe3d0" },
  B: { strong: blue, light: "#d6e9f5" },
  C: { strong: green, light: "#d4efe7" },
};
const lookOf = (matrix: string) => looks[matrix] ?? { strong: grey, light: "white" };

export const stepLegend: Key[] = matrices.map((matrix) => ({
  label: `block of ${matrix}`,
  colour: lookOf(matrix).strong,
}));

function chip(board: Board, matrix: string, slot: number, name: string, tiles: Tile[], isActive: boolean): SVGElement {
  const { x, y } = board.chipAt(matrix, slot),
    { width, height } = board.chip,
    { strong, light } = lookOf(matrix);
  const { values = [], cols = 1 } = (tiles.length === 1 && tiles[0]) || {};
  const numbers = values.map((value, at) => {
    const place = {
      x: (((at % cols) + 1) * (width - 4)) / cols - 1,
      y: labelHeight + 13 + Math.floor(at / cols) * valueHeight,
    };
    return svg("text", { ...place, "text-anchor": "end", class: "value" }, valueText(value));
  });
  return svg(
    "g",
    { transform: `translate(${x},${y})`, class: "block", "data-name": name, fill: isActive ? "white" : ink },
    svg("title", {}, tiles.map(fullName).join(", ")),
    svg("rect", { width, height, rx: 3, fill: isActive ? strong : light }),
    svg("text", { x: width / 2, y: 14.5, "text-anchor": "middle", "font-weight": "bold" }, name),
    ...numbers,
  );
}

function chipsOf(board: Board, { held, operands, sends }: Part): SVGElement[] {
  const active = new Set([...operands, ...sends.flatMap(({ tiles }) => tiles)].map(blockName));
  const isActive = (tile: Tile) => active.has(blockName(tile));
  return [...groupBy(held, matrixOf)].flatMap(([matrix, tiles]) => {
    if (tiles.length > board.slots) tiles.sort((a, b) => Number(isActive(b)) - Number(isActive(a)));
    const named = tiles.slice(0, tiles.length > board.slots ? board.slots - 1 : undefined),
      rest = tiles.slice(named.length);
    const chips = named.map((tile, slot) => chip(board, matrix, slot, shortName(tile), [tile], isActive(tile)));
    return rest.length > 0
      ? [...chips, chip(board, matrix, named.length, `+${rest.length}`, rest, rest.some(isActive))]
      : chips;
  });
}

function processorBox(board: Board, { rank, place, x, y }: Box, part: Part, isChosen: boolean): SVGElement {
  const { width, height } = board.box,
    foot = caption(part);
  const footSize = Math.min(13, (13 * (width - 6)) / textWidth(foot, "13px"));
  return svg(
    "g",
    { transform: `translate(${x},${y})`, class: "processor", "data-rank": rank },
    svg("rect", {
      width,
      height,
      rx: 5,
      fill: "white",
      stroke: isChosen ? ink : grey,
      "stroke-width": isChosen ? 3 : 1,
    }),
    svg("text", { x: 6, y: 14, "font-size": 12, fill: quiet }, `P${rank}`),
    svg("text", { x: width - 6, y: 14, "font-size": 12, fill: quiet, "text-anchor": "end" }, `(${place.join(",")})`),
    ...chipsOf(board, part),
    svg(
      "text",
      { x: width / 2, y: height - 6, "text-anchor": "middle", "font-size": footSize, class: "caption" },
      foot,
    ),
  );
}

function arrowHeads(): SVGElement {
  const size = { viewBox: "0 0 10 10", refX: 8, refY: 5, markerWidth: 4.5, markerHeight: 4.5, orient: "auto" };
  const heads = matrices.map((matrix) =>
    svg(
      "marker",
      { id: `head-${matrix}`, ...size },
      svg("path", { d: "M0,0L10,5L0,10z", fill: lookOf(matrix).strong }),
    ),
  );
  return svg("defs", {}, ...heads);
}

/** Arrows that cut across other boxes are faint when there are many, except the chosen processor's. */
function arrowsOf(board: Board, { transfers }: Scene, chosen: number | undefined): SVGElement[] {
  const arrows = [...groupBy(transfers, ({ from, to }) => `${from} ${to}`).values()].flatMap(([first]) => {
    const from = board.boxes.get(first.from),
      to = board.boxes.get(first.to),
      [tile] = first.tiles;
    return from && to && tile ? { from, to, matrix: matrixOf(tile) } : [];
  });
  const isCrowded = arrows.filter((arrow) => !isStraight(arrow)).length > mostFreeArrows;
  return [...pathsOf(arrows, board)].map(([arrow, d]) => {
    const { from, to, matrix } = arrow,
      isChosen = from.rank === chosen || to.rank === chosen;
    return svg("path", {
      d,
      fill: "none",
      stroke: lookOf(matrix).strong,
      "stroke-width": isChosen ? 3 : 2,
      "marker-end": `url(#head-${matrix})`,
      opacity: isCrowded && !isChosen && !isStraight(arrow) ? 0.2 : 1,
      "pointer-events": "none",
      class: "arrow",
      "data-way": `${from.rank} ${to.rank}`,
    });
  });
}

export function drawScene(board: Board, scene: Scene, chosen: number | undefined): Drawing {
  const node = svg(
    "g",
    { "font-size": 13 },
    arrowHeads(),
    ...board.layers.map(({ x, y, text }) =>
      svg("text", { x, y, "font-size": 17, "font-weight": "bold", class: "layer" }, text),
    ),
    ...[...board.boxes.values()].map((box) => processorBox(board, box, scene.partOf(box.rank), box.rank === chosen)),
    ...arrowsOf(board, scene, chosen),
  );
  return { node, width: board.width, height: board.height };
}
