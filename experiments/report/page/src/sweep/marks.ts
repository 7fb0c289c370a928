// The marks of a class, with each student's runs a click away.
import { button, controls, html, note, section, select, table } from "../dom";
import { number } from "../format";
import { distinct } from "../lists";

interface MarkedRun {
  label: string;
  verdict: string;
  flops: number | null;
  messages: number | null;
  words: number | null;
  /** The file with all that it printed, and how that begins. */
  output: string;
  printed: string;
}

interface Student {
  name: string;
  place: string;
  points: number;
  time: string;
  note: string;
  where_time_goes: string;
  marks: { points: number; is_passed: boolean; runs: MarkedRun[] }[];
}

/** Written by sheet_formats.cpp. */
export interface Marks {
  tests: { name: string; most: number }[];
  students: Student[];
  sentences: string[];
}

const points = (value: number) => number(value, 8);
const link = (path: string, text: string) =>
  html("a", { href: `./${path.split("/").map(encodeURIComponent).join("/")}` }, text);

function runsOf(student: Student, { tests }: Marks): Node[] {
  const rows = student.marks.flatMap(({ runs }, at) =>
    runs.map(({ label, verdict, output, printed, flops, messages, words }) => [
      distinct([tests[at]?.name, label]).join(", "),
      html("pre", {}, verdict),
      html("div", {}, html("pre", {}, printed), output && link(output, "all output")),
      ...[flops, messages, words].map((count) => (count === null ? "" : number(count))),
    ]),
  );
  return [
    table(["run", "result", "output", "flops", "messages", "words"], rows, 3),
    html("pre", {}, student.where_time_goes),
    link(`feedback/${student.name}.txt`, "The student's feedback"),
  ];
}

/** A body of its own, so that the student's runs move with the row. */
function rowsFor(student: Student, marks: Marks): HTMLElement {
  const runs = html("td", { colspan: marks.tests.length + 5 }),
    details = html("tr", { class: "students-runs", hidden: "" }, runs);
  const opener = button(student.name, toggle, { "aria-expanded": "false" });
  function toggle() {
    if (!runs.firstChild) runs.append(...runsOf(student, marks));
    details.hidden = !details.hidden;
    opener.setAttribute("aria-expanded", String(!details.hidden));
  }
  const cells = student.marks.map((mark) =>
    html("td", { class: mark.is_passed ? "number" : "number failed" }, mark.is_passed ? points(mark.points) : "failed"),
  );
  const row = html(
    "tr",
    { class: "student" },
    html("td", { class: "number" }, student.place),
    html("th", { scope: "row" }, opener),
    html("td", { class: "number total" }, points(student.points)),
    ...cells,
    html("td", { class: "number" }, student.time),
    html("td", {}, student.note),
  );
  return html("tbody", {}, row, details);
}

export function markSheet(marks: Marks): HTMLElement {
  const { tests, students } = marks;
  const heading = (name: string, most: number) =>
    html("th", { class: "number" }, name, html("div", { class: "note" }, `of ${points(most)}`));
  const head = html(
    "tr",
    {},
    html("th", { class: "number" }, "place"),
    html("th", {}, "student"),
    heading(
      "points",
      tests.reduce((sum, { most }) => sum + most, 0),
    ),
    ...tests.map(({ name, most }) => heading(name, most)),
    html("th", { class: "number" }, "time"),
    html("td", {}),
  );
  const sheet = html("table", { class: "marks" }, html("thead", {}, head)),
    bodies = students.map((student) => ({ student, node: rowsFor(student, marks) }));
  const byPoints = [...bodies].sort((a, b) => b.student.points - a.student.points);
  const sort = (order: number) => {
    sheet.append(...(order === 0 ? byPoints : bodies).map(({ node }) => node));
  };
  sort(0);
  const search = html("input", { type: "text", "aria-label": "Find a student" });
  search.addEventListener("input", () => {
    const wanted = search.value.trim().toLowerCase();
    for (const { student, node } of bodies) node.hidden = !student.name.toLowerCase().includes(wanted);
  });
  return section(
    "marks",
    "Marks",
    ...marks.sentences.map((text) => html("p", {}, text)),
    students.length > 1 &&
      controls(html("label", {}, "Find a student", search), select("Order", ["by points", "by name"], 0, sort)),
    html("div", { class: "scroll sheet" }, sheet),
    note("Choose a name to see that student's runs. A place with = is a tie."),
  );
}
