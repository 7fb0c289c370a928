// What the reader has chosen lives in the address's fragment, so Back, reloading and a link give the same view.
let choices = new URLSearchParams(location.hash.slice(1));

export const chosen = (name: string) => choices.get(name) ?? undefined;

let writing: number | undefined;

export function choose(name: string, value: string | number | undefined): void {
  if (value === undefined) choices.delete(name);
  else choices.set(name, String(value));
  // Browsers refuse as many changes of the address as a slider makes.
  window.clearTimeout(writing);
  writing = window.setTimeout(writeAddress, 100);
}

/** After Back or Forward. */
export function readChoices(): void {
  choices = new URLSearchParams(location.hash.slice(1));
}

export function forgetChoices(): void {
  for (const name of [...choices.keys()]) choose(name, undefined);
}

function writeAddress(): void {
  const address = new URL(location.href);
  address.hash = choices.toString();
  history.replaceState(null, "", address);
}
window.addEventListener("beforeunload", writeAddress);
