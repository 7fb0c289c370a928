import { html, section } from "../dom";
import { chooseTimeUnits, counted, listed, number } from "../format";
import { groupBy } from "../lists";
import { costsOf, type Row, type Setting, sides, valuesOf, withParameters } from "../settings";
import { Charts } from "./charts";
import { Theory } from "./formula";
import { asGiven } from "./given";
import { sweptSettings } from "./layout";
import { markSheet } from "./marks";
import { keysUnder, rowsOf, shortenPrograms, type SweepData } from "./records";
import { PointTable } from "./table";

function tally(rows: Row[], noun: string): HTMLElement {
  const others = [...groupBy(rows, (row) => String(row.status))].filter(([status]) => status !== "ok");
  const text = listed(others.map(([status, members]) => `${number(members.length)} ${status}`));
  const isAlarming = others.some(([status]) => status === "failed");
  const rest = text && `, of which ${text}. The table gives the reasons; the charts leave them out`;
  return html("p", { class: isAlarming ? "alert" : "note" }, `${counted(rows.length, noun)}${rest}.`);
}

/** The name of a case tells points apart as a setting does. A program's n need not be the order of a matrix. */
function settingsOf(rows: Row[], data: SweepData): Setting[] {
  const meaning = rows.some((row) => row.program) ? "Problem size" : "Matrix order";
  const settings = withParameters(rows, [{ name: "case", kind: "name" }, ...data.settings]);
  return settings.map((setting) => ({
    ...setting,
    meaning: setting.name === "n" ? meaning : undefined,
    is_given: setting.name === "case" || setting.name in data.given_values,
  }));
}

/** Those that tell the points apart, all others that the experiment varies, and those that kept a point from running. */
function settingsInTable(ran: Row[], unran: Row[], settings: Setting[]): Setting[] {
  const swept = [ran, unran].flatMap((some) => sweptSettings(some, settings)).map(({ name }) => name);
  const hasOnlySides =
    settings.some(({ name, is_given }) => name === "n" && !is_given) && sides.some((side) => swept.includes(side));
  const usual = ["algorithm", "p", ...(hasOnlySides ? sides : ["n"]), ...swept];
  const isVaried = (setting: Setting) =>
    setting.is_given && !setting.is_incidental && valuesOf(ran, setting).filter((value) => value !== null).length > 1;
  const differs = ({ name }: Setting) =>
    ran.length > 0 && unran.some((row) => name in row && ran.every((other) => other[name] !== row[name]));
  return settings.filter((setting) => usual.includes(setting.name) || isVaried(setting) || differs(setting));
}

/** With `open`, the table can open a point as a run. */
export function sweepPage(data: SweepData, open?: (row: Row) => void): Node[] {
  const rows = rowsOf(data.records),
    settings = settingsOf(rows, data);
  shortenPrograms(rows);
  const ran = rows.filter((row) => row.status === "ok"),
    unran = rows.filter((row) => row.status !== "ok");
  chooseTimeUnits(costsOf(rows, settings));
  const formulas = keysUnder(ran, "formulas"),
    table = new PointTable(rows, settingsInTable(ran, unran, settings), formulas, new Theory(data.symbols), open);
  const drawn = asGiven({ rows: ran, settings }, data.given_values),
    points = { ran: drawn.rows, unran, settings: drawn.settings };
  const charts = ran.length > 0 ? new Charts(points, data, formulas, (theory) => table.show(theory)).nodes : [];
  return [
    html("h1", {}, data.title),
    html("p", { class: "lead" }, data.description),
    ...(data.marks ? [markSheet(data.marks)] : []),
    tally(rows, data.marks ? "run" : "point"),
    html("div", {}, ...charts),
    section("points", data.marks ? "Every run" : "Every point", table.node),
  ];
}
