import { expect, type Page } from "@playwright/test";
import { chart, expectClose, tableOf, test, tips } from "./fixtures";

const foxAndCannon = { algorithm: ["fox", "cannon"], n: [64, 128, 256, 512], p: 16, network: "ideal" };

const legendOf = (page: Page, name: string) => chart(page, name).locator("[aria-label=legend] > g > text");
const axisOf = (page: Page) => chart(page, "time").locator(".x-label");

/** For each symbol in the time chart, how far it lies from the nearest line, in pixels. */
const distancesFromCurves = (page: Page) =>
  chart(page, "time").evaluate((figure) => {
    const corners = [...figure.querySelectorAll(".curves path")].flatMap((path) =>
      (path.getAttribute("d") ?? "")
        .split(/[ML]/)
        .slice(1)
        .map((corner) => corner.split(",").map(Number)),
    );
    return [...figure.querySelectorAll<SVGPathElement>(".runs path")].map((dot) => {
      const { e, f } = dot.transform.baseVal.getItem(0).matrix;
      return Math.min(...corners.map(([x = NaN, y = NaN]) => Math.hypot(x - e, y - f)));
    });
  });

test("on the ideal network the runs lie on the exact curves, and the charts give their values", async ({
  page,
  meshmul,
}) => {
  await meshmul.sweep(foxAndCannon);
  const distances = await distancesFromCurves(page);
  expect(distances).toHaveLength(8);
  expect(Math.max(...distances)).toBeLessThan(0.01);
  // Cannon with q = 4 and m = 16: W = 32.768 µs, and 8 messages of 10 µs + 2.56 µs. One processor needs 524.288 µs.
  const cannon = "cannon, n = 64";
  expect(await tips(chart(page, "time"))).toContain(`${cannon}: 133.2 µs`);
  expect(await tips(chart(page, "speedup"))).toContain(`${cannon}: 3.935`);
  expect(await tips(chart(page, "efficiency"))).toContain(`${cannon}: 24.6%`);
  expect(await tips(chart(page, "breakdown"))).toContain(`${cannon}: start-ups 80 µs (60%)`);
  await page.getByLabel("Split").selectOption("the critical path, by phase");
  expect(await tips(chart(page, "breakdown"))).toContain(`${cannon}: align 25.12 µs (18.9%)`);
  expect(await tips(chart(page, "error"))).toContain(`${cannon}: 0%`);
  await page.getByLabel("Formula", { exact: true }).selectOption("gergel");
  expect(await tips(chart(page, "error"))).toContain(`${cannon}: −15.9%`);
  await expect(axisOf(page)).toHaveText("Matrix order n (log scale)");
});

test("the page evaluates every formula to the record's value", async ({ page, meshmul }) => {
  await meshmul.sweep({
    p: [12, 64],
    cases: [
      { algorithm: ["fox", "cannon", "dns", "summa", "2.5d", "allgather"], n: 48 },
      { algorithm: ["cannon", "summa", "3d", "ring"], rows: 24, inner: 96, cols: 48, overlap: [false, true] },
      {
        algorithm: ["fox", "dns"],
        n: 50,
        partition: "pad",
        broadcast: ["ring", "scatter"],
        packets: 3,
        lockstep: true,
      },
    ],
    formulas: {
      precedence: "-2^2 + 2^3^2 - 8/4/2 + 2^-1 - (-3)^2",
      rounding: "floor(p^(1/3)) + ceil(cbrt(p)) + min(q, 3, L)*max(ln(n), log2(sqrt(p)))",
      symbols: "W + c*L + m*1.5e-3 + .5*grid_rows/grid_cols + rows + seed + t_h",
      absent: "packets*t_s",
    },
  });
  // Once a slider has moved, the page works the formulas out itself.
  await page.getByLabel("t_s").fill("20");
  await expect(page.locator("th").getByText("formula exact (what if)")).toBeAttached();
  meshmul.shell("meshmul sweep study.json --t-s 100us --out moved");
  const rows = await tableOf(page),
    records = meshmul.results("moved");
  expect(rows).toHaveLength(records.length);
  expect(rows[0]?.["formula precedence (what if)"]).toBe("498.5");
  records.forEach(({ formulas }, at) => {
    for (const [name, time] of Object.entries(formulas)) {
      const shown = rows[at]?.[`formula ${name} (what if)`];
      if (time === null) expect(shown).toBeUndefined();
      else expectClose(shown, time);
    }
  });
});

