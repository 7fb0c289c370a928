"""docs/reference/model.md again, in exact fractions and with one global clock. It shares no code with the program.

A processor is a generator of stages. A stage is a list of things begun together, and ends when they all have."""

from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass, field
from fractions import Fraction

Send = namedtuple("Send", "to words held_words is_passed_on is_reduced", defaults=[0, True, False])
Receive = namedtuple("Receive", "source")
Pipe = namedtuple("Pipe", "members words")
Compute = namedtuple("Compute", "flops sides", defaults=[None])  # a block product has sides: rows, inner, cols
Begin = namedtuple("Begin", "compute")  # starts the computation, and ends at once
FINISH = "finish"  # ends when the computation that was begun has
BARRIER = "barrier"


def fair_rates(flows):
    """Words a second by progressive filling: the link that offers least fixes the rate of all its flows, and so on."""
    rates, used = {}, defaultdict(Fraction)
    capacity = {link: 1 / t_w for flow in flows for link, t_w in flow.links.items()}
    while rising := [flow for flow in flows if flow not in rates]:
        users = Counter(link for flow in rising for link in flow.links)
        offers = {link: (capacity[link] - used[link]) / count for link, count in users.items()}
        least = min(offers.values())
        for flow in rising:
            if any(offers[link] == least for link in flow.links):
                rates[flow] = least
                for link in flow.links:
                    used[link] += least
    return rates


@dataclass(eq=False)
class Activity:
    """Legs in turn: each is seconds with no links, or words with the word time of each link that they share."""
    ranks: list
    legs: deque
    ended: object
    is_message: bool = False
    links: dict = field(default_factory=dict)
    left: Fraction = 0


@dataclass(eq=False)
class Message:
    members: tuple
    words: Fraction = None
    posted: list = field(default_factory=list)
    involved: list = field(default_factory=list)  # those who have posted it and not gone on
    collective: tuple = ()
    is_eager: bool = False
    is_pipe: bool = False
    has_left: bool = False
    has_arrived: bool = False


