// A program's page: its source beside its timeline, its waits, and its failures.
import { expect, type Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { chart, flawsOfPage, type Meshmul, test, tips } from "./fixtures";

const source = readFileSync(new URL("../../../../tests/mpi/drawn.c", import.meta.url), "utf8");
const lineOf = (name: string) =>
  `drawn.c:${source.split("\n").findIndex((text) => text.includes(`/* ${name} */`)) + 1}`;
const line = (page: Page, name: string) => page.locator(`[data-line="${lineOf(name)}"]`);
const pressed = (page: Page) =>
  page.locator(".listing [aria-pressed=true]").evaluateAll((all) => all.map((one) => one.getAttribute("data-line")));

async function open(meshmul: Meshmul, command: string, text = source): Promise<void> {
  meshmul.write("drawn.c", text);
  meshmul.shell(command.replace("mpi", "meshmul mpi --with-source --report run.html"));
  await meshmul.open("run.html");
}

test("each line has its share, a line marks its bars, and keys choose a bar and its line", async ({
  page,
  meshmul,
}) => {
  const markup = "/* </script><img src=x onerror=alert(1)> <!--data--> &amp; */";
  await open(meshmul, "mpi -p 2 -- drawn.c lines", source + markup);
  await expect(page.locator(".headline")).toHaveText(
    "The run takes 50 µs: 60% for arithmetic, 20% for start-ups and 20% for words.",
  );
  await expect(chart(page, "time-split")).toBeInViewport({ ratio: 1 });
  await expect(page.getByText("Coefficient of")).toHaveCount(0);

  await expect(page.locator(".listing code").last()).toHaveText(markup);
  await expect(page.locator(".listing .share:not(:empty)")).toHaveText(["52%", "40%", "8%"]);
  await expect(line(page, "send").locator(".share")).toHaveText("40%");
  await expect(page.locator(".rest")).toHaveCount(0);
  const [picture, listing] = [
    await chart(page, "timeline").boundingBox(),
    await page.locator(".listing").boundingBox(),
  ];
  expect(listing?.x).toBeGreaterThan((picture?.x ?? NaN) + (picture?.width ?? NaN));

  const inFullColour = () => tips(chart(page, "timeline").locator(".bars [fill-opacity='1']"));
  await line(page, "scale").click();
  expect(await inFullColour()).toEqual([
    expect.stringContaining("0, 10,000 flops"),
    expect.stringContaining("1, 20,000"),
  ]);
  await line(page, "first call").press("Enter");
  expect(await inFullColour()).toEqual([expect.stringContaining("0, 10,000 flops")]);

  const steps = [
    ["ArrowDown", /processor 0, 10,000 flops, from 0 to 10 µs/, ["scale", "first call"]],
    ["ArrowDown", /processor 1 waits from 0 to 10 µs/, ["receive"]],
    ["Shift+ArrowRight", /0 → 1, 1,000 words, from 10 µs to 30 µs/, ["receive"]],
    ["ArrowUp", /0 → 1, 1,000 words/, ["send"]],
  ] as const;
  for (const [key, words, names] of steps) {
    await page.getByRole("group", { name: "Timeline" }).press(key);
    await expect(page.locator(".chosen")).toHaveText(words);
    expect(await pressed(page)).toEqual(names.map(lineOf));
  }
});

test("a rank that waits for one outside the region computes, waits, and does not sleep", async ({ page, meshmul }) => {
  // Rank 1 enters 16 µs after rank 0. Each computes for 2 µs, and the barrier takes 10 µs.
  await open(meshmul, "mpi -p 2 -- drawn.c late");
  expect(await tips(chart(page, "timeline").locator(".waits"))).toEqual([
    "processor 1 is outside the region, from 0 to 16 µs",
    expect.stringMatching(/^processor 0 waits from 2 µs to 18 µs\nuntil a message of MPI_Barrier/),
  ]);
  const bars = await tips(chart(page, "timeline").locator(".bars"));
  expect(bars.filter((tip) => tip.includes("processor 0"))).toEqual([
    expect.stringContaining("2,000 flops, from 0 to 2"),
  ]);
  await expect(page.locator(".listing .share:not(:empty)")).toHaveText(["7.1%", "35.7%"]);
  await expect(page.locator(".rest")).toHaveText("On no line here: 57.1% is waiting for ranks outside the region.");
});

test("the rank at fault is in view, whichever others are, and so is its line", async ({ page, meshmul }) => {
  await open(meshmul, "! mpi -p 128 --topology full -- drawn.c fail abort 101");
  await expect(page.locator(".alert").first()).toContainText("Rank 101 called MPI_Abort with code 7");
  await expect(chart(page, "timeline").getByText("101", { exact: true })).toBeVisible();
  expect(await tips(chart(page, "timeline").locator(".mistakes"))).toEqual([
    expect.stringContaining("rank 101 called"),
  ]);
  await page.locator(".listing").scrollIntoViewIfNeeded();
  await expect(line(page, "abort").locator("+ .mistake")).toBeInViewport();
});

test("the timeline of a long run reaches its deadlock, and says what it leaves out", async ({ page, meshmul }) => {
  await open(meshmul, "! mpi -p 2 -- drawn.c long");
  await expect(chart(page, "timeline")).toContainText(/deadlocked from 100 ms on.*the events from 40 ms to 60 ms/);
  await expect(chart(page, "timeline").locator(".calls text")).toHaveText(
    Array(2).fill(`MPI_Recv at ${lineOf("stuck")}`),
  );
  await expect(line(page, "stuck").locator("+ .mistake")).toContainText("MPI_Recv never returns");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 800 }, hasTouch: true });

  test("the source stands under the timeline, and a tap gives a bar's line", async ({ page, meshmul }) => {
    await open(meshmul, "mpi -p 2 -- drawn.c lines");
    expect(await page.evaluate(flawsOfPage)).toEqual([]);
    await chart(page, "timeline").locator(".bars rect[fill='#e69f00']").tap();
    await expect(page.locator(".chosen")).toContainText(`sent by MPI_Send at ${lineOf("send")}`);
    expect(await pressed(page)).toEqual([lineOf("send")]);
    const [picture, listing] = [
      await chart(page, "timeline").boundingBox(),
      await page.locator(".listing").boundingBox(),
    ];
    expect(listing?.y).toBeGreaterThan((picture?.y ?? NaN) + (picture?.height ?? NaN));
  });
});
