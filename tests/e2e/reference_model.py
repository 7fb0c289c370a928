"""docs/machine-model.md once more, in exact fractions and with one global clock. It shares no code with the program.

A processor is a generator of stages. A stage is a list of things begun together, and ends when they all have."""

from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass, field
from fractions import Fraction
from math import prod

Send = namedtuple("Send", "to words")
Receive = namedtuple("Receive", "source")
Pipe = namedtuple("Pipe", "members words")
Compute = namedtuple("Compute", "flops")
BARRIER = "barrier"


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

    def route(self, sender, receiver):
        here, goal = self.nodes[sender], self.nodes[receiver]
        if self.topology == "full":
            return [(here, goal)]
        links = []
        for axis in reversed(range(len(self.shape))):
            side, stride = self.shape[axis], prod(self.shape[axis + 1:])
            while (x := here // stride % side) != (y := goal // stride % side):
                increasing = y > x if self.topology.startswith("mesh") else (y - x) % side <= (x - y) % side
                links.append((here, here + ((x + (1 if increasing else -1)) % side - x) * stride))
                here = links[-1][1]
        return links


def fair_shares(flows):
    """Progressive filling: the link that offers least fixes the share of all its flows, and so on."""
    shares, used = {}, defaultdict(Fraction)
    while rising := [flow for flow in flows if flow not in shares]:
        users = Counter(link for flow in rising for link in flow.links)
        offers = {link: Fraction(1 - used[link], count) for link, count in users.items()}
        least = min(offers.values())
        for flow in rising:
            if any(offers[link] == least for link in flow.links):
                shares[flow] = least
                for link in flow.links:
                    used[link] += least
    return shares


@dataclass(eq=False)
class Activity:
    """Legs in turn: each a duration, and the links that it needs at full rate, if any."""
    ranks: list
    legs: deque
    is_message: bool = True
    ports: list = ()
    links: set = field(default_factory=set)
    left: Fraction = 0


class Simulation:
    def __init__(self, machine, programs, all_ports=False):
        self.machine, self.programs, self.all_ports = machine, programs, all_ports
        self.ports, self.matched = defaultdict(deque), []
        self.time = self.messages = self.words = self.computing = self.communicating = 0
        self.running, self.unfinished, self.halves = [], Counter(), defaultdict(list)
        for rank in range(len(programs)):
            self.next_stage(rank)
        self.transmit_those_first_in_line()
        while self.running:
            self.advance()
            self.transmit_those_first_in_line()
        assert not +self.unfinished, "deadlock"

    def next_stage(self, rank):
        stage = next(filter(None, self.programs[rank]), [])
        self.unfinished[rank] = len(stage)
        for item in stage:
            self.begin(rank, item)

    def begin(self, rank, item):
        if isinstance(item, Compute):
            self.running.append(Activity([rank], deque([(item.flops * self.machine.t_flop, ())]), False))
        elif item is BARRIER:
            if self.meet(BARRIER, item, len(self.programs)):
                self.running.append(Activity(list(range(len(self.programs))), deque(), False))
        else:
            members = (item.members if isinstance(item, Pipe) else
                       (rank, item.to) if isinstance(item, Send) else (item.source, rank))
            if not self.all_ports and not isinstance(item, Pipe):
                self.ports[rank, type(item)].append(members)
            if postings := self.meet(members, item, len(members)):
                ports = [] if self.all_ports or isinstance(item, Pipe) else list(zip(members, (Send, Receive)))
                self.matched.append((members, max(getattr(posting, "words", 0) for posting in postings), ports))

    def transmit_those_first_in_line(self):
        for message in list(self.matched):
            members, _, ports = message
            if all(self.ports[port][0] == members for port in ports):
                self.matched.remove(message)
                self.transmit(*message)

    def meet(self, key, item, parties):
        self.halves[key].append(item)
        return self.halves.pop(key) if len(self.halves[key]) == parties else None

    def transmit(self, members, words, ports):
        machine, startups = self.machine, len(members) - 1
        route = [link for pair in zip(members, members[1:]) for link in machine.route(*pair)]
        legs = deque([(startups * machine.t_s, ())])
        for links in [[link] for link in route] if machine.store_and_forward else [route]:
            legs += [(len(links) * machine.t_h, ()), (words * machine.t_w, links if machine.contended else ())]
        self.running.append(Activity(list(members), legs, ports=ports))
        self.messages += startups
        self.words += startups * words

    def advance(self):
        for activity in self.running:
            while activity.left == 0 and activity.legs:
                activity.left, links = activity.legs.popleft()
                activity.links = set(links)
        if done := [activity for activity in self.running if activity.left == 0]:
            self.running = [activity for activity in self.running if activity.left != 0]
            for port in (port for activity in done for port in activity.ports):
                self.ports[port].popleft()
            for rank in (rank for activity in done for rank in activity.ranks):
                self.unfinished[rank] -= 1
                if self.unfinished[rank] == 0:
                    self.next_stage(rank)
            return
        shares = fair_shares([activity for activity in self.running if activity.links])
        step = min(Fraction(activity.left) / shares.get(activity, 1) for activity in self.running)
        for activity in self.running:
            activity.left -= step * shares.get(activity, 1)
        self.time += step
        busy = {rank for activity in self.running if not activity.is_message for rank in activity.ranks}
        self.computing += step * len(busy)
        self.communicating += step * len({rank for activity in self.running for rank in activity.ranks} - busy)


@dataclass
class Schedules:
    """The three algorithms on a grid of side q."""
    q: int
    rows: int
    inner: int
    cols: int
    broadcast: str = "tree"
    layout: str = "faces"
    all_ports: bool = False
    lockstep: bool = False
    overlap: bool = False
    last_shift: bool = False

    def programs(self, algorithm):
        ranks = range(self.q ** (3 if algorithm == "dns" else 2))
        return [self.in_phases(getattr(self, algorithm)(rank)) for rank in ranks]

    def in_phases(self, phases):
        for stages in phases:
            yield from stages
            if self.lockstep:
                yield [BARRIER]

    def part(self, length, index):
        return length // self.q + (index % self.q < length % self.q)

    def a(self, i, k):
        return self.part(self.rows, i) * self.part(self.inner, k)

    def b(self, k, j):
        return self.part(self.inner, k) * self.part(self.cols, j)

    def multiply(self, i, k, j):
        return [Compute(2 * self.a(i, k) * self.part(self.cols, j))]

    def shift(self, line, position, distance, words):
        """Towards lower positions."""
        if distance % self.q == 0:
            return []
        return [Send(line[(position - distance) % self.q], words), Receive(line[(position + distance) % self.q])]

    def edges(self):
        """Who sends to whom in a broadcast from position 0, in order."""
        if self.broadcast == "flat":
            return [(0, x) for x in range(1, self.q)]
        if self.broadcast == "ring":
            return [(x - 1, x) for x in range(1, self.q)]
        distances = [2 ** power for power in reversed(range((self.q - 1).bit_length()))]
        return [(x, x + d) for d in distances for x in range(0, self.q - d, 2 * d)]

    def spread(self, line, rank, words):
        if self.broadcast == "pipe":
            return [[Pipe(tuple(line), words)]]
        items = [Send(line[y], words) if line[x] == rank else Receive(line[x])
                 for x, y in self.edges() if rank in (line[x], line[y])]
        return [items] if self.broadcast == "flat" and self.all_ports else [[item] for item in items]

    def reduce(self, line, rank, words):
        sources = [line[y] for x, y in reversed(self.edges()) if line[x] == rank]
        together = self.broadcast == "flat" and self.all_ports
        for group in [sources] if together else [[source] for source in sources]:
            yield [Receive(source) for source in group]
            yield [Compute(words * len(group))]
        yield [Send(line[x], words) for x, y in self.edges() if line[y] == rank]

    def row_and_column(self, i, j):
        return [i * self.q + x for x in range(self.q)], [x * self.q + j for x in range(self.q)]

    def fox(self, rank):
        i, j = divmod(rank, self.q)
        row, column = self.row_and_column(i, j)
        for step in range(self.q):
            k = (i + step) % self.q
            yield self.spread(row[k:] + row[:k], rank, self.a(i, k))
            shift = self.shift(column, i, step < self.q - 1 or self.last_shift, self.b(k, j))
            product = self.multiply(i, k, j)
            yield from [[product + shift]] if self.overlap else [[product], [shift]]

    def cannon(self, rank):
        i, j = divmod(rank, self.q)
        row, column = self.row_and_column(i, j)
        yield [self.shift(row, j, i, self.a(i, j))]
        yield [self.shift(column, i, j, self.b(i, j))]
        for step in range(self.q):
            k, distance = i + j + step, step < self.q - 1 or self.last_shift
            left, up = self.shift(row, j, distance, self.a(i, k)), self.shift(column, i, distance, self.b(k, j))
            product = self.multiply(i, k, j)
            stages = ([product + left + up] if self.overlap else
                      [product, left + up] if self.all_ports else [product, left, up])
            yield from ([stage] for stage in stages)

    def dns(self, rank):
        def at(i, k, j):
            return (i * self.q + k) * self.q + j

        side = range(self.q)
        i, k, j = rank // self.q ** 2, rank // self.q % self.q, rank % self.q
        if self.layout == "plane":
            yield [[Send(at(i, j, 0), self.a(i, j))] if k == 0 < j else [Receive(at(i, 0, k))] if j == 0 < k else []]
            yield [[Send(at(0, i, j), self.b(i, j))] if k == 0 < i else [Receive(at(k, 0, j))] if i == 0 < k else []]
        yield self.spread([at(i, k, x) for x in side], rank, self.a(i, k))
        yield self.spread([at(x, k, j) for x in side], rank, self.b(k, j))
        yield [self.multiply(i, k, j)]
        yield self.reduce([at(i, x, j) for x in side], rank, self.part(self.rows, i) * self.part(self.cols, j))
