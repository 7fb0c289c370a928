// A chart names its settings and all that it leaves out, and agrees with its controls.
import { expect, type Page } from "@playwright/test";
import { chart, expectClose, tableOf, test, tips } from "./fixtures";

const show = (page: Page, setting: string, role: string) =>
  page.locator(".panel").getByRole("combobox", { name: setting, exact: true }).selectOption(role);

test("a sweep of four settings: algorithms race on one machine, and thinning keeps the extremes", async ({
  page,
  meshmul,
}) => {
  const topology = ["hypercube", "torus2d"];
  await meshmul.sweep({
    algorithm: ["fox", "cannon", "summa"],
    n: [64, 128],
    p: [4, 16, 64],
    topology,
    t_s: ["1us", "100us"],
  });
  // At p = 4 and n = 64, W = 131.072 µs and c = 110.24 µs. Fox takes W + 3c, and the others W + 4c.
  const verdicts = chart(page, "fastest").locator(".verdicts text");
  await expect(verdicts.filter({ hasText: /^foxby 24%$/ })).toHaveCount(2);
  await expect(verdicts.filter({ hasText: "tie" })).toHaveCount(0);

  await show(page, "p", "as colours");
  await expect(chart(page, "error")).toContainText(/furthest is cannon, p = 64, n = 128, t_s = 1 µs, torus2d: \+8\.7/);
  const saved = await meshmul.download(chart(page, "error").getByRole("button"));
  for (const words of ["Left out: 10 of the 18 values of algorithm, p and topology", "t_w = 10 ns"])
    expect(saved).toContain(words);

  await show(page, "topology", "only torus2d");
  await show(page, "n", "only 64");
  await expect(verdicts).toHaveCount(2 * 3);
  await expect(chart(page, "fastest")).toContainText(/torus2d.*54 runs with another n or topology/s);
});

test("SUMMA's own settings hide no algorithm", async ({ page, meshmul }) => {
  const own = { grid: ["4x4", "2x8", "8x2", "1x16", "16x1"], panel: [1, 2, 4] };
  await meshmul.sweep({
    algorithm: ["fox", "cannon", "summa"],
    n: [64, 128],
    p: [16, 20],
    t_s: ["1us", "2us"],
    ...own,
  });
  const algorithms = async () =>
    new Set((await tips(chart(page, "time").locator(".runs"))).map((tip) => tip.split(",")[0]));
  expect(await algorithms()).toEqual(new Set(["fox", "cannon", "summa"]));
  await expect(chart(page, "time").locator(".x-label")).not.toContainText("Panel");
  await show(page, "grid", "only 2x8");
  await show(page, "panel", "only 2");
  expect(await algorithms()).toEqual(new Set(["fox", "cannon", "summa"]));
});

test("a combination that was never run clears the charts", async ({ page, meshmul }) => {
  const cases = [
    { p: 4, topology: ["hypercube", "ring"] },
    { p: 16, topology: "ring" },
  ];
  await meshmul.sweep({ algorithm: ["fox", "cannon"], n: [16, 32], cases });
  await show(page, "p", "only 16");
  await page.getByLabel("topology").focus();
  await show(page, "topology", "only hypercube");
  await expect(page.getByText("no such point").first()).toBeVisible();
  await expect(page.locator("figure")).toHaveCount(0);
  await expect(page.getByLabel("topology")).toBeFocused();
});

test("the fastest run is marked, and no line dips below the points", async ({ page, meshmul }) => {
  await meshmul.sweep({ algorithm: "fox", n: 64, p: [4, 16, 64, 256], network: "ideal" });
  // W + (q·L + q − 1)·c is 131.072 + 3·20.24 at q = 2, 32.768 + 11·12.56 at q = 4, and 8.192 + 31·10.64 at q = 8.
  expect(await tips(chart(page, "time").locator(".fastest"))).toEqual(["p = 16: 170.9 µs"]);
  const [line, runs] = await Promise.all(
    [".curves", ".runs"].map((marks) => chart(page, "time").locator(marks).boundingBox()),
  );
  expect((line?.y ?? 0) + (line?.height ?? NaN)).toBeLessThan((runs?.y ?? 0) + (runs?.height ?? NaN));
});

