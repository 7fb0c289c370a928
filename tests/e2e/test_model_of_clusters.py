"""Nodes, switches, word sizes, eager sends, LogGP and measured tables, against the model in exact fractions."""

import os
import random
from dataclasses import replace
from fractions import Fraction
from math import prod

import pytest

from mpi_programs import record_of
from reference_machine import Machine
from reference_model import Receive, Send, Simulation
from reference_schedules import Schedules

NANOSECOND = Fraction(1, 10 ** 9)
CASES = int(os.environ.get("MESHMUL_CLUSTER_CASES", 120))
TOPOLOGIES = ["switch", "fat-tree", "torus", "mesh"]


def any_shape(choose, topology, nodes):
    if topology == "switch":
        return (nodes + choose([0, 1]),)
    sides = [choose([2, 3]) for _ in range(1 if topology == "fat-tree" else choose([0, 1, 3]))]
    return (-(-nodes // prod(sides)), *sides)


def any_message_table(generator):
    """Times that mostly rise with the size, but not always."""
    sizes = generator.sample([0, 8, 64, 100, 256, 600, 1024, 4096], generator.randint(2, 5))
    return {size: (generator.randint(200, 900) + 2 * size) * NANOSECOND for size in sizes}


def any_product_table(generator):
    sides = generator.sample([(2, 2, 2), (5, 1, 5), (5, 4, 5), (5, 9, 5), (4, 6, 16), (9, 3, 9), (20, 20, 20)], 4)
    return {block: prod(block) * generator.randint(1, 6) * NANOSECOND for block in sides}


def add_limits_of_a_node(generator, machine, may_be_loaded):
    choose = generator.choice
    machine.o = choose([0, 40, 900]) * NANOSECOND if machine.eager_bytes else 0
    machine.g = choose([0, 130, 1100]) * NANOSECOND
    machine.link_t_w = choose([None, 0, 4 * NANOSECOND, 40 * NANOSECOND])
    if may_be_loaded and choose([False, True, True]):
        machine.loaded_ranks = choose([2, 3])
        machine.loaded_node = {size: (generator.randint(500, 1500) + generator.randint(3, 9) * size) * NANOSECOND
                               for size in [0, 100, 512, 4096]}


def any_machine(generator, topology, ranks, has_no_pipe):
    choose = generator.choice
    per_node = choose([1, 2, 3, 4])
    shape = any_shape(choose, topology, -(-ranks // per_node))
    slots = [node for node in range(prod(shape)) for _ in range(per_node)]
    costs = [choose(values) * NANOSECOND for values in ([0, 700, 10000], [10, 30], [0, 0, 70], [1, 3])]
    machine = Machine(topology, shape, choose([slots[:ranks], generator.sample(slots, ranks)]), *costs,
                      store_and_forward=has_no_pipe and topology != "fat-tree" and choose([False, False, True]),
                      contended=choose([False] + [True] * 7), word_bytes=choose([8, 8, 2, 3]),
                      node_t_s=choose([0, 300]) * NANOSECOND, node_t_w=choose([0, 2, 5]) * NANOSECOND,
                      memory_t_w=choose([0, 1, 4]) * NANOSECOND, eager_bytes=choose([0, 150, 400, 10 ** 6]),
                      oversubscription=choose([1, Fraction(3, 2), 4]),
                      messages=choose([None, any_message_table(generator)]),
                      node_messages=choose([None, any_message_table(generator)]),
                      products=choose([None, any_product_table(generator)]))
    if choose([False, True]):
        add_limits_of_a_node(generator, machine, per_node > 1 and has_no_pipe)
    if choose([False, False, True]):
        machine.slow_nodes[choose(machine.nodes)] = 7 * NANOSECOND
    if prod(shape) > 1 and choose([False, False, True]):
        machine.slow_links[frozenset(choose(machine.route(0, prod(shape) - 1)))] = 50 * NANOSECOND
    return machine, per_node


def machine_file(machine, per_node):
    """With rates in bytes, and word_bytes after them."""
    def rate(t_w):
        return f"{float(machine.word_bytes / t_w)}B/s" if t_w else "0"

    def element(name, inside="", **attributes):
        return f"<{name} " + " ".join(f'{key}="{value}"' for key, value in attributes.items()) + f">{inside}</{name}>\n"

    parts = [element("node", id=node, t_flop=float(t_flop)) for node, t_flop in machine.slow_nodes.items()]
    parts += [element("link", **dict(zip(["from", "to"], sorted(ends, key=str))), t_w=rate(t_w))
              for ends, t_w in machine.slow_links.items()]
    for name in ("messages", "node_messages", "loaded_node", "products"):
        if table := getattr(machine, name):
            sizes = [dict(zip(["rows", "inner", "cols"], size)) if name == "products" else {"bytes": size}
                     for size in table]
            parts.append(element(name, "".join(element("row", **size, time=float(time))
                                               for size, time in zip(sizes, table.values())),
                                 **dict(ranks=machine.loaded_ranks) if name == "loaded_node" else {}))
    return element("machine", "".join(parts), topology=machine.topology, shape="x".join(map(str, machine.shape)),
                   ranks_per_node=per_node, oversubscription=float(machine.oversubscription),
                   switching="store-and-forward" if machine.store_and_forward else "cut-through",
                   **{cost: float(getattr(machine, cost)) for cost in ("t_s", "t_h", "t_flop", "node_t_s", "o", "g")},
                   **{} if machine.link_t_w is None else dict(link_t_w=rate(machine.link_t_w)),
                   **{cost: rate(getattr(machine, cost)) for cost in ("t_w", "node_t_w", "memory_t_w")},
                   word_bytes=machine.word_bytes, eager_bytes=machine.eager_bytes)


def placed(meshmul, machine, per_node):
    is_linear = machine.nodes == [rank // per_node for rank in range(len(machine.nodes))]
    nodes = "".join(f"n{node}\n" for node in machine.nodes)
    return dict(platform=meshmul.write("machine.xml", machine_file(machine, per_node)),
                mapping="linear" if is_linear else meshmul.write("nodes.txt", nodes),
                network="contended" if machine.contended else "ideal")


def any_case(seed):
    generator = random.Random(f"cluster {seed}")
    choose = generator.choice
    algorithm = ["cannon", "fox", "dns"][seed % 3]
    q = choose([2, 2, 3] if algorithm == "dns" else [3, 3, 4])
    variant = {name: generator.randint(q, 30) for name in ("rows", "inner", "cols")}
    variant["lockstep"] = choose([False, False, False, True])
    if algorithm != "cannon":
        variant["broadcast"] = choose(["tree", "flat", "ring", "pipe"])
    if algorithm != "dns":
        variant["overlap"] = choose([False, True])
    ranks = q ** (3 if algorithm == "dns" else 2)
    machine, per_node = any_machine(generator, TOPOLOGIES[seed % 4], ranks, variant.get("broadcast") != "pipe")
    return algorithm, variant, Schedules(q, all_ports=choose([False, False, True]), **variant), machine, per_node


@pytest.mark.parametrize("seed", range(CASES))
def test_both_engines_agree_with_the_reference_model(meshmul, seed):
    algorithm, variant, schedules, machine, per_node = any_case(seed)
    expected = Simulation(machine, schedules.programs(algorithm), schedules.all_ports)
    ranks = len(machine.nodes)
    record = meshmul.run(algorithm=algorithm, p=ranks, ports="all" if schedules.all_ports else "one",
                         engine="smpi" if seed % 5 == 0 else "s4u", **placed(meshmul, machine, per_node), **variant)

    assert record["verified"]
    assert (record["messages"], record["words"]) == (expected.messages, expected.words)
    times = [expected.time, expected.computing / ranks, expected.communicating / ranks]
    assert [record["time"], record["compute_time"], record["comm_time"]] == pytest.approx(
        [float(time) for time in times], rel=1e-9, abs=1e-18)
    assert_path_adds_up(record, machine)


@pytest.mark.parametrize("seed", range(CASES // 10))
def test_a_programs_collective_on_a_loaded_node_agrees_too(meshmul, built, seed):
    """The rings pass pieces on, the second with sums, and the pairwise all-to-all sends only its own."""
    generator = random.Random(f"collective {seed}")
    ranks, count = generator.randint(4, 9), generator.choice([3, 40, 150])
    call = ["MPI_Allgather", "MPI_Reduce_scatter_block", "MPI_Alltoall"][seed % 3]
    while not (found := any_machine(generator, "switch", ranks, True))[0].loaded_node:
        pass
    machine, per_node = found
    words, is_ring = Fraction(8 * count, machine.word_bytes), call != "MPI_Alltoall"

    def program(rank):
        for far in [1] * (ranks - 1) if is_ring else range(1, ranks):
            yield [Send((rank + far) % ranks, words, ranks * words, is_ring, "Reduce" in call),
                   Receive((rank - far) % ranks)]

    expected = Simulation(machine, [program(rank) for rank in range(ranks)])
    record = record_of(meshmul, built("one_collective.c", "meshmul"), call, count, 0, 1, p=ranks, compute="free",
                       allgather="ring", reduce_scatter="ring", **placed(meshmul, machine, per_node))
    assert [record["time"], record["comm_time"]] == pytest.approx(
        [float(expected.time), float(expected.communicating / ranks)], rel=1e-9)
    assert_path_adds_up(record, machine)


def assert_path_adds_up(record, machine):
    path = record["path"]
    assert sum(record["departures"].values()) == pytest.approx(path["other"], rel=1e-9, abs=1e-9 * record["time"])
    terms = [path[count] * getattr(machine, cost) for count, cost in
             [("startups", "t_s"), ("hops", "t_h"), ("words", "t_w"), ("flops", "t_flop")]]
    assert float(sum(terms)) + path["contention"] + path["other"] == pytest.approx(record["time"], rel=1e-9)


@pytest.mark.parametrize("rule, plain", [
    ("node_t_s", 0), ("node_t_w", 0), ("memory_t_w", 0), ("oversubscription", 1), ("word_bytes", 8), ("eager_bytes", 0),
    ("slow_nodes", {}), ("slow_links", {}), ("messages", None), ("node_messages", None), ("products", None),
    ("store_and_forward", False), ("o", 0), ("g", 0), ("link_t_w", None), ("loaded_node", None),
])
def test_every_rule_decides_the_time_of_some_case(rule, plain):
    def changes_time(seed):
        algorithm, _, schedules, machine, _ = any_case(seed)
        return getattr(machine, rule) != plain and len({
            Simulation(each, schedules.programs(algorithm), schedules.all_ports).time
            for each in (machine, replace(machine, **{rule: plain}))}) == 2

    assert any(map(changes_time, range(CASES)))
