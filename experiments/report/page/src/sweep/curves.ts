import { range } from "../lists";
import { between, evaluate, formulaText, type Symbols, symbolsBetween, symbolsOf } from "./formula";
import { numberAt, type Row } from "./records";
import type { Horizontal } from "./scales";
import type { Series } from "./view";

/** A formula's value somewhere along the axis. */
export interface Sample {
  x: number;
  time: number;
  symbols: Symbols;
  /** Idle ones included. */
  processors: number;
}

function sampleAt(row: Row, x: number, text: string, costs: Symbols): Sample {
  const symbols = symbolsOf(row, costs);
  return { x, time: evaluate(text, symbols), symbols, processors: numberAt(row, "p") };
}

function samplesBetween(from: Sample, to: Sample, text: string, count: number): Sample[] {
  return range(count).map((at) => {
    const fraction = (at + 1) / (count + 1),
      symbols = symbolsBetween(from.symbols, to.symbols, fraction);
    const processors = between(from.processors, to.processors, fraction);
    return { x: between(from.x, to.x, fraction), time: evaluate(text, symbols), symbols, processors };
  });
}

/** The lines of one formula for one series. They pass through the formula's value at each of its points. */
export function curvesOf(series: Series, formula: string, costs: Symbols, axis: Horizontal): Sample[][] {
  const curve: Sample[] = [],
    stretches: Sample[][] = [],
    detail = Math.floor(40 / series.rows.length);
  let lastText: string | undefined;
  for (const row of series.rows) {
    const text = formulaText(row, formula);
    if (text === undefined) continue;
    const stretch = axis.stretch(row, series),
      last = curve.at(-1);
    if (stretch) {
      stretches.push(stretch.map((x) => sampleAt(row, x, text, costs)));
      continue;
    }
    const sample = sampleAt(row, axis.place(row, series), text, costs);
    // A rounding inside the text would turn the stretch between two points into stairs that no run has.
    if (last && text === lastText && !/ceil|floor/.test(text))
      curve.push(...samplesBetween(last, sample, text, detail));
    curve.push(sample);
    lastText = text;
  }
  return [curve, ...stretches];
}
