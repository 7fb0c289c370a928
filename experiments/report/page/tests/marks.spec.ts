// The report of a class opens on its marks.
import { expect } from "@playwright/test";
import { flawsOfPage, test } from "./fixtures";

const printing = (text: string) => `#include <mpi.h>
#include <stdio.h>
int main(int argc, char** argv) { MPI_Init(&argc, &argv); puts("${text}"); return MPI_Finalize(); }`;

test("ties are named, and a student's reasons, output and feedback are a click away", async ({ page, meshmul }) => {
  meshmul.shell("mkdir -p class/ann 'class/bob #2' class/cyd");
  meshmul.write("class/ann/main.c", printing("sum = 41\\n<b>bold</b>"));
  meshmul.write("class/bob #2/main.c", printing("sum = 42"));
  meshmul.write("class/cyd/main.c", printing("sum = 42"));
  meshmul.write("answer.txt", "sum = 42");
  meshmul.shell("meshmul sweep --program 'class/*/' --expect answer.txt -p 1 --out out || meshmul report out");
  await meshmul.open("out/report.html");

  await expect(page.locator("h2").first()).toHaveText("Marks");
  await expect(page.locator("#marks")).toContainText("bob #2 and cyd tie for the most points");
  const names = page.locator(".student:visible th");
  await expect(names).toHaveText(["bob #2", "cyd", "ann"]);
  await expect(page.locator(".student td:first-child")).toHaveText(["=1", "=1", "3"]);
  await expect(page.locator("#points")).toContainText("bob #2");

  await page.getByRole("button", { name: "ann" }).click();
  await expect(page.locator(".students-runs:visible")).toContainText("the program prints 'sum = 41'");
  await expect(page.locator(".students-runs:visible")).toContainText("<b>bold</b>");
  expect(await page.evaluate(flawsOfPage)).toEqual([]);

  await page.getByRole("textbox", { name: "Find a student" }).fill("BOB");
  await expect(names).toHaveText(["bob #2"]);
  await page.getByRole("button", { name: "bob #2" }).click();
  await page.getByRole("link", { name: "The student's feedback" }).click();
  await expect(page.locator("body")).toContainText("bob #2: 1 of 1 point");
});
