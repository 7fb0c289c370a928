// The load on each link: as a map of the machine, and as a list of the busiest.
import * as Plot from "@observablehq/plot";
import { barAt, linearAxis, namedAxis } from "../../chart/axes";
import { figure } from "../../chart/figure";
import { drawPanels } from "../../chart/panels";
import { textWidth } from "../../chart/text";
import { menu } from "../../controls";
import { type Child, controls, html, note, replace } from "../../dom";
import { counted, number, seconds, someOf } from "../../format";
import { distinct, most } from "../../lists";
import { blue, vermilion } from "../../palette";
import type { Machine, Run } from "../data";
import { rounded } from "../shades";
import { drawMap, type Load, type Measure } from "./map";

const mostBars = 12;

const inSeconds = (time: number) => seconds(time, 3);
const timeInUse: Measure = { name: "Time in use", of: ([, , , , busy]) => busy, format: inSeconds };
/** The first that a run has is shown first, so the page opens on the links that the explanation names. */
const measures: Measure[] = [
  {
    name: "Time that the critical path lost",
    of: ([, , , , , pathLoss]) => pathLoss,
    format: inSeconds,
    superlative: "worst",
  },
  { name: "Words carried", of: ([, words]) => words, format: number },
  { name: "Messages carried", of: ([, , messages]) => messages, format: number },
  { name: "Time that its messages lost on their way", of: ([, , , delay]) => delay, format: inSeconds },
  timeInUse,
];

/** The heaviest first. Where all are equal, none is the busiest. */
function loadsOf({ links }: Machine, measure: Measure): Load[] {
  const amounts = links.map((link) => rounded(measure.of(link))),
    top = distinct(amounts).length > 1 ? most(amounts) : NaN;
  return links
    .map(([name, , , , , , ends], at) => ({
      name: name.replace("→", " → "),
      ends,
      amount: amounts[at] ?? 0,
      isBusiest: amounts[at] === top,
    }))
    .filter(({ amount }) => amount > 0)
    .sort((a, b) => b.amount - a.amount);
}

const nameOf = ({ name, topology }: Machine) => (topology ? `the ${name}` : name);

function verdict(loads: Load[], { format, superlative = "busiest" }: Measure): string {
  const names = loads.filter(({ isBusiest }) => isBusiest).map(({ name }) => name),
    amount = format(loads[0]?.amount ?? 0);
  if (names.length === 0) return `Every link drawn has the same load, ${amount}.`;
  return `The ${superlative} ${names.length > 1 ? "links are" : "link is"} ${someOf(names, 4)}, with ${amount}.`;
}

function busiestLinks(machine: Machine, loads: Load[], measure: Measure, run: Run): HTMLElement {
  const bars = loads.slice(0, mostBars),
    text = ({ amount }: Load) => measure.format(amount);
  const place = (_: Load, at: number) => at,
    fill = ({ isBusiest }: Load) => (isBusiest ? vermilion : blue);
  return figure({
    name: "busiest-links",
    title: `${measure.name}, for the ${measure.superlative ?? "busiest"} links of ${nameOf(machine)}`,
    settings: run.settings,
    notes: [verdict(loads, measure)],
    leftOut: [machine.used > bars.length && `the other ${counted(machine.used - bars.length, "link")} in use`],
    draw: (room) =>
      drawPanels(room, {
        x: { ...linearAxis(0, bars[0]?.amount ?? 1, "", measure.format), ticks: () => [] },
        y: namedAxis(
          bars.map(({ name }) => name),
          undefined,
          true,
        ),
        heights: [20 * bars.length, 28 * bars.length],
        marginRight: 10 + most(bars.map((bar) => textWidth(text(bar)))),
        marks: () => [
          Plot.rect(bars, { ...barAt(place), x1: 0, x2: "amount", fill }),
          Plot.text(bars, { x: "amount", y: place, text, textAnchor: "start", dx: 6 }),
        ],
      }),
  });
}

function chartsOf(machine: Machine, measure: Measure, run: Run): Child[] {
  const loads = loadsOf(machine, measure),
    { topology } = machine;
  const cables = loads.filter(({ ends }) => ends),
    unlisted = machine.used - machine.links.length;
  const map =
    topology &&
    cables.length > 0 &&
    figure({
      name: "machine",
      title: `${measure.name}, for each link of ${nameOf(machine)}`,
      settings: run.settings,
      notes: [verdict(loads, measure)],
      leftOut: [
        "links that have none of it",
        unlisted > 0 && `the ${counted(unlisted, "link")} in use that carry the fewest words`,
        cables.length < loads.length && "what passes inside a node, which the next chart has",
      ],
      draw: (room) => drawMap(room, topology, cables, measure),
    });
  return [map, (!map || loads.some(({ isBusiest }) => isBusiest)) && busiestLinks(machine, loads, measure, run)];
}

export function machineParts(machine: Machine, run: Run): Child[] {
  if (machine.used === 0) return [note("No message crosses a link in this run.")];
  // Where all links are equally fast, their time in use is their words over again.
  const speeds = distinct(machine.links.map(([, words, , , busy]) => rounded(busy / words)).filter(Number.isFinite));
  const offered = measures.filter(
    (measure) => machine.links.some((link) => measure.of(link) > 0) && (measure !== timeInUse || speeds.length > 1),
  );
  const charts = html("div", {});
  const draw = () => {
    const measure = offered.find(({ name }) => name === choice.value());
    if (measure) replace(charts, ...chartsOf(machine, measure, run));
  };
  const choice = menu(
    "Load",
    offered.map(({ name }) => name),
    draw,
  );
  draw();
  return [controls(choice.node), charts];
}
