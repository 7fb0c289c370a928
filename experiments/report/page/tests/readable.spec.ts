// The pictures of a run can be read: on a projector, on a phone, and with the keyboard alone.
import { expect, type Page } from "@playwright/test";
import { chart, flawsOfPage, test, tips } from "./fixtures";
import { attributes, blocksOf, forward, phase, processor } from "./stepping";

async function expectOnOneScreen(page: Page, section: string): Promise<void> {
  await page.locator(`${section} .controls`).evaluate((controls) => controls.scrollIntoView());
  await expect(page.locator(`${section} figure`).first()).toBeInViewport({ ratio: 0.99 });
}

test("the busiest link is named and marked, and its ends have numbers", async ({ page, meshmul }) => {
  for (const topology of ["full", "ring", "hypercube", "switch"]) {
    await meshmul.run(`-a cannon -n 16 -p 64 --topology ${topology} --scatter`);
    await page.getByLabel("Load").selectOption("Words carried");
    const all = await tips(chart(page, "machine").locator(".links")),
      words = (tip: string) => Number(tip.split(": ")[1]?.replace(",", ""));
    const busiest = all.filter((tip) => words(tip) === Math.max(...all.map(words)));
    expect(await tips(chart(page, "machine").locator(".busiest"))).toEqual(busiest);
    const [name = ""] = busiest[0]?.split(":") ?? [];
    await expect(chart(page, "machine")).toContainText(new RegExp(`busiest links? (is|are) ${name}`));
    expect(await chart(page, "machine").locator(".node").allTextContents()).toEqual(
      expect.arrayContaining(name.split(" → ")),
    );
    await expectOnOneScreen(page, "#machine");
  }
  // 63 processors get two blocks of 4 words each, and processor 0 then shifts 14 more.
  expect(await tips(chart(page, "machine").locator(".busiest"))).toEqual(["0 → switch: 560"]);
  await expect(chart(page, "traffic")).toContainText("The most sent is 560 words");
  expect(await tips(chart(page, "traffic"))).toContain("0 → 9: 8 words in 2 messages");
  expect(await attributes(page, '.arrow[data-way="0 9"]', "data-matrix")).toEqual(["A", "B"]);
});

test("a reduction says that it adds, on one screen, with no arrow over a box", async ({ page, meshmul }) => {
  for (const [flags, count] of [
    ["-a dns -n 4 -p 64", 64],
    ["-a 2.5d -n 8 -p 32", 32],
  ] as const) {
    await meshmul.run(flags);
    const slider = page.getByLabel("Phase", { exact: true });
    await slider.fill(String(Number(await slider.getAttribute("max")) - 1));
    await page.getByLabel("Follow").selectOption("P0");
    await expectOnOneScreen(page, "#steps");
    await expect(phase(page)).toContainText(/reduce C.*partial sums of each block of C are added up/);
    await expect(page.locator("#steps .partial")).toHaveCount(count);
    await expect(processor(page, 0).locator(".value").first()).toBeVisible();
    await expect(page.locator(".details")).toContainText("and adds it to its own");
    const crossings = await phase(page).evaluate((picture) => {
      const boxes = [...picture.querySelectorAll(".processor > rect")].map((box) => box.getBoundingClientRect());
      const spots = [...picture.querySelectorAll<SVGPathElement>(":is(.arrow, .bundle) [fill=none]")].flatMap((line) =>
        Array.from({ length: 50 }, (_, at) =>
          line
            .getPointAtLength(((at + 1) / 51) * line.getTotalLength())
            .matrixTransform(line.getScreenCTM() ?? undefined),
        ),
      );
      const isInside = ({ x, y }: DOMPoint) =>
        boxes.some((box) => x > box.left + 2 && x < box.right - 2 && y > box.top + 2 && y < box.bottom - 2);
      return { spots: spots.length > 0, inside: spots.filter(isInside).length };
    });
    expect(crossings).toEqual({ spots: true, inside: 0 });
  }
});

test("panels, pieces, numbers and rules are shown", async ({ page, meshmul }) => {
  await meshmul.run("-a summa -n 6 -p 6 --grid 2x3");
  expect(await blocksOf(page, 3, ".active")).toEqual(["A(1,0)*"]);
  await forward(page, 2);
  expect(await blocksOf(page, 0, ".active")).toEqual(["A(0,0)*", "B(0,0)*"]);
  expect(await blocksOf(page, 5, ".active")).toEqual(["A(1,0)*", "B(0,2)*"]);

  meshmul.write("a.csv", "100.25,0.004\n1,2\n");
  meshmul.write("b.csv", "1,0\n0,2\n");
  await meshmul.run("-a cannon -p 4 --matrix-a a.csv --matrix-b b.csv --overlap");
  await expect(processor(page, 0).locator(".value").first()).toHaveText("100.25");
  await expect(processor(page, 1).locator(".value").first()).toHaveText("0.004");
  await expect(phase(page)).toContainText(/i places left/);
  await forward(page, 2);
  await expect(phase(page)).toContainText(/runs at the same time as phase 4/);

  await meshmul.run("-a 3d --grid 1x2x1 --matrix-a a.csv --matrix-b b.csv");
  await forward(page, 9);
  await expect(page.locator("#steps .value")).toHaveText(["100.25", "0.008", "·", "·", "·", "·", "1", "4"]);
});

