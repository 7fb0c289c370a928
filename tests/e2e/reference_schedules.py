"""docs/reference/algorithms.md, as programs for reference_model.py. An algorithm yields phases, each of stages."""

from dataclasses import dataclass
from itertools import accumulate, product

import reference_collectives as collectives
from reference_collectives import all_gather, carry, parts, reduce_scatter, shift
from reference_model import BARRIER, FINISH, Begin, Compute


def multiply(rows, inner, cols):
    return Compute(2 * rows * inner * cols, (rows, inner, cols))


def rooted(line, root):
    return line[root:] + line[:root]


@dataclass
class Schedules:
    """`q` is the side of a square or cubic grid, or the length of the ring. SUMMA and 3d have `grid` instead."""
    q: int
    rows: int
    inner: int
    cols: int
    broadcast: str = "tree"
    reduce: str = ""
    allgather: str = "doubling"
    reduce_scatter: str = "halving"
    packets: int = 1
    layout: str = "faces"
    grid: tuple = ()
    panel: int = 1
    copies: int = 1
    all_ports: bool = False
    lockstep: bool = False
    overlap: bool = False
    last_shift: bool = False
    scatter: bool = False
    gather: bool = False
    distribution: str = "flat"

    def sides(self, algorithm):
        """Every grid as one of three axes."""
        q = self.q
        return {"dns": (q, q, q), "berntsen": (q, q, q), "ring": (1, q, 1), "3d": self.grid,
                "summa": (self.copies, *self.grid)}.get(algorithm, (self.copies, q, q))

    def programs(self, algorithm):
        self.places = list(product(*map(range, self.sides(algorithm))))
        shares = [self.share(algorithm, *place) for place in self.places]
        names = {"2.5d": "cannon", "3d": "three_d", "allgather": "simple", "dns-cannon": "dns_cannon"}
        schedule = getattr(self, names.get(algorithm, algorithm))
        return [self.program(rank, shares, schedule(rank, *place)) for rank, place in enumerate(self.places)]

    def program(self, rank, shares, phases):
        if self.scatter:
            yield from self.scatter_inputs(rank, shares)
            yield [BARRIER]
        for stages in phases:
            yield from stages
            if self.lockstep:
                yield [BARRIER]
        if self.gather:
            yield [BARRIER]
            yield from self.gather_product(rank, shares)

    def share(self, algorithm, layer, i, j):
        """The words of A and of B that a processor starts with, and of C that it ends with."""
        q = self.q
        if algorithm == "ring":
            rows = parts(self.rows, q)[i]
            return {"A": rows * self.inner, "B": parts(self.inner, q)[i] * self.cols, "C": rows * self.cols}
        if algorithm == "berntsen":
            rows, inner, cols = parts(self.rows, q)[i], parts(self.inner, q * q)[layer * q:], parts(self.cols, q)[j]
            return {"A": rows * inner[j], "B": inner[i] * cols, "C": parts(rows * cols, q)[layer]}
        if algorithm in ("dns", "3d"):
            i, layer = layer, i
        if algorithm == "3d":
            (a, b, c), (rows, inner, cols) = self.grid, self.brick(i, layer, j)
            return {"A": parts(rows * inner, c)[j], "B": parts(inner * cols, a)[i], "C": parts(rows * cols, b)[layer]}
        if algorithm == "dns" and self.layout == "faces":
            blocks = ("A", j, self.a(i, layer)), ("B", i, self.b(layer, j)), ("C", layer, self.c(i, j))
            return {matrix: words for matrix, depth, words in blocks if depth == 0}
        return {"A": self.a(i, j), "B": self.b(i, j), "C": self.c(i, j)} if layer == 0 else {}

    def scatter_inputs(self, rank, shares):
        if self.distribution == "flat":
            for owner, matrix in product(range(len(shares)), "AB"):
                if matrix in shares[owner]:
                    yield from carry(rank, 0, owner, shares[owner][matrix])
            return
        for matrix in "AB":
            owners = [owner for owner, share in enumerate(shares) if matrix in share]
            yield from collectives.scatter_down_tree(owners, rank, [shares[owner][matrix] for owner in owners])

    def gather_product(self, rank, shares):
        owners = [owner for owner, share in enumerate(shares) if "C" in share]
        if self.distribution == "tree":
            return collectives.gather_up_tree(owners, rank, [shares[owner]["C"] for owner in owners])
        return [stage for owner in owners for stage in carry(rank, owner, 0, shares[owner]["C"])]

    # Blocks of a grid's layer. Their indices count around the ends.

    def down(self, length, index):
        count = self.grid[0] if self.grid else self.q
        return parts(length, count)[index % count]

    def across(self, length, index):
        count = self.grid[1] if self.grid else self.q
        return parts(length, count)[index % count]

    def a(self, i, k):
        return self.down(self.rows, i) * self.across(self.inner, k)

    def b(self, k, j):
        return self.down(self.inner, k) * self.across(self.cols, j)

    def c(self, i, j):
        return self.down(self.rows, i) * self.across(self.cols, j)

    def block_product(self, i, k, j):
        return multiply(self.down(self.rows, i), self.across(self.inner, k), self.across(self.cols, j))

    def brick(self, *place):
        lengths = self.rows, self.inner, self.cols
        return [parts(length, count)[x] for length, count, x in zip(lengths, self.grid, place)]

    def lines(self, rank):
        """Through the processor, along each axis."""
        here = self.places[rank]
        return [[other for other, there in enumerate(self.places)
                 if all(here[x] == there[x] for x in range(3) if x != axis)] for axis in range(3)]

    def spread(self, line, rank, words):
        return collectives.broadcast(line, rank, words, self.broadcast, self.packets, self.all_ports)

    def add_up(self, line, rank, words):
        return collectives.reduce(line, rank, words, self.reduce or self.broadcast, self.packets, self.all_ports)

    def step(self, products, *shifts):
        together = [item for stage in shifts for item in stage]
        stages = ([products + together] if self.overlap else
                  [products, together] if self.all_ports else [products, *shifts])
        return [[stage] for stage in stages]

    def shifts_after(self, step, steps):
        return int(step < steps - 1 or (step == steps - 1 and self.last_shift))

    def share_of_steps(self, layer, steps):
        """The layer's first step, how many it has, and how many the longest share has."""
        shares = parts(steps, self.copies)
        return sum(shares[:layer]), shares[layer], shares[0]

    def cannons_steps(self, rank, row, column, rows, inner, cols, share=None):
        """`inner` has the sides of the blocks that this square multiplies."""
        i, j, q = column.index(rank), row.index(rank), len(row)
        first, own, longest = share or (0, q, q)
        yield [shift(row, rank, i + first, rows * inner[j])]
        yield [shift(column, rank, j + first, inner[i] * cols)]
        for step in range(longest):
            side, distance = inner[(i + j + first + step) % q], self.shifts_after(step, own)
            yield from self.step([multiply(rows, side, cols)] * (step < own),
                                 shift(row, rank, distance, rows * side), shift(column, rank, distance, side * cols))

    def in_layers(self, rank, i, j, phases):
        depth = self.lines(rank)[0]
        yield self.spread(depth, rank, self.a(i, j))
        yield self.spread(depth, rank, self.b(i, j))
        yield from phases
        yield self.add_up(depth, rank, self.c(i, j))

    # The algorithms.

    def fox(self, rank, _, i, j):
        _, column, row = self.lines(rank)
        for step in range(self.q):
            k = (i + step) % self.q
            yield self.spread(rooted(row, k), rank, self.a(i, k))
            yield from self.step([self.block_product(i, k, j)],
                                 shift(column, rank, self.shifts_after(step, self.q), self.b(k, j)))

    def cannon(self, rank, layer, i, j):
        """With more copies than one, this is 2.5D."""
        _, column, row = self.lines(rank)
        return self.in_layers(rank, i, j, self.cannons_steps(
            rank, row, column, self.down(self.rows, i), parts(self.inner, self.q), self.across(self.cols, j),
            self.share_of_steps(layer, self.q)))

    def dns(self, rank, i, k, j):
        at = self.places.index
        along_i, along_k, along_j = self.lines(rank)
        roots = range(self.q) if self.layout == "diagonal" else [0] * self.q
        if self.layout != "faces":
            blocks = list(product(range(self.q), repeat=2))
            yield [stage for x, y in blocks for stage in carry(rank, at((x, 0, y)), at((x, y, roots[y])), self.a(x, y))]
            yield [stage for x, y in blocks for stage in carry(rank, at((x, 0, y)), at((roots[x], x, y)), self.b(x, y))]
        yield self.spread(rooted(along_j, roots[k]), rank, self.a(i, k))
        yield self.spread(rooted(along_i, roots[k]), rank, self.b(k, j))
        yield [[self.block_product(i, k, j)]]
        yield self.add_up(along_k, rank, self.c(i, j))

    def dns_cannon(self, rank, k, i, j):
        depth, column, row = self.lines(rank)
        r = self.q // self.copies
        yield carry(rank, depth[0], depth[j // r], self.a(i, j))
        yield carry(rank, depth[0], depth[i // r], self.b(i, j))
        yield self.spread(rooted(row[j % r::r], k), rank, self.a(i, k * r + j % r))
        yield self.spread(rooted(column[i % r::r], k), rank, self.b(k * r + i % r, j))
        yield from self.cannons_steps(rank, row[j - j % r:][:r], column[i - i % r:][:r], self.down(self.rows, i),
                                      parts(self.inner, self.q)[k * r:], self.across(self.cols, j))
        yield self.add_up(depth, rank, self.c(i, j))

    def simple(self, rank, _, i, j):
        _, column, row = self.lines(rank)
        yield all_gather(row, rank, [self.a(i, k) for k in range(self.q)], self.allgather)
        yield all_gather(column, rank, [self.b(k, j) for k in range(self.q)], self.allgather)
        yield from ([[self.block_product(i, k, j)]] for k in range(self.q))

    def ring(self, rank, *_):
        for step in range(self.q):
            stripe = self.down(self.inner, rank + step)
            yield from self.step([multiply(self.down(self.rows, rank), stripe, self.cols)],
                                 shift(self.lines(rank)[1], rank, self.shifts_after(step, self.q), stripe * self.cols))

    def three_d(self, rank, *place):
        along_i, along_k, along_j = self.lines(rank)
        rows, inner, cols = self.brick(*place)
        yield all_gather(along_j, rank, parts(rows * inner, len(along_j)), self.allgather)
        yield all_gather(along_i, rank, parts(inner * cols, len(along_i)), self.allgather)
        yield [[multiply(rows, inner, cols)]]
        yield reduce_scatter(along_k, rank, rows * cols, self.reduce_scatter)

    def berntsen(self, rank, layer, i, j):
        depth, column, row = self.lines(rank)
        yield from self.cannons_steps(rank, row, column, self.down(self.rows, i),
                                      parts(self.inner, self.q ** 2)[layer * self.q:], self.across(self.cols, j))
        yield reduce_scatter(depth, rank, self.c(i, j), self.reduce_scatter)

    def panels(self):
        """Each is a range of A's columns."""
        widths = [parts(self.inner, count) for count in self.grid]
        spans = self.panel > min(width[0] for width in widths)
        ends = [self.inner] if spans else sorted({end for width in widths for end in accumulate(width)})
        return [range(begin, min(begin + self.panel, end))
                for start, end in zip([0] + ends, ends) for begin in range(start, end, self.panel)]

    def summa(self, rank, layer, i, j):
        return self.in_layers(rank, i, j, self.summas_steps(rank, layer, i, j))

    def summas_steps(self, rank, layer, i, j):
        _, column, row = self.lines(rank)
        rows, cols = self.down(self.rows, i), self.across(self.cols, j)
        first, own, longest = self.share_of_steps(layer, len(self.panels()))
        panels = self.panels()[first:first + own] + [range(0)] * (longest - own)

        def bring(line, length, panel):
            owners = [owner for owner, width in enumerate(parts(self.inner, len(line))) for _ in range(width)]
            mine = [owners[index] for index in panel]
            return [stage for owner in sorted(set(mine))
                    for stage in self.spread(rooted(line, owner), rank, length * mine.count(owner))]

        yield from (bring(row, rows, panels[0]), bring(column, cols, panels[0]))
        for panel, following in zip(panels, panels[1:] + [range(0)]):
            products = [multiply(rows, len(panel), cols)] if panel else []
            yield [[Begin(work) for work in products] if self.overlap else products]
            yield bring(row, rows, following)
            yield bring(column, cols, following) + [[FINISH] * len(products) * self.overlap]
