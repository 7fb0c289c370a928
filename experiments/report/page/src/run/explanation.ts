// The run's time beside its formulas, and the causes of the difference.
import * as Plot from "@observablehq/plot";
import { barAt, namedAxis, timeAxis } from "../chart/axes";
import { figure } from "../chart/figure";
import { keysOf } from "../chart/legend";
import { type Area, drawPanels } from "../chart/panels";
import { textWidth } from "../chart/text";
import { type Child, html, note, table } from "../dom";
import { listed, number, percent, relativeError, seconds, signed } from "../format";
import { least, most, sum } from "../lists";
import { activityColours, blue, green, grey, quiet, termColours, textOn, vermilion } from "../palette";
import { numberAt, type Row, timeText } from "../settings";
import { meanTimes, pathTimes } from "../terms";
import { typeset } from "../typeset";
import type { Explanation, Gap, Run, RunData } from "./data";

function formulaTable(row: Row, names: string[]): Child {
  const rows = names.map((name) => {
    const time = numberAt(row, `formulas.${name}`),
      error = relativeError(numberAt(row, "time"), time);
    const why = name === "exact" && row.no_exact_because;
    return [
      name,
      why ? `no closed form: ${why}` : typeset(String(row[`formula_texts.${name}`])),
      Number.isFinite(time) ? seconds(time, 6) : "none",
      Number.isFinite(error) && signed(error, percent(error)),
    ];
  });
  return rows.length > 0 && table(["Formula", "Text", "Time", "The run is off by"], rows, 2);
}

/** Such as "The run takes 2 ms: 75% for arithmetic and 25% for words." */
function headline(row: Row, explanation?: Explanation): string {
  const total = numberAt(row, "time"),
    { other, ...costs } = pathTimes(row);
  const others = explanation?.departures.map(({ name, time }) => [name, time] as const) ?? [
    ["other causes", other] as const,
  ];
  const terms = [...Object.entries(costs), ...others]
    .filter(([, time]) => Math.abs(time) > 1e-9 * total)
    .sort(([, a], [, b]) => b - a);
  const shareOf = (time: number) => (time < total / 100 ? "under 1%" : percent(Math.round((100 * time) / total) / 100));
  // A term below zero would leave the others more than the whole.
  const shares = terms.some(([, time]) => time < 0) ? [] : terms.map(([term, time]) => `${shareOf(time)} for ${term}`);
  return `The run takes ${timeText(row)}${shares.length > 0 ? `: ${listed(shares)}` : ""}.`;
}

function timeSplit({ row, settings }: Run): Child {
  const total = numberAt(row, "time"),
    colours: Record<string, string> = { ...termColours, ...activityColours, communicating: "#f3cf80" };
  const bars = Object.entries({ "Critical path": pathTimes(row), "Average processor": meanTimes(row) })
    .map(([name, times]) => ({
      name,
      parts: Object.entries(times).filter(([, time]) => Math.abs(time) > 1e-9 * total),
    }))
    .filter(({ parts }) => parts.length > 0);
  const pieces = bars.flatMap(({ parts }, y) =>
    parts.map(([part, time]) => {
      const title = `${part} ${seconds(time)} (${percent(time / total)})`;
      return { y, part, time, title, colour: colours[part] ?? grey };
    }),
  );
  type Piece = (typeof pieces)[number];
  if (pieces.length === 0) return undefined;
  const reach = (sign: number) =>
    bars.map(({ parts }) => sum(parts.map(([, time]) => time).filter((time) => sign * time > 0)));
  const [low, high] = [least(reach(-1)), most(reach(1))];
  const marks = (_: number, { width }: Area) => {
    const label = ({ time, title, part }: Piece) =>
      [title, part].find((text) => textWidth(text) + 10 < (Math.abs(time) / (high - low)) * width) ?? "";
    const stacked = { x: "time", y: "y" };
    return [
      Plot.rect(pieces, { ...Plot.stackX(stacked), ...barAt(({ y }: Piece) => y), fill: "colour", title: "title" }),
      Plot.text(pieces, Plot.stackX({ ...stacked, text: label, fill: ({ colour }: Piece) => textOn(colour) })),
    ];
  };
  const y = namedAxis(
    bars.map(({ name }) => name),
    undefined,
    true,
  );
  return figure({
    name: "time-split",
    title: "Where the time goes",
    settings,
    legend: keysOf(Object.fromEntries(pieces.map(({ part, colour }) => [part, colour]))),
    draw: (room) =>
      drawPanels(room, { x: timeAxis(low, high), y, heights: [38 * bars.length, 38 * bars.length], marks }),
  });
}

