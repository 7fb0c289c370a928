import { expect } from "@playwright/test";
import { chart, expectClose, test, tips } from "./fixtures";
import { attributes, blocksOf, forward, phase, processor } from "./stepping";

test("Cannon on the torus: the gap, the timeline and the links", async ({ page, meshmul }) => {
  await meshmul.run("-a cannon -n 128 -p 64");
  await expect(page.locator("#explanation .lead")).toContainText("10.67 µs (4.0%)");
  const amounts = ["266.496 µs", "0", "0", "0", "0", "+10.67 µs", "0", "277.163 µs"];
  await expect(chart(page, "gap").locator(".amounts text")).toHaveText(amounts);

  // 64 processors multiply 8 times, and 1,008 messages show at both ends.
  const bars = chart(page, "timeline").locator(".bars");
  await expect(bars.locator("rect[fill='#0072b2']")).toHaveCount(512);
  await expect(bars.locator("rect[fill='#e69f00']")).toHaveCount(1008);
  await expect(chart(page, "timeline").locator(".path path")).toHaveCount(2 + 14);
  await expect(chart(page, "timeline").locator(".path[fill=none] rect")).toHaveCount(8);
  await page.getByLabel("Message arrows").check();
  await expect(chart(page, "timeline").locator(".arrows path:not(marker path)")).toHaveCount(1008);

  const [, link = ""] = /loses most on link (\S+),/.exec(await page.locator("#explanation").innerText()) ?? [];
  await expect(chart(page, "machine")).toContainText(
    new RegExp(`worst links? (is|are) ${link.replace("→", " → ")}\\b`),
  );
  const losses = (await tips(chart(page, "machine").locator(".links"))).map((tip) => {
    const [, time, unit] = /: ([\d.]+) (µs|ns)$/.exec(tip) ?? [];
    return Number(time) * (unit === "ns" ? 1e-3 : 1);
  });
  expectClose(
    losses.reduce((a, b) => a + b),
    277.163 - 266.496,
    5e-3,
  );

  await page.getByLabel("Load").selectOption("Words carried");
  // Row 0 never aligns, and shifts 7 blocks of 256 words. Row 3 also sends 3 blocks over each link as it aligns.
  const links = await tips(chart(page, "machine").locator(".links"));
  expect(links).toEqual(expect.arrayContaining(["1 → 0: 1,792", "0 → 7: 1,792", "25 → 24: 2,560"]));
  expect(links.filter((link) => link.startsWith("0 → 1:"))).toEqual([]);
});

test("stepping through Cannon shows the textbook's blocks, with their numbers", async ({ page, meshmul }) => {
  meshmul.write("a.csv", "1,2,3\n4,5,6\n7,8,9\n");
  meshmul.write("b.csv", "10,0,1\n0,20,0\n2,0,30\n");
  await page.clock.install();
  await meshmul.run("-a cannon -p 9 --matrix-a a.csv --matrix-b b.csv");
  expect(await blocksOf(page, 5)).toEqual(["A(1,2)", "B(1,2)", "C(1,2)"]);
  const moves = ["3 5", "4 3", "5 4", "6 7", "7 8", "8 6"];
  expect((await attributes(page, ".arrow", "data-way")).sort()).toEqual(moves);

  await forward(page, 2);
  await expect(phase(page)).toHaveAttribute("aria-label", "Phase 3 of 9: multiply, step 0");
  for (let rank = 0; rank < 9; ++rank) {
    const i = Math.floor(rank / 3),
      j = rank % 3,
      k = (i + j) % 3;
    await expect(processor(page, rank).locator(".caption")).toHaveText(`A(${i},${k})·B(${k},${j})`);
  }
  await forward(page, 1);
  await expect(processor(page, 5).locator(".value")).toHaveText(["4", "1", "4"]);
  await processor(page, 5).click();
  await expect(page.locator(".details")).toContainText(
    "It gets A(1,1) from processor 3. It sends A(1,0) to processor 4.",
  );

  await page.keyboard.press("ArrowLeft");
  await page.getByRole("button", { name: "Play" }).click();
  await page.clock.runFor(1500);
  await page.getByRole("button", { name: "Pause" }).click();
  const paused = await phase(page).getAttribute("aria-label");
  expect(paused).toMatch(/^Phase [4-9]/);
  await page.clock.runFor(5000);
  await expect(phase(page)).toHaveAttribute("aria-label", paused ?? "");
  await page.getByRole("button", { name: "Play" }).click();
  await page.clock.runFor(20_000);
  await expect(phase(page)).toHaveAttribute("aria-label", "The end");
  await expect(page.locator("#steps .value")).toHaveText(["16", "40", "91", "52", "100", "184", "88", "160", "277"]);
});

