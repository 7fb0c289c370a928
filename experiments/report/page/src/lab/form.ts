// The settings: a few with plain labels, and the others folded away by group.
import { html } from "../dom";
import { sentence } from "../format";
import { groupBy } from "../lists";
import { type Row, valuesOf } from "../settings";
import type { Offer, Texts } from "./data";
import { type Control, menuControl, textControl } from "./field";
import { inFieldTerms } from "./messages";

const plainLabels: Partial<Record<string, string>> = {
  algorithm: "Algorithm",
  n: "Problem size",
  p: "Processors",
  topology: "Network topology",
  t_s: "Start-up time of a message",
  t_w: "Time for a word",
};

class Field {
  readonly node: HTMLElement;
  readonly control: Control;

  constructor(
    readonly offer: Offer,
    texts: Texts,
    onChange: () => void,
  ) {
    const { name, help, choices } = offer,
      id = `setting-${name}`,
      first = texts[name] ?? "",
      plain = plainLabels[name];
    this.control =
      choices.length > 0
        ? menuControl(offer, first, name !== "algorithm" || "study" in texts, onChange)
        : textControl(offer, first, onChange);
    const attributes = { id, "aria-label": name, "aria-describedby": `${id}-label` };
    for (const [attribute, value] of Object.entries(attributes)) this.control.input.setAttribute(attribute, value);
    const words = plain
      ? [plain, " ", choices.length === 0 && html("code", {}, name)]
      : [html("code", {}, name), " ", !offer.is_parameter && html("small", {}, help)];
    const label = html("label", { for: id, id: `${id}-label` }, ...words);
    this.node = html("div", { class: "field" }, label, ...this.control.nodes);
  }

  unfold(): void {
    this.node.closest("details")?.setAttribute("open", "");
  }
}

export class SettingsForm {
  readonly nodes: HTMLElement[];
  private readonly fields: Field[];

  constructor(
    readonly offers: Offer[],
    private readonly first: Texts,
    onChange: () => void,
  ) {
    this.fields = offers.map((offer) => new Field(offer, first, onChange));
    const named = (name: string) => this.fields.filter(({ offer }) => offer.name === name);
    const open = [...Object.keys(plainLabels).flatMap(named), ...this.fields.filter(({ offer }) => offer.is_parameter)];
    const folded = groupBy(
      this.fields.filter((field) => !open.includes(field)),
      ({ offer }) => offer.group,
    );
    const groups = [...folded].map(([group, fields]) =>
      html("details", {}, html("summary", {}, group), ...fields.map(({ node }) => node)),
    );
    this.nodes = [...open.map(({ node }) => node), html("p", { class: "note" }, "More settings"), ...groups];
    for (const name of Object.keys(first)) named(name)[0]?.unfold();
  }

  /** As the controls stand, Enter or no Enter. */
  texts(): Texts {
    const typed = Object.fromEntries(this.fields.map(({ offer, control }) => [offer.name, control.text()]));
    return Object.fromEntries(Object.entries({ ...this.first, ...typed }).filter(([, text]) => text));
  }

  /** `rows` are the records of the runs, and `unused` gives the reason to grey a setting. */
  show(rows: Row[], unused: Texts): void {
    for (const { offer, control, node } of this.fields) {
      const reason = unused[offer.name];
      control.show(
        valuesOf(rows, offer).filter((value) => value !== null),
        reason !== undefined,
      );
      node.classList.toggle("unused", reason !== undefined);
      node.title = reason ? sentence(`not used: ${inFieldTerms(reason, this.offers)}`) : sentence(offer.help);
    }
  }

  markWrong(names: string[]): void {
    for (const field of this.fields) {
      const isWrong = names.includes(field.offer.name);
      field.control.input.setAttribute("aria-invalid", String(isWrong));
      if (isWrong) field.unfold();
    }
  }
}
