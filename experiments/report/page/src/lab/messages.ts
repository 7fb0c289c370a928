// The program's messages are written for the command line. These are the same for a page with fields.
import type { Failure, Offer, Texts } from "./data";

/** `add --tables none` becomes `add tables = none`. The lines after the first may be a compiler's, and stay. */
export function inFieldTerms(message: string, offers: Offer[]): string {
  const flag = /(?:(?<= )--(no-)?([a-z-]+)|(?<=(?:give|as|add) )-([anp])\b)(?: ([\w.,-]*\w))?/g;
  const reworded = (whole: string, no?: string, long?: string, short?: string, next?: string) => {
    const name = long?.replaceAll("-", "_") ?? (short === "a" ? "algorithm" : short),
      offer = offers.find((one) => one.name === name);
    if (!offer) return whole;
    const isValue = !no && next !== undefined && (offer.choices.includes(next) || /^\d/.test(next));
    return `${offer.name}${no ? " = no" : ""}${isValue ? " =" : ""}${next ? ` ${next}` : ""}`;
  };
  return message.replace(/^.*/, (line) => line.replace(flag, reworded));
}

/** The settings that a failure is about: those that it names, and of them the ones that the visitor has set. */
export function blamed({ error, setting }: Failure, offers: Offer[], settings: Texts): string[] {
  if (setting) return [setting];
  const words = inFieldTerms(error, offers)
      .split("\n")[0]
      ?.split(/[\s,;:{}]+/),
    named = offers.map(({ name }) => name).filter((name) => words?.includes(name)),
    set = named.filter((name) => name in settings);
  return set.length > 0 ? set : named;
}

/** A compiler or Python cannot know that it is the sandbox which hides a file. */
export const adviceOnFiles = (said = "") =>
  /Permission denied|No module named/.test(said) &&
  "In the lab's sandbox a program sees only its own file and the headers beside it. If it has other files, start the lab with its folder, or with --no-sandbox.";
