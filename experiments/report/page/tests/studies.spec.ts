// Every shipped study is drawn from the settings that its file varies, and the command that its page shows is right.
import { expect } from "@playwright/test";
import { readdirSync } from "node:fs";
import { chart, expectClose, flawsOfPage, tableOf, test, tips } from "./fixtures";

/** Read from each study's file: the axis, the colours and the panels. A setting that follows from others has no role. */
const layouts: Record<string, [axis: string, colours: string, panels: string]> = {
  "allreduce-methods": ["n", "case", "topology"],
  "alltoall-methods": ["n", "case", "topology"],
  "best-algorithm": ["n", "algorithm", "p"],
  "broadcast-methods": ["n", "case", "topology"],
  broadcasts: ["n", "broadcast", ""],
  "conjugate-gradients": ["p", "case", ""],
  "dns-against-cannon": ["n", "algorithm", "p"],
  "first-look": ["n", "algorithm", "p, topology"],
  "fox-against-cannon": ["p", "algorithm", "n"],
  "gergel-2005": ["n", "algorithm", "p"],
  isoefficiency: ["n", "p", ""],
  jacobi: ["n", "case", ""],
  lu: ["block", "", ""],
  mapping: ["n", "topology, mapping", ""],
  "matrix-vector": ["n", "grid", ""],
  "memory-for-communication": ["copies", "n", ""],
  "n-bodies": ["p", "case", ""],
  overlap: ["n", "overlap", ""],
  packets: ["packets", "n", ""],
  "prefix-sums": ["p", "case", ""],
  replication: ["p", "algorithm", ""],
  "shortest-paths": ["n", "case", ""],
  "slow-node": ["p", "platform", ""],
  sorting: ["n", "case", ""],
  strassen: ["p", "case", ""],
  "strong-scaling": ["p", "algorithm", ""],
  "tall-and-flat": ["p", "algorithm", "rows×inner×cols"],
  "tcp-and-slow-links": ["n", "platform", ""],
  "textbook-to-real": ["n", "case", ""],
  topologies: ["n", "algorithm, topology", ""],
  "weak-scaling": ["p", "algorithm", ""],
};

/** The slowest studies leave out their largest runs here. test_course_studies.py runs them whole. */
const shorter: Partial<Record<string, string>> = {
  "allreduce-methods": "-n 32,128,512",
  "alltoall-methods": "-n 1,4,16",
  "broadcast-methods": "-n 128,512,2048",
  "conjugate-gradients": "-p 2,4,8",
  jacobi: "-n 128,256,512",
  "shortest-paths": "-n 16,32,64",
  sorting: "-n 16384,32768",
  strassen: "-p 49,343",
};

for (const file of readdirSync(new URL("../../../studies", import.meta.url))) {
  const study = file.replace(".json", "");
  test(`the study ${study}`, async ({ page, meshmul }) => {
    const withCache = (line: string) => meshmul.shell(`export XDG_CACHE_HOME="$PWD/cache"; ${line}`);
    withCache(`meshmul sweep ${study} ${shorter[study] ?? ""} --out out`);
    await meshmul.open("out/report.html");
    const [axis = "", ...roles] = layouts[study] ?? [],
      time = chart(page, "time");
    await expect(time.getByRole("img")).toHaveAccessibleName(`Time against ${axis}`);
    const menus = await page
      .locator(".panel select")
      .evaluateAll((all: HTMLSelectElement[]) => all.map(({ ariaLabel, value }) => ({ name: ariaLabel, value })));
    const withRole = (role: string) => menus.flatMap(({ name, value }) => (value === role ? name : [])).join(", ");
    expect([withRole("as colours"), withRole("as panels")]).toEqual(roles);

    // Every run is drawn once, under a name of its own.
    const runs = meshmul.results("out").filter(({ time }) => time > 0);
    const names = (await tips(time.locator(".runs"))).map((tip) => tip.split(":")[0]);
    expect([names.length, new Set(names).size]).toEqual([runs.length, runs.length]);
    await expect(page.locator("main")).not.toContainText(/\{\w+\}|own_folder|none tables|NaN|undefined|\bnull\b/);
    expect(await page.evaluate(flawsOfPage)).toEqual([]);

    await page.getByLabel("t_s", { exact: true }).fill("20");
    await expect(page.locator("th").getByText("(what if)").first()).toBeAttached();
    const command = await page.locator(".command").innerText();
    withCache(command);
    const shown = await tableOf(page),
      moved = meshmul.results(command.split(" ").at(-1) ?? "");
    expect(moved).toHaveLength(meshmul.results("out").length);
    // The program works out each formula at the new costs, and on the ideal network a run takes what `exact` says.
    const isIdeal = meshmul.read("out/results.jsonl").includes('"network":"ideal"');
    const pairs = shown.flatMap((row, at) =>
      Object.entries(row).flatMap(([heading, value]) => {
        const name = /^formula (\w+) \(what if\)$/.exec(heading)?.[1];
        if (!name || !value) return [];
        return { value, expected: name === "exact" && isIdeal ? moved[at]?.time : moved[at]?.formulas[name] };
      }),
    );
    expect(pairs.length).toBeGreaterThan(0);
    for (const { value, expected } of pairs) expectClose(value, expected ?? NaN);
  });
}
