// Where a machine's nodes and links lie on the page. Its shape and its switches decide, and never its name.
import type { Room } from "../../chart/figure";
import { extremesOf, groupBy, most, range, sum } from "../../lists";
import type { Ends, Topology } from "../data";
import { coordinatesOf, nodeCount, point, type Spot } from "../shapes";

export interface Geometry {
  height: number;
  /** Between neighbouring nodes. */
  spacing: number;
  /** The width of the heaviest line. */
  stroke: number;
  place: (node: number) => Spot;
  /** Where a node's number goes when the node is too small to hold it. */
  beside?: (node: number) => Spot;
  /** An SVG path for one direction of a link. */
  trace: (link: Ends) => string;
  /** Whether its lines cross, so that thousands of them would be a blot. */
  isTangled: boolean;
  headings: (Spot & { text: string })[];
  reading: string[];
}

/** Each direction bends to its own side by `depth`, so the two do not cover each other. */
function arc(from: Spot, to: Spot, depth: (length: number) => number): string {
  const length = Math.hypot(to.x - from.x, to.y - from.y),
    bend = (2 * depth(length)) / length;
  const middle = { x: (from.x + to.x) / 2 + bend * (to.y - from.y), y: (from.y + to.y) / 2 - bend * (to.x - from.x) };
  return `M${point(from)}Q${point(middle)} ${point(to)}`;
}
const arcReading = "Each direction of a link is an arc that bends to the left of its way.";

/** Layers of rows and columns, with as many layers side by side as draws them largest. */
function lattice(room: Room, layers: number, rows: number, cols: number, margin: number) {
  const heading = layers > 1 && layers <= 36 ? 18 : 0,
    down = (across: number) => Math.ceil(layers / across);
  const spacingWith = (across: number) =>
    Math.min(90, room.width / (across * (cols + margin)), (room.height / down(across) - heading) / (rows + margin));
  const [, across = 1] = extremesOf(
    range(layers).map((fewer) => layers - fewer),
    spacingWith,
  );
  const spacing = spacingWith(across),
    [width, height] = [spacing * (cols + margin), heading + spacing * (rows + margin)];
  const at = (layer: number, row: number, col: number): Spot => ({
    x: (room.width - across * width) / 2 + (layer % across) * width + spacing * (col + (1 + margin) / 2),
    y: Math.floor(layer / across) * height + heading + spacing * (row + (1 + margin) / 2),
  });
  return { spacing, at, height: down(across) * height, hasHeadings: heading > 0 };
}

/** A direction of a link is the half of it that leaves its sender, so a link that wraps round needs no long line. */
function grid(room: Room, shape: number[], links: Ends[]): Geometry {
  const outer = shape.slice(0, -2),
    [rows = 1, cols = 1] = shape.slice(-2);
  const { spacing, at, height, hasHeadings } = lattice(
    room,
    nodeCount(outer),
    rows,
    cols,
    outer.length > 0 ? 0.5 : 0.1,
  );
  const place = (node: number) => at(Math.floor(node / (rows * cols)), Math.floor(node / cols) % rows, node % cols);
  const stepsOf = ([from, to]: Ends) => {
    const target = coordinatesOf(to, shape);
    return coordinatesOf(from, shape).map((position, axis) => (target[axis] ?? 0) - position);
  };
  // The last axis points right and the one before it down. The others slant upwards, each at its own angle.
  const slants = outer.map((_, axis) => (axis % 2 === 0 ? -1 : -3) / 4 + (axis < 2 ? 0 : (-1) ** (axis >> 1) / 9));
  const angles = [...slants, 0.5, 0].map((turn) => turn * Math.PI);
  const trace = (link: Ends) => {
    const steps = stepsOf(link),
      axis = steps.findIndex(Boolean);
    const step = steps[axis] ?? 0,
      reach = spacing * (axis < outer.length ? 0.56 : 0.48) * (Math.abs(step) > 1 ? -Math.sign(step) : step);
    const { x, y } = place(link[0]),
      angle = angles[axis] ?? 0;
    return `M${point({ x, y })}L${point({ x: x + reach * Math.cos(angle), y: y + reach * Math.sin(angle) })}`;
  };
  const headings = range(hasHeadings ? nodeCount(outer) : 0).map((layer) => {
    const { x, y } = at(layer, -0.6, (cols - 1) / 2);
    return { x, y: y - 4, text: `layer ${coordinatesOf(layer, outer).join(",")}` };
  });
  const reading = ["Each half of a link is the direction that leaves the node beside it."];
  if (links.some((link) => stepsOf(link).some((step) => Math.abs(step) > 1)))
    reading.push("Halves that stick out at an edge wrap round.");
  if (outer.length > 0) reading.push("Slanting halves lead to the next layer (up) and the one before (down).");
  if (outer.length > 1) reading.push("Each number of a layer has its own slant.");
  return { height, spacing, stroke: Math.min(10, spacing / 5), place, trace, isTangled: false, headings, reading };
}

