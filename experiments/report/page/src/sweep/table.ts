// Every point, sortable, a page at a time.
import { choose, chosen } from "../choices";
import { button, controls, html, note, replace } from "../dom";
import { number, percent, resultColumn, seconds, signed } from "../format";
import { distinct } from "../lists";
import { type Cell, overBaselines, type Row, type Setting, timeText, valueText } from "../settings";
import { formulaLabel, isGiven, type Theory } from "./formula";
import { errorOf } from "./view";

const pageSize = 50;

interface Column {
  heading: string;
  cell: (row: Row) => Cell | undefined;
  text: (cell: Cell, row: Row) => string;
  /** Whether the sliders move it. */
  moves?: boolean;
}

const results = ["speedup", "efficiency", "messages", "words", "memory_words", "lower_bound"].map(resultColumn);

/** Names in natural order, and empty cells last in either direction. */
function compare(a: Cell | undefined, b: Cell | undefined, direction: number): number {
  if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
  const order = typeof a === "number" && typeof b === "number" ? a - b : collator.compare(String(a), String(b));
  return direction * order;
}
const collator = new Intl.Collator("en", { numeric: true });

export class PointTable {
  readonly node = html("div", {});
  private readonly columns: Column[];
  private page = 0;

  /** With `open`, each point has a button that opens it as a run. */
  constructor(
    private readonly rows: Row[],
    settings: Setting[],
    formulas: string[],
    private theory: Theory,
    private readonly open?: (row: Row) => void,
  ) {
    const field = (name: string, text: Column["text"]): Column => ({ heading: name, cell: (row) => row[name], text });
    const inSeconds = (cell: Cell) => seconds(Number(cell), 6),
      known = (value: number) => (Number.isFinite(value) ? value : undefined);
    const formula = (name: string): Column[] => [
      {
        heading: formulaLabel(rows, name),
        cell: (row) => known(this.theory.time(row, name)),
        text: inSeconds,
        moves: !isGiven(rows, name),
      },
      {
        heading: `error ${name}`,
        cell: (row) => known(errorOf(row, name)),
        text: (error) => signed(Number(error), percent(Number(error))),
      },
    ];
    this.columns = [
      ...settings.map((setting) => field(setting.name, (cell) => valueText(setting, cell))),
      ...(rows.some((row) => row.status !== "ok") ? [field("status", String)] : []),
      field("time", (_, row) => timeText(row, 6)),
      ...formulas.flatMap(formula),
      ...results.map(({ name, format }) => field(name, (cell) => format(Number(cell)))),
      ...(distinct(rows.flatMap((row) => row.baseline ?? [])).length > 1 ? [field("baseline", String)] : []),
      field("uncounted", String),
    ].filter(({ cell }) => rows.some((row) => (cell(row) ?? "") !== ""));
    this.draw();
  }

  show(theory: Theory): void {
    this.theory = theory;
    this.draw();
  }

  private orderOf({ heading }: Column) {
    if (chosen("sort") !== heading) return undefined;
    return chosen("order") === "descending" ? "descending" : "ascending";
  }

  private sortBy(column: Column): void {
    choose("order", this.orderOf(column) === "ascending" ? "descending" : undefined);
    choose("sort", column.heading);
    this.turnTo(0);
  }

  private sorted(): Row[] {
    const column = this.columns.find((one) => this.orderOf(one));
    if (!column) return this.rows;
    const direction = this.orderOf(column) === "ascending" ? 1 : -1,
      keyed = this.rows.map((row) => ({ row, key: column.cell(row) }));
    return keyed.sort((a, b) => compare(a.key, b.key, direction)).map(({ row }) => row);
  }

  private turnTo(page: number): void {
    if (page < 0 || page * pageSize >= this.rows.length) return;
    this.page = page;
    this.draw();
  }

  private draw(): void {
    const { columns, open } = this,
      first = this.page * pageSize,
      rows = this.sorted().slice(first, first + pageSize);
    const alignments = columns.map(({ cell }) =>
      rows.some((row) => typeof cell(row) === "number") ? "number" : undefined,
    );
    const headings = columns.map((column, at) => {
      const moved = column.moves && this.theory.isMoved ? " (what if)" : "";
      const sort = button(column.heading + moved, () => this.sortBy(column));
      return html("th", { "aria-sort": this.orderOf(column), class: alignments[at] }, sort);
    });
    const lines = rows.flatMap((row) => {
      const cells = columns.map(({ cell, text }, at) => {
        const value = cell(row);
        return html("td", { class: alignments[at], title: value?.toString() }, value !== undefined && text(value, row));
      });
      const opener = open && html("td", {}, row.status === "ok" && button("Open", () => open(row)));
      const reason = html("td", { colspan: columns.length }, html("p", {}, String(row.reason)));
      return [
        html("tr", { class: `point ${String(row.status)}` }, opener, ...cells),
        "reason" in row && html("tr", { class: `reason ${String(row.status)}` }, reason),
      ];
    });
    // A disabled button would lose the focus.
    const turn = (label: string, by: number, isPossible: boolean) =>
      button(label, () => this.turnTo(this.page + by), { "aria-disabled": String(!isPossible) });
    const position = `Points ${number(first + 1)} to ${number(first + rows.length)} of ${number(this.rows.length)}`;
    const head = html("thead", {}, html("tr", {}, open && html("td", {}), ...headings));
    const scrolled = this.node.querySelector(".scroll")?.scrollLeft ?? 0,
      scroll = html("div", { class: "scroll" }, html("table", {}, head, html("tbody", {}, ...lines)));
    replace(
      this.node,
      this.rows.length > pageSize &&
        controls(turn("Previous", -1, first > 0), position, turn("Next", 1, first + pageSize < this.rows.length)),
      scroll,
      overBaselines(this.rows) && note(`Speedups are${overBaselines(this.rows)}.`),
    );
    scroll.scrollLeft = scrolled;
  }
}
