// Which settings were swept, and what each becomes in the charts.
import { choose, chosen } from "../choices";
import { distinct, extremesOf, groupBy } from "../lists";
import { seriesColours } from "../palette";
import { type Cell, type Row, type Setting, valuesOf } from "../settings";
import { keyOf } from "./records";

export interface Swept extends Setting {
  values: Cell[];
}

export type Role = "axis" | "colours" | "panels" | { only: Cell };
export type Layout = Map<Swept, Role>;

export const mostColours = seriesColours.length,
  mostPanels = 12;

// Where two settings change together, one that was given is the cause, and otherwise the earlier here.
const causes = ["case", "algorithm", "program", "engine", "platform", "p", "n"];
const effects = ["shape", "grid", "panel", "copies", "rows", "inner", "cols"];
function precedence({ name, stands_for }: Setting): number {
  if (stands_for) return causes.indexOf("p") - causes.length - 0.5;
  return causes.includes(name) ? causes.indexOf(name) - causes.length : effects.indexOf(name) + 1;
}

/** The settings that tell rows apart. The others follow from them, as the topology does from the algorithm. */
export function sweptSettings(rows: Row[], settings: Setting[]): Swept[] {
  const replaced = settings.flatMap(({ stands_for = [] }) => stands_for);
  const isCause = ({ name, is_given }: Setting) => Number(is_given === true && !replaced.includes(name));
  const varying = settings
    .map((setting) => ({ ...setting, values: valuesOf(rows, setting) }))
    .filter(({ values }) => values.length > 1)
    .sort((a, b) => isCause(b) - isCause(a) || precedence(a) - precedence(b));
  const combinations = (some: Swept[]) => groupBy(rows, (row) => keyOf(row, some)).size;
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

/** Cannon has no panel, so it stands beside SUMMA at any panel width. */
export const isIndifferent = (row: Row, { name, is_variant }: Setting) => is_variant === true && !(name in row);

export const hasValue = (row: Row, setting: Setting, value: Cell) =>
  (row[setting.name] ?? null) === value || isIndifferent(row, setting);

export const heldIn = (layout: Layout): [Swept, Cell][] =>
  [...layout].flatMap(([setting, role]) => (typeof role === "string" ? [] : [[setting, role.only]]));

export const rowsHeldBy = (layout: Layout, rows: Row[]) =>
  heldIn(layout).reduce((left, [setting, value]) => left.filter((row) => hasValue(row, setting, value)), rows);

/** Holds the setting at the value that leaves the most algorithms to compare, and then the most rows. */
function hold(layout: Layout, setting: Swept, rows: Row[]): void {
  layout.set(setting, "panels");
  const left = rowsHeldBy(layout, rows);
  const merit = (value: Cell) => {
    const kept = left.filter((row) => hasValue(row, setting, value));
    return distinct(kept.map((row) => row.algorithm)).length * rows.length + kept.length;
  };
  layout.set(setting, { only: extremesOf(setting.values, merit)[1] ?? null });
}

const isPartial = ({ is_variant, values }: Swept) => is_variant === true && values.includes(null);

function bestAxis(swept: Swept[]): Swept | undefined {
  const merit = (setting: Swept) => {
    const { name, kind, values } = setting;
    return kind === "name" || name === "seed" ? 1 - 1 / values.length : isPartial(setting) ? 1 : values.length;
  };
  return [...swept].sort((a, b) => merit(b) - merit(a))[0];
}

function defaultLayout(rows: Row[], swept: Swept[]): Layout {
  // What one asks of a program is how it scales.
  const scaled = rows.some((row) => row.program) && swept.find(({ name, values }) => name === "p" && values.length > 2);
  const axis = scaled || bestAxis(swept);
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
    const isVariant = (setting.kind === "name" && !setting.stands_for) || setting.values.includes(null);
    // Named cases are the series that their author chose.
    const hasCases = withRole(layout, "colours").some(({ name }) => name === "case");
    if (isFree("colours") || (isVariant && !hasCases && fits("colours", setting, 6))) layout.set(setting, "colours");
    else if (isFree("panels") || fits("panels", setting, mostPanels)) layout.set(setting, "panels");
    else hold(layout, setting, rows);
  }
  return layout;
}

export function withRole(layout: Layout, role: Role): Swept[] {
  return [...layout].filter(([, its]) => its === role).map(([setting]) => setting);
}

export const rolesFor = (setting: Swept): Role[] => [
  "axis",
  "colours",
  "panels",
  ...setting.values.map((only) => ({ only })),
];

export const roleKey = (role: Role) => (typeof role === "string" ? role : `only ${String(role.only)}`);

/** The reader's, if the address holds a whole one for these settings. */
export function firstLayout(rows: Row[], settings: Setting[]): Layout {
  const swept = sweptSettings(rows, settings),
    layout: Layout = new Map();
  for (const setting of swept) {
    const role = rolesFor(setting).find((one) => roleKey(one) === chosen(`show ${setting.name}`));
    if (role) layout.set(setting, role);
  }
  return layout.size === swept.length && withRole(layout, "axis").length === 1 ? layout : defaultLayout(rows, swept);
}

/** There is always one axis: a setting that takes it hands its own role over, and one that leaves it passes it on. */
export function assignRole(layout: Layout, setting: Swept, role: Role, rows: Row[]): void {
  const [axis] = withRole(layout, "axis"),
    before = layout.get(setting);
  layout.set(setting, role);
  if (role === "axis" && axis && axis !== setting) {
    if (typeof before === "string") layout.set(axis, before);
    else hold(layout, axis, rows);
  } else if (role !== "axis" && setting === axis) {
    const others = [...layout.keys()].filter((other) => other !== axis),
      free = others.filter((other) => typeof layout.get(other) === "string");
    layout.set(bestAxis(free) ?? bestAxis(others) ?? axis, "axis");
  }
  for (const [{ name }, its] of layout) choose(`show ${name}`, roleKey(its));
}
