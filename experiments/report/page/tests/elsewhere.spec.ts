// Another browser, and another renderer of SVG.
import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { launch } from "puppeteer-core";
import { flawsOfPage, type Meshmul, test } from "./fixtures";

function launchFirefox(meshmul: Meshmul) {
  const executablePath = meshmul.shell("command -v firefox-esr || command -v firefox").trim();
  // The tests need no name but loopback, so Firefox looks up none.
  const extraPrefsFirefox = { "network.dns.disabled": true };
  return launch({ browser: "firefox", executablePath, extraPrefsFirefox, timeout: 100_000 });
}

// tests/e2e/test_snap_browsers.py runs this with browsers that are confined as snaps are.
test("the browsers and the tests see the same files", async ({ page, meshmul }) => {
  meshmul.write("page.html", `<a download href="data:,saved">opened</a>`);
  await meshmul.open("page.html");
  expect(await meshmul.download(page.getByText("opened"))).toBe("saved");
  const firefox = await launchFirefox(meshmul);
  try {
    const other = await firefox.newPage();
    await other.goto(meshmul.address("page.html"));
    expect(await other.$eval("a", (link) => link.textContent)).toBe("opened");
  } finally {
    await firefox.close();
  }
});

test("Firefox draws both pages and the lab, wide and narrow, and runs it again", async ({ meshmul }) => {
  meshmul.shell(
    "meshmul sweep -a fox,cannon -n 64,128 -p 4,16 --out out; meshmul run -a dns -n 4 -p 64 --report run.html",
  );
  const lab = await meshmul.serve(),
    firefox = await launchFirefox(meshmul);
  try {
    const page = await firefox.newPage(),
      errors: unknown[] = [];
    page.on("pageerror", (error) => errors.push(error));
    const words = (selector: string) => page.$eval(selector, (element) => element.textContent);
    const open = async (address: string, width: number, picture: string) => {
      // Puppeteer also sets the screen's orientation, a command that Firefox 140 does not know.
      await page.setViewport({ width, height: 768 }).catch((error: unknown) => {
        expect(String(error)).toContain("unknown command emulation.setScreenOrientationOverride");
      });
      await page.goto(address);
      await page.waitForSelector(picture);
      expect(await page.evaluate(() => innerWidth)).toBe(width);
      expect(await page.evaluate(flawsOfPage), address).toEqual([]);
    };

    await open(meshmul.address("out/report.html"), 390, "[data-chart=fastest]");
    await page.select("select[aria-label=n]", "along the axis");
    await open(`${meshmul.address("run.html")}#phase=3`, 1024, ".bundle");
    expect(await page.$$(".processor")).toHaveLength(64);
    await open(lab, 390, "[data-chart=gap]");
    await page.select("select[aria-label=network]", "ideal");
    await expect.poll(() => words(".facts dd")).toBe("133.248 µs");
    await page.reload();
    await page.waitForSelector(".facts");
    expect(await words(".command")).toContain("--network=ideal");
    expect(errors).toEqual([]);
  } finally {
    await firefox.close();
  }
});

test("librsvg draws every saved chart as the browser does", async ({ page, meshmul }) => {
  const shares: Record<string, number> = {};
  const compareAll = async () => {
    for (const figure of await page.locator("figure").all()) {
      const saved = await figure.locator("> svg").evaluate((picture) => new XMLSerializer().serializeToString(picture));
      meshmul.write("chart.svg", saved);
      meshmul.shell("rsvg-convert chart.svg -o chart.png");
      const images = [
        `svg+xml;base64,${Buffer.from(saved).toString("base64")}`,
        `png;base64,${readFileSync(join(meshmul.folder, "chart.png"), "base64")}`,
      ];
      shares[(await figure.getAttribute("data-chart")) ?? ""] = await page.evaluate(shareOfInkThatDiffers, images);
    }
  };
  await meshmul.sweep({ algorithm: ["fox", "cannon"], n: [64, 128], p: [4, 16] });
  await compareAll();
  await meshmul.run("-a cannon -n 8 -p 16");
  await compareAll();
  expect(Object.keys(shares).length).toBeGreaterThanOrEqual(12);
  expect(Object.entries(shares).filter(([, share]) => !(share < 0.25))).toEqual([]);
});

/** Runs in the browser. Ink is summed over squares of 24 px, as two renderers never place a letter alike. */
async function shareOfInkThatDiffers(images: string[]): Promise<number> {
  const [own = [], other = []] = await Promise.all(
    images.map(async (data) => {
      const image = Object.assign(new Image(), { src: `data:image/${data}` });
      await image.decode();
      const { width, height } = image,
        canvas = new OffscreenCanvas(width, height).getContext("2d"),
        ink: number[] = [];
      canvas?.drawImage(image, 0, 0);
      canvas?.getImageData(0, 0, width, height).data.forEach((value, at) => {
        const square =
          Math.floor((at >> 2) / width / 24) * Math.ceil(width / 24) + Math.floor(((at >> 2) % width) / 24);
        ink[4 * square + (at % 4)] = (ink[4 * square + (at % 4)] ?? 0) + 255 - value;
      });
      return ink;
    }),
  );
  return (
    own.reduce((sum, ink, at) => sum + Math.abs(ink - (other[at] ?? NaN)), 0) / own.reduce((sum, ink) => sum + ink)
  );
}