test("the keyboard steps only a picture in view, follows a processor, and zooms", async ({ page, meshmul }) => {
  await meshmul.run("-a fox -n 64 -p 16");
  await page.keyboard.press("ArrowRight");
  await expect(phase(page)).toHaveAttribute("aria-label", /^Phase 1 /);
  await page.getByLabel("Follow").press("ArrowDown");
  await expect(page.locator(".details")).toContainText("Processor 0.");

  const bars = chart(page, "timeline").locator(".bars rect"),
    all = await bars.count();
  const phases = async () => new Set((await tips(bars)).map((tip) => tip.split(":")[0]));
  await expectOnOneScreen(page, "#timeline");
  for (const key of ["+", "+", "+", "+", ...Array<string>(16).fill("ArrowLeft")])
    await page.getByRole("group", { name: "Timeline" }).press(key);
  expect(await phases()).toEqual(new Set(["broadcast A, step 0"]));
  await page.getByRole("button", { name: "Whole run" }).click();
  await expect(bars).toHaveCount(all);

  const { x = 0, y = 0, width = 0, height = 0 } = (await chart(page, "timeline").boundingBox()) ?? {};
  await page.mouse.move(x + 0.1 * width, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 0.17 * width, y + height / 2);
  await page.mouse.up();
  expect(await phases()).toEqual(new Set(["broadcast A, step 0"]));
});

test("a program's timeline names its calls, up to a deadlock", async ({ page, meshmul }) => {
  const lines = [
    "#include <mpi.h>",
    "int main(int argc, char** argv) { int rank; double x[8] = {0};",
    "  MPI_Init(&argc, &argv); MPI_Comm_rank(MPI_COMM_WORLD, &rank);",
    "  if (rank == 0) MPI_Send(x, 8, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);",
    "  if (rank == 1) MPI_Recv(x, 8, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);",
    "  if (argc > 1) MPI_Recv(x, 8, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);",
    "  return MPI_Finalize(); }",
  ];
  meshmul.write("two.c", lines.join("\n"));
  meshmul.shell("meshmul mpi -p 2 --report ends.html -- two.c; ! meshmul mpi -p 2 --report stuck.html -- two.c x");
  for (const name of ["ends.html", "stuck.html"]) {
    await meshmul.open(name);
    expect((await tips(chart(page, "timeline").locator(".bars"))).join()).toMatch(
      /0 → 1, 8 words, from 0 to 10.08 µs\nsent by MPI_Send at two.c:4\nreceived by MPI_Recv at two.c:5/,
    );
    expect(await tips(chart(page, "traffic"))).toEqual(["0 → 1: 8 words in 1 message"]);
  }
  await expect(page.locator(".alert").first()).toContainText(/deadlock/i);
  expect(await tips(chart(page, "timeline"))).toContain(
    "processor 1 waits for ever in MPI_Recv at two.c:6, from 10.08 µs",
  );
});

test("a program's timeline marks its mistakes", async ({ page, meshmul }) => {
  const lines = [
    "#include <mpi.h>",
    "int main(int argc, char** argv) { double x[8] = {0}; MPI_Init(&argc, &argv);",
    "  MPI_Barrier(MPI_COMM_WORLD);",
    "  MPI_Bcast(x, 8, MPI_INT, 0, MPI_COMM_WORLD);",
    "  return MPI_Finalize(); }",
  ];
  meshmul.write("wrong.c", lines.join("\n"));
  meshmul.shell("! meshmul mpi -p 2 --report wrong.html -- wrong.c");
  await meshmul.open("wrong.html");
  const message = "mistake on ranks 0-1, in MPI_Bcast at line 4: `x` holds a double where MPI_INT says an int";
  await expect(page.locator(".alert").first()).toContainText(message, { ignoreCase: true });
  expect(await tips(chart(page, "timeline").locator(".mistakes"))).toEqual([message, message]);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 800 }, hasTouch: true });

  test("nothing is tiny or cut off, even in a textbook's units, and a pinch zooms", async ({ page, meshmul }) => {
    await meshmul.sweep({ algorithm: ["fox", "cannon"], n: [64, 4096], p: [4, 16], t_s: 150, t_w: 3, t_flop: 0.5 });
    await expect(chart(page, "time")).toContainText("t_flop = 0.5 s");
    expect(await page.evaluate(flawsOfPage)).toEqual([]);
    await meshmul.run("-a dns -n 4 -p 64 --t-s 150");
    expect(await page.evaluate(flawsOfPage)).toEqual([]);

    await chart(page, "timeline").evaluate((figure) => figure.scrollIntoView());
    const screen = await page.context().newCDPSession(page);
    const touch = (type: "touchStart" | "touchMove" | "touchEnd", ...xs: number[]) =>
      screen.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x, id) => ({ x, y: 300, id })) });
    await touch("touchStart", 190, 230);
    await touch("touchMove", 130, 290);
    await touch("touchEnd");
    await expect(chart(page, "timeline")).toContainText(/all but [\d.]+ s to [\d.]+ s of the run/);
  });
});
