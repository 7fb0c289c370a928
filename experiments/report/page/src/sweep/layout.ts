// Which settings were swept, and what each becomes in the charts.
import { groupBy } from "../lists";
import { seriesColours } from "../palette";
import { type Cell, keyOf, type Row, type Setting, valuesOf } from "./records";

export interface Swept extends Setting {
  values: Cell[];
}

export type Role = "axis" | "colours" | "panels" | { only: Cell };
export type Layout = Map<Swept, Role>;

export const mostColours = seriesColours.length,
  mostPanels = 12;

// Where two settings change together, the earlier here is taken as the cause.
const causes = ["algorithm", "program", "engine", "platform", "p", "n"];
const effects = ["shape", "grid", "panel", "copies", "rows", "inner", "cols"];
const precedence = ({ name }: Setting) =>
  causes.includes(name) ? causes.indexOf(name) - causes.length : effects.indexOf(name) + 1;

export function varyingSettings(rows: Row[], settings: Setting[]): Swept[] {
  return settings
    .map((setting) => ({ ...setting, values: valuesOf(rows, setting) }))
    .filter(({ values }) => values.length > 1)
    .sort((a, b) => precedence(a) - precedence(b));
}

/** Those that tell rows apart. The others follow from them, as the topology does from the algorithm. */
export function sweptSettings(rows: Row[], varying: Swept[]): Swept[] {
  const combinations = (settings: Swept[]) => groupBy(rows, (row) => keyOf(row, settings)).size;
  const swept: Swept[] = [];
  let told = 1;
  for (const setting of varying) {
    if (told === rows.length) break;
    const more = combinations([...swept, setting]);
    if (more > told) swept.push(setting);
    told = more;
  }
  return swept;
}

function bestAxis(swept: Swept[]): Swept | undefined {
  const merit = ({ name, kind, values }: Swept) =>
    kind === "name" || name === "seed" ? 1 - 1 / values.length : values.length;
  return [...swept].sort((a, b) => merit(b) - merit(a))[0];
}

export function defaultLayout(rows: Row[], swept: Swept[]): Layout {
  const axis = bestAxis(swept);
  const layout: Layout = new Map(swept.map((setting) => [setting, "axis"]));
  const fits = (role: Role, setting: Swept, limit: number) =>
    groupBy(rows, (row) => keyOf(row, [...withRole(layout, role), setting])).size <= limit;
  const isFree = (role: Role) => withRole(layout, role).length === 0;
  const others = swept.filter((setting) => setting !== axis);
  for (const setting of [
    ...others.filter(({ kind }) => kind === "name"),
    ...others.filter(({ kind }) => kind !== "name"),
  ]) {
    // Sizes and costs get panels of their own; variants share a panel, to be compared.
    const isVariant = setting.kind === "name" || setting.values.includes(null);
    if (isFree("colours") || (isVariant && fits("colours", setting, 6))) layout.set(setting, "colours");
    else if (isFree("panels") || fits("panels", setting, mostPanels)) layout.set(setting, "panels");
    else layout.set(setting, { only: setting.values[0] ?? null });
  }
  return layout;
}

export function withRole(layout: Layout, role: Role): Swept[] {
  return [...layout].filter(([, its]) => its === role).map(([setting]) => setting);
}

/** There is always one axis: a setting that takes it hands its own role over, and one that leaves it passes it on. */
export function assignRole(layout: Layout, setting: Swept, role: Role): void {
  const [axis] = withRole(layout, "axis"),
    before = layout.get(setting);
  if (role === "axis" && axis) layout.set(axis, typeof before === "string" ? before : { only: axis.values[0] ?? null });
  else if (setting === axis) layout.set(bestAxis([...layout.keys()].filter((other) => other !== axis)) ?? axis, "axis");
  layout.set(setting, role);
}
