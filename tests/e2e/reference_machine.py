"""The costs of docs/reference/model.md and the routes of docs/reference/machines.md, in exact fractions."""

from dataclasses import dataclass, field
from fractions import Fraction
from math import prod


def on_line(rows, x):
    """On the straight line between the neighbours of x in the dictionary `rows`, or in proportion to the nearest."""
    low, high = max((at for at in rows if at <= x), default=None), min((at for at in rows if at >= x), default=None)
    if low is None or high is None or low == high:
        nearest = high if low is None else low
        return rows[nearest] * x / nearest
    return rows[low] + (rows[high] - rows[low]) * (x - low) / (high - low)


def last_slope(table, given):
    """`given` is for a table that ends too soon to tell."""
    last = max(table)
    if last < 65536 and table[last] < 2 * table[min(table)]:
        return given
    earlier = max((size for size in table if 2 * size <= last), default=min(table))
    return (table[last] - table[earlier]) / (last - earlier) if table[last] > table[earlier] else table[last] / last


def message_time(table, size, given=None):
    if size > max(table):
        return table[max(table)] + (size - max(table)) * last_slope(table, given)
    return table[min(table)] if size <= min(table) else on_line(table, size)


def product_time(table, rows, inner, cols):
    by_area = {}
    for (a, b, c), time in table.items():
        by_area.setdefault(a * c, {})[b] = time
    return on_line({area: on_line(by_inner, inner) for area, by_inner in by_area.items()}, rows * cols)


@dataclass
class Machine:
    topology: str
    shape: tuple
    nodes: list  # of each rank
    t_s: Fraction
    t_w: Fraction
    t_h: Fraction
    t_flop: Fraction
    store_and_forward: bool = False
    contended: bool = True
    node_t_s: Fraction = 0
    node_t_w: Fraction = 0
    memory_t_w: Fraction = 0
    oversubscription: Fraction = 1
    word_bytes: int = 8
    eager_bytes: int = 0
    o: Fraction = 0
    g: Fraction = 0
    link_t_w: Fraction = None
    slow_nodes: dict = field(default_factory=dict)  # node: t_flop
    slow_links: dict = field(default_factory=dict)  # the frozenset of a cable's ends: t_w
    messages: dict = None  # bytes: time
    node_messages: dict = None
    loaded_node: dict = None
    loaded_ranks: int = 2
    products: dict = None  # (rows, inner, cols): time

    def route(self, here, goal):
        if self.topology == "full":
            return [(here, goal)]
        if self.topology in ("switch", "fat-tree"):
            first, last = (f"leaf{node // self.shape[-1]}" for node in (here, goal))
            between = ["switch"] if self.topology == "switch" else [first] if first == last else [first, "spine", last]
            return list(zip([here, *between], [*between, goal]))
        links = []
        for axis in reversed(range(len(self.shape))):
            side, stride = self.shape[axis], prod(self.shape[axis + 1:])
            while (x := here // stride % side) != (y := goal // stride % side):
                increasing = y > x if self.topology.startswith("mesh") else (y - x) % side <= (x - y) % side
                links.append((here, here + ((x + (1 if increasing else -1)) % side - x) * stride))
                here = links[-1][1]
        return links

    def sending(self, table, t_s, t_w, words):
        """The wait that takes no link, and the time of a word."""
        if not table:
            return t_s, t_w
        given = t_w / self.word_bytes
        t_w = self.word_bytes * min(last_slope(table, given), *(time / size for size, time in table.items() if size))
        return message_time(table, words * self.word_bytes, given) - words * t_w, t_w

    def cable_t_w(self):
        return self.sending(self.messages, self.t_s, self.t_w, 0)[1] if self.link_t_w is None else self.link_t_w

    def stretch(self, sender, receiver, words):
        """The wait before the first hop, the number of hops, the word time of each link, and the message's own."""
        here, goal = self.nodes[sender], self.nodes[receiver]
        if here == goal:
            wait, t_w = self.sending(self.node_messages, self.node_t_s, self.node_t_w, words)
            return wait, 0, {} if self.loaded_node else {("memory", here): self.memory_t_w}, max(t_w, self.memory_t_w)
        wait, t_w = self.sending(self.messages, self.t_s, self.t_w, words)
        uplink_t_w = self.cable_t_w() * self.oversubscription / Fraction(self.shape[-1])
        links = {link: self.slow_links.get(frozenset(link), uplink_t_w if "spine" in link else self.cable_t_w())
                 for link in self.route(here, goal)}
        return wait, len(links), links, 0 if self.link_t_w is None else t_w

    def in_loaded_node(self, words, held_words, is_passed_on, is_reduced):
        """A message's time alone, and its load. `held_words` are those of each member of its MPI collective, or 0."""
        def alone(size):
            wait, t_w = self.sending(self.node_messages, self.node_t_s, self.node_t_w, size)
            return wait, size * t_w

        def load(size):
            size *= self.word_bytes
            time_in = on_line if size > max(self.loaded_node) else message_time
            return time_in(self.loaded_node, size) / self.loaded_ranks

        copied = Fraction(4096, self.word_bytes)
        wait, flowing = alone(words)
        floor = words * sum(alone(copied)) / copied if is_reduced else 0
        time = max(wait + max(flowing, words * self.memory_t_w), floor)
        sizes = [size for size in (held_words, is_passed_on and copied) if size]
        return time, min(time, max([load(words), *(words * load(size) / size for size in sizes)]))

    def is_eager(self, words):
        return 0 < self.eager_bytes and words * self.word_bytes <= self.eager_bytes

    def work_time(self, rank, flops, sides):
        node = self.nodes[rank]
        t_flop = self.slow_nodes.get(node, self.t_flop)
        if not sides or not prod(sides):
            return flops * t_flop
        if self.products:
            return product_time(self.products, *sides) * t_flop / self.t_flop
        rows, inner, cols = sides
        words = rows * inner + inner * cols + 2 * rows * cols
        return max(flops * t_flop, words * self.memory_t_w * list(self.nodes).count(node))
