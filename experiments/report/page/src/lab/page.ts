// The lab: the settings on one side, and on the other what the server simulates for them.
import { forgetChoices, readChoices } from "../choices";
import { button, type Child, controls, download, html, note, replace } from "../dom";
import { flattened, type Row, withParameters } from "../settings";
import { sweepPage } from "../sweep/page";
import { rowsOf } from "../sweep/records";
import { type Place, readAddress, writeAddress } from "./address";
import { sourceVersion } from "./client";
import type { Answer, Failure, LabData, Texts } from "./data";
import { type Download, downloads } from "./downloads";
import { SettingsForm } from "./form";
import { adviceOnFiles, blamed, inFieldTerms } from "./messages";
import { chosenPart, runsView } from "./runs";
import { isAnswer, Simulation } from "./simulation";
import { offersFor, startOf, subjectMenu, subjectOf } from "./subjects";

/** A slider that is still moving asks for nothing. */
const millisecondsAtRest = 40,
  millisecondsBetweenLooksAtSource = 500;

function rowsIn({ page }: Answer): Row[] {
  const rows = page.kind === "run" ? [flattened(page.record)] : rowsOf(page.records);
  withParameters(rows, []);
  return rows;
}

export class Lab {
  readonly node: HTMLElement;
  private readonly current = new Simulation();
  private readonly pinned = new Simulation();
  private readonly aside = html("aside", {});
  private readonly command = html("code", { class: "command" });
  private readonly progress = html("progress", { "aria-label": "Progress", max: 1 });
  private readonly status = html("div", { role: "status" });
  private readonly view = html("div", { class: "view" });
  // The buttons are never drawn again, as a press would be lost if that happened under the pointer.
  private readonly buttons = {
    pin: button("Pin", () => this.pin(), { title: "Keep this run beside the next ones" }),
    unpin: button("Unpin", () => this.setPinned(undefined)),
    report: button("Download report", () => this.askFor(downloads.report)),
    csv: button("Download CSV", () => this.askFor(downloads.csv)),
  };
  private readonly place: Place;
  private form: SettingsForm;
  /** They wait for the next answer that is drawn, so that a further change cannot lose them. */
  private readonly wanted = new Set<Download>();
  private timer: number | undefined;
  /** Counts the updates, of which only the newest is drawn. */
  private turn = 0;

  constructor(private readonly data: LabData) {
    this.place = readAddress(data);
    this.form = this.drawForm(this.place.settings);
    window.addEventListener("popstate", () => this.goBack());
    const actions = controls(this.command, html("span", { class: "buttons" }, ...Object.values(this.buttons))),
      state = html("div", { class: "state" }, this.progress, this.status);
    this.node = html("div", { class: "lab" }, this.aside, html("div", { class: "result" }, actions, state, this.view));
    this.command.hidden = this.buttons.unpin.hidden = true;
    void this.start();
  }

  private drawForm(settings: Texts): SettingsForm {
    const { data } = this,
      form = new SettingsForm(offersFor(data, subjectOf(data, settings)), settings, () => this.updateSoon());
    const reset = button("Reset settings", () => this.go(startOf(data, settings)));
    replace(
      this.aside,
      controls(html("b", {}, data.title), reset),
      subjectMenu(data, settings, (start) => this.go(start)),
      ...form.nodes,
      note(`A list such as 4,16,64 or 64..512:x2 makes a sweep. ${data.limits}`),
    );
    return form;
  }

  /** The version is known before the first run, so that no save falls between the two. */
  private async start(): Promise<void> {
    let version = this.data.own && (await sourceVersion());
    void this.update();
    while (this.data.own) {
      await new Promise((resume) => setTimeout(resume, millisecondsBetweenLooksAtSource));
      const now = (await sourceVersion()) ?? version;
      if (now !== version) this.onSave();
      version = now;
    }
  }

  /** The pinned run stays as it was, so that it shows what the change has gained. */
  private onSave(): void {
    const { outcome } = this.current,
      isOwn = (settings: Texts) => subjectOf(this.data, settings) === this.data.own;
    if (!isOwn(this.place.settings) && !(isAnswer(outcome) && isOwn(outcome.settings))) return;
    this.current.replaceWith(undefined);
    void this.update(this.place.settings);
  }

  private go(settings: Texts): void {
    forgetChoices();
    this.form = this.drawForm(settings);
    writeAddress({ ...this.place, settings }, true);
    window.scrollTo(0, 0);
    this.aside.scrollTo(0, 0);
    void this.update();
  }

  /** The pin stays, as it may hold a source that has been saved over. */
  private goBack(): void {
    readChoices();
    this.form = this.drawForm(readAddress(this.data).settings);
    void this.update();
  }

  private updateSoon(): void {
    ++this.turn;
    window.clearTimeout(this.timer);
    this.timer = window.setTimeout(() => void this.update(), millisecondsAtRest);
  }