test("points without a formula are noted, and measurements are points that no slider moves", async ({
  page,
  meshmul,
}) => {
  await meshmul.sweep({ algorithm: "cannon", platform: ["torus", "slow-node"], n: [32, 64], p: 16 });
  await expect(chart(page, "error")).toContainText("2 runs that exact does not cover (the machine has slow parts)");

  meshmul.shell("meshmul sweep gergel-2005 --out gergel");
  await meshmul.open("gergel/report.html");
  const given = await tips(chart(page, "time").locator(".given"));
  expect(given).toContain("fox, p = 4, n = 1,000: measured 3.091 s");
  await page.getByLabel("t_flop").fill("20");
  await expect(chart(page, "time")).toContainText("formula exact at t_flop");
  await expect(page.locator("main")).not.toContainText(/formula measured|measured at|measured \(what if/);
  expect(await tips(chart(page, "time").locator(".given"))).toEqual(given);
});

test("a program's own parameter is a swept setting", async ({ page, meshmul }) => {
  const send =
    "if (rank) MPI_Recv(x, 99, MPI_DOUBLE, 0, 0, W, MPI_STATUS_IGNORE); else MPI_Send(x, atoi(v[1]), MPI_DOUBLE, 1, 0, W);";
  meshmul.write(
    "send.c",
    `#include <mpi.h>\n#include <stdlib.h>\n#define W MPI_COMM_WORLD\ndouble x[99];
    int main(int c, char** v) { int rank; MPI_Init(&c, &v); MPI_Comm_rank(W, &rank); ${send} return MPI_Finalize(); }`,
  );
  meshmul.shell("meshmul sweep -p 2 --param size=1,50 --program 'send.c {size}' --out out; meshmul report out");
  await meshmul.open("out/report.html");
  expect(await tips(chart(page, "time").locator(".runs"))).toEqual(["size = 1: 10.01 µs", "size = 50: 10.5 µs"]);
  expect(meshmul.shell("meshmul report out --table markdown")).toMatch(/^\| +p \| size \| +time/);
});

test("the commands of two sweeps both run", async ({ page, meshmul }) => {
  for (const algorithm of ["fox", "cannon"]) {
    meshmul.shell(`meshmul sweep -a ${algorithm} -n 16,32 -p 4 --out ${algorithm}`);
    await meshmul.open(`${algorithm}/report.html`);
    await page.getByLabel("t_s").fill("20");
    expect(meshmul.shell(await page.locator(".command").innerText())).toContain("2 points: 2 run");
  }
});

test("charts, order and controls agree after a slider moves and after Back", async ({ page, meshmul }) => {
  await meshmul.sweep({ algorithm: "cannon", n: [64, 128], p: [4, 64], network: "ideal" });
  const order = async () => (await tableOf(page)).map(({ n, p }) => `${n ?? ""}/${p ?? ""}`);
  await page.getByRole("button", { name: "formula exact" }).click();
  // W + 2q·c is 212 and 178 µs for n = 64, and 1,252 and 266 µs for n = 128. With t_s = 1 ms the 2q start-ups decide.
  expect(await order()).toEqual(["64/64", "64/4", "128/64", "128/4"]);
  await page.getByLabel("t_s").fill("40");
  await show(page, "n", "along the axis");
  await page.getByLabel("grama").check();
  for (const leaves of [false, true]) {
    if (leaves) await page.goto("about:blank").then(() => page.goBack());
    await expect.poll(order).toEqual(["64/4", "128/4", "64/64", "128/64"]);
    await expect(chart(page, "time")).toContainText(/Time against n.*formula grama at t_s = 1 ms/);
    await expect(page.getByLabel("t_s")).toHaveValue("40");
    await expect(page.getByLabel("grama")).toBeChecked();
  }
  expect(Number((await tableOf(page))[0]?.["error gergel"])).toBeCloseTo(212.032 / 252.512 - 1, 9);
});

test("a lower bound reads at least, and a speedup names its baseline", async ({ page, meshmul }) => {
  const program = (work: string) => `#include <mpi.h>
    int main() { static double x[4000]; int p; MPI_Init(0, 0); MPI_Comm_size(MPI_COMM_WORLD, &p);
      for (int i = 1; i <= 4000 / p; ++i) ${work};
      return MPI_Finalize(); }`;
  meshmul.write("counted.c", program("x[i - 1] *= x[i - 1]"));
  meshmul.write("divisors.c", program("if (999983 % i == 0) x[0] = i"));
  await meshmul.sweep({ program: ["counted.c", "divisors.c"], p: [2, 4] });
  await expect(chart(page, "speedup")).toContainText("Speedups are over the same program at p = 1.");
  await expect(chart(page, "time")).toContainText("not counted: the loop at line 3 of divisors.c");
  await expect(chart(page, "time").locator(".runs > *")).toHaveCount(2);
  await expect(page.getByRole("cell", { name: "at least 0", exact: true })).toHaveCount(2);

  meshmul.shell("meshmul mpi -p 2 --report run.html -- divisors.c");
  await meshmul.open("run.html");
  await expect(page.locator(".facts")).toContainText("at least 0");
});

test("a cost that follows from a slider's moves with it, as it does in the command", async ({ page, meshmul }) => {
  await meshmul.sweep({ algorithm: "cannon", n: [64, 128], p: 16, network: "ideal", t_w: "t_s/1000" });
  await page.getByLabel("t_s").fill("20");
  await expect(page.locator("th").getByText("formula exact (what if)")).toBeAttached();
  // W = 32.768 µs, and 8 messages of 100 µs + 256·100 ns.
  expectClose((await tableOf(page))[0]?.["formula exact (what if)"], 1037.568e-6);
  const command = await page.locator(".command").innerText();
  meshmul.shell(command);
  expectClose(meshmul.results(command.split(" ").at(-1) ?? "")[0]?.time, 1037.568e-6);
});
