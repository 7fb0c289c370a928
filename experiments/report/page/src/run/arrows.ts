// The ways that the step-through's arrows take between the boxes.
import { groupBy } from "../lists";
import { type Board, type Box, gutter } from "./board";
import { arc } from "./geometry";

export interface Arrow {
  from: Box;
  to: Box;
}

/** Positions along a row, or along a column with x and y exchanged. */
function alongLine({ from, to }: Arrow, { box }: Board) {
  const isRow = from.row === to.row;
  const [along, across, length, breadth] = isRow
    ? (["x", "y", box.width, box.height] as const)
    : (["y", "x", box.height, box.width] as const);
  return {
    key: `${from.layer} ${isRow ? `row ${from.row}` : `column ${from.col}`}`,
    isNext: Math.abs(isRow ? to.col - from.col : to.row - from.row) === 1,
    start: from[along] + length / 2,
    end: to[along] + length / 2,
    edge: from[across],
    length,
    breadth,
    point: (position: number, offset: number) => (isRow ? `${position},${offset}` : `${offset},${position}`),
  };
}

export const isStraight = ({ from, to }: Arrow) =>
  from.layer === to.layer && (from.row === to.row || from.col === to.col);

/** Between neighbours an arrow crosses the gutter; further along a row or column it runs in a lane of the gutter. */
export function pathsOf<A extends Arrow>(arrows: A[], board: Board): Map<A, string> {
  const paths = new Map<A, string>(),
    { box } = board;
  const straight = arrows.filter(isStraight).map((arrow) => ({ arrow, ...alongLine(arrow, board) }));
  for (const { arrow, start, end, edge, length, breadth, point } of straight.filter(({ isNext }) => isNext)) {
    const way = Math.sign(end - start),
      middle = edge + breadth / 2 + 9 * way;
    paths.set(arrow, `M${point(start + (way * length) / 2, middle)}L${point(end - way * (length / 2 + 2), middle)}`);
  }
  for (const line of groupBy(
    straight.filter(({ isNext }) => !isNext),
    ({ key }) => key,
  ).values()) {
    const laneEnds: number[] = [];
    const laned = line
      .sort((a, b) => Math.min(a.start, a.end) - Math.min(b.start, b.end))
      .map((member) => {
        const free = laneEnds.findIndex((laneEnd) => laneEnd < Math.min(member.start, member.end));
        const lane = free < 0 ? laneEnds.length : free;
        laneEnds[lane] = Math.max(member.start, member.end);
        return { ...member, lane };
      });
    for (const { arrow, start, end, edge, length, point, lane } of laned) {
      const offset = edge - 13 - lane * Math.min(5, (gutter - 15) / laneEnds.length);
      const [out, into] = [start + 0.25 * length, end - 0.25 * length];
      paths.set(arrow, `M${point(out, edge)}L${point(out, offset)} ${point(into, offset)} ${point(into, edge - 2)}`);
    }
  }
  const top = ({ x, y }: Box, part: number) => ({ x: x + part * box.width, y: y - 2 });
  for (const arrow of arrows.filter((one) => !isStraight(one)))
    paths.set(arrow, arc(top(arrow.from, 0.7), top(arrow.to, 0.4), arrow.to.x > arrow.from.x ? 0.08 : -0.08));
  return paths;
}
