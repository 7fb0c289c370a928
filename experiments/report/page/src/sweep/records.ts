import { number, seconds, shortened } from "../format";
import { distinct } from "../lists";

export type Cell = string | number | boolean | null;
/** A record, with nested keys joined by a dot. What is null is absent. */
export type Row = Partial<Record<string, Cell>>;

export interface Setting {
  name: string;
  kind: "number" | "cost" | "name";
}

/** Written by sweep_report.cpp; record_columns.hpp describes the columns. */
export interface SweepData {
  kind: "sweep";
  title: string;
  description: string;
  /** The shell words after `meshmul sweep`. */
  command: string[];
  user_formulas: string[];
  settings: Setting[];
  records: { count: number; texts: string[]; columns: Record<string, string> };
}

export function rowsOf({ count, texts, columns }: SweepData["records"]): Row[] {
  const rows = Array.from({ length: count }, (): Row => ({}));
  const words: Partial<Record<string, Cell>> = { "-": null, y: true, n: false };
  const decode = (code: string) => (code in words ? words[code] : code[0] === "#" ? texts[+code.slice(1)] : +code);
  for (const [name, column] of Object.entries(columns)) {
    const codes = column.split(",");
    let cell: Cell | undefined = null;
    rows.forEach((row, at) => {
      if (codes[at]) cell = decode(codes[at]);
      if (cell !== null) row[name] = cell;
    });
  }
  return rows;
}

/** NaN where the record has no number. */
export function numberAt(row: Row, name: string): number {
  const cell = row[name];
  return typeof cell === "number" ? cell : NaN;
}

/** The keys of a nested field, such as the formulas' names. */
export function keysUnder(rows: Row[], field: string): string[] {
  const keys = new Set<string>();
  for (const row of rows) for (const name in row) if (name.startsWith(`${field}.`)) keys.add(name);
  return [...keys].map((name) => name.slice(field.length + 1));
}

/** Numbers in ascending order after null, and names in the order of the sweep. */
export function valuesOf(rows: Row[], { name, kind }: Setting): Cell[] {
  const values = distinct(rows.map((row) => row[name] ?? null));
  return kind === "name" ? values : values.sort((a, b) => Number(a ?? -1) - Number(b ?? -1));
}

export const keyOf = (row: Row, settings: Setting[]) => JSON.stringify(settings.map(({ name }) => row[name]));

export function valueText({ kind }: Setting, value: Cell | undefined): string {
  if (typeof value === "number") return kind === "cost" ? seconds(value) : number(value);
  if (typeof value === "boolean") return value ? "yes" : "no";
  return shortened(value?.replace(/(^|\s)\S*\//g, "$1") ?? "none", 48); // a file without its folder
}

const selfEvident = ["algorithm", "topology", "platform", "program", "switching"];
const engineNames: Partial<Record<string, string>> = {
  s4u: "simulated (s4u)",
  smpi: "simulated (smpi)",
  mpi: "real (mpi)",
};

/** Such as `fox`, `ring broadcast`, `no overlap` or `p = 64`. */
export function settingText(setting: Setting, value: Cell | undefined): string {
  const { name, kind } = setting,
    text = valueText(setting, value);
  if (value === true) return name;
  if (value === false || value === null || value === undefined) return `no ${name}`;
  if (kind !== "name") return `${name} = ${text}`;
  if (name === "engine") return engineNames[text] ?? text;
  if (name === "ports") return text === "one" ? "one port" : "all ports";
  return selfEvident.includes(name) ? text : `${text} ${name}`;
}

/** Settings that the row does not have go unsaid, unless it has none of them. */
export function labelOf(row: Row, settings: Setting[]): string {
  const present = settings.filter(({ name }) => name in row);
  return (present.length > 0 ? present : settings).map((setting) => settingText(setting, row[setting.name])).join(", ");
}
