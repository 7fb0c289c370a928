// The lab: the settings on one side, and on the other what the server simulates for them.
import { forgetChoices } from "../choices";
import { definitions } from "../definitions";
import { button, controls, download, html, note, replace } from "../dom";
import { listed, sentence } from "../format";
import { flattened, type Row } from "../settings";
import { sweepPage } from "../sweep/page";
import { type Place, readAddress, writeAddress } from "./address";
import { Client } from "./client";
import type { Answer, LabData, Texts } from "./data";
import { SettingsForm } from "./form";
import { chosenPart, runsView } from "./runs";

/** A slider that is still moving asks for nothing. */
const millisecondsAtRest = 40;

/** A report is this page as it came, with other data inside. */
function reportOf(blankPage: HTMLElement, { page }: Answer): string {
  const data = JSON.stringify({ ...page, definitions });
  blankPage.querySelector("#data")?.replaceChildren(data.replaceAll("<", "\\u003c"));
  return `<!doctype html>\n${blankPage.outerHTML}\n`;
}

export class Lab {
  readonly node: HTMLElement;
  private readonly blankPage = document.documentElement.cloneNode(true) as HTMLElement;
  private readonly clients = { current: new Client(), pinned: new Client() };
  private readonly form: SettingsForm;
  private readonly study: HTMLSelectElement;
  private readonly progress = html("progress", { "aria-label": "Progress", max: 1 });
  private readonly status = html("div", { role: "status" });
  private readonly view = html("div", { class: "view" });
  private place: Place;
  private pinned: Answer | undefined;
  private timer: number | undefined;

  constructor(private readonly data: LabData) {
    this.place = readAddress(data.offers);
    this.form = new SettingsForm(data.offers, (name, text) => this.change(name, text));
    const studies = data.studies.map(({ name, title }) => html("option", { value: name }, title));
    this.study = html(
      "select",
      { "aria-label": "Study" },
      html("option", { value: "" }, "A run of your own"),
      ...studies,
    );
    this.study.addEventListener("change", () => this.go({ study: this.study.value || undefined, settings: {} }));
    window.addEventListener("popstate", () => location.reload());
    const help = note(`A list such as 4,16,64 or 64..512:x2 makes a sweep. ${data.limits}`);
    this.node = html(
      "div",
      { class: "lab" },
      html("aside", {}, html("b", {}, data.title), this.study, ...this.form.nodes, help),
      html("div", { class: "result" }, html("div", { class: "state" }, this.progress, this.status), this.view),
    );
    this.start();
  }

  private start(): void {
    const { study, settings } = this.place;
    this.study.value = study ?? "";
    this.form.fill(settings);
    void this.ask();
  }

  private go(request: Place): void {
    forgetChoices();
    writeAddress({ ...request, pinned: this.place.pinned }, true);
    this.place = readAddress(this.data.offers);
    this.start();
  }

  private change(name: string, text: string): void {
    const settings = Object.entries({ ...this.place.settings, [name]: text });
    this.place.settings = Object.fromEntries(settings.filter(([, value]) => value));
    window.clearTimeout(this.timer);
    this.timer = window.setTimeout(() => {
      void this.ask();
      writeAddress(this.place, false);
    }, millisecondsAtRest);
  }

  /** Until the answer comes, the old view is dimmed, so that it is not taken for that of the new settings. */
  private async whileBusy(work: (onProgress: (fraction: number | null) => void) => Promise<boolean>): Promise<void> {
    const { progress, status } = this;
    this.node.setAttribute("aria-busy", "true");
    progress.removeAttribute("value");
    replace(status);
    try {
      const isDone = await work((fraction) => {
        if (fraction !== null) progress.value = fraction;
        replace(status, fraction === null && note("Other runs are ahead of this one."));
      });
      if (!isDone) return;
      replace(status);
    } catch (error) {
      replace(status, html("p", { class: "alert" }, sentence((error as Error).message)));
      replace(this.view);
    }
    this.node.setAttribute("aria-busy", "false");
  }

  private ask(): Promise<void> {
    const { study, settings } = this.place,
      part = chosenPart();
    return this.whileBusy(async (onProgress) => {
      const [answer] = await Promise.all([
        this.clients.current.ask({ study, settings, part }, onProgress),
        this.askForPinned(part),
      ]);
      if (answer && answer.request.settings === this.place.settings) this.draw(answer);
      return answer?.request.settings === this.place.settings;
    });
  }

  private async askForPinned(part: string): Promise<void> {
    const settings = this.place.pinned;
    if (!settings || this.pinned?.request.part === part) return;
    try {
      this.pinned = await this.clients.pinned.ask({ settings, part }, () => undefined);
    } catch (error) {
      this.place.pinned = this.pinned = undefined;
      throw new Error(`the pinned run is dropped: ${(error as Error).message}`);
    }
  }

  private async showPart(): Promise<void> {
    await this.ask();
    this.view.querySelector("[role=tablist]")?.scrollIntoView();
  }

  /** A run's report has all the parts, which the lab has not asked for yet. */
  private async downloadReport(shown: Answer): Promise<void> {
    if (this.node.getAttribute("aria-busy") === "true") return;
    return this.whileBusy(async (onProgress) => {
      const whole =
        shown.page.kind === "run"
          ? await this.clients.current.ask({ settings: shown.request.settings }, onProgress)
          : shown;
      if (whole) download("report.html", reportOf(this.blankPage, whole), "text/html");
      return whole !== undefined;
    });
  }

  private pin(shown: Answer, pinned: Answer | undefined): void {
    this.pinned = pinned;
    this.place.pinned = pinned?.request.settings;
    writeAddress(this.place, false);
    this.draw(shown);
  }

  private draw(answer: Answer): void {
    const { pinned } = this;
    const { page, command, csv, unused } = answer,
      isRun = page.kind === "run";
    this.form.show(isRun ? flattened(page.record) : undefined, unused);
    const open = (row: Row) => this.go({ settings: JSON.parse(String(row.given)) as Texts });
    const actions = controls(
      html("code", { class: "command" }, command),
      html(
        "span",
        { class: "buttons" },
        isRun && button("Pin", () => this.pin(answer, answer), { title: "Keep this run beside the next ones" }),
        isRun && pinned && button("Unpin", () => this.pin(answer, undefined)),
        button("Download report", () => void this.downloadReport(answer)),
        button("Download CSV", () => download("results.csv", csv, "text/csv")),
      ),
    );
    replace(
      this.view,
      actions,
      unused.length > 0 && note(`This run has no use for ${listed(unused)}.`),
      ...(isRun
        ? runsView(page, pinned?.page.kind === "run" ? pinned.page : undefined, () => void this.showPart())
        : sweepPage(page, open)),
    );
  }
}