const causeNames: Partial<Record<string, string>> = {
  formula: "terms the formula leaves out",
  imbalance: "uneven blocks",
  overlap: "overlap between steps",
};

/** From the formula to the run, one cause at a time. */
function waterfall({ row, settings }: Run, { terms }: Gap, formula: NonNullable<Explanation["formula"]>): HTMLElement {
  const simulated = numberAt(row, "time");
  let reached = formula.time;
  const steps = terms.map(({ cause, time }) => ({
    label: causeNames[cause] ?? cause.replaceAll("_", " "),
    from: reached,
    to: (reached += time),
    colour: time > 0 ? vermilion : green,
    text: Math.abs(time) > 1e-9 * simulated ? signed(time, seconds(time)) : "0",
  }));
  const total = (label: string, to: number, colour: string) => ({ label, from: 0, to, colour, text: seconds(to, 6) });
  const bars = [total(`formula ${formula.name}`, formula.time, grey), ...steps, total("simulated", simulated, blue)];
  const ends = bars.map(({ to }) => to),
    place = (_: unknown, at: number) => at;
  const marks = () => [
    Plot.rect(bars, { ...barAt(place), x1: "from", x2: "to", fill: "colour" }),
    Plot.ruleX(bars, { ...barAt(place), x: "to", stroke: quiet, inset: -3 }),
    Plot.text(bars, {
      y: place,
      x: ({ from, to }: { from: number; to: number }) => Math.max(from, to),
      text: "text",
      textAnchor: "start",
      dx: 6,
      className: "amounts",
    }),
  ];
  return figure({
    name: "gap",
    title: `From the formula ${formula.name} to the simulated time`,
    settings,
    draw: (room) =>
      drawPanels(room, {
        x: { ...timeAxis(Math.min(0, least(ends)), most(ends)), hasGrid: true },
        y: namedAxis(
          bars.map(({ label }) => label),
          undefined,
          true,
        ),
        heights: [28 * bars.length, 28 * bars.length],
        marginRight: 10 + most(bars.map(({ text }) => textWidth(text))),
        marks,
      }),
  });
}

function causes(run: Run, explanation: Explanation, gap?: Gap | null): Child[] {
  const { formula, coefficients, phases, links } = explanation,
    [verdict, ...reasons] = explanation.sentences;
  const counts = coefficients.map((count) => [
    typeset(count.cost),
    formula?.linear && count.formula !== null ? number(count.formula, 6) : "–",
    number(count.path, 6),
  ]);
  const phaseRows = phases.map((phase) => [
    phase.name,
    ...[phase.time, phase.baseline, phase.contention].map((time) => seconds(time)),
  ]);
  const linkRows = links.map((link) => [link.name, link.phase, number(link.messages), seconds(link.time)]);
  return [
    !!gap && html("p", { class: "lead" }, html("b", {}, verdict)),
    !!formula && html("p", {}, `The formula ${formula.name} is `, typeset(formula.text)),
    ...reasons.map((reason) => html("p", {}, reason)),
    !gap && note(verdict ?? ""), // without a formula it only adds counts to the headline
    (gap && formula && numberAt(run.row, "time") > 0 && waterfall(run, gap, formula)) || undefined,
    html(
      "div",
      { class: "pair" },
      counts.length > 0 && table(["Coefficient of", "In the formula", "On the critical path"], counts),
      phases.length > 0 && table(["Phase", "On the critical path", "Idealised", "Contention"], phaseRows),
    ),
    formula?.linear === false && note("The formula is not a sum of the costs, so it has no coefficients."),
    links.length > 0 &&
      table(["Link that delayed the critical path", "Phase", "Messages sharing it", "Time lost"], linkRows, 2),
  ];
}

/** The time and where it goes come first, and then how it compares with the formulas. */
export function explanationParts(run: Run, { record, explanation, gap }: RunData): Child[] {
  return [
    html("p", { class: "headline" }, headline(run.row, explanation)),
    timeSplit(run),
    ...(explanation ? causes(run, explanation, gap) : []),
    formulaTable(run.row, Object.keys(record.formulas ?? {})),
  ];
}
