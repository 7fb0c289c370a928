// The pictures of a course: named cases, joined runs, and the chart that a study opens on.
import { expect, type Page } from "@playwright/test";
import { fileURLToPath } from "node:url";
import { chart, flawsOfPage, test, tips } from "./fixtures";

const examples = fileURLToPath(new URL("../../../examples", import.meta.url)),
  nbody = `${examples}/nbody.c`;
const firstChart = (page: Page) => page.locator("figure").first();

test("strong and weak scaling are two joined series, under plain names", async ({ page, meshmul }) => {
  meshmul.shell("meshmul sweep n-bodies -p 2,8,16 --out out; meshmul report out");
  await meshmul.open("out/report.html");
  await expect(firstChart(page)).toHaveAttribute("data-chart", "efficiency");
  // At p = 8 both have 64 bodies on each: 8·73.728 µs of flops, and 7 shifts of 12.56 µs.
  const runs = await tips(firstChart(page).locator(".runs"));
  expect(runs).toHaveLength(6);
  expect(runs).toEqual(expect.arrayContaining(["strong scaling, p = 8: 87%", "weak scaling, p = 8: 87%"]));
  await expect(page.getByRole("heading", { name: "Time and speedup" })).toBeVisible();
  await page.getByLabel("by_hand", { exact: true }).uncheck();
  await expect(firstChart(page).locator(".curves path")).toHaveCount(2);
  await expect(firstChart(page)).toContainText("nbody.c");
  await expect(page.locator("main")).not.toContainText(/\{n\}|examples\//);
  expect(await page.evaluate(flawsOfPage)).toEqual([]);
});

test("a study of idle time opens on the average processor", async ({ page, meshmul }) => {
  meshmul.shell("meshmul sweep lu -n 8 -p 2 --param block=1,4 --t-s 0 --t-w 0 --out out");
  await meshmul.open("out/report.html");
  // In blocks, the panels take 98 and 34 flops and the update between them 176. One rank of the two is always idle.
  expect(await tips(firstChart(page))).toContain("block = 4: idle 154 ns (50%)");
});

test("named cases keep the colours, and a program's n is no matrix order", async ({ page, meshmul }) => {
  meshmul.shell("meshmul sweep broadcast-methods -n 64,256,1024 -p 4 --out out");
  await meshmul.open("out/report.html");
  await expect(page.getByLabel("topology")).toHaveValue("as panels");
  await expect(chart(page, "time").locator(".x-label")).toHaveText("Problem size n (log scale)");
});

test("programs that differ only in their placeholders keep them", async ({ page, meshmul }) => {
  meshmul.write("idle.c", "#include <mpi.h>\nint main() { MPI_Init(0, 0); return MPI_Finalize(); }");
  await meshmul.sweep({ program: ["idle.c {n}", "idle.c {p}"], n: 3, p: 2 });
  await expect(page.getByRole("cell", { name: "idle.c '{p}'" })).toBeVisible();
});

test("a list of a size and an expression gives strong and weak scaling, which share a run", async ({
  page,
  meshmul,
}) => {
  meshmul.shell(`meshmul sweep --program '${nbody} {n}' -n '256,64*p' -p 1,2,4,8 --out out`);
  await meshmul.open("out/report.html");
  const efficiency = chart(page, "efficiency");
  await expect(efficiency.locator(".curves path")).toHaveCount(2);
  // At p = 4 both have 64 bodies on each: 4·73.728 µs of flops, and 3 shifts of 12.56 µs.
  const runs = await tips(efficiency.locator(".runs"));
  expect(runs).toHaveLength(8);
  expect(runs).toEqual(expect.arrayContaining(["n = 256, p = 4: 88.7%", "n = 64*p, p = 4: 88.7%"]));
  await expect(page.locator("tr.point")).toHaveCount(7);
});

test("a program's p runs along the axis, and its joined speedups stay under the ideal", async ({ page, meshmul }) => {
  meshmul.shell(`meshmul sweep --program '${nbody} {n}' -n 64..512:x2 -p 1,4,16 --no-own-folder --out out`);
  await meshmul.open("out/report.html");
  await expect(chart(page, "time").locator(".x-label")).toContainText("Processors p");
  await expect(chart(page, "time").locator(".curves path")).toHaveCount(4);
  await expect(chart(page, "speedup")).toContainText("Speedup (log scale)");
  await expect(page.locator("main")).not.toContainText(/own_folder|\{n\}|The formulas|fastest ringed/);

  meshmul.shell(`meshmul run --program '${nbody} {n}' -n 64 -p 2 --no-own-folder --report run.html`);
  await meshmul.open("run.html");
  await expect(firstChart(page)).toContainText(/n = 64.* nbody\.c, /);
  await expect(page.locator("figure").filter({ hasText: /own_folder|\{n\}/ })).toHaveCount(0);
});

test("the steps from the textbook's machine to a real one have names", async ({ page, meshmul }) => {
  meshmul.shell("meshmul sweep textbook-to-real -n 512 -p 256 --out out");
  await meshmul.open("out/report.html");
  const names = (await tips(chart(page, "time").locator(".runs"))).map((tip) => tip.split(":")[0]);
  expect(names).toEqual(["textbook", "nodes", "one card", "two cards", "small sends", "measured"]);
});

test("a marked program's charts name it plainly", async ({ page, meshmul }) => {
  meshmul.shell(`meshmul sweep '${examples}/homework.json' --program '${examples}/cannon.c' --out out`);
  await meshmul.open("out/report.html");
  await expect(chart(page, "time")).toContainText("cannon, ");
  await expect(chart(page, "time")).not.toContainText(/\{n\}|own_folder|sandbox|expect/);
});
