import { expect, type Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { chart, flawsOfPage, test } from "./fixtures";

const time = (page: Page) => page.locator(".facts dd").first();
const times = (page: Page) => page.locator(".facts > div:first-child dd");
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const field = (page: Page, name: string) => page.locator(`.field:has(#setting-${name})`);
const cannon = "?algorithm=cannon&n=64&p=16&network=ideal";

async function type(page: Page, setting: string, text: string): Promise<void> {
  await page.getByRole("textbox", { name: setting, exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

test("a setting moves the run, two runs stand side by side, and the link gives the same view", async ({
  page,
  meshmul,
}) => {
  await page.goto(`${await meshmul.serve("--host", "127.0.0.1")}&algorithm=cannon&n=64&p=16&network=ideal`);
  // W = 32.768 µs. Cannon's path has 8 messages and Fox's 11, each of t_s + 2.56 µs.
  await expect(time(page)).toHaveText("133.248 µs");
  await page.getByLabel("Move t_s").press("ArrowRight");
  await expect(time(page)).toHaveText("213.248 µs");
  await expect(page.getByLabel("Move t_s")).toBeFocused();
  await press(page, "Pin").click();
  await page.getByLabel("algorithm", { exact: true }).selectOption("fox");
  await page.getByRole("tab", { name: "Step by step" }).click();
  for (const reloads of [false, true]) {
    await expect(page.locator("#differences")).toContainText(/algorithmcannonfox.*Time213.248 µs280.928 µs\+31.7%/);
    await expect(page.locator("#steps figure")).toContainText(["align A", "broadcast A"]);
    if (!reloads) await page.reload();
  }
  expect(await page.evaluate(flawsOfPage)).toEqual([]);

  expect(meshmul.shell(await page.locator(".command").innerText())).toContain("280.928 µs");
  const [header = [], ...rows] = (await meshmul.download(press(page, "Download CSV")))
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  const column = (name: string) => rows.map((cells) => cells[header.indexOf(name)]);
  expect([column("algorithm"), column("broadcast")]).toEqual([
    ["cannon", "fox"],
    ["", "tree"],
  ]);
  const report = await meshmul.download(page.getByRole("button", { name: "Download report" }));
  expect(report).not.toContain(new URL(page.url()).searchParams.get("token"));
  meshmul.write("report.html", report);
  await meshmul.open("report.html");
  await expect(times(page)).toHaveText(["213.248 µs", "280.928 µs"]);
  await expect(chart(page, "machine")).toHaveCount(2);
});

test("a long run shows progress until a newer request cancels it, and a refusal leaves no old view", async ({
  page,
  meshmul,
}) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto(`${await meshmul.serve("--jobs", "1")}?algorithm=summa&n=8192&p=1024&panel=1&arithmetic=no`);
  await expect(page.getByLabel("Progress")).toHaveAttribute("value", /^0\.\d/);
  await type(page, "p", "1");
  await expect(time(page)).toHaveText("1,099.51 s"); // 2·8192³ ns
  expect(await page.evaluate(flawsOfPage)).toEqual([]);
  await type(page, "n", "<b>many");
  await expect(page.getByRole("status")).toContainText("<b>many");
  await expect(page.locator(".facts")).toHaveCount(0);
  await expect(page.locator("[aria-invalid=true]")).toHaveAccessibleName("n");
});

test("a study is swept again as its settings move, and opens its points", async ({ page, meshmul }) => {
  await page.goto(await meshmul.serve());
  await page.getByLabel("What to run").selectOption("One slow node");
  await type(page, "p", "16");
  await expect(page.locator(".command")).toHaveText("meshmul sweep slow-node -p 16");
  const listed = await page.locator("tr.point").last().innerText();
  await page.getByRole("button", { name: "Open" }).last().click();
  await expect(page.getByLabel("platform", { exact: true })).toHaveValue("slow-node");
  expect(listed).toContain(await time(page).innerText());
  await page.goBack();
  await expect(chart(page, "time")).toBeVisible();
});

test("a newcomer sees the time, where it goes and six settings, and can make lists and reset them", async ({
  page,
  meshmul,
}) => {
  await page.goto(await meshmul.serve());
  await expect(time(page)).toBeInViewport();
  await expect(page.locator("#explanation figure").first()).toBeInViewport();
  await expect(page.locator(".field:visible")).toHaveCount(6);
  await expect(page.locator("#explanation mfrac").first()).toBeVisible();
  const first = await time(page).innerText();

  await page.getByLabel("algorithm", { exact: true }).selectOption("several…");
  await page.getByRole("checkbox", { name: "fox" }).check();
  await page.getByLabel("topology", { exact: true }).selectOption("several…");
  await page.getByRole("checkbox", { name: "hypercube" }).check();
  await type(page, "n", "64,128,256,512,1024");
  await expect(page.locator("tr.point")).toHaveCount(2 * 2 * 5);
  expect(await page.locator("#setting-n").evaluate((box) => box.scrollWidth <= box.clientWidth)).toBe(true);
  await page.reload();
  await expect(page.getByRole("checkbox", { name: "hypercube" })).toBeChecked();
  await press(page, "Open").last().click();
  await expect(time(page)).toBeInViewport();
  await press(page, "Reset settings").click();
  await expect(time(page)).toHaveText(first);
});

test("what a machine has no use for is greyed and kept, and a wrong value is marked", async ({ page, meshmul }) => {
  await page.goto(`${await meshmul.serve()}${cannon}&t_s=20us`);
  await page.getByLabel("platform", { exact: true }).selectOption("archer2");
  await expect(field(page, "t_w")).toHaveClass(/unused/);
  await page.getByLabel("Move t_w").press("ArrowRight");
  await expect(page.getByText("t_w is not used")).toContainText("add tables = products or none");
  await expect(field(page, "t_s")).toHaveClass(/unused/);
  await expect(time(page)).toBeVisible();
  await type(page, "t_w", "");
  await page.getByLabel("platform", { exact: true }).selectOption("");
  await expect(time(page)).toHaveText("213.248 µs");

  await type(page, "p", "");
  await expect(page.getByRole("status")).toContainText("such as p = 64");
  await expect(page.locator("[aria-invalid=true]")).toHaveAccessibleName("p");
  await type(page, "p", "16");
  await expect(page.locator("[aria-invalid=true]")).toHaveCount(0);
});

test("a button takes a value that was typed without Enter", async ({ page, meshmul }) => {
  await page.goto(`${await meshmul.serve()}${cannon}`);
  await expect(time(page)).toHaveText("133.248 µs");
  await page.locator("#setting-n").fill("128");
  expect(await meshmul.download(press(page, "Download CSV"))).toContain("\n1,cannon,128,");
  await page.locator("#setting-n").fill("32");
  meshmul.write("report.html", await meshmul.download(press(page, "Download report")));
  await meshmul.open("report.html");
  await expect(time(page)).toHaveText("89.216 µs"); // 4.096 µs + 8 × 10.64 µs
});

test("a press of Pin or Download is kept when a setting changes before the answer", async ({ page, meshmul }) => {
  await page.goto(`${await meshmul.serve()}${cannon}`);
  await expect(time(page)).toHaveText("133.248 µs");
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/view", (route) => held.then(() => route.continue()));
  await page.locator("#setting-n").fill("32");
  await press(page, "Pin").click();
  await press(page, "Download CSV").click();
  await type(page, "n", "128");
  const saving = page.waitForEvent("download");
  await expect(page).toHaveURL(/[?&]n=128/);
  release();
  expect(readFileSync(await (await saving).path(), "utf8")).toMatch(/\n1,cannon,32,.*\n1,cannon,128,/);
});

test("a pin outlives its own failure, that of the other run, and a lost connection", async ({ page, meshmul }) => {
  await page.goto(`${await meshmul.serve()}${cannon}&pinned.algorithm=fox&pinned.p=4`);
  await expect(page.getByRole("status")).toContainText("The pinned run cannot be shown");
  await expect(times(page)).toHaveText(["133.248 µs"]);
  await press(page, "Download CSV").click();
  await expect(page.getByRole("status")).toContainText("Press Unpin");
  await press(page, "Pin").click();
  await type(page, "t_s", "soon");
  await expect(page.getByRole("status")).toContainText("soon");
  await expect(page.locator("h1")).toHaveText([/^Pinned/]);

  await page.context().setOffline(true);
  await type(page, "t_s", "20us");
  await page.getByRole("tab", { name: "Timeline" }).click();
  await expect(page.getByRole("status")).toContainText("does not answer");
  await expect(times(page)).toHaveText(["133.248 µs"]);
  await page.context().setOffline(false);
  await press(page, "Try again").click();
  await expect(times(page)).toHaveText(["133.248 µs", "213.248 µs"]);
});

test("a study's sliders stand at its values, and a program's point opens with its parameters", async ({
  page,
  meshmul,
}) => {
  await page.goto(`${await meshmul.serve()}?study=lu&n=64&block=2,4`);
  await expect(page.locator("#setting-t_s")).toHaveAttribute("placeholder", "2 µs");
  await page.getByLabel("Move t_s").press("ArrowRight");
  await expect(page.locator(".command")).toContainText("--t-s=5us");
  const listed = await page.locator("tr.point").last().innerText();
  await press(page, "Open").last().click();
  await expect(page.locator("#setting-block")).toHaveValue("4");
  expect(listed).toContain(await time(page).innerText());
});

test("saving the source runs the program again, beside the run that was pinned before", async ({ page, meshmul }) => {
  const source = (words: string) => `#include <mpi.h>
    #include <stdlib.h>
    int main(int argc, char** argv) {
      int rank, n = atoi(argv[1]);
      MPI_Init(&argc, &argv);
      MPI_Comm_rank(MPI_COMM_WORLD, &rank);
      double* words = calloc(2 * n, sizeof(double));
      if (rank == 0) MPI_Send(words, ${words}, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
      if (rank == 1) MPI_Recv(words, 2 * n, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      return MPI_Finalize();
    }`;
  meshmul.write("send.c", source("2 * n"));
  await page.goto(await meshmul.serve("--", "send.c", "{n}"));
  await expect(time(page)).toHaveText("11.28 µs"); // 10 µs + 128 × 10 ns
  await press(page, "Pin").click();
  await expect(times(page)).toHaveCount(2);
  meshmul.write("send.c", source("nothing"));
  await expect(page.getByRole("status")).toContainText("nothing");
  meshmul.write("more.c", "");
  meshmul.write("send.c", `#include "more.c"\n${source("n")}`);
  await expect(page.getByRole("status")).toContainText("start the lab with its folder");
  meshmul.write("send.c", source("n"));
  await expect(times(page)).toHaveText(["11.28 µs", "10.64 µs"]);
  await page.getByRole("tab", { name: "Timeline" }).click();
  await expect(page.getByRole("button", { name: /MPI_Send/ })).toContainText([/100%.*2 \* n/, /100%.*words, n,/]);
  await type(page, "n", "100");
  await expect(times(page)).toHaveText(["11.28 µs", "11 µs"]);
  await press(page, "Reset settings").click();
  await expect(times(page)).toHaveText(["11.28 µs", "10.64 µs"]);
  await page.goBack();
  await expect(times(page)).toHaveText(["11.28 µs", "11 µs"]);
  await expect(page.getByRole("tab", { selected: true })).toHaveText("Timeline");
  expect(meshmul.shell(await page.locator(".command").innerText())).toContain("11 µs");
});
