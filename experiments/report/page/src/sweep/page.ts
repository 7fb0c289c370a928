import { checkbox, type Child, controls, html, note, replace, section, select, table } from "../dom";
import { counted, listed, number } from "../format";
import { distinct, groupBy } from "../lists";
import { breakdown } from "./breakdown";
import { courseOf, fastestMap } from "./fastest";
import { formulaText, formulaTime } from "./formula";
import { assignRole, defaultLayout, type Layout, type Role, sweptSettings, varyingSettings } from "./layout";
import { errorChart, scalingCharts, timeChart } from "./line_charts";
import { keysUnder, numberAt, type Row, rowsOf, type Setting, type SweepData, valueText } from "./records";
import { PointTable } from "./table";
import { type View, viewOf } from "./view";
import { costsText, WhatIf } from "./what_if";

function layoutControls(layout: Layout, onChange: () => void): HTMLElement[] {
  if (layout.size < 2) return [];
  return [...layout].map(([setting, current]) => {
    const roles: Role[] = ["axis", "colours", "panels", ...setting.values.map((only) => ({ only }))];
    const names = roles.map((role) =>
      typeof role !== "string"
        ? `only ${valueText(setting, role.only)}`
        : role === "axis"
          ? "along the axis"
          : `as ${role}`,
    );
    const chosen = roles.findIndex((role) => JSON.stringify(role) === JSON.stringify(current));
    return select(setting.name, names, chosen, (index) => {
      assignRole(layout, setting, roles[index] ?? current);
      onChange();
    });
  });
}

/** `exact` and the user's own, or else whichever there are. */
function firstFormulas(formulas: string[], usersOwn: string[]): string[] {
  const chosen = formulas.filter((name) => name === "exact" || usersOwn.includes(name));
  return chosen.length > 0 ? chosen : formulas.slice(0, 1);
}

function formulaTable(rows: Row[], formulas: string[]): HTMLElement {
  const lines = [...groupBy(rows, (row) => row.algorithm ?? "")].flatMap(([algorithm, members]) =>
    formulas.flatMap((name) =>
      distinct(members.flatMap((row) => formulaText(row, name) ?? [])).map((text) => [
        String(algorithm),
        name,
        html("code", {}, text),
      ]),
    ),
  );
  return html("details", {}, html("summary", {}, "The formulas"), table(["algorithm", "name", "time"], lines, 3));
}

/** The charts of the points that ran, and the controls that redraw them. */
class Charts {
  readonly nodes: Child[];
  private readonly layout: Layout;
  private readonly whatIf: WhatIf;
  private readonly settings: Setting[];
  private view: View;
  private drawn: string[];
  private against: string | undefined;
  private isDue = false;
  private readonly slots = {
    layout: controls(),
    time: html("div", {}),
    scaling: html("div", {}),
    breakdown: html("div", {}),
    error: html("div", {}),
    fastest: html("div", {}),
    whatIfFastest: html("div", {}),
  };

  constructor(
    private readonly rows: Row[],
    data: SweepData,
    private readonly formulas: string[],
    private readonly points: PointTable,
  ) {
    this.settings = data.settings;
    this.layout = defaultLayout(rows, sweptSettings(rows, varyingSettings(rows, data.settings)));
    this.view = viewOf(rows, this.settings, this.layout);
    this.whatIf = new WhatIf(rows, data.command, () => this.drawTheorySoon());
    this.drawn = firstFormulas(formulas, data.user_formulas);
    this.against = this.drawn.at(-1);
    const { slots } = this,
      hasFormulas = formulas.length > 0;
    const againstWhich = select("Formula", formulas, formulas.indexOf(this.against ?? ""), (index) => {
      this.against = formulas[index];
      this.drawError();
    });
    this.nodes = [
      html(
        "div",
        { class: "panel" },
        slots.layout,
        hasFormulas && this.formulaControls(),
        hasFormulas && this.whatIf.node,
      ),
      slots.time,
      hasFormulas && formulaTable(rows, formulas),
      rows.some((row) => "speedup" in row) && section("scaling", "Speedup and efficiency", slots.scaling),
      section("breakdown", "Where the time goes", slots.breakdown),
      hasFormulas && section("error", "Formula error", controls(againstWhich), slots.error),
      html("div", {}, slots.fastest, slots.whatIfFastest),
    ];
    this.drawAll();
  }

