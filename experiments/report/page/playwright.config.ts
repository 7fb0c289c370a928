import { defineConfig } from "@playwright/test";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { delimiter, join } from "node:path";

const onPath = (program: string) =>
  process.env.PATH?.split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);

const chromium = onPath("chromium");
if (!chromium) throw new Error("chromium is not on the PATH; install Debian's package chromium");

// A browser that is a snap, as on Ubuntu, has a /tmp of its own, and shares only the home's folders that are not hidden.
// Pages, downloads and both browsers' profiles all follow TMPDIR. Workers read this file too, and inherit the folder.
const shared = join(homedir(), "meshmul-tests-");
if (onPath("snap") && !tmpdir().startsWith(shared)) {
  const folder = (process.env.TMPDIR = mkdtempSync(shared));
  process.on("exit", (status) => {
    if (status === 0) rmSync(folder, { recursive: true, force: true });
  });
}

export default defineConfig({
  testDir: "tests",
  outputDir: join(tmpdir(), `meshmul-report-tests-${process.getuid?.() ?? 0}`),
  reporter: "dot",
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  use: {
    viewport: { width: 1024, height: 768 },
    launchOptions: { executablePath: chromium, args: ["--disable-gpu", "--disable-quic"] },
  },
});
