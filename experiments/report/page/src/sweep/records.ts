import { distinct } from "../lists";
import { type Cell, type Row, type Setting, shortProgram } from "../settings";
import type { Definition } from "./formula";
import type { Marks } from "./marks";

/** Written by sweep_report.cpp, which describes the columns. */
export interface SweepData {
  kind: "sweep";
  title: string;
  description: string;
  first_chart: "time" | "speedup" | "efficiency" | "activity";
  /** The shell words after `meshmul sweep`. */
  command: string[];
  user_formulas: string[];
  settings: Setting[];
  /** The texts of the values that the experiment gave, by setting. */
  given_values: Partial<Record<string, string[]>>;
  symbols: Definition[];
  marks: Marks | null;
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

/** Unless their placeholders tell two programs apart. */
export function shortenPrograms(rows: Row[]): void {
  const programs = distinct(rows.flatMap((row) => row.program ?? []));
  if (distinct(programs.map(shortProgram)).length < programs.length) return;
  for (const row of rows) if (row.program) row.program = shortProgram(row.program);
}

/** The keys of a nested field, such as the formulas' names. */
export function keysUnder(rows: Row[], field: string): string[] {
  const keys = new Set<string>();
  for (const row of rows) for (const name in row) if (name.startsWith(`${field}.`)) keys.add(name);
  return [...keys].map((name) => name.slice(field.length + 1));
}

export const keyOf = (row: Row, settings: Setting[]) => JSON.stringify(settings.map(({ name }) => row[name]));
