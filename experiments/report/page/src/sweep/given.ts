// What the experiment gave, where the records' numbers alone would hide it: `n = 64*p`, or the matrices' shapes.
import { evaluate, type Symbols } from "../expression";
import { number, relativeError } from "../format";
import { distinct, groupBy } from "../lists";
import { numberAt, type Row, type Setting, settingText, sides, valuesOf } from "../settings";
import { expressionPrefix } from "./formula";
import { keyOf, type SweepData } from "./records";

interface Table {
  rows: Row[];
  settings: Setting[];
}

const isExpression = (text: string) => Number.isNaN(Number(text));

function gives(text: string, row: Row, { name, kind }: Setting): boolean {
  const numbers = Object.fromEntries(Object.entries(row).filter(([, cell]) => typeof cell === "number")) as Symbols;
  const value = evaluate(text, row.program ? { ...numbers, q: Math.sqrt(numberAt(row, "p")) } : numbers),
    own = numberAt(row, name);
  return relativeError(own, value) === 0 || (kind === "number" && own === Math.round(value));
}

/** Names each row's series by the text that gave its value. Where strong and weak scaling cross, a run is in both. */
function withExpressions({ rows, settings }: Table, setting: Setting, texts: string[]): Table {
  const name = `${setting.name} as given`,
    expressions = texts.filter(isExpression),
    numbers = new Set(texts.map(Number));
  const sourcesOf = (row: Row) => [
    ...(numbers.has(numberAt(row, setting.name)) ? [""] : []),
    ...expressions.filter((text) => gives(text, row, setting)),
  ];
  // Another case's expression may meet a run by chance, but then it gives none of its peers alone.
  const peersOf = (row: Row) => JSON.stringify([row.case, row.algorithm, row.program]);
  const keyFor = (row: Row, text: string) => peersOf(row) + (text || String(row[setting.name]));
  const sources = new Map(rows.map((row) => [row, sourcesOf(row)]));
  const sure = new Set(
    [...sources].flatMap(([row, [text, ...more]]) => (text === undefined || more.length > 0 ? [] : keyFor(row, text))),
  );
  if (![...sources.values()].some(([first]) => first)) return { rows, settings };
  const named = [...sources].flatMap(([row, all]) => {
    if (!(setting.name in row)) return [row];
    const own = all.filter((text) => sure.has(keyFor(row, text))),
      [first = all[0] ?? "", ...more] = own;
    const fieldsFor = (text: string): Row => ({
      [name]: text ? `${setting.name} = ${text}` : settingText(setting, row[setting.name]),
      ...(text && setting.kind === "cost" && { [expressionPrefix + setting.name]: text }),
    });
    const copies = more.map((text) => ({ ...row, ...fieldsFor(text) }));
    return [Object.assign(row, fieldsFor(first)), ...copies];
  });
  const own: Setting = { name, kind: "name", meaning: setting.meaning, is_given: true, stands_for: [setting.name] };
  return { rows: named, settings: settings.flatMap((one) => (one === setting ? [own, one] : [one])) };
}

/** Sides that change together, as from case to case, are one setting. */
function withShapes({ rows, settings }: Table): Table {
  const own = settings.filter(({ name }) => sides.includes(name)),
    counts = own.map((side) => valuesOf(rows, side).length);
  const areCrossed = groupBy(rows, (row) => keyOf(row, own)).size === counts.reduce((a, b) => a * b, 1);
  if (areCrossed || !rows.every((row) => sides.every((side) => side in row))) return { rows, settings };
  const name = sides.join("×"),
    shapeOf = (row: Row) => sides.map((side) => number(numberAt(row, side))).join("×");
  return {
    rows: rows.map((row) => ({ ...row, [name]: shapeOf(row) })),
    settings: [{ name, kind: "name", is_given: true, stands_for: ["n", ...sides] }, ...settings],
  };
}

/** The rows and the settings that the charts are made of. */
export function asGiven(table: Table, given: SweepData["given_values"]): Table {
  for (const setting of table.settings.filter(({ kind }) => kind !== "name")) {
    const texts = given[setting.name] ?? [];
    // A case that leaves out a side takes n for it.
    const all = texts.length > 0 && sides.includes(setting.name) && given.n ? distinct([...texts, "n"]) : texts;
    if (all.some(isExpression)) table = withExpressions(table, setting, all);
  }
  const areSidesNumbers = sides.every((side) => given[side]?.some(isExpression) === false);
  return areSidesNumbers && !given.n ? withShapes(table) : table;
}
