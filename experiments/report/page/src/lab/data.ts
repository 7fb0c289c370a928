// What the lab's server gives: see experiments/lab.
import type { RunData } from "../run/data";
import type { Setting } from "../settings";
import type { SweepData } from "../sweep/records";

/** A setting that a visitor may change. */
export interface Offer extends Setting {
  group: string;
  help: string;
  default_text: string;
  /** Empty where any text can be typed. */
  choices: string[];
  /** Set for a number. */
  range?: { least: number; most: number; is_whole: boolean };
}

export interface LabData {
  kind: "lab";
  title: string;
  offers: Offer[];
  studies: { name: string; title: string }[];
  limits: string;
}

/** Settings as they would be typed after their flags. */
export type Texts = Record<string, string>;

export interface Request {
  study?: string;
  settings: Texts;
  /** The one part of a run to draw, which is quicker than all. */
  part?: string;
}

export interface Answer {
  page: RunData | SweepData;
  request: Request;
  command: string;
  csv: string;
  /** Given settings that mean nothing for this run. */
  unused: string[];
}
