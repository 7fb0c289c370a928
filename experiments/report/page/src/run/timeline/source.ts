// A program's source, with each line's share of the critical path and its mistakes.
import { type Child, html, note } from "../../dom";
import { listed, number, percent, seconds } from "../../format";
import { distinct, groupBy, most, sum } from "../../lists";
import type { Run, Site, Timeline } from "../data";
import { barColours } from "./bars";

const total = (sites: Site[], timeOf: (site: Site) => number | undefined) =>
  sum(sites.map((site) => timeOf(site) ?? 0));
const ownTime = ({ messages, pauses, computation = 0 }: Site) => messages + pauses + computation;
const kinds = [
  { name: "computing", timeOf: (site: Site) => site.computation },
  { name: "sending", timeOf: (site: Site) => site.messages },
  { name: "polling or sleeping", timeOf: (site: Site) => site.pauses },
] as const;

export class SourceView {
  readonly node: HTMLElement;
  private readonly listing = html("div", { class: "listing", role: "group", "aria-label": "Source" });
  /** By `lineOf`. Only lines that have sites. */
  private readonly buttons = new Map<string, HTMLElement>();

  constructor(
    private readonly timeline: Timeline,
    run: Run,
    private readonly onChoice: (line: string) => void,
  ) {
    const { sources, sites, most_source_bytes } = timeline,
      sitesAt = groupBy(sites, (site) => this.lineOf(site));
    for (const { name, text } of sources) {
      if (text === null) continue;
      const file = html("div", {}, html("h3", {}, name));
      for (const [at, code] of text
        .replace(/\r?\n$/, "")
        .split(/\r\n?|\n/)
        .entries())
        file.append(...this.rowsOf(`${name}:${at + 1}`, at + 1, code, sitesAt.get(`${name}:${at + 1}`) ?? []));
      this.listing.append(file);
    }
    const tooLong = sources.filter(({ text }) => text === null).map(({ name }) => name),
      hasText = sources.length > tooLong.length;
    this.node = html(
      "div",
      { class: "source" },
      hasText && this.listing,
      hasText && note("Each line has its share of the critical path. A message counts at the line that sends it."),
      hasText && this.rest(run),
      tooLong.length > 0 &&
        note(`Left out: ${listed(tooLong)}, as a page holds ${number(most_source_bytes / 1000)} kB of source.`),
    );
    const weightOf = (site: Site) => (site.mistakes.length > 0 ? Infinity : ownTime(site) + (site.before ?? 0));
    const shown = sites.filter((site) => this.buttons.has(this.lineOf(site))),
      weights = shown.map(weightOf);
    requestAnimationFrame(() => this.scrollTo(this.lineOf(shown[weights.indexOf(most(weights))])));
  }

  /** Such as `fox.c:41`. */
  lineOf(site?: Site): string {
    return site ? `${this.timeline.sources[site.file ?? -1]?.name ?? ""}:${site.line}` : "";
  }

  has(line: string): boolean {
    return this.buttons.has(line);
  }

  /** The first comes into view. */
  highlight(lines: string[]): void {
    for (const [line, button] of this.buttons) button.setAttribute("aria-pressed", String(lines.includes(line)));
    this.scrollTo(lines.find((line) => this.has(line)) ?? "");
  }

  /** Only the listing moves, and not the page. */
  private scrollTo(line: string): void {
    const { listing } = this,
      button = this.buttons.get(line);
    if (!button) return;
    const top = button.offsetTop - listing.scrollTop;
    if (top < 0 || top + button.offsetHeight > listing.clientHeight)
      listing.scrollTop = button.offsetTop - listing.clientHeight / 2;
  }

  private shareText(time: number): string {
    const share = time / this.timeline.end;
    return share < 1e-3 ? "<0.1%" : percent(Math.round(1000 * share) / 1000);
  }

  private shareCell(parts: { name: keyof typeof barColours; time: number }[]): HTMLElement {
    const spent = parts.filter(({ time }) => time > 0),
      strip = html("span", { class: "strip" });
    for (const { name, time } of spent) {
      const piece = strip.appendChild(html("span", {}));
      Object.assign(piece.style, { width: `${(100 * time) / this.timeline.end}%`, background: barColours[name] });
    }
    const title = spent.map(({ name, time }) => `${name} ${seconds(time, 6)}`).join(", ");
    return spent.length > 0
      ? html("span", { class: "share", title }, this.shareText(sum(spent.map(({ time }) => time))), strip)
      : html("span", { class: "share" });
  }

  private rowsOf(line: string, lineNumber: number, code: string, sites: Site[]): HTMLElement[] {
    const cells = [
      this.shareCell(kinds.map(({ name, timeOf }) => ({ name, time: total(sites, timeOf) }))),
      html("span", { class: "line-number" }, String(lineNumber)),
      html("code", {}, code),
    ];
    if (sites.length === 0) return [html("div", { class: "line" }, ...cells)];
    const button = html(
      "button",
      { type: "button", class: "line", "data-line": line, "aria-pressed": "false" },
      ...cells,
    );
    button.addEventListener("click", () => this.onChoice(line));
    this.buttons.set(line, button);

    const remark = (kind: string, text: string, time = 0) =>
      html(
        "div",
        { class: `line ${kind}` },
        this.shareCell([{ name: "computing", time }]),
        html("span", {}),
        html("span", {}, text),
      );
    const [before, called] = [total(sites, (site) => site.before), total(sites, (site) => site.called)];
    return [
      before > 0 && remark("remark", `computation on the way to line ${lineNumber}`, before),
      button,
      called > 0 && remark("remark", "the time of what it calls is shown at those lines"),
      ...distinct(sites.flatMap(({ mistakes }) => mistakes)).map((text) => remark("mistake", text)),
    ].filter((row) => row !== false);
  }

  /** What the lines' shares lack of the whole. */
  private rest({ row }: Run): Child {
    const { sites, end } = this.timeline;
    const elsewhere = sites
      .filter((site) => !this.has(this.lineOf(site)))
      .flatMap((site) => [
        { name: site.name, time: ownTime(site) },
        { name: `computation before ${site.name}`, time: site.before ?? 0 },
      ]);
    const siteless = {
      name: "measured" in row ? "waiting for ranks outside the region" : "messages that outlast the failed run",
      time: end - total(sites, (site) => ownTime(site) + (site.before ?? 0)),
    };
    const parts = [...groupBy([...elsewhere, siteless], ({ name }) => name)]
      .map(([name, same]) => ({ name, time: sum(same.map(({ time }) => time)) }))
      .filter(({ time }) => time > 1e-9 * end)
      .sort((a, b) => b.time - a.time);
    const others = parts.splice(5);
    if (others.length > 0) parts.push({ name: "other lines", time: sum(others.map(({ time }) => time)) });
    const texts = parts.map(({ name, time }) => `${this.shareText(time)} is ${name}`);
    return texts.length > 0 && html("p", { class: "rest" }, `On no line here: ${listed(texts)}.`);
  }
}
