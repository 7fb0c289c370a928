import { type Child, html, note, section } from "../dom";
import { chooseTimeUnits, resultColumn, sentence } from "../format";
import { costsOf, flattened, numberAt, type Row, settingsText, timeText, withParameters } from "../settings";
import type { Run, RunData } from "./data";
import { explanationParts } from "./explanation";
import { machineParts } from "./machine/loads";
import { StepThrough } from "./steps/player";
import { activityChart } from "./timeline/activity";
import { TimelineView } from "./timeline/view";
import { trafficParts } from "./traffic";

export const results = ["time_min", "time_max", "speedup", "efficiency", "messages", "words", "memory_words"].map(
  resultColumn,
);

function facts(row: Row): HTMLElement {
  const fact = (label: string, text: string) => html("div", {}, html("dt", {}, label), html("dd", {}, text));
  const timeLabel = row.engine === "mpi" ? "Measured time" : "Simulated time";
  return html(
    "dl",
    { class: "facts" },
    "time" in row && fact(timeLabel, timeText(row, 6)),
    ...results.map(({ name, label, format }) => name in row && fact(label, format(numberAt(row, name)))),
    "baseline" in row && fact("Baseline", String(row.baseline)),
    !("program" in row) && fact("Product", "verified" in row ? (row.verified ? "right" : "wrong") : "not checked"),
  );
}

export const partHeadings = {
  explanation: "Why this time",
  timeline: "Timeline",
  traffic: "Who sends to whom",
  machine: "The machine",
  steps: "Step by step",
};

interface Part {
  id: keyof typeof partHeadings;
  make: () => Child[];
}

/** The summary of a run, and the parts that it has. Those are drawn only when asked for. */
export function partsOfRun(data: RunData, longest = 0): { summary: Child[]; parts: Part[] } {
  const { record, timeline, activity, traffic, machine, steps } = data,
    row = flattened(record);
  chooseTimeUnits(costsOf([row], data.settings));
  const run: Run = { row, settings: settingsText([row], withParameters([row], data.settings)), longest };
  const part = (id: Part["id"], make: Part["make"]): Part => ({ id, make });
  const parts = [
    "time" in row && part("explanation", () => explanationParts(run, data)),
    timeline &&
      part("timeline", () => [activity && activityChart(activity, run), new TimelineView(timeline, run).node]),
    traffic && traffic.pairs.length > 0 && part("traffic", () => trafficParts(traffic, run)),
    machine && part("machine", () => machineParts(machine, run)),
    steps && part("steps", () => [new StepThrough(steps, run).node]),
  ];
  const summary = [
    record.reason !== null && html("p", { class: "alert reason" }, sentence(record.reason)),
    ...(record.notices ?? []).map((notice) => note(sentence(notice))),
    data.left_out && html("p", { class: "alert" }, sentence(data.left_out)),
    facts(row),
  ];
  return { summary, parts: parts.filter((one) => typeof one === "object") };
}

export function runPage(data: RunData): Node[] {
  const { summary, parts } = partsOfRun(data);
  const sections = parts.map(({ id, make }) => section(id, partHeadings[id], ...make()));
  return [
    html("h1", {}, data.title),
    html("div", {}, ...data.heading.map((line) => html("p", {}, line)), ...summary, ...sections),
  ];
}
