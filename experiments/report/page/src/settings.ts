// The program's table of settings, and the words for their values.
import { listed, number, seconds, shortened } from "./format";
import { distinct } from "./lists";

export type Cell = string | number | boolean | null;
/** A record, with nested keys joined by a dot. What is null is absent. */
export type Row = Partial<Record<string, Cell>>;

/** Written by page.cpp. */
export interface Setting {
  name: string;
  kind: "number" | "cost" | "name";
  /** Its default, as a record has it. */
  usual?: Cell;
  /** It tells how an algorithm works, so the algorithms that do not take it have none. */
  is_variant?: boolean;
  /** It changes no time, as the file for the product does not. */
  is_incidental?: boolean;
  /** What an axis calls it, where that depends on the runs. */
  meaning?: string;
  /** The experiment names it. The others are at their defaults, or follow from those that it names. */
  is_given?: boolean;
  /** The page makes it out of these, which it then shows in their place. See sweep/given.ts. */
  stands_for?: string[];
}

export function flattened(record: object, prefix = ""): Row {
  const row: Row = {};
  for (const [name, value] of Object.entries(record) as [string, Cell | object][])
    if (typeof value !== "object") row[prefix + name] = value;
    else if (Array.isArray(value) && typeof value[0] === "string") row[prefix + name] = value.join("; ");
    else if (value && !Array.isArray(value)) Object.assign(row, flattened(value, `${prefix}${name}.`));
  return row;
}

/** A program's own parameters are settings like any other. They move up beside those, and join the table. */
export function withParameters(rows: Row[], settings: Setting[]): Setting[] {
  const prefix = "parameters.",
    names = new Set<string>();
  for (const row of rows)
    for (const key of Object.keys(row).filter((one) => one.startsWith(prefix))) {
      row[key.slice(prefix.length)] = row[key];
      names.add(key.slice(prefix.length));
    }
  const own = [...names].map((name): Setting => ({ name, kind: "number" }));
  return [...settings.filter(({ name }) => !names.has(name)), ...own];
}

/** NaN where the record has no number. */
export function numberAt(row: Row, name: string): number {
  const cell = row[name];
  return typeof cell === "number" ? cell : NaN;
}

/** Whether its time leaves out work that was not counted. */
export const isLowerBound = (row: Row) => "uncounted" in row;

export const timeText = (row: Row, digits?: number) =>
  (isLowerBound(row) ? "at least " : "") + seconds(numberAt(row, "time"), digits);

/** Such as ` over the same program at p = 1`. Records of earlier releases name none. */
export function overBaselines(rows: Row[]): string {
  const names = distinct(rows.flatMap((row) => row.baseline ?? [])).map(String);
  return names.length > 0 ? ` over ${listed(names, "disjunction")}` : "";
}

/** Numbers in ascending order after null, and names in the order of the sweep. */
export function valuesOf(rows: Row[], { name, kind }: Setting): Cell[] {
  const values = distinct(rows.map((row) => row[name] ?? null));
  return kind === "name" ? values : values.sort((a, b) => Number(a ?? -1) - Number(b ?? -1));
}

export const costsOf = (rows: Row[], settings: Setting[]) =>
  settings.filter(({ kind }) => kind === "cost").flatMap((setting) => valuesOf(rows, setting).map(Number));

export function valueText({ kind }: Setting, value: Cell | undefined): string {
  if (typeof value === "number") return kind === "cost" ? seconds(value) : number(value);
  if (typeof value === "boolean") return value ? "yes" : "no";
  return shortened(value?.replace(/(^|\s)\S*\/(?=\S)/g, "$1") ?? "none", 48); // the last part of a path
}

const selfEvident = ["case", "algorithm", "topology", "platform", "program", "switching"];
const phrases: Partial<Record<string, string>> = {
  "engine s4u": "simulated (s4u)",
  "engine smpi": "simulated (smpi)",
  "engine mpi": "real (mpi)",
  "ports one": "one port",
  "tables none": "no tables",
  "topology full": "fully connected",
};

/** Such as `fox`, `ring broadcast`, `no overlap` or `p = 64`. */
export function settingText(setting: Setting, value: Cell | undefined): string {
  const { name, kind } = setting,
    text = valueText(setting, value);
  if (value === true) return name;
  if (value === false || value === null || value === undefined) return `no ${name}`;
  if (setting.stands_for?.length === 1) return String(value);
  if (kind !== "name") return `${name} = ${text}`;
  const usual = selfEvident.includes(name) ? text : /^\d/.test(text) ? `${name} ${text}` : `${text} ${name}`;
  return phrases[`${name} ${text}`] ?? usual;
}

/** Without arguments such as `'{n}'`, whose values are settings of their own. Inside a word, the name stays. */
export const shortProgram = (program: Cell) =>
  String(program)
    .replace(/ '?\{\w+\}'?(?= |$)/g, "")
    .replace(/'?([^' ]*\{\w+\}[^' ]*)'?/g, (_, word: string) => word.replace(/\{(\w+)\}/g, "‹$1›"));

/** Settings that the row does not have go unsaid, unless it has none of them. */
export function labelOf(row: Row, settings: Setting[]): string {
  const present = settings.filter(({ name }) => name in row);
  return (present.length > 0 ? present : settings).map((setting) => settingText(setting, row[setting.name])).join(", ");
}

/** Such as `n = 128 to 4,096`, or `torus2d or mesh3d`. */
export function rangeText(setting: Setting, values: Cell[]): string {
  const [first, last] = [values[0], values.at(-1)];
  const texts = distinct(
    values.map((value) => settingText(setting, setting.name === "program" ? shortProgram(value) : value)),
  );
  if (texts.length > 1 && setting.kind !== "name")
    return `${settingText(setting, first)} ${texts.length > 2 ? "to" : "or"} ${valueText(setting, last)}`;
  if (texts.length > 1 && typeof first === "boolean") return `${setting.name} in some runs`;
  if (texts.length > 4) return `${texts.length} values of ${setting.name}`;
  const end = ` ${setting.name}`;
  return texts.every((text) => text.endsWith(end))
    ? texts.map((text) => text.slice(0, -end.length)).join(" or ") + end
    : texts.join(" or ");
}

/** The settings that the rows ran with, but for defaults and for those that the chart shows in some other way. */
export function settingsText(rows: Row[], settings: Setting[], shown: string[] = [], held: string[] = []): string {
  const repeatsN = (name: string) => sides.includes(name) && rows.every((row) => (row[name] ?? row.n) === row.n);
  const replaced = settings.flatMap(({ stands_for = [] }) => stands_for);
  const texts = settings.flatMap((setting) => {
    const { name, kind, usual, is_incidental } = setting;
    if (shown.includes(name) || replaced.includes(name) || repeatsN(name)) return [];
    const values = valuesOf(rows, setting).filter((value) => value !== null);
    const isTelling = values.some((value) => value !== usual || (kind === "cost" && value) || name === "network");
    // Among products of other shapes, only a square one has an n.
    const isStray = name === "n" && rows.some((row) => "rows" in row && !("n" in row));
    const isNoise = is_incidental || isStray || (name === "shape" && values.length > 1);
    return values.length > 0 && (held.includes(name) || (isTelling && !isNoise)) ? rangeText(setting, values) : [];
  });
  return texts.join(", ");
}

/** The settings that give the matrices' sides. */
export const sides = ["rows", "inner", "cols"];

/** Only runs of one problem can be ranked. */
export const problemOf = (row: Row) => sides.map((side) => row[side] ?? row.n).join();
