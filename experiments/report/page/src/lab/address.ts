// The address's query holds the request and the pinned run, so a link gives the same view.
import type { LabData, Texts } from "./data";
import { offersFor, startOf, subjectOf } from "./subjects";

export interface Place {
  settings: Texts;
  pinned?: Texts;
}

const pinnedPrefix = "pinned.";

export const token = new URLSearchParams(location.search).get("token");

export function readAddress(data: LabData): Place {
  const query = [...new URLSearchParams(location.search)];
  const textsAfter = (prefix: string): Texts => {
    const given = query.flatMap(([key, text]) =>
      key.startsWith(prefix) && text ? [[key.slice(prefix.length), text]] : [],
    );
    const offers = offersFor(data, subjectOf(data, Object.fromEntries(given) as Texts)),
      known = ["study", "example", ...offers.map(({ name }) => name)];
    return Object.fromEntries(given.filter(([name = ""]) => known.includes(name))) as Texts;
  };
  const settings = textsAfter("");
  return {
    settings: Object.keys(settings).length > 0 ? settings : startOf(data, {}),
    pinned: query.some(([key]) => key.startsWith(pinnedPrefix)) ? textsAfter(pinnedPrefix) : undefined,
  };
}

/** A step of its own in the history is for another study or another run, and not for each move of a slider. */
export function writeAddress({ settings, pinned }: Place, isNewStep: boolean): void {
  // A program may be pinned with no setting changed.
  const pins = pinned ? Object.entries(Object.keys(pinned).length > 0 ? pinned : { program: "own" }) : [];
  const address = new URL(location.href);
  address.search = new URLSearchParams([
    ...Object.entries({ ...(token && { token }), ...settings }),
    ...pins.map(([name, text]) => [pinnedPrefix + name, text]),
  ]).toString();
  if (isNewStep) history.pushState(null, "", address);
  else history.replaceState(null, "", address);
}
