// A run, or the pinned run beside it, one part at a time.
import { choose, chosen } from "../choices";
import { button, type Child, html, note, table } from "../dom";
import { chooseTimeUnits, percent, relativeError, resultColumn, seconds, signed } from "../format";
import { most } from "../lists";
import type { RunData } from "../run/data";
import { partHeadings, partsOfRun, results } from "../run/page";
import { costsOf, flattened, numberAt, type Row, sides, valueText } from "../settings";

function differences(pinned: RunData, current: RunData): Child {
  const rows = [flattened(pinned.record), flattened(current.record)] as const,
    [before, after] = rows;
  const repeatsN = (name: string) => sides.includes(name) && rows.every((row) => row[name] === row.n);
  const settings = current.settings
    .filter(({ name }) => before[name] !== after[name] && !repeatsN(name))
    .map((setting) => [setting.name, ...rows.map((row) => valueText(setting, row[setting.name])), ""]);
  const measures = [{ ...resultColumn("time"), format: (time: number) => seconds(time, 6) }, ...results].flatMap(
    ({ name: field, label, format }) => {
      const change = relativeError(numberAt(after, field), numberAt(before, field)),
        text = (row: Row) => (field in row ? format(numberAt(row, field)) : "none");
      if (change === 0 || !rows.some((row) => field in row)) return [];
      return [[label, ...rows.map(text), Number.isFinite(change) ? signed(change, percent(change)) : ""]];
    },
  );
  if (settings.length + measures.length === 0) return note("The pinned run is the same as this one. Change a setting.");
  return html(
    "div",
    { id: "differences" },
    table(["What differs", "Pinned", "This run", "Change"], [...settings, ...measures]),
  );
}

export const chosenPart = () => Object.keys(partHeadings).find((id) => id === chosen("part")) ?? "explanation";

/** The runs hold only the chosen part, so `onChoice` must ask for them again. */
export function runsView(current: RunData, pinned: RunData | undefined, onChoice: () => void): Child[] {
  const all = pinned ? [pinned, current] : [current],
    longest = most(all.map(({ record }) => Number(record.time)));
  const runs = all.map((data) => ({ data, ...partsOfRun(data, longest) }));
  chooseTimeUnits(
    costsOf(
      runs.map(({ data }) => flattened(data.record)),
      current.settings,
    ),
  );
  const sideBySide = (make: (run: (typeof runs)[number]) => Child[]) =>
    html("div", { class: pinned && "beside" }, ...runs.map((run) => html("div", {}, ...make(run))));
  const id = chosenPart();
  const tabs = Object.entries(partHeadings).map(([part, heading]) => {
    const open = () => {
      choose("part", part);
      onChoice();
    };
    return button(heading, open, { role: "tab", "aria-selected": String(part === id) });
  });
  const heading = (data: RunData) => html("h1", {}, `${data === pinned ? "Pinned: " : ""}${data.title}`);
  const pictures = sideBySide(
    ({ parts }) => parts.find((part) => part.id === id)?.make() ?? [note("This run has none.")],
  );
  return [
    sideBySide(({ data, summary }) => [heading(data), ...summary]),
    pinned && differences(pinned, current),
    html("div", { role: "tablist" }, ...tabs),
    html("div", { id, role: "tabpanel" }, pictures),
  ];
}
