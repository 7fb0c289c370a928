import { type CheckData, checkPage } from "./check";
import { embedded } from "./definitions";
import type { LabData } from "./lab/data";
import { Lab } from "./lab/page";
import { type ComparisonData, comparisonPage } from "./lab/runs";
import type { RunData } from "./run/data";
import { runPage } from "./run/page";
import { sweepPage } from "./sweep/page";
import type { SweepData } from "./sweep/records";

type PageData = RunData | SweepData | LabData | CheckData | ComparisonData;

function nodesOf(data: PageData): Node[] {
  switch (data.kind) {
    case "lab":
      return [new Lab(data).node];
    case "run":
      return runPage(data);
    case "comparison":
      return comparisonPage(data);
    case "check":
      return checkPage(data);
    case "sweep":
      return sweepPage(data);
  }
}

const data = embedded as typeof embedded & PageData;
document.title = data.title;
document.querySelector("main")?.replaceChildren(...nodesOf(data));