function hypercube(room: Room, axes: number): Geometry {
  const rows = 2 ** Math.floor(axes / 2),
    cols = 2 ** axes / rows;
  const { spacing, at, height } = lattice(room, 1, rows, cols, Math.max(0.2, 0.13 * cols - 0.7));
  const place = (node: number) => at(0, Math.floor(node / cols), node % cols);
  const trace = ([from, to]: Ends) => arc(place(from), place(to), (length) => 0.13 * length);
  const reading = ["A node's high bits give its row and its low bits its column.", arcReading];
  return { height, spacing, stroke: Math.min(4.5, spacing / 12), place, trace, isTangled: true, headings: [], reading };
}

/** How far each switch is from the nodes, and the mean of the nodes below it. */
function switchPlaces(links: Ends[]): Map<number, { level: number; among: number }> {
  const places = new Map<number, { level: number; among: number }>();
  const among = (vertex: number) => (vertex >= 0 ? vertex : places.get(vertex)?.among);
  const cables = links.flatMap(([a, b]): Ends[] => [
    [a, b],
    [b, a],
  ]);
  for (let level = 1; ; ++level) {
    const upwards = cables.filter(([from, to]) => among(from) !== undefined && among(to) === undefined);
    if (upwards.length === 0) return places;
    for (const [vertex, own] of groupBy(upwards, ([, to]) => to))
      places.set(vertex, { level, among: sum(own.map(([from]) => among(from) ?? 0)) / own.length });
  }
}

/** The nodes stand in a circle, with any switches inside it and the topmost in the middle. */
function circle(room: Room, nodes: number, links: Ends[]): Geometry {
  const margin = 42,
    radius = Math.min(Math.min(room.width, room.height) / 2 - margin, 60 + 12 * nodes);
  const switches = switchPlaces(links),
    levels = [...switches.values()].map(({ level }) => level);
  const top = most(levels) + (levels.filter((level) => level === most(levels)).length > 1 ? 1 : 0);
  const at = (node: number, distance: number) => {
    const angle = (2 * Math.PI * node) / nodes;
    return { x: room.width / 2 + distance * Math.sin(angle), y: radius + margin - distance * Math.cos(angle) };
  };
  const place = (vertex: number) => {
    const inner = switches.get(vertex);
    return inner ? at(inner.among, radius * Math.sqrt(1 - inner.level / top) * 0.8) : at(vertex, radius);
  };
  const spacing = Math.min(90, (2 * Math.PI * radius) / nodes),
    isRing = switches.size === 0 && links.every(([from, to]) => [1, nodes - 1].includes(Math.abs(from - to)));
  const depth = (length: number) =>
    isRing ? Math.max(9, 0.15 * length) : switches.size > 0 ? Math.min(6, 1 + spacing / 7) : 0.05 * length;
  return {
    height: 2 * (radius + margin),
    spacing,
    stroke: Math.min(isRing ? 7 : 4.5, spacing / (isRing ? 4 : 7)),
    place,
    beside: (node) => at(node, radius + 26),
    trace: ([from, to]) => arc(place(from), place(to), depth),
    isTangled: !isRing && switches.size === 0,
    headings: [],
    reading: [arcReading],
  };
}

export function geometryOf(room: Room, { shape, switches = [] }: Topology, links: Ends[]): Geometry {
  if (switches.length > 0 || shape.length < 2) return circle(room, nodeCount(shape), links);
  return shape.length > 2 && shape.every((side) => side === 2)
    ? hypercube(room, shape.length)
    : grid(room, shape, links);
}
