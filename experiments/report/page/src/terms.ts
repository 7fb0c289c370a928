import type { activityColours, termColours } from "./palette";
import { numberAt, type Row } from "./settings";

/** The seconds that each term adds to the critical path. */
export function pathTimes(row: Row): Record<keyof typeof termColours, number> {
  const field = (name: string) => numberAt(row, name);
  return {
    arithmetic: field("path.flops") * field("t_flop"),
    "start-ups": field("path.startups") * field("t_s"),
    words: field("path.words") * field("t_w"),
    hops: field("path.hops") * field("t_h"),
    contention: field("path.contention"),
    other: field("path.other"),
  };
}

/** How the average processor spends its time. */
export const meanTimes = (row: Row): Record<keyof typeof activityColours, number> => ({
  computing: numberAt(row, "compute_time"),
  communicating: numberAt(row, "comm_time"),
  idle: numberAt(row, "idle_time"),
});
