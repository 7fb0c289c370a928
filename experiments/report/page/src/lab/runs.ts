// A run, or the pinned run beside it: one part at a time in the lab, and all of them in a report.
import { choose, chosen } from "../choices";
import { button, type Child, html, note, section, table } from "../dom";
import { chooseTimeUnits, percent, relativeError, resultColumn, seconds, signed } from "../format";
import { most } from "../lists";
import type { RunData } from "../run/data";
import { partHeadings, partsOfRun, results } from "../run/page";
import { costsOf, flattened, numberAt, type Row, sides, valueText, withParameters } from "../settings";

export interface ComparisonData {
  kind: "comparison";
  title: string;
  /** The pinned one first. */
  runs: RunData[];
}

function differences(pinned: RunData, current: RunData): Child {
  const rows = [flattened(pinned.record), flattened(current.record)] as const,
    [before, after] = rows;
  const repeatsN = (name: string) => sides.includes(name) && rows.every((row) => row[name] === row.n);
  const settings = withParameters([...rows], current.settings)
    .filter(({ name, is_incidental }) => !is_incidental && before[name] !== after[name] && !repeatsN(name))
    .map((setting) => [setting.name, ...rows.map((row) => valueText(setting, row[setting.name])), ""]);
  const measures = [{ ...resultColumn("time"), format: (time: number) => seconds(time, 6) }, ...results].flatMap(
    ({ name: field, label, format }) => {
      const change = relativeError(numberAt(after, field), numberAt(before, field)),
        text = (row: Row) => (field in row ? format(numberAt(row, field)) : "none");
      if (change === 0 || !rows.some((row) => field in row)) return [];
      return [[label, ...rows.map(text), Number.isFinite(change) ? signed(change, percent(change)) : ""]];
    },
  );
  if (settings.length + measures.length === 0)
    return note("The pinned run has the same settings and results as this one.");
  return html(
    "div",
    { id: "differences" },
    table(["What differs", "Pinned", "This run", "Change"], [...settings, ...measures]),
  );
}

const withoutFolder = (title: string) => title.replace(/^\S*\/(?=[^\s,])/, "");

/** The summaries of one run or two, and a way to draw each part. `isPinned` holds for the first. */
function sideBySide(all: RunData[], isPinned: boolean) {
  const longest = most(all.map(({ record }) => Number(record.time))),
    runs = all.map((data) => ({ data, ...partsOfRun(data, longest) })),
    [first, second] = all;
  chooseTimeUnits(all.flatMap(({ record, settings }) => costsOf([flattened(record)], settings)));
  const columns = (make: (run: (typeof runs)[number], at: number) => Child[]) =>
    html("div", { class: second && "beside" }, ...runs.map((run, at) => html("div", {}, ...make(run, at))));
  return {
    summaries: [
      columns(({ data, summary }, at) => [
        html("h1", {}, `${isPinned && at === 0 ? "Pinned: " : ""}${withoutFolder(data.title)}`),
        ...summary,
      ]),
      first && second && differences(first, second),
    ],
    ids: runs.flatMap(({ parts }) => parts.map(({ id }): string => id)),
    pictures: (id: string) =>
      columns(({ parts }) => parts.find((part) => part.id === id)?.make() ?? [note("This run has none.")]),
  };
}

export const chosenPart = () => Object.keys(partHeadings).find((id) => id === chosen("part")) ?? "explanation";

/** Unless the runs have all their parts, `onChoice` must ask for them again. */
export function runsView(all: RunData[], isPinned: boolean, hasAllParts: boolean, onChoice: () => void): Child[] {
  const { summaries, ids, pictures } = sideBySide(all, isPinned),
    offered = Object.entries(partHeadings).filter(([part]) => !hasAllParts || ids.includes(part)),
    [id] = offered.find(([part]) => part === chosenPart()) ?? offered[0] ?? [];
  const tabs = offered.map(([part, heading]) => {
    const open = () => {
      choose("part", part);
      onChoice();
    };
    return button(heading, open, { role: "tab", "aria-selected": String(part === id) });
  });
  if (!id) return summaries;
  return [...summaries, html("div", { role: "tablist" }, ...tabs), html("div", { id, role: "tabpanel" }, pictures(id))];
}

export function comparisonPage({ runs }: ComparisonData): Node[] {
  const { summaries, ids, pictures } = sideBySide(runs, true),
    parts = Object.entries(partHeadings).filter(([id]) => ids.includes(id));
  return [html("div", {}, ...summaries, ...parts.map(([id, heading]) => section(id, heading, pictures(id))))];
}
