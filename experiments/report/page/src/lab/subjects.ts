// What the lab can run: its own program, a built-in algorithm, an example or a study.
import { html } from "../dom";
import type { LabData, Offer, Subject, Texts } from "./data";

const firstRun = { algorithm: "cannon", n: "64", p: "16" };

/** Nothing for a built-in algorithm. */
export function subjectOf({ studies, examples, own }: LabData, { study, example, algorithm }: Texts) {
  return study ? studies[study] : example ? examples[example] : algorithm ? undefined : own;
}

/** The same subject, with no setting changed. */
export function startOf(data: LabData, settings: Texts): Texts {
  const { study, example } = settings;
  return study ? { study } : example ? { example } : subjectOf(data, settings) ? {} : { ...firstRun };
}

export function offersFor({ offers }: LabData, subject: Subject | undefined): Offer[] {
  const { has_program = false, parameters = [] } = subject ?? {};
  const applies = ({ name, needs_program }: Offer) =>
    (has_program ? name !== "algorithm" : !needs_program) && !parameters.some((one) => one.name === name);
  return [...offers.filter(applies), ...parameters];
}

export function subjectMenu(data: LabData, settings: Texts, onChoice: (start: Texts) => void): HTMLElement {
  const option = (title: string, start: Texts) => html("option", { value: JSON.stringify(start) }, title);
  const group = (label: string, key: string, subjects: Record<string, Subject>) =>
    html("optgroup", { label }, ...Object.entries(subjects).map(([name, { title }]) => option(title, { [key]: name })));
  const menu = html(
    "select",
    { "aria-label": "What to run" },
    data.own && option(`${data.own.title}, this lab's program`, {}),
    option("A built-in algorithm", firstRun),
    group("Example programs", "example", data.examples),
    group("Studies", "study", data.studies),
  );
  menu.value = JSON.stringify(startOf(data, settings));
  menu.addEventListener("change", () => onChoice(JSON.parse(menu.value) as Texts));
  return menu;
}
