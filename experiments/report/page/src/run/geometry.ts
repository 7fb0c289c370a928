// Where a topology's nodes and links lie on the page.
import { fullWidth } from "../chart";
import type { Ends, Topology } from "./data";

export interface Spot {
  x: number;
  y: number;
}

export interface Geometry {
  height: number;
  /** Between neighbouring nodes. */
  spacing: number;
  place: (node: number) => Spot;
  /** An SVG path for one direction of a link. */
  trace: (link: Ends) => string;
  headings: (Spot & { text: string })[];
  reading: string;
}

export const nodeCount = (shape: number[]) => shape.reduce((product, side) => product * side, 1);

/** Row-major. */
export const coordinatesOf = (index: number, shape: number[]) =>
  shape.map((side, axis) => Math.floor(index / nodeCount(shape.slice(axis + 1))) % side);

const point = ({ x, y }: Spot) => `${x.toFixed(1)},${y.toFixed(1)}`;

/** Each direction bends to its own side, so the two do not cover each other. */
export function arc(from: Spot, to: Spot, bend: number): string {
  const middle = { x: (from.x + to.x) / 2 + bend * (to.y - from.y), y: (from.y + to.y) / 2 - bend * (to.x - from.x) };
  return `M${point(from)}Q${point(middle)} ${point(to)}`;
}

/** Layers of rows and columns, side by side as far as that draws them larger. */
function lattice(layers: number, rows: number, cols: number) {
  const gap = layers > 1 ? 1.6 : 1;
  const spacingWith = (across: number) =>
    Math.min(
      90,
      fullWidth / (across * (cols + gap)),
      (layers > 8 ? 1000 : 680) / (Math.ceil(layers / across) * (rows + gap)),
    );
  let across = layers;
  for (let fewer = layers - 1; fewer >= 1; --fewer) if (spacingWith(fewer) > spacingWith(across)) across = fewer;
  const spacing = spacingWith(across),
    left = (fullWidth - spacing * (across * (cols + gap) - gap - 1)) / 2;
  const top = layers > 1 ? 22 : 0;
  const at = (layer: number, row: number, col: number): Spot => ({
    x: left + spacing * ((layer % across) * (cols + gap) + col),
    y: top + spacing * (Math.floor(layer / across) * (rows + gap) + row + 0.8),
  });
  return { spacing, at, height: top + spacing * (Math.ceil(layers / across) * (rows + gap) - gap + 0.7) };
}

/** A direction of a link is the half of it that leaves its sender, so a link that wraps round needs no long line. */
function grid({ shape, name }: Topology): Geometry {
  const sides = shape.length === 3 ? shape : [1, ...shape],
    [layers = 1, rows = 1, cols = 1] = sides;
  const { spacing, at, height } = lattice(layers, rows, cols);
  const place = (node: number) => at(...(coordinatesOf(node, sides) as [number, number, number]));
  const trace = ([from, to]: Ends) => {
    const target = coordinatesOf(to, sides),
      start = place(from);
    const [depth = 0, down = 0, right = 0] = coordinatesOf(from, sides).map((position, axis) => {
      const step = (target[axis] ?? 0) - position;
      return Math.abs(step) > 1 ? -Math.sign(step) : step;
    });
    const end = {
      x: start.x + spacing * (0.48 * right + 0.4 * depth),
      y: start.y + spacing * (0.48 * down - 0.4 * depth),
    };
    return `M${point(start)}L${point(end)}`;
  };
  const headings = Array.from({ length: layers > 1 && layers <= 36 ? layers : 0 }, (_, layer) => {
    const { x, y } = at(layer, -0.55, (cols - 1) / 2);
    return { x, y: y - 4, text: `layer ${layer}` };
  });
  const reading = [
    "Each half of a link is the direction that leaves the node beside it.",
    name.startsWith("torus") && "Halves that stick out at an edge wrap round.",
    layers > 1 && "Slanting halves lead to the next layer (up) and the one before (down).",
  ];
  return { height, spacing, place, trace, headings, reading: reading.filter(Boolean).join(" ") };
}

const arcReading = "Each direction of a link is an arc that bends to the left of its way.";

function hypercube({ shape }: Topology): Geometry {
  const rows = 2 ** Math.floor(shape.length / 2),
    cols = nodeCount(shape) / rows;
  const { spacing, at, height } = lattice(1, rows, cols),
    margin = 0.06 * spacing * Math.max(0, cols - 8);
  const place = (node: number) => {
    const { x, y } = at(0, Math.floor(node / cols), node % cols);
    return { x, y: y + margin };
  };
  const trace = ([from, to]: Ends) => arc(place(from), place(to), 0.26);
  const reading = `A node's high bits give its row and its low bits its column. ${arcReading}`;
  return { height: height + 2 * margin, spacing, place, trace, headings: [], reading };
}

function circle({ shape, name }: Topology): Geometry {
  const nodes = nodeCount(shape),
    radius = Math.min(300, 60 + 12 * nodes),
    centre = radius + 35;
  const place = (node: number) => {
    const angle = (2 * Math.PI * node) / nodes;
    return { x: fullWidth / 2 + radius * Math.sin(angle), y: centre - radius * Math.cos(angle) };
  };
  const spacing = Math.min(90, (2 * Math.PI * radius) / nodes);
  const trace = ([from, to]: Ends) => arc(place(from), place(to), name === "ring" ? Math.max(0.3, 12 / spacing) : 0.1);
  return { height: 2 * centre, spacing, place, trace, headings: [], reading: arcReading };
}

export function geometryOf(topology: Topology): Geometry {
  if (topology.name === "hypercube") return hypercube(topology);
  return topology.shape.length === 1 ? circle(topology) : grid(topology);
}
