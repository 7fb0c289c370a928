import { type Child, html, note, section } from "../dom";
import { number, percent, seconds } from "../format";
import { activityChart } from "./activity";
import { fieldOf, type RunData, type RunRecord } from "./data";
import { explanationParts, formulaTable, timeSplit } from "./explanation";
import { machineParts } from "./machine";
import { StepThrough } from "./steps";
import { TimelineView } from "./timeline";

const sentence = (text: string) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

function facts(record: RunRecord): HTMLElement {
  const fact = (label: string, text: string) => html("div", {}, html("dt", {}, label), html("dd", {}, text));
  const numeric = (label: string, field: string, format: (value: number) => string) =>
    Number.isFinite(fieldOf(record, field)) && fact(label, format(fieldOf(record, field)));
  return html(
    "dl",
    { class: "facts" },
    fact(record.engine === "mpi" ? "Measured time" : "Simulated time", seconds(record.time, 6)),
    numeric("Fastest repetition", "time_min", seconds),
    numeric("Slowest repetition", "time_max", seconds),
    numeric("Speedup", "speedup", number),
    numeric("Efficiency", "efficiency", percent),
    numeric("Messages", "messages", number),
    numeric("Words sent", "words", number),
    numeric("Most words on a processor", "memory_words", number),
    fact("Product", record.verified === null ? "not checked" : record.verified ? "right" : "wrong"),
  );
}

export function runPage(data: RunData): Node[] {
  const { record, gap, explanation, timeline, activity, machine, steps } = data;
  const parts: Child[] = [
    ...data.heading.map((line) => html("p", {}, line)),
    record.reason !== null && html("p", { class: "alert" }, sentence(record.reason)),
    ...(record.notices ?? []).map((notice) => note(sentence(notice))),
    data.left_out && html("p", { class: "alert" }, sentence(data.left_out)),
    facts(record),
    formulaTable(record),
    timeSplit(record),
    gap && explanation && section("explanation", "Why this time", ...explanationParts(record, gap, explanation)),
    timeline &&
      section(
        "timeline",
        "Timeline",
        activity && activityChart(activity, record),
        new TimelineView(timeline, record, data.title).node,
      ),
    machine && section("machine", "The machine", ...machineParts(machine)),
    steps && section("steps", "Step by step", new StepThrough(steps).node),
  ];
  return [html("h1", {}, data.title), html("div", {}, ...parts)];
}
