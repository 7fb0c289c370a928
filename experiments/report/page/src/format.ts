import { definitions } from "./definitions";

const formats: Intl.NumberFormat[] = [];
/** Making a format takes a hundred times as long as using it. */
const formatWith = (digits: number) =>
  (formats[digits] ??= new Intl.NumberFormat(
    "en-US",
    digits > 0 ? { maximumSignificantDigits: digits } : { maximumFractionDigits: 0 },
  ));

export function number(value: number, digits = 4): string {
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-4)) return value.toExponential(digits - 1).replace(/\.?0+e/, "e");
  const whole = Number.isInteger(value) || size >= 10 ** digits;
  return formatWith(whole ? 0 : digits)
    .format(value + 0)
    .replace("-", "−");
}

export const counted = (count: number, noun: string) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

const timeUnits = [
  ["s", 1],
  ["ms", 1e-3],
  ["µs", 1e-6],
  ["ns", 1e-9],
  ["ps", 1e-12],
] as const;

let inTextbookUnits = false;

export function chooseTimeUnits(costs: number[]): void {
  inTextbookUnits = costs.some((cost) => cost >= definitions.textbook_cost);
}

/** The largest unit in which the time is at least 1. */
export function timeUnit(time: number): { name: string; size: number } {
  const fitting = timeUnits.filter(([name]) => !inTextbookUnits || name !== "ms");
  const reached = (unit: number) => Math.abs(time) >= (inTextbookUnits && unit === 1 ? 1e-3 : unit) * (1 - 1e-9);
  const [name, size] = fitting.find(([, unit]) => reached(unit)) ?? ["ps", 1e-12];
  return { name, size };
}

export function seconds(time: number, digits = 4): string {
  if (time === 0) return "0";
  const { name, size } = timeUnit(time);
  return `${number(time / size, digits)} ${name}`;
}

export const signed = (value: number, text: string) => (value > 0 ? `+${text}` : text);
export const percent = (fraction: number, digits = 3) => `${number(100 * fraction, digits)}%`;

/** A numeric field of a record, as the table of results describes it. */
export function resultColumn(name: string): { name: string; label: string; format: (value: number) => string } {
  const { unit, label = name } = definitions.columns[name] ?? {};
  return { name, label, format: unit === "seconds" ? seconds : unit === "share" ? percent : number };
}

/** By how much a time exceeds a formula's, with mere rounding taken as nothing. */
export function relativeError(time: number, formula: number): number {
  const error = time / formula - 1;
  return time === formula || Math.abs(error) < 1e-9 ? 0 : error;
}

export const shortened = (text: string, length: number) =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

export const listed = (items: string[], type: Intl.ListFormatType = "conjunction") =>
  new Intl.ListFormat("en-GB", { type }).format(items);

/** The first few, and how many more there are. */
export const someOf = (items: string[], count: number) =>
  listed(items.length > count + 1 ? [...items.slice(0, count), `${number(items.length - count)} more`] : items);

export const sentence = (text: string) => `${text.charAt(0).toUpperCase()}${text.slice(1).replace(/\.$/, "")}.`;
