// The machine, with the load on each link.
import * as Plot from "@observablehq/plot";
import { figure, fullWidth, type Key, plot, textWidth } from "../chart";
import { type Child, controls, html, note, replace, select, svg } from "../dom";
import { counted, number, seconds, shortened } from "../format";
import { distinct, most, range } from "../lists";
import { blue, grey, ink, pale, quiet, vermilion } from "../palette";
import type { Ends, Machine, Topology } from "./data";
import { type Geometry, geometryOf, nodeCount } from "./geometry";

const mostNodesDrawn = 4096,
  mostArcs = 3000,
  classes = 6,
  mostBars = 12;

interface Link {
  link: Ends | string;
  name: string;
  load: number;
}

interface Measure {
  name: string;
  of: (link: Machine["links"][number]) => number;
  format: (load: number) => string;
}

const measures: [Measure, ...Measure[]] = [
  { name: "Words carried", of: ([, words]) => words, format: number },
  { name: "Messages carried", of: ([, , messages]) => messages, format: number },
  {
    name: "Time that its messages lost on their way",
    of: ([, , , delay]) => delay,
    format: (delay) => seconds(delay, 3),
  },
];

/** A few loads get a class each, and more are put into equal ranges. Heavier is both darker and wider. */
function classesOf(links: Link[], measure: Measure, spacing: number) {
  const loads = distinct(links.map(({ load }) => +load.toPrecision(9))).sort((a, b) => a - b),
    top = loads.at(-1) ?? 1;
  const unit = 10 ** Math.floor(Math.log10(top / classes)),
    width = unit * Math.ceil(top / classes / unit);
  const isExact = loads.length <= classes,
    limits = isExact ? loads : range(Math.ceil(top / width)).map((at) => Math.min(top, width * (at + 1)));
  const shade = Plot.scale({ color: { scheme: "viridis", domain: [0, 1], range: [0.88, 0] } });
  const keys = limits.map((limit, at) => ({
    label: `${isExact ? "" : "up to "}${measure.format(limit)}`,
    colour: shade.apply(limits.length === 1 ? 0.7 : at / (limits.length - 1)) as string,
    dash: "none",
    strokeWidth: Math.max(1.2, Math.min(11, spacing / 5) * (0.3 + (0.7 * limit) / top)),
  }));
  return { keys, keyOf: (load: number) => keys[limits.findIndex((limit) => load <= limit * (1 + 1e-8))] };
}

function nodeMarks({ shape, nodes, slow_nodes }: Topology, { place, spacing }: Geometry): SVGElement[] {
  const radius = Math.max(1, Math.min(17, spacing * 0.23)),
    ranks = new Map(nodes.map((node, rank) => [node, rank]));
  return (nodeCount(shape) <= mostNodesDrawn ? range(nodeCount(shape)) : slow_nodes).map((node) => {
    const { x, y } = place(node),
      rank = ranks.get(node),
      isSlow = slow_nodes.includes(node);
    const isIdle = nodes.length > 0 && rank === undefined;
    const look = {
      fill: isSlow ? vermilion : isIdle ? pale : "white",
      stroke: isIdle ? grey : quiet,
      "stroke-width": radius > 4 ? 1 : 0.4,
    };
    return svg(
      "g",
      {
        transform: `translate(${x.toFixed(1)},${y.toFixed(1)})`,
        "text-anchor": "middle",
        "font-size": radius * (node > 99 ? 0.95 : 1.1),
      },
      svg("title", {}, `node ${node}${rank === undefined ? "" : `, processor ${rank}`}`),
      svg("circle", { r: radius, ...look }),
      radius >= 8 && svg("text", { dy: "0.35em", fill: isSlow ? "white" : isIdle ? grey : ink }, String(node)),
      radius >= 10 &&
        rank !== undefined &&
        rank !== node &&
        svg(
          "text",
          { x: 0.75 * radius, y: 1.7 * radius, "text-anchor": "start", "font-size": 11, fill: blue },
          `P${rank}`,
        ),
    );
  });
}

