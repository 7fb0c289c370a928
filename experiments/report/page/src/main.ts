import type { RunData } from "./run/data";
import { runPage } from "./run/page";
import { sweepPage } from "./sweep/page";
import type { SweepData } from "./sweep/records";

const data = JSON.parse(document.getElementById("data")?.textContent ?? "") as RunData | SweepData;
document.title = data.title;
document.querySelector("main")?.replaceChildren(...(data.kind === "run" ? runPage(data) : sweepPage(data)));
