import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const root = fileURLToPath(new URL("../../../..", import.meta.url));
const program = resolve(root, process.env.MESHMUL ?? "build/meshmul");

export interface Result {
  algorithm: string;
  n: number;
  p: number;
  time: number;
  messages: number;
  words: number;
  compute_time: number;
  comm_time: number;
  formulas: Record<string, number | null>;
}

/** The program in a folder of the test's own, and the browser that opens what it writes. */
class Meshmul {
  constructor(
    private readonly folder: string,
    private readonly page: Page,
  ) {
    mkdirSync(folder, { recursive: true });
  }

  write(name: string, text: string): void {
    writeFileSync(join(this.folder, name), text);
  }

  read(name: string): string {
    return readFileSync(join(this.folder, name), "utf8");
  }

  bytes(name: string): number {
    return statSync(join(this.folder, name)).size;
  }

  /** A command line that starts with `meshmul`, as a user would paste it. */
  shell(line: string): string {
    const script = `meshmul() { "$PROGRAM" "$@"; }; ${line}`;
    const env = { ...process.env, PROGRAM: program };
    return execFileSync("sh", ["-c", script], {
      cwd: this.folder,
      encoding: "utf8",
      stdio: "pipe",
      env,
      maxBuffer: 1e8,
    });
  }

  async open(name: string): Promise<void> {
    await this.page.goto(pathToFileURL(join(this.folder, name)).href);
  }

  results(folder: string): Result[] {
    return this.read(`${folder}/results.jsonl`)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line) as Result);
  }

  async sweep(experiment: object): Promise<Result[]> {
    this.write("study.json", JSON.stringify({ arithmetic: false, ...experiment }));
    this.shell("meshmul sweep study.json --out out");
    await this.open("out/report.html");
    return this.results("out");
  }

  async run(flags: string): Promise<Result> {
    const record = JSON.parse(this.shell(`meshmul run ${flags} --json --report run.html`)) as Result;
    await this.open("run.html");
    return record;
  }
}

/** Every test also holds the page to running without errors and asking for nothing but itself. */
export const test = base.extend<{ meshmul: Meshmul }>({
  meshmul: async ({ page }, use, { outputDir }) => {
    const problems: string[] = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => problems.push(message.text()));
    page.on("request", (request) => request.isNavigationRequest() || problems.push(request.url()));
    await use(new Meshmul(outputDir, page));
    expect(problems).toEqual([]);
  },
});

export const chart = (page: Page, name: string) => page.locator(`figure[data-chart="${name}"]`);

/** What pointing at each mark says. */
export const tips = (marks: Locator) => marks.locator("title").allTextContents();

/** The page of the table of points that is shown, by heading, with numbers at full precision. */
export async function tableOf(page: Page): Promise<Partial<Record<string, string>>[]> {
  const headings = await page.locator("#points th").allTextContents();
  const rows = await page
    .locator("#points tbody tr")
    .evaluateAll((lines) => lines.map((line) => [...line.children].map((cell) => cell.getAttribute("title"))));
  return rows.map((cells) => Object.fromEntries(headings.map((heading, at) => [heading, cells[at] ?? undefined])));
}

export function expectClose(actual: string | number | undefined, expected: number, tolerance = 1e-9): void {
  expect(Math.abs(Number(actual) - expected), `${String(actual)} against ${expected}`).toBeLessThanOrEqual(
    tolerance * Math.abs(expected),
  );
}
