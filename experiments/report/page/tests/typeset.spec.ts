import { expect } from "@playwright/test";
import { expectClose, test } from "./fixtures";

/** Runs in the browser: each formula as JavaScript, from what the eye sees. A row groups nothing; brackets do. */
function readings(formulas: Element[]): [string, string][] {
  const signs: Partial<Record<string, string>> = {
    "−": "-",
    "·": "*",
    "⌈": "ceil(",
    "⌊": "floor(",
    "⌉": ")",
    "⌋": ")",
  };
  const read = (element: Element): string => {
    const parts = [...element.children].map(read),
      [a = "", b = ""] = parts;
    const forms: Partial<Record<string, string>> = {
      mo: signs[element.textContent] ?? element.textContent,
      mi: element.textContent,
      mn: element.textContent.replace("−", "-"),
      mspace: "*",
      msub: a === "log" ? `log${b}` : `${a}_${b}`,
      msup: `${a}**(${b})`,
      mfrac: `((${a})/(${b}))`,
      msqrt: `sqrt(${a})`,
      mroot: `pow(${a},1/${b})`,
    };
    return forms[element.localName] ?? parts.join("");
  };
  return formulas.map((formula) => [
    formula.getAttribute("title") ?? "",
    read(formula)
      .replace(/(log2|ln)\*(sqrt\(\w+\)|\w+)/g, "$1($2)")
      .replace(/(^|\()-/g, "$10-"),
  ]);
}

const texts = [
  "2*n^3/p*t_flop + 2*sqrt(p)*(t_s + t_w*n^2/p)",
  "n - (p - 1) - (n + p)/(n - p)/3 + n/(p/3)*7/n",
  "(n*p)^2 + (n^2)^3/n^2^2 + (n/p)^(2/3) + (-p)^2 - -p^2",
  "log2(p)^2*log2(n/p)*ln(n)*n + log2(sqrt(p))*3 + sqrt(p)^3",
  "ceil(n/7)^2*floor(cbrt(n + 1))*max(n, p*9, 3)*min(n - 1, p)",
  "2*(1/3)*4*5^2 + 2.5e-9^2*n^9 + n/1e-9/1e22 + t_s*t_w/p*1e15",
  "-(n - p)*(-3) + n*(p*(n + 1))",
];

test("a typeset formula has the value that the program gives its text", async ({ meshmul, page }) => {
  const symbols = { n: 48, p: 16, t_s: 3, t_w: 5, t_flop: 7 };
  const formulas = Object.fromEntries(texts.map((text, at) => [`f${at}`, text]));
  const [record] = await meshmul.sweep({ algorithm: "cannon", ...symbols, formulas });
  await page.getByText("The formulas", { exact: true }).click();
  const read = new Map(await page.getByRole("math").evaluateAll(readings));
  for (const [name, text] of Object.entries(formulas)) {
    const script = `with (Math) with (${JSON.stringify(symbols)}) { const ln = log; ${read.get(text) ?? "NaN"} }`;
    expectClose(await page.evaluate<number>(script), record?.formulas[name] ?? NaN, 1e-12);
  }

  const cannon = page.getByRole("math", { name: texts[0] });
  await expect(cannon.locator("mfrac")).toHaveText(["2n3p", "n2p"]);
  await expect(cannon.locator("msqrt")).toHaveText(["p"]);
  await expect(cannon.locator("msub")).toHaveText(["tflop", "ts", "tw"]);
  await expect(page.getByRole("math", { name: texts[5] }), "2·⅓ is no mixed number").toContainText("2·13·4·52");
});
