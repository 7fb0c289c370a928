import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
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
export class Meshmul {
  private server: ChildProcess | undefined;

  constructor(
    readonly folder: string,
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
    const env = { ...process.env, PROGRAM: program, XDG_CACHE_HOME: "/dev/null" };
    return execFileSync("sh", ["-c", script], {
      cwd: this.folder,
      encoding: "utf8",
      stdio: "pipe",
      env,
      maxBuffer: 1e8,
    });
  }

  address(name: string): string {
    return pathToFileURL(join(this.folder, name)).href;
  }

  async open(name: string): Promise<void> {
    await this.page.goto(this.address(name));
  }

  /** Starts the lab on loopback, and gives its link. */
  async serve(...options: string[]): Promise<string> {
    const server = spawn(program, ["serve", "--port", "0", ...options], { cwd: this.folder });
    this.server = server;
    return /http\S+/.exec(String(await once(server.stdout, "data")))?.[0] ?? "";
  }

  stop(): void {
    this.server?.kill();
  }

  /** Presses the button, and gives the file that it downloads. */
  async download(button: Locator): Promise<string> {
    const saving = this.page.waitForEvent("download");
    await button.click();
    return readFileSync(await (await saving).path(), "utf8");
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
    await this.page.goto("about:blank");
    await this.open("run.html");
    return record;
  }
}

/** Every test also holds the page to running without errors and asking for nothing but itself. */
export const test = base.extend<{ meshmul: Meshmul }>({
  meshmul: async ({ page }, use, { outputDir }) => {
    const problems: string[] = [];
    const isOwn = (address: string) => ["view", "version"].some((path) => address === new URL(path, page.url()).href);
    page.on("pageerror", (error) => problems.push(error.message));
    // Only a test takes the connection away.
    page.on(
      "console",
      (message) => message.text().includes("ERR_INTERNET_DISCONNECTED") || problems.push(message.text()),
    );
    page.on(
      "request",
      (request) => request.isNavigationRequest() || isOwn(request.url()) || problems.push(request.url()),
    );
    const meshmul = new Meshmul(outputDir, page);
    await use(meshmul);
    meshmul.stop();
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
    .locator("#points tr.point")
    .evaluateAll((lines) => lines.map((line) => [...line.children].map((cell) => cell.getAttribute("title"))));
  return rows.map((cells) => Object.fromEntries(headings.map((heading, at) => [heading, cells[at] ?? undefined])));
}

/** Runs in the browser: sideways scrolling, and words of a picture that are tiny or cut off by its edge. */
export function flawsOfPage(): string[] {
  const { scrollWidth, clientWidth } = document.documentElement;
  const flaws = scrollWidth > clientWidth ? [`the page is ${scrollWidth} px wide`] : [];
  for (const text of document.querySelectorAll<SVGTextElement>("figure text")) {
    const box = text.getBoundingClientRect(),
      frame = text.closest("figure")?.getBoundingClientRect() ?? box,
      { a = 1, b = 0 } = text.getScreenCTM() ?? {};
    if (!text.textContent.trim()) continue;
    if (parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b) < 8.9) flaws.push(`tiny: ${text.textContent}`);
    if (
      box.left < frame.left - 1 ||
      box.right > frame.right + 1 ||
      box.top < frame.top - 1 ||
      box.bottom > frame.bottom + 1
    )
      flaws.push(`cut off: ${text.textContent}`);
  }
  return flaws.slice(0, 5);
}

export function expectClose(actual: string | number | undefined, expected: number, tolerance = 1e-9): void {
  expect(Math.abs(Number(actual) - expected), `${String(actual)} against ${expected}`).toBeLessThanOrEqual(
    tolerance * Math.abs(expected),
  );
}
