// The charts of the points that ran, and the controls that redraw them.
import { type Control, menu, toggle } from "../controls";
import { type Child, controls, html, note, replace, section, select, table } from "../dom";
import { listed } from "../format";
import { groupBy } from "../lists";
import { numberAt, rangeText, type Row, valuesOf, valueText } from "../settings";
import { typeset } from "../typeset";
import { breakdown } from "./breakdown";
import { fastestMap } from "./fastest";
import { formulaText, hasOwnCosts, isGiven, Theory } from "./formula";
import { assignRole, firstLayout, type Layout, roleKey, rolesFor, type Swept, withRole } from "./layout";
import { errorChart, mainChart, type Measure, measuresFrom, smallCharts } from "./measures";
import { courseOf, type Race } from "./race";
import type { SweepData } from "./records";
import { type Points, type View, viewOf } from "./view";
import { costsText, WhatIf } from "./what_if";

function layoutControls(layout: Layout, rows: Row[], onChange: () => void): HTMLElement[] {
  if (layout.size < 2) return [];
  const menus = [...layout].map(([setting, current]) => {
    const roles = rolesFor(setting);
    const names = roles.map((role) => {
      if (typeof role !== "string") return `only ${valueText(setting, role.only)}`;
      return role === "axis" ? "along the axis" : `as ${role}`;
    });
    return select(setting.name, names, roles.map(roleKey).indexOf(roleKey(current)), (index) => {
      assignRole(layout, setting, roles[index] ?? current, rows);
      onChange();
    });
  });
  return [html("b", {}, "Show"), ...menus];
}

/** Each text once, with the values of the swept settings that it is for. */
function formulaTable(rows: Row[], formulas: string[], swept: Swept[]): Child {
  const whose = (members: Row[]) =>
    swept
      .filter((setting) => valuesOf(members, setting).length < setting.values.length)
      .map((setting) => rangeText(setting, valuesOf(members, setting)));
  const lines = formulas.flatMap((name) =>
    [...groupBy(rows, (row) => formulaText(row, name))].flatMap(([text, members]) =>
      text === undefined ? [] : [[whose(members).join(", ") || "every run", name, typeset(text)]],
    ),
  );
  const list = table(["for", "name", "time"], lines, 3);
  return lines.length > 0 && html("details", {}, html("summary", {}, "The formulas"), list);
}

const noSuchPoint = () => note("There is no such point: no run has this combination of settings.");

export class Charts {
  readonly nodes: Child[];
  private readonly layout: Layout;
  private readonly whatIf: WhatIf;
  private readonly boxes: Map<string, Control<boolean>>;
  private readonly against: Control<string>;
  private readonly measures: [Measure, ...Measure[]];
  private view: View | undefined;
  private isDue = false;
  private readonly slots = {
    layout: controls(),
    main: html("div", {}),
    scaling: html("div", {}),
    breakdown: html("div", {}),
    error: html("div", {}),
    fastest: html("div", {}),
    whatIfFastest: html("div", {}),
  };

  constructor(
    private readonly points: Points,
    private readonly data: SweepData,
    formulas: string[],
    private readonly onTheory: (theory: Theory) => void,
  ) {
    const { slots } = this,
      { ran } = points;
    this.layout = firstLayout(ran, points.settings);
    this.whatIf = new WhatIf(ran, data, () => this.drawTheorySoon());
    const own = formulas.filter((name) => data.user_formulas.includes(name)),
      drawnFirst = own.length > 0 || formulas.includes("exact") ? ["exact", ...own] : formulas.slice(0, 1);
    this.boxes = new Map(
      formulas.map((name) => [name, toggle(name, drawnFirst.includes(name), () => this.drawTheory())]),
    );
    this.against = menu(
      "Formula",
      formulas,
      () => this.drawAll(),
      own[0] ?? formulas.find((name) => drawnFirst.includes(name)),
    );
    const movable = formulas.filter((name) => !isGiven(ran, name)),
      boxes = [...this.boxes.values()].map(({ node }) => node);
    const hasSliders = movable.length > 0 && !ran.every(hasOwnCosts);
    // Where flops are free, every speedup is zero.
    const hasSpeedups = ran.some((row) => numberAt(row, "speedup") > 0);
    this.measures = measuresFrom(hasSpeedups ? data.first_chart : "time");
    const others = listed(this.measures.slice(1).map(({ label }, at) => (at > 0 ? label.toLowerCase() : label)));
    const measures = [
      slots.main,
      hasSliders && this.whatIf.advice,
      formulaTable(ran, movable, [...this.layout.keys()]),
      hasSpeedups && section("scaling", others, slots.scaling),
    ];
    const shares = section("breakdown", "Where the time goes", slots.breakdown);
    this.nodes = [
      html(
        "div",
        { class: "panel" },
        slots.layout,
        boxes.length > 0 && controls(html("b", {}, "Formulas"), ...boxes),
        hasSliders && this.whatIf.node,
      ),
      ...(data.first_chart === "activity" ? [shares, ...measures] : [...measures, shares]),
      formulas.length > 0 && section("error", "Formula error", controls(this.against.node), slots.error),
      slots.fastest,
      slots.whatIfFastest,
    ];
    this.drawAll();
  }

  private drawAll(): void {
    const { slots, layout, points } = this,
      formula = this.against.value();
    const view = (this.view = viewOf(points, layout, formula));
    this.whatIf.lock(withRole(layout, "axis")[0]?.name ?? "");
    replace(slots.layout, ...layoutControls(layout, points.ran, () => this.drawAll()));
    replace(slots.breakdown, view ? breakdown(view, this.data.first_chart === "activity") : noSuchPoint());
    replace(slots.error, view ? errorChart(view, formula) : noSuchPoint());
    const timeOf = (row: Row) => numberAt(row, "time"),
      map = this.mapOf({ name: "fastest", title: "The fastest run at each size and p", timeOf });
    replace(slots.fastest, map && section("fastest", "Which is fastest", map));
    this.drawTheory();
  }

  private mapOf(race: Race): Child {
    const course = courseOf(this.layout, this.points.ran);
    return course && (this.view ? fastestMap(this.points, this.layout, course, race) : noSuchPoint());
  }

  /** A slider fires faster than large charts can be drawn. */
  private drawTheorySoon(): void {
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame(() => {
      this.isDue = false;
      this.drawTheory();
    });
  }

  private drawTheory(): void {
    const { view, slots } = this,
      theory = new Theory(this.data.symbols, this.whatIf.costs);
    const drawn = [...this.boxes].filter(([, box]) => box.value()).map(([name]) => name);
    const [main, ...others] = this.measures;
    replace(slots.main, view ? mainChart(view, theory, drawn, main) : noSuchPoint());
    replace(slots.scaling, view ? smallCharts(view, theory, drawn, others) : noSuchPoint());
    const formula = drawn.find((name) => !isGiven(this.points.ran, name));
    replace(slots.whatIfFastest, theory.isMoved && formula !== undefined && this.mapOf(this.raceBy(formula, theory)));
    this.onTheory(theory);
  }

  private raceBy(formula: string, theory: Theory): Race {
    const times = new Map(this.points.ran.map((row) => [row, theory.time(row, formula)]));
    return {
      name: "fastest-what-if",
      title: `The fastest by the formula ${formula} at ${costsText(theory.costs)}`,
      timeOf: (row) => times.get(row) ?? NaN,
      formula,
      replaced: Object.keys(theory.costs),
    };
  }
}
