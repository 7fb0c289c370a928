// The machine's nodes and switches, and between them a line for each direction of a link.
import type { Caption, Room } from "../../chart/figure";
import type { Key } from "../../chart/legend";
import { type Drawing, placed, textWidth } from "../../chart/text";
import { svg } from "../../dom";
import { counted, listed } from "../../format";
import { groupBy, range } from "../../lists";
import { blue, grey, ink, pale, purple, quiet, vermilion } from "../../palette";
import type { Ends, Link, Topology } from "../data";
import { shadesOf } from "../shades";
import { nodeCount, type Spot } from "../shapes";
import { type Geometry, geometryOf } from "./geometry";

export interface Load {
  name: string;
  ends?: Ends;
  amount: number;
  isBusiest: boolean;
}

export interface Measure {
  name: string;
  of: (link: Link) => number;
  format: (amount: number) => string;
  /** For the links that have most of it, if "busiest" would mislead. */
  superlative?: string;
}

const mostNodesDrawn = 4096,
  mostTangledLines = 3000,
  font = { size: 11 };

function ranksText(ranks: number[]): string {
  const [first = 0] = ranks,
    last = ranks.at(-1) ?? 0;
  return ranks.length > 2 && last - first === ranks.length - 1 ? `${first}–${last}` : listed(ranks.map(String), "unit");
}

function plate({ x, y }: Spot, text: string, fill: string, stroke: string, title: string): SVGElement {
  const width = Math.max(18, textWidth(text, font) + 6);
  return placed(
    x,
    y,
    svg("title", {}, title),
    svg("rect", { x: -width / 2, y: -8, width, height: 16, rx: 8, fill, stroke }),
    svg("text", { y: 4, class: "node" }, text),
  );
}

/** A node holds its number where there is room. Otherwise some are numbered, first those at the ends of `marked`. */
function nodeMarks(topology: Topology, { place, beside, spacing }: Geometry, marked: number[]) {
  const { shape, nodes, slow_nodes, switches = [] } = topology,
    count = nodeCount(shape);
  const ranksOn = groupBy(nodes.keys(), (rank) => nodes[rank]),
    widest = textWidth(String(count - 1), font) + 6;
  const holdsNumber = spacing >= Math.max(18, widest) + (beside ? 14 : 6);
  const isMapped = nodes.some((node, rank) => node !== rank),
    namesRanks = isMapped && spacing >= 48;
  const titleOf = (node: number) => {
    const ranks = ranksOn.get(node);
    return `node ${node}${ranks ? `, ${ranks.length > 1 ? "processors" : "processor"} ${ranksText(ranks)}` : ""}`;
  };
  const fillOf = (node: number) =>
    slow_nodes.includes(node) ? purple : nodes.length > 0 && !ranksOn.has(node) ? pale : "white";
  const numbered = (node: number, at: Spot) => plate(at, String(node), fillOf(node), quiet, titleOf(node));

  const marks = (count <= mostNodesDrawn ? range(count) : slow_nodes).flatMap((node) => {
    const { x, y } = place(node),
      ranks = namesRanks ? ranksOn.get(node) : undefined;
    const dot = {
      cx: x,
      cy: y,
      r: Math.max(1, Math.min(4, spacing / 6)),
      fill: fillOf(node),
      stroke: quiet,
      "stroke-width": 0.5,
    };
    const own = ranks
      ? [svg("text", { x: x + 9, y: y + 19, "text-anchor": "start", fill: blue }, `P${ranksText(ranks)}`)]
      : [];
    return [holdsNumber ? numbered(node, { x, y }) : svg("circle", dot, svg("title", {}, titleOf(node))), ...own];
  });
  const taken: Spot[] = [];
  if (!holdsNumber) {
    const stride = beside ? 2 ** Math.max(0, Math.ceil(Math.log2((widest + 2) / spacing))) : count;
    for (const node of [
      ...marked.filter((vertex) => vertex >= 0),
      ...range(Math.ceil(count / stride)).map((at) => at * stride),
    ]) {
      const { x, y } = beside?.(node) ?? { x: place(node).x, y: place(node).y - 12 };
      if (taken.some((other) => Math.abs(other.x - x) < widest - 2 && Math.abs(other.y - y) < (beside ? 11 : 17)))
        continue;
      taken.push({ x, y });
      marks.push(beside ? svg("text", { x, y: y + 4, class: "node" }, String(node)) : numbered(node, { x, y }));
    }
  }
  const hubs = switches.map(([id, name]) => plate(place(id), switches.length > 20 ? "" : name, pale, ink, name));
  const unnumbered = holdsNumber ? 0 : count - taken.length;
  return {
    node: svg("g", { "font-size": font.size, "text-anchor": "middle" }, ...marks, ...hubs),
    reading: namesRanks && "P5 marks where processor 5 sits.",
    leftOut: [
      unnumbered > 0 && `the numbers of ${counted(unnumbered, "node")}`,
      isMapped && !namesRanks && "which processors sit on a node, until you point at it",
    ],
  };
}

