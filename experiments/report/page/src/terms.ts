import type { termColours } from "./palette";

type Term = keyof typeof termColours;

/** The seconds that each term adds to the critical path. `field` reads a record, and `path.words` is a nested key. */
export function pathTimes(field: (name: string) => number): Record<Term, number> {
  return {
    arithmetic: field("path.flops") * field("t_flop"),
    "start-ups": field("path.startups") * field("t_s"),
    words: field("path.words") * field("t_w"),
    hops: field("path.hops") * field("t_h"),
    contention: field("path.contention"),
    other: field("path.other"),
  };
}
