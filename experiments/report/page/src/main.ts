import { type CheckData, checkPage } from "./check";
import { embedded } from "./definitions";
import type { LabData } from "./lab/data";
import { Lab } from "./lab/page";
import type { RunData } from "./run/data";
import { runPage } from "./run/page";
import { sweepPage } from "./sweep/page";
import type { SweepData } from "./sweep/records";

const data = embedded as typeof embedded & (RunData | SweepData | LabData | CheckData);
document.title = data.title;
const nodes =
  data.kind === "lab"
    ? [new Lab(data).node]
    : data.kind === "run"
      ? runPage(data)
      : data.kind === "check"
        ? checkPage(data)
        : sweepPage(data);
document.querySelector("main")?.replaceChildren(...nodes);
