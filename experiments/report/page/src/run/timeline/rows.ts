// The ranks that the timeline shows at once. They need not be consecutive.
import { type Axis, linearAxis, roundTicks } from "../../chart/axes";
import { distinct, range } from "../../lists";

export class Rows {
  readonly ranks: number[];
  private readonly places: Map<number, number>;

  /** Those that are `named` stay, whichever others are chosen. */
  constructor(
    chosen: number[],
    private readonly named: number[],
  ) {
    this.ranks = distinct([...chosen, ...named]).sort((a, b) => a - b);
    this.places = new Map(this.ranks.map((rank, row) => [rank, row]));
  }

  has(rank: number): boolean {
    return this.places.has(rank);
  }

  /** A rank without a row lies between two rows. */
  placeOf(rank: number): number {
    return this.places.get(rank) ?? this.ranks.filter((other) => other < rank).length - 0.5;
  }

  /** The rows before which ranks are left out. */
  breaks(): number[] {
    return range(this.ranks.length).filter((row) => row > 0 && this.ranks[row - 1] !== (this.ranks[row] ?? 0) - 1);
  }

  axis(): Axis {
    const { ranks } = this,
      count = ranks.length;
    // Labels that would collide give way to those of the named ranks, in their order.
    const ticks = (room: number) => {
      const labels = 2.5 * room,
        rows: number[] = [];
      const named = this.breaks().length > 0 ? this.named.map((rank) => this.placeOf(rank)) : [];
      for (const row of [...named, ...roundTicks(0, count - 1, Math.min(count, labels))])
        if (Number.isInteger(row) && rows.every((other) => Math.abs(other - row) >= count / (3 * room))) rows.push(row);
      return rows.sort((a, b) => a - b);
    };
    return { ...linearAxis(count - 0.5, -0.5, "Processor", (row) => String(ranks[row])), ticks };
  }
}