function machineMap(machine: Machine, topology: Topology, all: Link[], measure: Measure): Child[] {
  const geometry = geometryOf(topology),
    hasArcs = ["hypercube", "full"].includes(topology.name);
  const links = all.slice(0, hasArcs ? mostArcs : undefined).reverse();
  const { keys, keyOf } = classesOf(links, measure, geometry.spacing * (hasArcs ? 0.3 : 1));
  const line = (link: Ends, colour: string, width: number, title: string) =>
    svg("path", { d: geometry.trace(link), stroke: colour, "stroke-width": width }, svg("title", {}, title));
  const lines = links.flatMap(({ link, name, load }) => {
    const key = keyOf(load);
    return typeof link === "string" || !key
      ? []
      : line(link, key.colour, key.strokeWidth, `${name}: ${measure.format(load)}`);
  });
  const slow = topology.slow_links.map((link) =>
    line(link, vermilion, 7 + (keys.at(-1)?.strokeWidth ?? 0), "a link with its own t_w"),
  );
  const node = svg(
    "g",
    {},
    svg("g", { fill: "none" }, ...slow),
    svg("g", { fill: "none", class: "links" }, ...lines),
    svg("g", {}, ...nodeMarks(topology, geometry)),
    ...geometry.headings.map(({ x, y, text }) =>
      svg("text", { x, y, "text-anchor": "middle", "font-size": 13, "font-weight": "bold" }, text),
    ),
  );
  const legend: Key[] = keys.map((key) => ({ ...key, strokeWidth: Math.max(4, key.strokeWidth) }));
  if (slow.length + topology.slow_nodes.length > 0) legend.push({ label: "has a cost of its own", colour: vermilion });
  const isMapped = topology.nodes.some((place, rank) => place !== rank) && geometry.spacing >= 44;
  const subtitle = `${geometry.reading} Links with none are left out.${isMapped ? " P5 marks where processor 5 sits." : ""}`;
  const drawing = { node, width: fullWidth, height: geometry.height };
  return [
    figure({
      name: "machine",
      title: `${measure.name}, for each link of the ${machine.name}`,
      subtitle,
      legend,
      drawing,
    }),
    (links.length < all.length || machine.links.length < machine.used) &&
      note(`Only the ${number(links.length)} busiest of the ${number(machine.used)} links in use are drawn.`),
  ];
}

function busiestLinks(machine: Machine, all: Link[], measure: Measure): HTMLElement {
  const links = all.slice(0, mostBars),
    names = links.map(({ name }) => name),
    label = (name: string) => shortened(name, 40);
  const drawing = plot({
    width: fullWidth,
    height: 10 + 24 * links.length,
    marginRight: 110,
    marginTop: 4,
    marginBottom: 4,
    marginLeft: 20 + most(names.map((name) => textWidth(label(name)))),
    x: { axis: null },
    y: { domain: names, label: null, tickSize: 0, tickFormat: label },
    marks: [
      Plot.barX(links, { x: "load", y: "name", fill: blue }),
      Plot.text(links, {
        x: "load",
        y: "name",
        text: ({ load }: Link) => measure.format(load),
        textAnchor: "start",
        dx: 6,
      }),
    ],
  });
  const subtitle = `${measure.name}, of the ${counted(machine.used, "link")} in use on ${machine.name}.`;
  return figure({ name: "busiest-links", title: "The busiest links", subtitle, drawing });
}

export function machineParts(machine: Machine): Child[] {
  if (machine.used === 0) return [note("No message crosses a link in this run.")];
  const offered = measures.filter((measure) => machine.links.some((link) => measure.of(link) > 0)),
    chart = html("div", {});
  const draw = (index: number) => {
    const measure = offered[index] ?? measures[0],
      { topology } = machine;
    const links = machine.links
      .map((entry): Link => {
        const [link] = entry;
        return { link, name: typeof link === "string" ? link : link.join(" → "), load: measure.of(entry) };
      })
      .filter(({ load }) => load > 0)
      .sort((a, b) => b.load - a.load);
    replace(
      chart,
      ...(topology ? machineMap(machine, topology, links, measure) : [busiestLinks(machine, links, measure)]),
    );
  };
  draw(0);
  return [
    controls(
      select(
        "Load",
        offered.map(({ name }) => name),
        0,
        draw,
      ),
    ),
    chart,
  ];
}
