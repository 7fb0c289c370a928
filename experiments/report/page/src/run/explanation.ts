// The run's time beside its formulas, and the causes of the difference.
import * as Plot from "@observablehq/plot";
import { figure, fullWidth, keysOf, plot, textWidth } from "../chart";
import { type Child, html, note, table } from "../dom";
import { number, percent, relativeError, seconds, signed } from "../format";
import { least, most } from "../lists";
import { activityColours, blue, green, grey, ink, quiet, termColours, vermilion } from "../palette";
import { pathTimes } from "../terms";
import { type Explanation, fieldOf, type Gap, type RunRecord } from "./data";
import { timeScale } from "./time_scale";

export function formulaTable(record: RunRecord): Child {
  const rows = Object.entries(record.formulas).map(([name, time]) => {
    const error = time === null ? NaN : relativeError(record.time, time);
    const why = name === "exact" && record.no_exact_because;
    return [
      name,
      why ? `no closed form: ${why}` : html("code", {}, record.formula_texts[name]),
      time === null ? "none" : seconds(time, 6),
      Number.isFinite(error) && signed(error, percent(error)),
    ];
  });
  return rows.length > 0 && table(["Formula", "Text", "Time", "The run is off by"], rows, 2);
}

export function timeSplit(record: RunRecord): Child {
  const field = (name: string) => fieldOf(record, name);
  const mean = { computing: field("compute_time"), communicating: field("comm_time"), idle: field("idle_time") };
  const colours: Record<string, string> = { ...termColours, ...activityColours, communicating: "#f3cf80" };
  const pieces = Object.entries({ "Critical path": pathTimes(field), "Average processor": mean })
    .flatMap(([bar, times]) =>
      Object.entries(times).map(([part, time]) => ({ bar, part, time, colour: colours[part] })),
    )
    .filter(({ time }) => Math.abs(time) > 1e-9 * record.time)
    .map((piece) => ({
      ...piece,
      title: `${piece.part} ${seconds(piece.time)} (${percent(piece.time / record.time)})`,
    }));
  if (pieces.length === 0) return undefined;
  const bars = [...new Set(pieces.map(({ bar }) => bar))];
  const label = ({ time, title, part }: (typeof pieces)[number]) =>
    [title, part].find((text) => textWidth(text) + 10 < (time / record.time) * (fullWidth - 170)) ?? "";
  const stacked = { x: "time", y: "bar" };
  const drawing = plot({
    width: fullWidth,
    height: 55 + 42 * bars.length,
    marginLeft: 145,
    marginRight: 25,
    marginTop: 4,
    marginBottom: 48,
    x: timeScale(record.time),
    y: { domain: bars, label: null, tickSize: 0, padding: 0.2 },
    color: { type: "identity" },
    marks: [
      Plot.barX(pieces, { ...stacked, fill: "colour", title: "title" }),
      Plot.text(
        pieces,
        Plot.stackX({
          ...stacked,
          text: label,
          fill: ({ colour }: { colour: string }) => ([blue, vermilion, green].includes(colour) ? "white" : ink),
        }),
      ),
    ],
  });
  const legend = keysOf(Object.fromEntries(pieces.map(({ part, colour = grey }) => [part, colour])));
  return figure({ name: "time-split", title: "Where the time goes", legend, drawing });
}

const causeNames: Partial<Record<string, string>> = {
  formula: "terms the formula leaves out",
  imbalance: "uneven blocks",
  overlap: "overlap between steps",
};

/** From the formula to the run, one cause at a time. */
function waterfall(record: RunRecord, { terms }: Gap, formula: Explanation["formula"]): HTMLElement {
  let reached = formula.time;
  const causes = terms.map(({ cause, time }) => ({
    label: causeNames[cause] ?? cause,
    from: reached,
    to: (reached += time),
    colour: time > 0 ? vermilion : green,
    text: Math.abs(time) > 1e-9 * record.time ? signed(time, seconds(time)) : "0",
  }));
  const total = (label: string, to: number, colour: string) => ({ label, from: 0, to, colour, text: seconds(to, 6) });
  const bars = [total(`formula ${formula.name}`, formula.time, grey), ...causes, total("simulated", record.time, blue)];
  const ends = bars.map(({ to }) => to),
    labels = bars.map(({ label }) => label);
  const drawing = plot({
    width: fullWidth,
    height: 55 + 29 * bars.length,
    marginLeft: 215,
    marginRight: 110,
    marginTop: 4,
    marginBottom: 48,
    x: { ...timeScale(most(ends)), domain: [Math.min(0, least(ends)), most(ends)], grid: true },
    y: { domain: labels, label: null, tickSize: 0, padding: 0.2 },
    color: { type: "identity" },
    marks: [
      Plot.barX(bars, { y: "label", x1: "from", x2: "to", fill: "colour" }),
      Plot.tickX(bars, { y: "label", x: "to", stroke: quiet, inset: -3 }),
      Plot.text(bars, {
        y: "label",
        x: ({ from, to }: { from: number; to: number }) => Math.max(from, to),
        text: "text",
        textAnchor: "start",
        dx: 7,
        className: "amounts",
      }),
    ],
  });
  return figure({
    name: "gap",
    title: `From the formula ${formula.name} to the simulated time`,
    subtitle: formula.text,
    drawing,
  });
}

export function explanationParts(record: RunRecord, gap: Gap, explanation: Explanation): Child[] {
  const {
    sentences: [verdict, ...reasons],
    formula,
    coefficients,
    phases,
    links,
  } = explanation;
  const counts = coefficients.map((count) => [
    count.cost,
    formula.linear && count.formula !== null ? number(count.formula, 6) : "–",
    number(count.path, 6),
  ]);
  const phaseRows = phases.map((phase) => [
    phase.name,
    ...[phase.time, phase.baseline, phase.contention].map((time) => seconds(time)),
  ]);
  const linkRows = links.map((link) => [link.name, link.phase, number(link.messages), seconds(link.time)]);
  return [
    html("p", { class: "lead" }, html("b", {}, verdict)),
    ...reasons.map((reason) => html("p", {}, reason)),
    record.time > 0 && waterfall(record, gap, formula),
    html(
      "div",
      { class: "pair" },
      html("div", {}, table(["Coefficient of", "In the formula", "On the critical path"], counts)),
      html("div", {}, table(["Phase", "On the critical path", "Idealised", "Contention"], phaseRows)),
    ),
    !formula.linear && note("The formula is not a sum of the costs, so it has no coefficients."),
    links.length > 0 &&
      table(["Link that delayed the critical path", "Phase", "Messages sharing it", "Time lost"], linkRows, 2),
  ];
}
