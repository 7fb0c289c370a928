// One frame of the step-through, sorted by processor.
import { listed } from "../format";
import { distinct, groupBy } from "../lists";
import type { Frame, Steps, Tile } from "./data";

export interface Transfer {
  from: number;
  to: number;
  tiles: Tile[];
}

export interface Part {
  /** As the frame begins. */
  held: Tile[];
  operands: Tile[];
  sends: Transfer[];
  receives: Transfer[];
}

export interface Scene {
  transfers: Transfer[];
  partOf: (rank: number) => Part;
}

export function sceneOf({ tiles }: Steps, frame: Frame): Scene {
  const tilesAt = (indices: number[]) => indices.flatMap((index) => tiles[index] ?? []);
  const [held, operands] = [frame.held, frame.operands].map((entries) => groupBy(entries, ([rank]) => rank));
  const tilesOf = (entries: number[][] = []) => entries.flatMap((entry) => tilesAt(entry.slice(1)));
  const transfers = frame.messages.map(([from, to, ...indices]) => ({ from, to, tiles: tilesAt(indices) }));
  const [sends, receives] = [groupBy(transfers, ({ from }) => from), groupBy(transfers, ({ to }) => to)];
  return {
    transfers,
    partOf: (rank) => ({
      held: distinct(tilesOf(held?.get(rank))).sort((a, b) => a.label.localeCompare(b.label, "en", { numeric: true })),
      operands: tilesOf(operands?.get(rank)),
      sends: sends.get(rank) ?? [],
      receives: receives.get(rank) ?? [],
    }),
  };
}

export const matrixOf = ({ label }: Tile) => label.charAt(0);
/** A star marks a panel of the block. */
export const shortName = ({ label, panel }: Tile) => (panel ? `${label}*` : label);
export const fullName = ({ label, panel }: Tile) => (panel ? `${panel} of ${label}` : label);
/** Of the block that a packet belongs to. */
export const blockName = (tile: Tile) => shortName(tile).replace(/#\d+/, "");

/** The line at the foot of a processor's box. */
export function caption({ operands, receives }: Part): string {
  if (operands.length > 0) return operands.map(shortName).join("·");
  const blocks = distinct(receives.flatMap(({ tiles }) => tiles.map(blockName)));
  if (blocks.length === 0) return "";
  return `gets ${blocks.length <= 2 ? blocks.join(" ") : `${blocks.length} blocks`}`;
}

export function sentencesAbout({ held, operands, sends, receives }: Part): string[] {
  const names = (tiles: Tile[]) => listed(tiles.map(fullName));
  return [
    `It holds ${held.length > 0 ? names(held) : "nothing"}.`,
    ...(operands.length > 0 ? [`It multiplies ${operands.map(fullName).join(" by ")}.`] : []),
    ...receives.map(({ from, tiles }) => `It gets ${names(tiles)} from processor ${from}.`),
    ...sends.map(({ to, tiles }) => `It sends ${names(tiles)} to processor ${to}.`),
  ];
}
