// What the lab's server gives: see experiments/lab.
import type { RunData } from "../run/data";
import type { Setting } from "../settings";
import type { SweepData } from "../sweep/records";

/** A setting that a visitor may change. */
export interface Offer extends Setting {
  group: string;
  help: string;
  /** Empty where any text can be typed. */
  choices: string[];
  /** Set for a number. */
  range?: { least: number; most: number; is_whole: boolean };
  needs_program: boolean;
  is_parameter: boolean;
}

/** A study or a program. */
export interface Subject {
  title: string;
  has_program: boolean;
  parameters: Offer[];
}

export interface LabData {
  kind: "lab";
  title: string;
  offers: Offer[];
  studies: Record<string, Subject>;
  examples: Record<string, Subject>;
  /** The program that the lab was started with. */
  own?: Subject;
  limits: string;
  has_sandbox: boolean;
}

/** Settings as they would be typed after their flags, and perhaps the name of a `study` or an `example`. */
export type Texts = Record<string, string>;

export interface Answer {
  page: RunData | SweepData;
  command: string;
  csv: string;
  /** What a program has printed. */
  output?: string;
  /** The settings that mean nothing for this run, given or not, each with the reason. */
  unused: Texts;
  has_all_parts: boolean;
  /** The rest is from the request. */
  settings: Texts;
  part?: string;
}

export interface Failure {
  error: string;
  /** The one whose value is wrong, if the server can tell. */
  setting?: string;
  is_offline?: boolean;
}