class Simulation:
    def __init__(self, machine, programs, all_ports=False):
        self.machine, self.programs, self.all_ports = machine, programs, all_ports
        self.time = self.messages = self.words = self.computing = self.communicating = 0
        self.running, self.unfinished, self.at_barrier = [], Counter(), 0
        self.open, self.ports = [], defaultdict(list)
        self.begun, self.finishing = set(), set()
        self.at_gaps, self.free_from = {"out": [], "in": []}, defaultdict(Fraction)
        for rank in range(len(programs)):
            self.next_stage(rank)
        while self.serve_a_message() or self.advance():
            pass
        assert not +self.unfinished, "deadlock"

    def next_stage(self, rank):
        stage = next(filter(None, self.programs[rank]), [])
        self.unfinished[rank] = len(stage)
        for item in stage:
            self.begin(rank, item)

    def finish(self, *ranks):
        for rank in ranks:
            self.unfinished[rank] -= 1
            if self.unfinished[rank] == 0:
                self.next_stage(rank)

    def finish_at_once(self, *ranks):
        self.running.append(Activity([], deque(), lambda: self.finish(*ranks)))

    def compute(self, rank, work, ended):
        self.running.append(Activity([rank], deque([(self.machine.work_time(rank, *work), {})]), ended))

    def end_begun(self, rank):
        self.begun.remove(rank)
        if rank in self.finishing:
            self.finishing.remove(rank)
            self.finish(rank)

    def begin(self, rank, item):
        if isinstance(item, Compute):
            self.compute(rank, item, lambda: self.finish(rank))
        elif isinstance(item, Begin):
            self.begun.add(rank)
            self.compute(rank, item.compute, lambda: self.end_begun(rank))
            self.finish_at_once(rank)
        elif item is FINISH:
            self.finishing.add(rank) if rank in self.begun else self.finish_at_once(rank)
        elif item is BARRIER:
            self.at_barrier += 1
            if self.at_barrier % len(self.programs) == 0:
                self.finish_at_once(*range(len(self.programs)))
        else:
            self.post(rank, item)

    def post(self, rank, item):
        members = (item.members if isinstance(item, Pipe) else
                   (rank, item.to) if isinstance(item, Send) else (item.source, rank))
        message = next((other for other in self.open if other.members == members and rank not in other.posted), None)
        if not message:
            self.open.append(message := Message(members))
        message.posted.append(rank)
        message.involved.append(rank)
        if isinstance(item, Send):
            message.collective = item[2:]
        if not isinstance(item, Receive):
            message.words, message.is_eager = item.words, isinstance(item, Send) and self.machine.is_eager(item.words)
        message.is_pipe = isinstance(item, Pipe)
        has_overhead = isinstance(item, Send) and message.is_eager and self.machine.o > 0
        if has_overhead or (not self.all_ports and not message.is_pipe):
            self.ports[rank, rank == members[0]].append(message)

    def is_ready_at(self, rank, message):
        queue = self.ports[rank, rank == message.members[0]]
        return rank in message.posted and message not in queue[1:]

    def end_at(self, ranks, message):
        for rank in ranks:
            if message in (queue := self.ports[rank, rank == message.members[0]]):
                queue.remove(message)
        if message.members[-1] in ranks:
            self.open.remove(message)
        self.finish(*ranks)

    def serve_a_message(self):
        """An eager message leaves when its sender is ready, and its receive ends apart from its send."""
        for message in self.open:
            needed = message.members[:1] if message.is_eager else message.members
            if not message.has_left and all(self.is_ready_at(rank, message) for rank in needed):
                self.transmit(message, needed)
                return True
            if message.has_arrived and self.is_ready_at(message.members[-1], message):
                self.end_at(message.members[-1:], message)
                return True
        return False

    def legs_of(self, message):
        """On the ideal network no link is shared, but the slowest still sets the pace."""
        def flow(amount, links):
            shared = {link: time for link, time in links.items() if time > 0 and machine.contended}
            return (amount, shared) if shared else (amount * max(links.values()), {})

        machine, members, words = self.machine, message.members, message.words
        waits, hops, limits, owns = zip(*(machine.stretch(*pair, words) for pair in zip(members, members[1:])))
        route, own = {link: t_w for links in limits for link, t_w in links.items()}, {object(): max(owns)}
        by_hops = machine.store_and_forward and sum(hops) > 0
        legs = [(sum(waits), {})]
        for links in [{link: t_w} for link, t_w in route.items()] if by_hops else [route]:
            legs += [((1 if by_hops else sum(hops)) * machine.t_h, {}), flow(words, links | own)]
        times = [max(links.values()) * amount if links else amount for amount, links in legs]
        alone, for_words = sum(times), Fraction(sum(times[2::2])) / len(times[2::2])
        if machine.loaded_node and sum(hops) == 0:
            alone, load = machine.in_loaded_node(words, *message.collective)
            node = {("node", machine.nodes[members[0]]): Fraction(1)}
            legs = [flow(load, node | {object(): alone / load})] if load else []
        return deque(legs), min(alone, machine.o + for_words)

    def keep_gap(self, way, message, go_on):
        ends = [self.machine.nodes[rank] for rank in message.members]
        if self.machine.g and not message.is_pipe and ends[0] != ends[1]:
            self.at_gaps[way].append((message, ends[way == "in"], go_on))
        else:
            go_on()

    def give_turns(self):
        way = "out" if self.at_gaps["out"] else "in"
        waiting, self.at_gaps[way] = self.at_gaps[way], []
        for message, node, go_on in sorted(waiting, key=lambda entry: entry[0].members):
            turn = max(self.time, self.free_from[way, node])
            self.free_from[way, node] = (turn + self.machine.g +
                                         message.is_eager * message.words * self.machine.cable_t_w())
            self.running.append(Activity([], deque([(turn - self.time, {})]), go_on))
        return bool(waiting)

    def transmit(self, message, needed):
        def leave():
            if is_detached:
                message.involved.remove(needed[0])
                self.running.append(Activity(needed, deque([(overhead, {})]), lambda: self.end_at(needed, message),
                                             is_message=True))
            self.keep_gap("in", message, lambda: self.running.append(
                Activity(message.involved, legs, arrive, is_message=True)))  # a late receiver joins in

        def arrive():
            message.has_arrived = True
            if not is_detached:
                self.end_at(needed, message)

        legs, overhead = self.legs_of(message)
        is_detached = message.is_eager and self.machine.o > 0
        message.has_left = True
        self.messages += len(message.members) - 1
        self.words += (len(message.members) - 1) * message.words
        self.keep_gap("out", message, leave)

    def advance(self):
        for activity in self.running:
            while activity.left == 0 and activity.legs:
                activity.left, activity.links = activity.legs.popleft()
        if done := [activity for activity in self.running if activity.left == 0]:
            self.running = [activity for activity in self.running if activity.left != 0]
            for activity in done:
                activity.ended()
        elif not self.give_turns() and self.running:
            self.pass_time()
        return bool(done or self.running)

    def pass_time(self):
        rates = fair_rates([activity for activity in self.running if activity.links])
        step = min(Fraction(activity.left) / rates.get(activity, 1) for activity in self.running)
        for activity in self.running:
            activity.left -= step * rates.get(activity, 1)
        self.time += step
        busy = {rank for activity in self.running if not activity.is_message for rank in activity.ranks}
        self.computing += step * len(busy)
        self.communicating += step * len({rank for activity in self.running for rank in activity.ranks} - busy)
