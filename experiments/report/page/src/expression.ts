// Parses and evaluates a formula's text, in the language of formulas/evaluate.cpp.
import { type Expression, Parser } from "expr-eval-fork";
import { definitions } from "./definitions";

export type Symbols = Record<string, number>;

/** 64^(1/3) falls just short of 4, and must still round down to it. */
const wholeIfNear = (x: number) =>
  Math.abs(x - Math.round(x)) <= definitions.whole_tolerance * Math.abs(x) ? Math.round(x) : x;

// The parser's other words, such as `length`, `round` and `E`, may be the names of a program's parameters.
const parser = new Parser({ operators: { logical: false, in: false } });
parser.consts = {};
parser.functions = { min: Math.min, max: Math.max };
parser.unaryOps = {
  "-": (x: number) => -x,
  "+": Number,
  sqrt: Math.sqrt,
  cbrt: Math.cbrt,
  log2: Math.log2,
  ln: Math.log,
  ceil: (x: number) => Math.ceil(wholeIfNear(x)),
  floor: (x: number) => Math.floor(wholeIfNear(x)),
};
const parsed = new Map<string, Expression>();

/** NaN where the text needs a symbol that is absent, or gives no finite number. */
export function evaluate(text: string, symbols: Symbols): number {
  try {
    const expression = parsed.get(text) ?? parser.parse(text);
    parsed.set(text, expression);
    const value = Number(expression.evaluate(symbols));
    return Number.isFinite(value) ? value : NaN;
  } catch {
    return NaN;
  }
}

/** A number, a symbol, or an operator or a function with its operands. */
export type Tree = number | string | { operator: string; operands: Tree[] };

/** Throws if the text is no formula. */
export function treeOf(text: string): Tree {
  const { tokens } = parser.parse(text) as Expression & { tokens: { type: string; value: number | string }[] };
  const stack: Tree[] = [];
  for (const { type, value } of tokens) {
    if (type === "INUMBER" || type === "IVAR") stack.push(value);
    else if (type === "IOP1" || type === "IOP2")
      stack.push({ operator: String(value), operands: stack.splice(type === "IOP1" ? -1 : -2) });
    else if (type === "IFUNCALL") {
      const [name, ...operands] = stack.splice(-1 - Number(value));
      stack.push({ operator: typeof name === "string" ? name : "", operands });
    } else throw new SyntaxError(text);
  }
  return stack[0] ?? "";
}
