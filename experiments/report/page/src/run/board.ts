// Where the step-through puts each processor, and each block inside it. It is the same in every frame.
import { fullWidth, textWidth } from "../chart";
import { number } from "../format";
import { distinct, groupBy, most, range } from "../lists";
import type { Steps, Tile } from "./data";
import { coordinatesOf, nodeCount, type Spot } from "./geometry";
import { matrixOf, shortName } from "./scene";

export const matrices = ["A", "B", "C"];
export const gutter = 30,
  headerHeight = 19,
  captionHeight = 19,
  valueHeight = 17,
  labelHeight = 20;
const inset = 5;

export interface Box extends Spot {
  rank: number;
  place: number[];
  layer: number;
  row: number;
  col: number;
}

export interface Board {
  width: number;
  height: number;
  boxes: Map<number, Box>;
  box: { width: number; height: number };
  chip: { width: number; height: number };
  /** How many blocks of each matrix a box has room for. */
  slots: number;
  /** Inside a box. */
  chipAt: (matrix: string, slot: number) => Spot;
  layers: (Spot & { text: string })[];
}

export const valueText = (value: number | null) =>
  value === null
    ? "?"
    : Number.isInteger(value) || Math.abs(value) >= 10
      ? number(value, 3)
      : value.toFixed(2).replace("-", "−");

function chipSize(tiles: Tile[]) {
  const label = 10 + most(distinct(tiles.map(shortName)).map((name) => textWidth(name, "bold 13px")));
  const cell =
    7 + most([0, ...tiles.flatMap(({ values = [] }) => values.map((value) => textWidth(valueText(value), "13px")))]);
  const rows = most(tiles.map(({ values = [], cols = 1 }) => values.length / cols)),
    cols = most(tiles.map((tile) => tile.cols ?? 0));
  return { width: Math.max(label, cols * cell + 4), height: labelHeight + rows * valueHeight + (rows > 0 ? 2 : 0) };
}

/** Blocks with numbers stand side by side, and bare names one above the other. */
function insideOfBox({ tiles, frames, corner }: Steps) {
  const chip = chipSize(tiles),
    hasValues = tiles.some(({ values }) => values);
  const counts = frames.map(({ held }) => {
    const groups = groupBy(held, ([rank, index = 0]) => `${rank} ${matrixOf(tiles[index] ?? { label: "" })}`);
    return most([1, ...[...groups.values()].map((entries) => distinct(entries.map(([, index]) => index)).length)]);
  });
  const slots = Math.min(most(counts), most(corner) <= 4 && most(counts) <= 4 ? 4 : 2);
  const [across, down] = hasValues ? [matrices.length, slots] : [slots, matrices.length];
  const blocksWidth = across * (chip.width + 3) - 3;
  const box = {
    width: Math.max(blocksWidth, hasValues ? 0 : 2 * chip.width - 14) + 2 * inset,
    height: headerHeight + down * (chip.height + 3) + captionHeight,
  };
  const chipAt = (matrix: string, slot: number) => {
    const [col, row] = hasValues ? [matrices.indexOf(matrix), slot] : [slot, matrices.indexOf(matrix)];
    return { x: (box.width - blocksWidth) / 2 + col * (chip.width + 3), y: headerHeight + row * (chip.height + 3) };
  };
  return { chip, box, slots, chipAt };
}

export function boardOf(steps: Steps): Board {
  const { grid, corner, layer_axis } = steps,
    inside = insideOfBox(steps),
    { box } = inside;
  const inLayers = (place: number[], flat: number) =>
    layer_axis === null
      ? [flat, ...place]
      : [place[layer_axis] ?? 0, ...place.filter((_, axis) => axis !== layer_axis)];
  const [layers = 1, rows = 1, cols = 1] = inLayers(corner, 1);
  const heading = layer_axis === null ? 0 : 26;
  const layerWidth = cols * (box.width + gutter) + gutter,
    layerHeight = rows * (box.height + gutter) + heading + 8;
  const layerRows = Math.ceil(layers / Math.max(1, Math.floor(1500 / layerWidth))),
    across = Math.ceil(layers / layerRows);
  const width = Math.max(fullWidth, across * layerWidth),
    left = (width - across * layerWidth) / 2;
  const origin = (layer: number) => ({
    x: left + (layer % across) * layerWidth + gutter,
    y: Math.floor(layer / across) * layerHeight,
  });

  const boxes = range(nodeCount(corner)).map((index): [number, Box] => {
    const place = coordinatesOf(index, corner),
      [layer = 0, row = 0, col = 0] = inLayers(place, 0),
      { x, y } = origin(layer);
    const rank = place.reduce((before, position, axis) => before * (grid[axis] ?? 1) + position, 0);
    return [
      rank,
      {
        rank,
        place,
        layer,
        row,
        col,
        x: x + col * (box.width + gutter),
        y: y + heading + gutter + row * (box.height + gutter),
      },
    ];
  });
  const headings = range(layer_axis === null ? 0 : layers).map((layer) => ({
    x: origin(layer).x,
    y: origin(layer).y + 22,
    text: layer_axis === 1 ? `Layer k = ${layer}` : `Layer ${layer}`,
  }));
  return { ...inside, width, height: layerRows * layerHeight, boxes: new Map(boxes), layers: headings };
}