/** `loads` have the heaviest first. */
export function drawMap(
  room: Room,
  topology: Topology,
  loads: Load[],
  { format, superlative = "busiest" }: Measure,
): Drawing & Caption {
  const geometry = geometryOf(
    room,
    topology,
    loads.flatMap(({ ends }) => (ends ? [ends] : [])),
  );
  const drawn = loads.slice(0, geometry.isTangled ? mostTangledLines : undefined),
    top = drawn[0]?.amount ?? 1;
  const busiest = drawn.filter(({ isBusiest }) => isBusiest),
    others = drawn.filter(({ isBusiest }) => !isBusiest);
  const { shades, shadeOf } = shadesOf(
    others.map(({ amount }) => amount),
    format,
  );
  const widthOf = (amount: number) =>
      Math.max(1, geometry.stroke * (geometry.isTangled ? 0.6 : 1) * (0.25 + (0.5 * amount) / top)),
    heaviest = Math.max(busiest.length > 16 ? 1.5 : 4.5, geometry.stroke * (geometry.isTangled ? 0.75 : 1));
  const line = (ends: Ends | undefined, stroke: string, width: number, title: string) =>
    svg(
      "path",
      { d: ends && geometry.trace(ends), stroke, "stroke-width": +width.toFixed(1) },
      svg("title", {}, title),
    );
  const lineOf = ({ name, ends, amount, isBusiest }: Load) => {
    const { colour = grey, limit = top } = shadeOf(amount) ?? {};
    return line(
      ends,
      isBusiest ? vermilion : colour,
      isBusiest ? heaviest : widthOf(limit),
      `${name}: ${format(amount)}`,
    );
  };
  const slow = topology.slow_links.map((ends) => line(ends, purple, heaviest + 7, "a link with its own t_w"));
  const nodes = nodeMarks(
    topology,
    geometry,
    busiest.slice(0, 4).flatMap(({ ends }) => ends ?? []),
  );
  const node = svg(
    "g",
    {},
    svg("g", { fill: "none" }, ...slow),
    svg(
      "g",
      { fill: "none", class: "links" },
      ...others.reverse().map(lineOf),
      svg("g", { class: "busiest" }, ...busiest.map(lineOf)),
    ),
    nodes.node,
    ...geometry.headings.map(({ x, y, text }) =>
      svg("text", { x, y, "text-anchor": "middle", "font-size": 12, "font-weight": "bold" }, text),
    ),
  );
  const legend: Key[] = shades.map((shade) => ({
    ...shade,
    dash: "none",
    strokeWidth: Math.max(3, widthOf(shade.limit)),
  }));
  if (busiest.length > 0)
    legend.push({ label: `${format(top)}, the ${superlative}`, colour: vermilion, dash: "none", strokeWidth: 6 });
  if (slow.length + topology.slow_nodes.length > 0) legend.push({ label: "has a cost of its own", colour: purple });
  return {
    node,
    width: room.width,
    height: geometry.height,
    legend,
    notes: [...geometry.reading, nodes.reading],
    leftOut: [
      drawn.length < loads.length && `the ${counted(loads.length - drawn.length, "link")} with the least load`,
      ...nodes.leftOut,
    ],
  };
}
