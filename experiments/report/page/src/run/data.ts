// What run_report.cpp writes about one run. Times are in seconds.
import type { Cell } from "../sweep/records";

/** A computation has `from === to`, and its amount is flops. */
export type RawEvent = [
  from: number,
  to: number,
  frame: number,
  start: number,
  end: number,
  amount: number,
  contention: number,
  critical: boolean,
];

export interface Timeline {
  /** The first so many processors have all their events here, up to `cut_at`. So has the critical path. */
  rows: number;
  cut_at: number | null;
  frames: string[];
  events: RawEvent[];
}

export interface Activity {
  /** Shares of each slice of time. Busy is computing, or having a message in flight. */
  groups: { first: number; size: number; computing: number[]; busy: number[] }[];
  path: [time: number, rank: number][];
}

export type Ends = [from: number, to: number];

export interface Topology {
  name: string;
  shape: number[];
  /** Of each rank, unless there are many. */
  nodes: number[];
  slow_nodes: number[];
  slow_links: Ends[];
}

export interface Machine {
  name: string;
  /** Links that carried anything; `links` are the busiest of them. */
  used: number;
  links: [link: Ends | string, words: number, messages: number, delay: number][];
  /** A SimGrid platform has none, and its links have names. */
  topology?: Topology;
}

export interface Tile {
  label: string;
  /** Which part of the block it is, such as "columns 4 to 5". */
  panel?: string;
  cols?: number;
  values?: (number | null)[];
}

export interface Frame {
  name: string;
  held: [rank: number, ...tiles: number[]][];
  operands: [rank: number, ...tiles: number[]][];
  messages: [from: number, to: number, ...tiles: number[]][];
}

export interface Steps {
  grid: number[];
  /** The part of the grid that the frames cover. */
  corner: number[];
  layer_axis: number | null;
  tiles: Tile[];
  frames: Frame[];
  all_frames: number;
}

export interface Gap {
  terms: { cause: string; time: number }[];
}

export interface Explanation {
  sentences: string[];
  formula: { name: string; text: string; note: string; time: number; linear: boolean };
  coefficients: { cost: string; formula: number | null; path: number }[];
  phases: { name: string; time: number; baseline: number; contention: number }[];
  links: { name: string; phase: string; messages: number; time: number }[];
}

export interface RunRecord {
  time: number;
  processors_used: number;
  formulas: Record<string, number | null>;
  formula_texts: Record<string, string>;
  no_exact_because: string | null;
  notices: string[] | null;
  reason: string | null;
  [field: string]: Cell | object;
}

export interface RunData {
  kind: "run";
  title: string;
  heading: string[];
  record: RunRecord;
  left_out: string;
  gap?: Gap;
  explanation?: Explanation;
  timeline?: Timeline;
  activity?: Activity;
  machine?: Machine;
  steps?: Steps;
}

/** NaN where the record has no number. A dot reaches into a nested field. */
export function fieldOf(record: RunRecord, name: string): number {
  const value = name
    .split(".")
    .reduce<unknown>((parent, key) => (parent as Record<string, unknown> | null)?.[key], record);
  return typeof value === "number" ? value : NaN;
}
