// Every point, sortable, a page at a time.
import { button, controls, html, replace } from "../dom";
import { number, percent, seconds } from "../format";
import { formulaTime, type Symbols } from "./formula";
import { type Cell, type Row, type Setting, valueText } from "./records";

const pageSize = 50;

interface Column {
  heading: string;
  cell: (row: Row) => Cell | undefined;
  text: (cell: Cell) => string;
}

const results = {
  speedup: number,
  efficiency: percent,
  messages: number,
  words: number,
  memory_words: number,
  lower_bound: number,
};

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
  private costs: Symbols = {};
  private sorted: { column?: Column; direction: number } = { direction: 1 };
  private page = 0;

  constructor(
    private rows: Row[],
    settings: Setting[],
    formulas: string[],
  ) {
    const field = (name: string, text: (cell: Cell) => string): Column => ({
      heading: name,
      cell: (row) => row[name],
      text,
    });
    const inSeconds = (cell: Cell) => seconds(Number(cell), 6);
    const formula = (name: string): Column => ({
      heading: `formula ${name}`,
      cell: (row) => [formulaTime(row, name, this.costs)].find(Number.isFinite),
      text: inSeconds,
    });
    this.columns = [
      ...settings.map((setting) => field(setting.name, (cell) => valueText(setting, cell))),
      ...(rows.some((row) => row.status !== "ok") ? [field("status", String)] : []),
      field("time", inSeconds),
      ...formulas.map(formula),
      ...Object.entries(results).map(([name, format]) => field(name, (cell) => format(Number(cell)))),
      field("reason", String),
    ].filter(({ cell }) => rows.some((row) => (cell(row) ?? "") !== ""));
  }

  show(costs: Symbols): void {
    this.costs = costs;
    this.draw();
  }

  private sortBy(column: Column): void {
    const direction = this.sorted.column === column ? -this.sorted.direction : 1;
    this.sorted = { column, direction };
    const keyed = this.rows.map((row) => ({ row, key: column.cell(row) }));
    this.rows = keyed.sort((a, b) => compare(a.key, b.key, direction)).map(({ row }) => row);
    this.turnTo(0);
    this.node.querySelector<HTMLElement>("th[aria-sort] button")?.focus();
  }

  private turnTo(page: number): void {
    this.page = page;
    this.draw();
  }

  private draw(): void {
    const first = this.page * pageSize,
      rows = this.rows.slice(first, first + pageSize);
    const alignments = this.columns.map(({ cell }) =>
      rows.some((row) => typeof cell(row) === "number") ? "number" : undefined,
    );
    const headings = this.columns.map((column, at) => {
      const order =
        this.sorted.column === column ? (this.sorted.direction > 0 ? "ascending" : "descending") : undefined;
      const isMoved = column.heading.startsWith("formula ") && Object.keys(this.costs).length > 0;
      const sort = button(column.heading + (isMoved ? " (what if)" : ""), () => this.sortBy(column));
      return html("th", { "aria-sort": order, class: alignments[at] }, sort);
    });
    const lines = rows.map((row) => {
      const cells = this.columns.map(({ cell, text }, at) => {
        const value = cell(row);
        return html("td", { class: alignments[at], title: value?.toString() }, value !== undefined && text(value));
      });
      return html("tr", { class: String(row.status) }, ...cells);
    });
    const turn = (label: string, by: number, isPossible: boolean) =>
      button(label, () => this.turnTo(this.page + by), { disabled: isPossible ? undefined : "" });
    const position = `Points ${number(first + 1)} to ${number(first + rows.length)} of ${number(this.rows.length)}`;
    const table = html("table", {}, html("thead", {}, html("tr", {}, ...headings)), html("tbody", {}, ...lines));
    replace(
      this.node,
      this.rows.length > pageSize &&
        controls(turn("Previous", -1, first > 0), position, turn("Next", 1, first + pageSize < this.rows.length)),
      html("div", { class: "scroll" }, table),
    );
  }
}