  private formulaControls(): HTMLElement {
    const boxes = this.formulas.map((formula) =>
      checkbox(formula, this.drawn.includes(formula), (checked) => {
        this.drawn = this.formulas.filter((name) => (name === formula ? checked : this.drawn.includes(name)));
        this.drawTheory();
      }),
    );
    return controls(html("b", {}, "Formulas"), ...boxes);
  }

  private drawAll(): void {
    const { slots, layout } = this,
      course = courseOf(layout);
    this.whatIf.lock(this.view.axis.name);
    const choices = layoutControls(layout, () => {
      this.view = viewOf(this.rows, this.settings, layout);
      this.drawAll();
    });
    replace(slots.layout, choices.length > 0 && html("b", {}, "Show"), ...choices);
    replace(slots.breakdown, breakdown(this.view));
    const race = {
      name: "fastest",
      title: "The fastest run at each n and p",
      timeOf: (row: Row) => numberAt(row, "time"),
    };
    replace(
      slots.fastest,
      course && section("fastest", "Which is fastest", ...fastestMap(this.rows, this.settings, layout, course, race)),
    );
    this.drawError();
    this.drawTheory();
  }

  private drawError(): void {
    const chart = this.against && errorChart(this.view, this.against);
    replace(this.slots.error, chart || note("None of the points shown has this formula."));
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
      { costs } = this.whatIf,
      theory = { formulas: this.drawn, costs };
    const chart = timeChart(view, theory) ?? note("No point has this combination of settings.");
    const lacksAxis = view.axis.kind !== "name" && view.axis.values.includes(null);
    const level =
      lacksAxis && note(`Runs that have no ${view.axis.name} stand at the left, and their formulas are level.`);
    replace(
      slots.time,
      chart,
      level,
      view.notes.length > 0 && note(`${view.notes.join(" ")} The table has every point.`),
    );
    replace(slots.scaling, scalingCharts(view, theory));
    replace(slots.whatIfFastest, ...this.whatIfMap());
    this.points.show(costs);
  }

  private whatIfMap(): HTMLElement[] {
    const course = courseOf(this.layout),
      [formula] = this.drawn,
      { costs } = this.whatIf;
    if (!course || !formula || Object.keys(costs).length === 0) return [];
    const times = new Map(this.rows.map((row) => [row, formulaTime(row, formula, costs)]));
    const title = `The fastest by the formula ${formula} at ${costsText(costs)}`;
    const race = { name: "fastest-what-if", title, timeOf: (row: Row) => times.get(row) ?? NaN };
    return fastestMap(this.rows, this.settings, this.layout, course, race);
  }
}

function tally(rows: Row[]): HTMLElement {
  const others = [...groupBy(rows, (row) => String(row.status))].filter(([status]) => status !== "ok");
  const text = listed(others.map(([status, members]) => `${number(members.length)} ${status}`));
  const isAlarming = others.some(([status]) => status === "failed");
  const rest = text && `, of which ${text}. The table gives the reasons; the charts leave them out`;
  return html("p", { class: isAlarming ? "alert" : "note" }, `${counted(rows.length, "point")}${rest}.`);
}

export function sweepPage(data: SweepData): Node[] {
  const rows = rowsOf(data.records),
    ran = rows.filter((row) => row.status === "ok");
  const formulas = keysUnder(ran, "formulas"),
    unran = rows.filter((row) => row.status !== "ok");
  const swept = [ran, unran].flatMap((some) => sweptSettings(some, varyingSettings(some, data.settings)));
  const differs = (setting: Setting) =>
    unran.some((row) => setting.name in row && ran.every((other) => other[setting.name] !== row[setting.name]));
  const shown = data.settings.filter(
    (setting) =>
      ["algorithm", "n", "p"].includes(setting.name) ||
      swept.some(({ name }) => name === setting.name) ||
      (ran.length > 0 && differs(setting)),
  );
  const points = new PointTable(rows, shown, formulas);
  points.show({});
  return [
    html("h1", {}, data.title),
    html("p", { class: "lead" }, data.description),
    tally(rows),
    html("div", {}, ...(ran.length > 0 ? new Charts(ran, data, formulas, points).nodes : [])),
    section("points", "Every point", points.node),
  ];
}
