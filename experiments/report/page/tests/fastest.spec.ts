// The map of the fastest names a winner only where it knows one, in the cell of its problem.
import { expect, type Page } from "@playwright/test";
import { chart, flawsOfPage, test } from "./fixtures";

/** The words of each cell, by the labels that stand nearest to it on the two axes, such as `32 / 4,096`. */
const cellsOf = (page: Page, name: string) =>
  chart(page, name).evaluate((figure) => {
    const place = (text: SVGGraphicsElement) => text.transform.baseVal.getItem(0).matrix;
    const texts = (selector: string) => [...figure.querySelectorAll<SVGTextElement>(`${selector} text`)];
    const label = (axis: string, coordinate: "e" | "f", cell: SVGTextElement) =>
      texts(`[aria-label="${axis}-axis tick label"]`).find(
        (tick) => Math.abs(place(tick)[coordinate] - place(cell)[coordinate]) < 2,
      )?.textContent ?? "nowhere";
    return Object.fromEntries(
      texts(".verdicts").map((cell) => [
        `${label("x", "e", cell)} / ${label("y", "f", cell)}`,
        [...cell.children].map((line) => line.textContent).join(" "),
      ]),
    );
  });

test("a list of rows runs across the map", async ({ page, meshmul }) => {
  const rows = [256, 1024, 4096];
  const records = await meshmul.sweep({ algorithm: ["summa", "3d"], rows, inner: 256, cols: 256, p: [16, 64] });
  const expected = records.slice(0, 6).map(({ p, time }, at) => {
    const ratio = time / (records[at + 6]?.time ?? NaN);
    const lead = ratio < 2 ? `by ${+(100 * (ratio - 1)).toPrecision(2)}%` : `${+ratio.toPrecision(2)}× as fast`;
    return [`${rows[at >> 1]?.toLocaleString("en") ?? ""} / ${p}`, `3d ${lead}`];
  });
  expect(await cellsOf(page, "fastest")).toEqual(Object.fromEntries(expected));
  await expect(chart(page, "fastest").locator(".x-label")).toHaveText("Rows");
  await expect(page.locator(".panel select")).toHaveCount(3);
});

test("shapes that are cases are named in the charts, the map and the tables", async ({ page, meshmul }) => {
  meshmul.shell("meshmul sweep tall-and-flat --out out");
  await meshmul.open("out/report.html");
  const shapes = ["65,536×128×128", "128×65,536×128", "4,096×64×4,096", "1,024×1,024×1,024"];
  for (const shape of shapes) await expect(chart(page, "time")).toContainText(shape);
  const cells = await cellsOf(page, "fastest");
  expect(Object.keys(cells).sort()).toEqual(shapes.flatMap((shape) => [`${shape} / 64`, `${shape} / 8`]).sort());
  await expect(page.locator("#points th")).toContainText(["algorithm", "rows", "inner", "cols", "p"]);
  expect(meshmul.shell("meshmul report out --table markdown")).toMatch(/^.*rows \| +inner \| +cols \|/);
  await page.setViewportSize({ width: 390, height: 800 });
  await expect.poll(() => page.evaluate(flawsOfPage)).toEqual([]);
});

test("a rival that has no formula makes the winner unknown, and a twin makes no tie", async ({ page, meshmul }) => {
  meshmul.shell("meshmul sweep best-algorithm -n 32,128 -p 64,4096 --out out");
  await meshmul.open("out/report.html");
  // DNS takes 14 start-ups, 56 words and 32 flops: 2,284. Berntsen, on 125 processors, takes 3,000.
  expect((await cellsOf(page, "fastest"))["32 / 4,096"]).toBe("dns by 31%");
  await expect(chart(page, "fastest")).toContainText("dns-cannon has the time, messages and words of dns");
  await expect(chart(page, "time")).toContainText("The runs of “dns” lie under those of “dns-cannon”");

  // At t_s = 1,500 Berntsen's uneven blocks take 20,550 against DNS's 21,184, which no formula tells.
  await page.getByLabel("t_s").fill("20");
  expect(await cellsOf(page, "fastest-what-if")).toMatchObject({
    "32 / 4,096": "unknown no time for berntsen",
    "32 / 64": "dns by 14%",
  });
});

test("a time that leaves out work wins no cell", async ({ page, meshmul }) => {
  const program = (work: string) => `#include <mpi.h>
    int main() { static double x[400]; MPI_Init(0, 0); for (int i = 1; i <= 400; ++i) ${work}; return MPI_Finalize(); }`;
  meshmul.write("counted.c", program("x[i - 1] *= x[i - 1]"));
  meshmul.write("divisors.c", program("for (int j = 0; j < 10; ++j) if (999983 % (i + j) == 0) x[0] = i"));
  await meshmul.sweep({ program: ["counted.c {n}", "divisors.c {n}"], n: [1, 2], p: [1, 2] });
  expect(Object.values(await cellsOf(page, "fastest"))).toEqual(Array(4).fill("unknown no time for divisors.c"));
});

test("cases with problems of their own do not race each other", async ({ page, meshmul }) => {
  const cases = [
    { name: "square", cols: "n" },
    { name: "thin", cols: 4 },
  ];
  await meshmul.sweep({ algorithm: "summa", n: [16, 32], p: [4, 16], cases });
  await expect(chart(page, "time")).toContainText("thin");
  await expect(chart(page, "fastest")).toHaveCount(0);
});