test("a slider moves only the curves, to where its command then puts the runs", async ({ page, meshmul }) => {
  meshmul.shell(
    "meshmul sweep -a fox,cannon -n 64,128 -p 16 --network ideal --t-s 20us --formula 'mine=W + q*c' --out out",
  );
  await meshmul.open("out/report.html");
  const runs = await tips(chart(page, "time"));
  await page.getByLabel("t_s").fill("20");
  await page.getByLabel("t_w").fill("-60");
  await expect(legendOf(page, "time")).toContainText(["at the original costs", "exact at t_s = 200 µs, t_w = 0"]);
  expect(await tips(chart(page, "time"))).toEqual(runs);
  expect(Math.min(...(await distancesFromCurves(page)))).toBeGreaterThan(5);

  const command = await page.locator(".command").innerText();
  meshmul.shell(command);
  const rows = await tableOf(page),
    records = meshmul.results(command.split(" ").at(-1) ?? "");
  expect(records).toHaveLength(4);
  records.forEach(({ time }, at) => expectClose(rows[at]?.["formula exact (what if)"], time));

  await page.getByRole("button", { name: "Reset" }).click();
  await expect(page.locator(".command")).toHaveCount(0);
  await expect.poll(async () => Math.max(...(await distancesFromCurves(page)))).toBeLessThan(0.01);
});

test("settings that follow from others are not taken as swept", async ({ page, meshmul }) => {
  await meshmul.sweep({ algorithm: ["cannon", "dns", "fox"], p: [4, 16, 64], n: "16*sqrt(p)" });
  await expect(axisOf(page)).toContainText("Processors p");
  await expect(legendOf(page, "time")).toHaveText(["cannon", "dns", "fox", "symbols: simulated", "formula exact"]);
  await expect(page.locator(".panel select")).toHaveCount(2);
  await expect(chart(page, "fastest")).toHaveCount(0);
});

test("an expression is an effect, whichever setting has it, and bare records are still drawn", async ({
  page,
  meshmul,
}) => {
  await meshmul.sweep({ algorithm: "ring", n: [32, 64, 128], p: "n/16" });
  await expect(chart(page, "time")).toContainText(/Time against n.*p = n\/16/);
  meshmul.shell("mkdir bare; cp out/results.jsonl bare; meshmul report bare");
  await meshmul.open("bare/report.html");
  await expect(chart(page, "time").locator(".runs path")).toHaveCount(3);
});

test("the reader chooses the axis, and the map names the fastest", async ({ page, meshmul }) => {
  await meshmul.sweep({ ...foxAndCannon, p: [4, 16] });
  // Cannon's path has 2q messages and Fox's q·L + q − 1: 4 against 3 at q = 2, and 8 against 11 at q = 4.
  const winners = (await tips(chart(page, "fastest").locator(".cells"))).map((tip) => tip.split(":")[0]);
  expect(winners.sort()).toEqual([...Array<string>(4).fill("cannon"), ...Array<string>(4).fill("fox")]);
  expect(await tips(chart(page, "fastest"))).toContain("cannon: 133.2 µs\nfox: 170.9 µs");

  await page.getByLabel("p", { exact: true }).selectOption("along the axis");
  await expect(axisOf(page)).toContainText("Processors p");
  await page.getByLabel("n", { exact: true }).selectOption("only 128");
  expect(await tips(chart(page, "time").locator(".runs"))).toEqual(Array(4).fill(expect.stringContaining("n = 128")));
});

