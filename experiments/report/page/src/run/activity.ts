// The whole run at a glance, when it has too many events to draw one by one.
import * as Plot from "@observablehq/plot";
import { figure, fullWidth, keysOf, plot } from "../chart";
import { number } from "../format";
import { activityColours, ink } from "../palette";
import type { Activity, RunRecord } from "./data";
import { timeScale } from "./time_scale";

export function activityChart({ groups, path }: Activity, record: RunRecord): HTMLElement {
  const band = 0.9,
    size = groups[0]?.size ?? 1,
    slices = groups[0]?.busy.length ?? 1;
  const area = (shareOf: (group: Activity["groups"][number]) => number[], fill: string) => {
    const spots = groups.flatMap((group, row) =>
      [...shareOf(group), shareOf(group).at(-1) ?? 0].map((share, slice, all) => ({
        row,
        x: (slice / (all.length - 1)) * record.time,
        y1: row + band,
        y2: row + band * (1 - share),
      })),
    );
    return Plot.areaY(spots, { x: "x", y1: "y1", y2: "y2", z: "row", curve: "step-after", fill });
  };
  const labels = groups.map(({ first, size }) => number(first) + (size > 1 ? `–${number(first + size - 1)}` : ""));
  const drawing = plot({
    width: fullWidth,
    height: 60 + 28 * groups.length,
    marginLeft: 135,
    marginRight: 20,
    marginTop: 4,
    marginBottom: 48,
    x: timeScale(record.time),
    y: {
      domain: [groups.length, 0],
      label: "Processors",
      labelAnchor: "center",
      labelArrow: "none",
      tickSize: 0,
      ticks: groups.map((_, row) => row + band / 2),
      tickFormat: (y: number) => labels[Math.floor(y)],
    },
    marks: [
      area(() => [1], activityColours.idle),
      area(({ busy }) => busy, activityColours.communicating),
      area(({ computing }) => computing, activityColours.computing),
      Plot.line(
        path.map(([time, rank]) => [time, Math.floor(rank / size) + band / 2]),
        { stroke: ink, strokeWidth: path.length > 100 ? 0.4 : 2 },
      ),
    ],
  });
  return figure({
    name: "activity",
    title: `What all ${number(record.processors_used)} processors do`,
    subtitle: `Aggregated: each row is the mean of ${size > 1 ? `${number(size)} processors` : "one processor"}, in ${slices} slices of time.`,
    legend: [...keysOf(activityColours), { label: "critical path", colour: ink, dash: "none" }],
    drawing,
  });
}
