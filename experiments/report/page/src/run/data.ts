// What drawn_run.cpp writes about one run. Times are in seconds.
import type { Cell, Row, Setting } from "../settings";

/** A computation or a pause has `from === to`, and its amount is flops. Sites index the timeline's, or are −1. */
export type RawEvent = [
  from: number,
  to: number,
  frame: number,
  start: number,
  end: number,
  amount: number,
  contention: number,
  critical: boolean,
  site?: number,
  receiverSite?: number,
  pause?: "" | "sleep" | "overhead" | "gap" | "outside",
  parts?: [site: number, caller: number, share: number][],
];

/** A rank of a failed program, in a call that never returns. */
export interface Stuck {
  rank: number;
  since: number;
  site: number;
  /** False if another rank ended the run. */
  deadlocked: boolean;
}

export interface MistakeMark {
  rank: number;
  time: number;
  text: string;
  site: number;
}

/** A program's call, or a loop that computes. The times are those on the critical path. */
export interface Site {
  /** Such as "MPI_Send at fox.c:41". */
  name: string;
  /** Indexes the timeline's sources. */
  file: number | null;
  line: number;
  messages: number;
  pauses: number;
  /** It has one of these: the work of its own line, or all since the rank's last call that no line accounts for. */
  computation?: number;
  before?: number;
  /** The work of other sites that it led to. */
  called: number;
  mistakes: string[];
}

export interface Timeline {
  /** These have all their events here, but for the omitted stretches. So has the critical path. */
  ranks: number[];
  /** Those that the page's text speaks of. */
  named: number[];
  processors: number;
  end: number;
  omitted: [start: number, end: number][];
  frames: string[];
  events: RawEvent[];
  /** The site is that of the message that ends the wait. */
  waits: [rank: number, start: number, end: number, site: number][];
  /** When ranks are outside the measured region. */
  outside: [rank: number, start: number, end: number][];
  sites: Site[];
  /** A file that does not fit in `most_source_bytes` has no text. */
  sources: { name: string; text: string | null }[];
  most_source_bytes: number;
  stuck: Stuck[];
  mistakes: MistakeMark[];
}

export interface Activity {
  end: number;
  /** Shares of each slice of time. Busy is computing, or having a message in flight. */
  groups: { first: number; size: number; computing: number[]; busy: number[] }[];
  path: [time: number, rank: number][];
}

/** Between groups of `group` consecutive ranks, which are numbered by their first. */
export interface Traffic {
  processors: number;
  group: number;
  pairs: [from: number, to: number, words: number, messages: number][];
}

/** Switches have negative numbers. */
export type Ends = [from: number, to: number];

export interface Topology {
  shape: number[];
  /** The node of each rank, unless there are many. */
  nodes: number[];
  switches?: [id: number, name: string][];
  slow_nodes: number[];
  slow_links: Ends[];
}

/** A SimGrid platform's links, and a node's memory, have no ends. */
export type Link = [
  name: string,
  words: number,
  messages: number,
  delay: number,
  busy: number,
  pathLoss: number,
  ends?: Ends,
];

export interface Machine {
  name: string;
  /** Links that carried anything; `links` are the busiest of them. */
  used: number;
  links: Link[];
  topology?: Topology;
}

/** False where a packet lacks that element, and null where it is not finite. */
export type Value = number | null | false;

export interface Tile {
  label: string;
  /** Which part of the block it is, such as "columns 4 to 5". */
  panel?: string;
  /** Set for a block of C that still lacks some of its terms. */
  partial?: boolean;
  cols?: number;
  values?: Value[];
}

export interface Frame {
  name: string;
  /** What the algorithm does in it, as a sentence. */
  rule?: string;
  /** Whoever gets a block adds it to its own. */
  adds?: boolean;
  /** The frames that run at the same time. */
  beside?: number[];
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
  formula?: { name: string; text: string; note: string; time: number; linear: boolean } | null;
  coefficients: { cost: string; formula: number | null; path: number }[];
  phases: { name: string; time: number; baseline: number; contention: number }[];
  links: { name: string; phase: string; messages: number; time: number }[];
  /** The split of the path's time that the costs and contention leave. */
  departures: { name: string; time: number }[];
}

export interface RunRecord {
  formulas: Record<string, number | null> | null;
  reason: string | null;
  notices: string[] | null;
  [field: string]: Cell | object;
}

export interface RunData {
  kind: "run";
  title: string;
  heading: string[];
  settings: Setting[];
  record: RunRecord;
  left_out?: string;
  gap?: Gap | null;
  explanation?: Explanation;
  timeline?: Timeline;
  activity?: Activity;
  traffic?: Traffic;
  machine?: Machine;
  steps?: Steps;
}

/** What every picture of a run needs. */
export interface Run {
  row: Row;
  /** In words. */
  settings: string;
  /** The longest time of the runs that stand side by side, which share one scale. */
  longest: number;
}
