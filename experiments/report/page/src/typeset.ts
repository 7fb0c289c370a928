// Sets a formula's text as a textbook would, in MathML.
import { html } from "./dom";
import { type Tree, treeOf } from "./expression";

function math(tag: string, ...children: (Element | string)[]): Element {
  const element = document.createElementNS("http://www.w3.org/1998/Math/MathML", tag);
  element.append(...children);
  return element;
}

const row = (...children: Element[]) => math("mrow", ...children);
const sign = (text: string) => math("mo", text);
const fenced = (inner: Element, [open, close] = "()") => row(sign(open ?? ""), inner, sign(close ?? ""));

function space(): Element {
  const element = math("mspace");
  element.setAttribute("width", "0.17em");
  return element;
}

/** The operands, if the tree's last operation is one of these. */
const under = (tree: Tree | undefined, ...operators: string[]) =>
  typeof tree === "object" && operators.includes(tree.operator) ? tree.operands : undefined;
const isLeaf = (tree?: Tree) => typeof tree !== "object";
const isSum = (tree: Tree) => under(tree, "+", "-") !== undefined;
const isLogarithm = (tree?: Tree) => under(tree, "log2", "ln") !== undefined;
const isCost = (tree: Tree) => typeof tree === "string" && tree.startsWith("t_");
const baseOf = (tree?: Tree) => under(tree, "^")?.[0] ?? tree;

/** A fraction's bar reaches back to the last cost or fraction, so `t_w*n^2/p` keeps t_w outside it. */
function factorsOf(tree: Tree): Tree[] {
  const [top, bottom] = under(tree, "/") ?? [];
  if (top === undefined || bottom === undefined) return under(tree, "*")?.flatMap(factorsOf) ?? [tree];
  const factors = factorsOf(top),
    outside = factors.map((factor) => isCost(factor) || under(factor, "/") !== undefined).lastIndexOf(true) + 1;
  const above = factors.splice(outside < factors.length ? outside : 0);
  const numerator = above.length > 1 ? { operator: "*", operands: above } : (above[0] ?? top);
  return [...factors, { operator: "/", operands: [numerator, bottom] }];
}

/** Side by side, these would read as one word, one number, a mixed number, or a function and its argument. */
function needsDot(left: Tree, right: Tree): boolean {
  const isWord = (tree?: Tree) => typeof tree === "string" && /^[^_]{2}/.test(tree);
  if (isLogarithm(left) || isWord(baseOf(left)) || typeof baseOf(right) === "number") return true;
  return typeof left === "number" ? under(right, "/") !== undefined : isWord(baseOf(right));
}

function product(factors: Tree[]): Element {
  const parts = factors.flatMap((factor, at) => {
    const left = factors[at - 1],
      own = isSum(factor) ? fenced(set(factor)) : operation(factor);
    return left === undefined ? [own] : [needsDot(left, factor) ? sign("·") : space(), own];
  });
  return row(...parts);
}

/** Each with the sign before it. */
function termsOf(tree: Tree): Element[][] {
  if (typeof tree !== "object" || !isSum(tree)) return [[product(factorsOf(tree))]];
  const { operator, operands } = tree,
    last = operands.at(-1) ?? "";
  return [...operands.slice(0, -1).flatMap(termsOf), [sign(operator.replace("-", "−")), product(factorsOf(last))]];
}

const set = (tree: Tree): Element => row(...termsOf(tree).flat());

function leaf(value: number | string): Element {
  if (typeof value === "string") {
    const [, letter, index] = /^([a-z])_(\w+)$/i.exec(value) ?? [];
    return letter && index ? math("msub", math("mi", letter), math("mi", index)) : math("mi", value);
  }
  const [digits = "", exponent] = String(value).split("e");
  if (exponent === undefined) return math("mn", digits);
  const power = math("msup", math("mn", "10"), math("mn", String(+exponent).replace("-", "−")));
  return digits === "1" ? power : row(math("mn", digits), sign("·"), power);
}

function power(base: Tree, exponent: Tree): Element {
  const isClosed = isLeaf(base) ? !/^[\d.]+e/.test(JSON.stringify(base)) : under(base, "ceil", "floor");
  // A stacked fraction would be too small to read up there.
  const [top, bottom] = under(exponent, "/") ?? [];
  const isSimple = (tree?: Tree): tree is number => typeof tree === "number" && Number.isSafeInteger(tree);
  const raised = isSimple(top) && isSimple(bottom) ? row(leaf(top), sign("/"), leaf(bottom)) : set(exponent);
  return math("msup", isClosed ? set(base) : fenced(set(base)), raised);
}

/** Anything but a sum or a product. */
function operation(tree: Tree): Element {
  if (typeof tree !== "object") return leaf(tree);
  const { operator, operands } = tree,
    [first = "", second = ""] = operands;
  switch (operator) {
    case "/":
      return math("mfrac", set(first), set(second));
    case "^":
      return power(first, second);
    case "sqrt":
      return math("msqrt", set(first));
    case "cbrt":
      return math("mroot", set(first), leaf(3));
    case "ceil":
      return fenced(set(first), "⌈⌉");
    case "floor":
      return fenced(set(first), "⌊⌋");
    case "log2":
    case "ln": {
      const name = operator === "ln" ? math("mi", "ln") : math("msub", math("mi", "log"), leaf(2));
      const isBare = typeof first === "string" || under(first, "sqrt", "cbrt");
      return isBare ? row(name, space(), set(first)) : row(name, fenced(set(first)));
    }
    case "min":
    case "max":
      return row(math("mi", operator), fenced(row(...operands.flatMap((one) => [sign(","), set(one)]).slice(1))));
  }
  throw new SyntaxError(operator);
}

/** The text stays as its tooltip, which is also its name for a screen reader. What is no formula is shown as it was typed. */
export function typeset(text: string): Node {
  try {
    // Browsers break no line inside MathML, so each term is an element of its own.
    const terms = termsOf(treeOf(text)).map((term) => math("math", ...term));
    for (const term of terms.slice(1)) term.firstElementChild?.setAttribute("form", "infix");
    return html("span", { class: "formula", role: "math", title: text }, ...terms);
  } catch {
    return html("code", {}, text);
  }
}