test("the table sorts, and gives the reason for a point that did not run", async ({ page, meshmul }) => {
  await meshmul.sweep({
    algorithm: "cannon",
    n: [32, 128, 64],
    p: 16,
    mapping: "gray",
    topology: ["hypercube", "ring"],
  });
  await expect(page.getByText("6 points, of which 3 skipped")).toBeVisible();
  const orders = async () => (await tableOf(page)).map((row) => row.status === "ok" && row.n);
  await page.getByRole("button", { name: /^time/ }).click();
  expect(await orders()).toEqual(["32", "64", "128", false, false, false]);
  await page.getByRole("button", { name: /^time/ }).click();
  expect(await orders()).toEqual(["128", "64", "32", false, false, false]);
  expect((await tableOf(page)).at(-1)).toMatchObject({ topology: "ring" });
  await page.setViewportSize({ width: 390, height: 800 });
  await expect(page.locator("tr.reason p").last()).toContainText("hypercube");
  // The charts above are drawn again for the new width, which may move the table after it has been scrolled to.
  await expect(async () => {
    await page.locator("#points .scroll").evaluate((table) => {
      table.scrollLeft = 300;
      table.scrollIntoView();
    });
    await expect(page.locator("tr.reason p").last()).toBeInViewport({ ratio: 1, timeout: 1000 });
  }).toPass({ timeout: 15000 });
});

test("a sweep of names alone, and one of a single point, are drawn too", async ({ page, meshmul }) => {
  await meshmul.sweep({ algorithm: "cannon", n: 128, p: 64, topology: ["torus2d", "hypercube"] });
  expect(await tips(chart(page, "time").locator(".runs"))).toEqual(["torus2d: 277.2 µs", "hypercube: 266.5 µs"]);
  meshmul.shell("meshmul sweep -a dns -n 48 -p 27 --out one");
  await meshmul.open("one/report.html");
  expect(await tips(chart(page, "time"))).toEqual(["dns: 84.06 µs"]);
});

test("the user's words stay text, also in a saved chart", async ({ page, meshmul }) => {
  const title = `</script><b>A & "B"</b> <!--data-->`,
    machine = "<i>slow.xml";
  meshmul.write(machine, `<machine topology="ring" t_s="1ms"/>`);
  await meshmul.sweep({ ...foxAndCannon, title, description: "<u>Why?</u>", platform: machine });
  await expect(page.locator("h1")).toHaveText(title);
  await expect(page.locator("h1 *, main i, main u")).toHaveCount(0);

  const saved = await meshmul.download(chart(page, "time").getByRole("button", { name: "Save SVG" }));
  const picture = await page.evaluate((text) => {
    const { documentElement: top } = new DOMParser().parseFromString(text, "image/svg+xml");
    return { space: top.namespaceURI, runs: top.querySelectorAll(".runs path").length, words: top.textContent };
  }, saved);
  expect(picture).toMatchObject({ space: "http://www.w3.org/2000/svg", runs: 8 });
  for (const words of [machine, "formula exact", "Time against n"]) expect(picture.words).toContain(words);
  await expect(page.locator("footer")).toContainText(/Copyright 2010-\d{4} Mike Bostock/);
});

test("ten thousand points fit in 10 MB, are thinned, and say so", async ({ page, meshmul }) => {
  const seeds = await meshmul.sweep({ algorithm: ["fox", "cannon"], n: 64, p: 16, formulas: { mine: "W" } });
  // Running so many would take long, so they are two real records with other sizes and numbers that never repeat.
  let count = 0;
  const blurred = (_: string, value: unknown) =>
    typeof value === "number" && !Number.isInteger(value) ? value * (1 + ++count * Math.PI * 1e-7) : value;
  const lines = Array.from({ length: 10_000 }, (_, at) => {
    const record = JSON.parse(JSON.stringify(seeds[at % 2]), blurred) as object;
    const n = 64 + (Math.floor(at / 2) % 100),
      p = 16 + Math.floor(at / 200);
    return JSON.stringify({ ...record, n, rows: n, inner: n, cols: n, p, t_s: 1e-5, t_w: 1e-8, t_flop: 1e-9 });
  });
  meshmul.write("out/results.jsonl", `${lines.join("\n")}\n`);
  meshmul.shell("meshmul report out");
  expect(meshmul.bytes("out/report.html")).toBeLessThan(10e6);

  await meshmul.open("out/report.html");
  await expect(chart(page, "time")).toContainText("38 of the 50 values of p");
  expect(await chart(page, "time").locator(".runs path").count()).toBeLessThanOrEqual(1500);
  await page.getByRole("button", { name: "Next" }).press("Enter");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Points 101 to 150 of 10,000")).toBeVisible();
});