  /** Until the answer comes, the old view is dimmed, so that it is not taken for that of the new settings. */
  private async update(settings = this.form.texts()): Promise<boolean> {
    const turn = ++this.turn,
      part = this.wanted.has(downloads.report) ? undefined : chosenPart(),
      { place, progress, status } = this;
    window.clearTimeout(this.timer);
    place.settings = settings;
    writeAddress(place, false);
    this.node.setAttribute("aria-busy", "true");
    progress.removeAttribute("value");
    const onProgress = (fraction: number | null) => {
      if (fraction !== null) progress.value = fraction;
      replace(status, fraction === null && note("Other runs are ahead of this one."));
    };
    await Promise.all([
      this.current.update(settings, part, onProgress),
      place.pinned && this.pinned.update(place.pinned, part),
    ]);
    if (turn !== this.turn) return false;
    // A list that was typed just before Pin.
    if (isAnswer(this.pinned.outcome) && this.pinned.outcome.page.kind === "sweep") {
      this.setPinned(undefined);
      return false;
    }
    this.node.setAttribute("aria-busy", "false");
    this.draw();
    for (const file of this.wanted) this.save(file);
    this.wanted.clear();
    return true;
  }

  /** The pinned one first. A sweep has none beside it. */
  private answers(): Answer[] {
    const { outcome } = this.current;
    return isAnswer(outcome) && outcome.page.kind === "sweep"
      ? [outcome]
      : [this.pinned.outcome, outcome].filter(isAnswer);
  }

  private askFor(file: Download): void {
    this.wanted.add(file);
    void this.update();
  }

  private save({ name, type, textOf }: Download): void {
    const { outcome } = this.current;
    if (!isAnswer(outcome)) return;
    if (outcome.page.kind === "run" && this.place.pinned && !isAnswer(this.pinned.outcome))
      this.status.append(html("p", { class: "alert" }, "Press Unpin to download this run alone."));
    else download(name, textOf(this.answers()), type);
  }

  /** At once, and not when the run has ended, as the next change may come sooner. */
  private pin(): void {
    this.setPinned(this.form.texts(), this.current.outcome);
  }

  /** `known` saves a request, if it is for these settings. */
  private setPinned(settings: Texts | undefined, known?: Answer | Failure): void {
    this.pinned.replaceWith(isAnswer(known) ? known : undefined);
    this.place.pinned = settings;
    void this.update();
  }

  private async showPart(): Promise<void> {
    if (await this.update()) this.view.querySelector("[role=tablist]")?.scrollIntoView();
  }

  private alert(lead: string, failure: Answer | Failure | undefined): Child {
    if (!failure || isAnswer(failure)) return undefined;
    const message = inFieldTerms(failure.error, this.form.offers);
    return html(
      "p",
      { class: "alert" },
      html("b", {}, lead),
      ` ${message} `,
      failure.is_offline && button("Try again", () => void this.update()),
    );
  }

  private draw(): void {
    const { buttons, form, place } = this,
      { outcome } = this.current,
      answer = isAnswer(outcome) ? outcome : undefined,
      failure = isAnswer(outcome) ? undefined : outcome;
    const pinnedAlert = !failure?.is_offline && this.alert("The pinned run cannot be shown:", this.pinned.outcome);
    const isConfined = this.data.has_sandbox && subjectOf(this.data, place.settings) === this.data.own,
      advice = isConfined && adviceOnFiles(failure?.error ?? answer?.output);
    replace(this.status, this.alert("No result:", failure), pinnedAlert, advice && note(advice));
    form.markWrong(failure ? blamed(failure, form.offers, place.settings) : []);
    buttons.unpin.hidden = !place.pinned;
    this.node.classList.toggle("is-stale", failure?.is_offline === true);
    if (failure?.is_offline) return;

    buttons.pin.hidden = answer?.page.kind !== "run";
    this.command.textContent = answer?.command ?? "";
    this.command.hidden = !answer;
    const unused = Object.entries(answer?.unused ?? {}).filter(([name]) => name in place.settings);
    replace(
      this.view,
      ...unused.map(([name, reason]) => note(`${name} is not used: ${inFieldTerms(reason, form.offers)}.`)),
      ...this.pictures(),
      answer?.output &&
        html(
          "details",
          { class: "printed", open: "" },
          html("summary", {}, "What the program printed"),
          html("pre", {}, answer.output),
        ),
    );
    form.show(answer ? rowsIn(answer) : [], answer?.unused ?? {});
  }

  private pictures(): Child[] {
    const answers = this.answers(),
      [first] = answers;
    if (first?.page.kind === "sweep")
      return sweepPage(first.page, (row) => this.go(JSON.parse(String(row.given)) as Texts));
    const runs = answers.flatMap(({ page }) => (page.kind === "run" ? [page] : [])),
      hasAllParts = answers.every(({ has_all_parts }) => has_all_parts);
    return first ? runsView(runs, first === this.pinned.outcome, hasAllParts, () => void this.showPart()) : [];
  }
}
