// The page of `calibrate --check`.
import { expect } from "@playwright/test";
import { flawsOfPage, test } from "./fixtures";

test("the check's page has every size in its charts and its table", async ({ meshmul, page }) => {
  // On the textbook's machine three shifts of 100 and of 1,000 words take 33 and 60 µs.
  const rows = "#bytes #repetitions t_max[usec]\n800 1000 66\n8000 1000 40\n";
  meshmul.write("imb.txt", `# Benchmarking Alltoall\n# #processes = 4\n${rows}`);
  meshmul.write("<b>.xml", '<machine topology="full"/>');
  meshmul.shell("meshmul calibrate --check imb.txt --platform '<b>.xml' --report check.html");
  await meshmul.open("check.html");
  await expect(page.locator("h1")).toHaveText("How well <b>.xml predicts");
  await expect(page.locator("tbody tr")).toHaveText([/66 µs33 µs−50%/, /40 µs60 µs\+50%/]);
  const dots = page.locator('[data-chart="error-1"] .runs circle');
  await expect(dots).toHaveCount(2);
  const [below, above] = await dots.evaluateAll((all) => all.map((dot) => dot.getBoundingClientRect().y));
  expect(below).toBeGreaterThan(above ?? Infinity);
  expect(await page.evaluate(flawsOfPage)).toEqual([]);
});
