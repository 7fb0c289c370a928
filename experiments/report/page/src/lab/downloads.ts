// The files that the lab's buttons give. With a pinned run, they hold both runs.
import { definitions } from "../definitions";
import { distinct } from "../lists";
import type { Answer } from "./data";

const blankPage = document.documentElement.cloneNode(true) as HTMLElement;

/** A report is this page as it came, with other data inside. */
function reportOf(answers: Answer[]): string {
  const pages = answers.map(({ page }) => page),
    data = pages.length > 1 ? { kind: "comparison", title: "Two runs", runs: pages } : pages[0];
  blankPage
    .querySelector("#data")
    ?.replaceChildren(JSON.stringify({ ...data, definitions }).replaceAll("<", "\\u003c"));
  return `<!doctype html>\n${blankPage.outerHTML}\n`;
}

/** Each run's CSV is a header and one row, and their columns may differ. The cells keep their quotes. */
function csvOf(answers: Answer[]): string {
  if (answers.length < 2) return answers[0]?.csv ?? "";
  const rows = answers.map(({ csv }) => {
    const cells = [...csv.matchAll(/("(?:[^"]|"")*"|[^,\n]*)[,\n]/g)].map(([, cell]) => cell),
      header = cells.splice(0, cells.length / 2);
    return new Map(header.map((name, at) => [name, cells[at]]));
  });
  const names = distinct(rows.flatMap((row) => [...row.keys()]));
  return [names, ...rows.map((row) => names.map((name) => row.get(name)))]
    .map((line) => `${line.join(",")}\n`)
    .join("");
}

export const downloads = {
  report: { name: "report.html", type: "text/html", textOf: reportOf },
  csv: { name: "results.csv", type: "text/csv", textOf: csvOf },
};
export type Download = typeof downloads.csv;
