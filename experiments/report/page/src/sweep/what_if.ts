// Sliders for the costs in the formulas, and the command that would simulate where they stand.
import { choose, chosen } from "../choices";
import { definitions } from "../definitions";
import { button, controls, html, note, replace } from "../dom";
import type { Symbols } from "../expression";
import { counted, seconds } from "../format";
import { distinct } from "../lists";
import { numberAt, type Row } from "../settings";
import { hasOwnCosts } from "./formula";
import type { SweepData } from "./records";

const stepsPerDecade = 20,
  decades = 3;

export const costsText = (costs: Symbols) =>
  Object.entries(costs)
    .map(([name, cost]) => `${name} = ${seconds(cost)}`)
    .join(", ");

/** A folder holds one experiment, so each sweep needs its own: the title, and a checksum for those that share it. */
function folderOf({ title, command, records }: SweepData): string {
  let checksum = 0;
  for (const letter of JSON.stringify([command, records]))
    checksum = (Math.imul(checksum, 31) + letter.charCodeAt(0)) >>> 0;
  const words = title.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return ["results/what-if", ...words.slice(0, 3).map((word) => word.slice(0, 20)), checksum.toString(36)].join("-");
}

/** A flag replaces the setting in every case of an experiment, as a slider does in every curve. */
function commandFor(words: string[], folder: string, costs: Symbols): string {
  const flags = Object.entries(costs).map(([name, cost]) => ({ flag: `--${name.replace("_", "-")}=`, cost }));
  const kept = words.filter((word) => !flags.some(({ flag }) => word.replace(/^'/, "").startsWith(flag)));
  const added = flags.map(({ flag, cost }) => flag + cost.toExponential());
  const out = [folder, ...Object.entries(costs).map(([name, cost]) => `${name}_${cost.toExponential()}`)];
  return ["meshmul sweep", ...kept, ...added, "--out", out.join("-")].join(" ");
}

class Slider {
  readonly input = html("input", { type: "range", min: -decades * stepsPerDecade, max: decades * stepsPerDecade });
  readonly label: HTMLLabelElement;
  private readonly output = html("output", {});
  private readonly centre: number;
  private readonly atRest: string;

  constructor(
    readonly name: string,
    usual: number,
    rows: Row[],
  ) {
    const values = distinct(rows.map((row) => numberAt(row, name))),
      [first = NaN] = values;
    this.centre = values.length === 1 && first > 0 ? first : usual;
    this.atRest = values.length === 1 ? seconds(first) : "as swept";
    this.input.value = chosen(`what if ${name}`) ?? "0";
    this.input.setAttribute("aria-label", name);
    this.label = html("label", {}, name, this.input, this.output);
  }

  /** Shows the cost, and gives it unless the slider is at rest. The far left is zero. */
  read(): number | undefined {
    const position = this.input.valueAsNumber;
    const cost =
      this.input.value === this.input.min ? 0 : +(this.centre * 10 ** (position / stepsPerDecade)).toPrecision(3);
    this.output.value = position === 0 ? this.atRest : seconds(cost);
    choose(`what if ${this.name}`, position || undefined);
    return position === 0 ? undefined : cost;
  }
}

export class WhatIf {
  readonly node: HTMLElement;
  /** What the sliders do, or the command. */
  readonly advice = html("div", {});
  costs: Symbols = {};
  private readonly sliders: Slider[];
  private readonly words: string[];
  private readonly fixed: number;
  private folder: string | undefined;

  constructor(
    rows: Row[],
    private readonly data: SweepData,
    onChange: () => void,
  ) {
    this.fixed = rows.filter(hasOwnCosts).length;
    // A machine's measured tables would overrule the costs.
    const hasTables = rows.some(({ tables = "none" }) => tables !== "none");
    this.words = hasTables
      ? [...data.command.filter((word) => !word.startsWith("--tables=")), "--tables=none"]
      : data.command;
    // A slider may have to be centred on the default, so a cost whose default is zero has none.
    const costs = data.settings.filter(({ name, usual }) => name in definitions.cost_labels && usual);
    this.sliders = costs.map(({ name, usual }) => new Slider(name, Number(usual), rows));
    const changed = () => {
      this.read();
      onChange();
    };
    for (const { input } of this.sliders) input.addEventListener("input", changed);
    const reset = button("Reset", () => {
      for (const { input } of this.sliders) input.value = "0";
      changed();
    });
    this.node = controls(html("b", {}, "What if"), ...this.sliders.map(({ label }) => label), reset);
    this.read();
  }

  /** A cost that runs along the axis cannot also stand at one value. */
  lock(axis: string): void {
    for (const { name, input } of this.sliders) {
      input.disabled = name === axis;
      if (input.disabled) input.value = "0";
    }
    this.read();
  }

  private read(): void {
    this.costs = {};
    for (const slider of this.sliders) {
      const cost = slider.read();
      if (cost !== undefined) this.costs[slider.name] = cost;
    }
    if (Object.keys(this.costs).length === 0)
      replace(this.advice, note("The sliders move the formulas' lines, never the runs."));
    else {
      const text = commandFor(this.words, (this.folder ??= folderOf(this.data)), this.costs);
      const command = html("code", { class: "command" }, text);
      replace(
        this.advice,
        note("Only the formulas' lines have moved. To simulate these costs, run:"),
        command,
        this.fixed > 0 &&
          note(`It skips ${counted(this.fixed, "point")} on a SimGrid platform, whose costs are fixed.`),
      );
    }
  }
}
