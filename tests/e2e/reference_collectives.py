"""docs/reference/collectives.md, as the stages of one member. A line is a list of ranks, the root first."""

from reference_model import Compute, Pipe, Receive, Send


def parts(length, count):
    """The first are one larger."""
    return [length // count + (index < length % count) for index in range(count)]


def doublings(members):
    return [2 ** power for power in range((members - 1).bit_length())]


def tree(members):
    """Its edges from the furthest to the nearest, each with the members that it serves."""
    return [(x, x + d, range(x + d, min(x + 2 * d, members)))
            for d in reversed(doublings(members)) for x in range(0, members - d, 2 * d)]


def shift(line, rank, distance, words):
    """One stage, towards lower positions."""
    x, q = line.index(rank), len(line)
    return [Send(line[(x - distance) % q], words), Receive(line[(x + distance) % q])] if distance % q else []


def carry(rank, source, target, words):
    return [] if source == target else [[Send(target, words)] * (rank == source) + [Receive(source)] * (rank == target)]


def scatter_down_tree(line, rank, sizes):
    for x, y, served in tree(len(line)):
        yield from carry(rank, line[x], line[y], sum(sizes[z] for z in served))


def gather_up_tree(line, rank, sizes):
    for x, y, served in reversed(tree(len(line))):
        yield from carry(rank, line[y], line[x], sum(sizes[z] for z in served))


def chain(line, rank, packets, adds):
    """Each member passes a packet on while the next comes in."""
    x = line.index(rank)
    for leaving, coming in zip([None] + packets, packets + [None]):
        sends, receives = x + 1 < len(line) and leaving is not None, x > 0 and coming is not None
        yield ([Send(line[x + 1], leaving)] if sends else []) + ([Receive(line[x - 1])] if receives else [])
        if receives and adds:
            yield [Compute(coming)]


def broadcast(line, rank, words, method, packets, all_ports):
    q, x = len(line), line.index(rank)
    if q == 1:
        return
    if method == "pipe":
        yield [Pipe(tuple(line), words)]
    elif method == "ring":
        yield from chain(line, rank, parts(words, packets), adds=False)
    elif method == "flat":
        items = [Receive(line[0])] if x else [Send(member, words) for member in line[1:]]
        yield from [items] if all_ports else ([item] for item in items)
    elif method == "scatter":
        pieces = parts(words, q)
        yield from scatter_down_tree(line, rank, pieces)
        yield from (shift(line, rank, -1, pieces[x - step]) for step in range(q - 1))
    else:
        for parent, child, _ in tree(q):
            yield from carry(rank, line[parent], line[child], words)


def rabenseifner(line, rank, words):
    """The first pairs fold into one member each: the root, and otherwise the second."""
    size = 2 ** (len(line).bit_length() - 1)
    pairs = [line[2 * x:2 * x + 2][::1 if x == 0 else -1] for x in range(len(line) - size)]
    for worker, resting in pairs:
        yield from carry(rank, resting, worker, words)
        yield [Compute(words)] * (rank == worker)
    workers = [pair[0] for pair in pairs] + line[2 * len(pairs):]
    if rank not in workers:
        return
    x, held, given = workers.index(rank), parts(words, size), []
    for d in doublings(size):
        halves = held[:len(held) // 2], held[len(held) // 2:]
        held, other = halves[::-1] if x & d else halves
        given.append((d, other))
        yield [Send(workers[x ^ d], sum(other)), Receive(workers[x ^ d])]
        yield [Compute(sum(held))]
    for d, other in reversed(given):
        if x & d:
            yield [Send(workers[x ^ d], sum(held))]
            return
        yield [Receive(workers[x ^ d])]
        held = held + other


def reduce(line, rank, words, method, packets, all_ports):
    if method == "rabenseifner":
        yield from rabenseifner(line, rank, words)
        return
    if method == "ring":
        yield from chain(line[::-1], rank, parts(words, packets), adds=True)
        return
    edges = [(0, x) for x in range(1, len(line))] if method == "flat" else [edge[:2] for edge in tree(len(line))]
    sources = [line[y] for x, y in reversed(edges) if line[x] == rank]
    for group in [sources] if method == "flat" and all_ports else [[source] for source in sources]:
        yield [Receive(source) for source in group]
        yield from ([Compute(words)] for _ in group)
    yield [Send(line[x], words) for x, y in edges if line[y] == rank]


def all_gather_messages(members, method, way=1):
    """For each round, (sender, receiver, the parts sent)."""
    def to_each(sender, owner):
        return [((x + sender) % members, x, {(x + owner) % members}) for x in range(members)]

    if method in ("ring", "pairwise"):
        yield from (to_each(-way if method == "ring" else -d, -way * d) for d in range(1, members))
        return
    if method in ("two-way", "all-axes"):
        yield from (to_each(-1, -d) + to_each(1, d) * (2 * d < members) for d in range(1, members // 2 + 1))
        return
    # A member is sent what it lacks of what its partner has.
    in_pairs = method != "bruck" and members & (members - 1) == 0
    has = [{x} for x in range(members)]
    for d in doublings(members):
        partners = [x ^ d if in_pairs else (x + d) % members for x in range(members)]
        yield [(partner, x, has[partner] - has[x]) for x, partner in enumerate(partners)]
        has = [has[x] | has[partner] for x, partner in enumerate(partners)]


def exchange(line, rank, messages, sizes):
    return ([Send(line[to], sum(sizes[x] for x in sent)) for source, to, sent in messages if line[source] == rank] +
            [Receive(line[source]) for source, to, _ in messages if line[to] == rank])


def all_gather(line, rank, sizes, method):
    return [exchange(line, rank, messages, sizes) for messages in all_gather_messages(len(line), method)]


def reduce_scatter(line, rank, words, method):
    sizes = parts(words, len(line))
    if method == "tree":
        yield from reduce(line, rank, words, "tree", 1, False)
        yield [Receive(line[0])] if rank != line[0] else [Send(*piece) for piece in zip(line[1:], sizes[1:])]
        return
    for messages in reversed(list(all_gather_messages(len(line), method, way=-1))):
        backwards = [(to, source, sent) for source, to, sent in messages]
        yield exchange(line, rank, backwards, sizes)
        yield from ([Compute(sum(sizes[x] for x in sent))] for _, to, sent in backwards if line[to] == rank)
