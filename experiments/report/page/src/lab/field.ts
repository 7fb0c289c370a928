// The control of one setting: a box with a slider, or a menu that can open into boxes to tick.
import { checkbox, type Child, html, replace } from "../dom";
import { extremesOf } from "../lists";
import { type Cell, valueText } from "../settings";
import type { Offer } from "./data";
import { costText, stopsOf } from "./stops";

export interface Control {
  nodes: Child[];
  /** What the label and the marks of errors belong to. */
  input: HTMLElement;
  text: () => string;
  /** An empty control shows the values that the runs took. */
  show: (taken: Cell[], isUnused: boolean) => void;
}

function takenText(offer: Offer, taken: Cell[]): string {
  const texts = taken.map((value) => valueText(offer, value));
  return texts.length > 3 && offer.kind !== "name" ? [texts[0], texts.at(-1)].join(" to ") : texts.join(", ");
}

export function textControl(offer: Offer, first: string, onChange: () => void): Control {
  const stops = stopsOf(offer),
    input = html("input", { type: "text", value: first, spellcheck: "false", autocapitalize: "off" }),
    slider = html("input", { type: "range", min: 0, max: stops.length - 1, "aria-label": `Move ${offer.name}` });
  let isPlaced = false;
  // A slider that stands nowhere in particular would jump at a nudge, and a list needs its room.
  const layOut = () => (slider.hidden = !isPlaced || /,|\.\.|.{9}/.test(input.value));
  const place = (value: Cell | undefined) => {
    const [nearest] = extremesOf([...stops.keys()], (at) => Math.abs((stops[at] ?? 0) - Number(value ?? NaN)));
    isPlaced ||= nearest !== undefined;
    if (nearest !== undefined && document.activeElement !== slider) slider.valueAsNumber = nearest;
    layOut();
  };
  place(Number(first) || offer.usual);
  input.addEventListener("input", layOut);
  input.addEventListener("change", onChange);
  slider.addEventListener("input", () => {
    const stop = stops[slider.valueAsNumber] ?? 0;
    input.value = offer.kind === "cost" ? costText(stop) : String(stop);
    onChange();
  });
  const show: Control["show"] = (taken, isUnused) => {
    input.placeholder = takenText(offer, taken);
    if (!isUnused || !input.value) place(taken[Math.floor(taken.length / 2)]);
  };
  return { nodes: [input, slider], input, text: () => input.value.trim(), show };
}

export function menuControl(offer: Offer, first: string, mayBeUnset: boolean, onChange: () => void): Control {
  const unset = html("option", { value: "" }),
    several = html("option", {}, "several…"),
    input = html(
      "select",
      {},
      mayBeUnset && unset,
      ...offer.choices.map((choice) => html("option", {}, choice)),
      several,
    ),
    boxes = html("div", { class: "several", role: "group", "aria-label": `Several of ${offer.name}` });
  let chosen = first ? first.split(",") : [],
    lastTaken: string[] = [];
  const tick = (choice: string) => (isTicked: boolean) => {
    chosen = offer.choices.filter((one) => (one === choice ? isTicked : chosen.includes(one)));
    // With no algorithm, the request would be for the lab's own program.
    if (chosen.length === 0 && !mayBeUnset) chosen = [choice];
    drawBoxes();
    onChange();
  };
  const drawBoxes = () =>
    replace(
      boxes,
      ...(several.selected ? offer.choices : []).map((one) => checkbox(one, chosen.includes(one), tick(one))),
    );
  if (first && !offer.choices.includes(first)) several.selected = true;
  else input.value = first;
  drawBoxes();
  input.addEventListener("change", () => {
    if (!several.selected) chosen = input.value ? [input.value] : [];
    else if (chosen.length === 0) chosen = lastTaken.filter((one) => offer.choices.includes(one));
    drawBoxes();
    onChange();
  });
  const show: Control["show"] = (taken) => {
    lastTaken = taken.map((value) => valueText(offer, value));
    unset.textContent = `(${chosen.length > 0 ? "as at the start" : takenText(offer, taken) || "not set"})`;
  };
  return { nodes: [input, boxes], input, text: () => chosen.join(","), show };
}
