// Evaluates a record's own formula texts, with the program's own definitions of the symbols.
import { evaluate, type Symbols } from "../expression";
import { numberAt, type Row } from "../settings";

/** A symbol that follows from a record's numbers and the symbols before it. */
export interface Definition {
  name: string;
  text: string;
}

/** The prefix of the columns that hold the symbols of a point's cost model. */
const ownPrefix = "symbols.";
/** The prefix of those that hold the text of a cost that follows from others, such as `t_s/10`. */
export const expressionPrefix = "expressions.";

/** Nothing where the record has no value for it, as when `exact` does not hold. */
export function formulaText(row: Row, name: string): string | undefined {
  const text = row[`formula_texts.${name}`];
  return `formulas.${name}` in row && typeof text === "string" ? text : undefined;
}

/** A "formula" that is a bare number at every point is data, such as a measurement. */
export const isGiven = (rows: Row[], name: string) =>
  rows.every((row) => Number.isFinite(Number(formulaText(row, name) ?? 0)));

export const formulaLabel = (rows: Row[], name: string) => (isGiven(rows, name) ? name : `formula ${name}`);

/** A SimGrid platform, which alone has no topology, takes no costs but its own. */
export const hasOwnCosts = (row: Row) => row.network === "simgrid" && !("topology" in row);

/** The formulas, at the costs that the sliders have moved. */
export class Theory {
  constructor(
    private readonly definitions: Definition[],
    readonly costs: Symbols = {},
  ) {}

  get isMoved(): boolean {
    return Object.keys(this.costs).length > 0;
  }

  get atRest(): Theory {
    return new Theory(this.definitions);
  }

  private symbolsOf(row: Row): Symbols {
    const symbols: Symbols = {};
    for (const [name, cell] of Object.entries({ ...row, p: row.processors_used }))
      if (typeof cell === "number") symbols[name] = cell;
    for (const name in row) if (name.startsWith(ownPrefix)) symbols[name.slice(ownPrefix.length)] = numberAt(row, name);
    Object.assign(symbols, this.costs);
    const following = Object.keys(symbols).filter((name) => expressionPrefix + name in row && !(name in this.costs));
    // As often as there are such costs, since one may follow from another.
    for (const name of following.flatMap(() => following))
      symbols[name] = evaluate(String(row[expressionPrefix + name]), symbols);
    for (const { name, text } of this.definitions) {
      const value = evaluate(text, symbols);
      if (!Number.isNaN(value)) symbols[name] = value;
    }
    return symbols;
  }

  /** NaN where the row lacks the formula, or cannot have these costs. */
  time(row: Row, name: string): number {
    const text = formulaText(row, name);
    if (text === undefined || (this.isMoved && hasOwnCosts(row))) return NaN;
    return this.isMoved ? evaluate(text, this.symbolsOf(row)) : numberAt(row, `formulas.${name}`);
  }
}