test("DNS has a layer for each k", async ({ page, meshmul }) => {
  await meshmul.run("-a dns -n 48 -p 27");
  await expect(page.locator(".layer")).toHaveText(["Layer 0", "Layer 1", "Layer 2"]);
  await forward(page, 2);
  const rank = (1 * 3 + 2) * 3 + 0;
  expect(await blocksOf(page, rank, ".active")).toEqual(["A(1,2)", "B(2,0)"]);
  const [inLayer, sameLayer, otherLayer] = await Promise.all(
    [rank, (0 * 3 + 2) * 3 + 0, (1 * 3 + 1) * 3 + 0].map(async (one) => (await processor(page, one).boundingBox())?.x),
  );
  expect(inLayer).toBe(sameLayer);
  expect(inLayer).not.toBe(otherLayer);
});

test("every kind of schedule and machine is drawn in every phase", async ({ page, meshmul }) => {
  const runs = [
    "-a summa -n 10 -p 6 --panel 2 --overlap --topology ring --scatter --gather",
    "-a fox -n 9 -p 9 --broadcast scatter --topology full --ports all",
    "-a fox -n 8 -p 16 --broadcast pipe --topology hypercube --mapping gray",
    "-a 2.5d -n 16 -p 32 --broadcast ring --packets 2 --topology torus3d",
    "-a allgather -n 25 -p 25 --platform slow-link",
    "-a ring -n 8 -p 4 --topology switch",
    "-a berntsen -n 8 -p 8 --topology fat-tree --shape 2x2 --ranks-per-node 2",
    "-a dns -n 6 -p 27 --layout diagonal --topology torus --shape 3x3x2x2",
    "-a summa -n 8 -p 8 --copies 2 --topology mesh --shape 8",
  ];
  for (const flags of runs) {
    const { messages } = await meshmul.run(flags);
    await expect(chart(page, "timeline").locator(".bars rect[fill='#e69f00']")).toHaveCount(messages);
    await expect(chart(page, "machine").locator(".links path").first()).toBeAttached();
    const last = Number(await page.getByLabel("Phase", { exact: true }).getAttribute("max"));
    await page.getByLabel("Phase", { exact: true }).evaluate((slider: HTMLInputElement, count) => {
      for (let at = 1; at <= count; ++at) {
        slider.valueAsNumber = at;
        slider.dispatchEvent(new Event("input"));
        if (/NaN|undefined/.test(document.querySelector("#steps")?.innerHTML ?? "")) throw new Error(`phase ${at}`);
      }
    }, last);
    expect(await page.locator("#machine").innerHTML(), flags).not.toMatch(/NaN|undefined/);
    await expect(page.locator("#steps .partial")).toHaveCount(0);
    await expect(phase(page)).toHaveAttribute("aria-label", "The end");
  }
});

test("a run without messages or time still has its page", async ({ page, meshmul }) => {
  await meshmul.run("-a cannon -n 4 -p 1 --t-flop 0");
  await expect(page.getByText("No message crosses a link")).toBeVisible();
  expect(await blocksOf(page, 0)).toEqual(["A(0,0)", "B(0,0)", "C(0,0)"]);
});

test("4,096 processors fit in 10 MB, aggregated without losing time, and say so", async ({ page, meshmul }) => {
  const record = await meshmul.run("-a dns -n 512 -p 4096 --no-arithmetic --network ideal");
  expect(meshmul.bytes("run.html")).toBeLessThan(10e6);
  await expect(chart(page, "activity")).toContainText("Each row is the mean of 256 processors");
  await expect(chart(page, "timeline")).toContainText("all but 32 processors of the 4,096");
  await expect(phase(page)).toContainText("4,032 processors of the 16×16×16 grid");

  type Shares = Record<"computing" | "busy", number[]>[];
  const { groups } = (JSON.parse(await page.locator("#data").innerText()) as { activity: { groups: Shares } }).activity;
  const meanTime = (shares: number[]) => (record.time * shares.reduce((a, b) => a + b)) / shares.length;
  expectClose(meanTime(groups.flatMap(({ computing }) => computing)), record.compute_time, 1e-3);
  expectClose(meanTime(groups.flatMap(({ busy }) => busy)), record.compute_time + record.comm_time, 1e-3);
});
