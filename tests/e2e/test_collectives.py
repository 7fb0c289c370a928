"""The methods of the collectives, as a program calls them. For a longer search, set MESHMUL_COST_DRAWS."""

import math
import os
import random
import re

import pytest
from formula_text import value_of
from mpi_programs import T_FLOP, T_S, T_W, listed_collectives, record_of
from pytest import approx

DRAWS = int(os.environ.get("MESHMUL_COST_DRAWS", 4))
CALLS = ["MPI_Barrier", "MPI_Bcast", "MPI_Scatter", "MPI_Gather", "MPI_Allgather", "MPI_Alltoall", "MPI_Reduce",
         "MPI_Allreduce", "MPI_Reduce_scatter_block", "MPI_Scan"]


@pytest.fixture
def timed(meshmul, built):
    def run(call, count, root=0, communicators=1, **settings):
        return record_of(meshmul, built("one_collective.c", "meshmul"), call, count, root, communicators, **settings)
    return run


def any_case(draw, formula, conditions):
    """Settings that meet the conditions, and the values of the symbols."""
    p = 2 ** draw.randint(1, 5) if "p a power of two" in conditions else draw.randint(2, 40)
    ports = "all" if "all ports" in conditions else "one" if "one port" in conditions else draw.choice(["one", "all"])
    costs = {name: draw.randint(1, 99) * 10.0 ** draw.randint(-10, -7) for name in ("t_s", "t_w", "t_flop")}
    settings, symbols = dict(ports=ports, network="ideal"), dict(packets=draw.randint(1, 5), links=1)
    if "p fills two or more axes" in conditions:
        sides = [draw.randint(2, 6) for _ in range(2)] + [draw.randint(1, 3)]
        p = math.prod(sides)
        settings.update(topology="torus", shape="x".join(map(str, sides)), mapping=draw.choice(["linear", "random"]))
        symbols.update(links=sum(min(side - 1, 2) for side in sides), diameter=sum(side // 2 for side in sides))
    if "p fills its nodes equally" in conditions:
        symbols["nodes"], per_node = draw.randint(1, 7), draw.randint(2, 7)
        p = symbols["nodes"] * per_node
        settings.update(ranks_per_node=per_node)
    # The pieces must be equal.
    divisors = {r"/p\b": p, "/packets": symbols["packets"], r"/2\^": 2 ** (p.bit_length() - 1)}
    pieces = math.prod(count for sign, count in divisors.items() if re.search(sign, formula))
    w = draw.randint(1, 9) * pieces * symbols["links"]
    return settings | costs | dict(p=p), symbols | costs | dict(p=p, w=w)


@pytest.mark.parametrize("call", CALLS)
def test_each_method_takes_the_time_that_list_gives(meshmul, timed, call):
    listed = {call: rest for call, *rest in listed_collectives(meshmul)}
    assert list(listed) == CALLS
    setting, methods = listed[call]
    draw = random.Random(call)
    for name, rows in methods.items():
        for formula, conditions in rows * DRAWS:
            settings, symbols = any_case(draw, formula, conditions)
            settings |= {setting: name} | ({"packets": symbols["packets"]} if "packets" in formula else {})
            if "only in the algorithms" in conditions:
                # Each of Fox's q steps has one broadcast of a block of 5×5 among q.
                q = symbols["p"] % 9 + 2
                record = meshmul.run(algorithm="fox", n=5 * q, lockstep=True, **settings | dict(p=q * q))
                time, symbols = record["phases"]["broadcast"] / q, symbols | dict(p=q, w=25)
            else:
                time = timed(call, symbols["w"], draw.randrange(symbols["p"]), compute="counted", **settings)["time"]
            assert time == approx(value_of(formula, **symbols), rel=1e-9, abs=0), (formula, settings, symbols)


MESSAGE = T_S + 12 * T_W


@pytest.mark.parametrize("call, settings, title, time", [
    ("MPI_Scan", dict(p=9), "recursive doubling", 4 * MESSAGE),
    ("MPI_Exscan", dict(p=9), "recursive doubling", 4 * MESSAGE),
    ("MPI_Exscan", dict(p=9, scan="flat"), "flat", 8 * MESSAGE),
    ("MPI_Scatterv", dict(distribution="tree"), "flat", 7 * MESSAGE),
    ("MPI_Allgatherv", {}, "p − 1 shifts", 7 * MESSAGE),
    ("MPI_Allgatherv", dict(allgather="doubling"), "recursive doubling", 3 * T_S + 7 * 12 * T_W),
    ("MPI_Allgatherv", dict(allgather="all-axes", ports="all"), "all axes at once", 3 * T_S + 7 * 4 * T_W),
    ("MPI_Ialltoall", dict(alltoall="hypercube"), "hypercube, a dimension at a time", 3 * (T_S + 4 * 12 * T_W)),
    # Of the distances 1 to 5, three have the bit 1, two the bit 2, and two the bit 4.
    ("MPI_Alltoall", dict(p=6, alltoall="hypercube"), "Bruck's", 3 * T_S + 7 * 12 * T_W),
    ("MPI_Alltoallv", dict(alltoall="bruck"), "p − 1 exchanges", 7 * MESSAGE),
    ("MPI_Alltoallv", dict(p=6), "p − 1 shifts", 5 * MESSAGE),
    ("MPI_Alltoallv", dict(alltoall="flat", ports="all"), "flat", MESSAGE),
    ("MPI_Alltoallw", dict(ports="all"), "flat, in order of rank", MESSAGE),
    ("MPI_Alltoallw", dict(alltoall="pairwise", ports="all"), "p − 1 exchanges", 7 * MESSAGE),
    ("MPI_Reduce_scatter", dict(reduce_scatter="two-way", ports="all"), "two-way ring", 4 * MESSAGE),
    ("MPI_Allgather", dict(allgather="all-axes", ports="all", topology="full"), "two-way ring", 4 * MESSAGE),
    ("MPI_Allgather", dict(allgather="all-axes", ports="all", p=7, shape="2x4"), "two-way ring", 3 * MESSAGE),
    ("MPI_Allgather", dict(allgather="all-axes", ports="all", shape="2x2", ranks_per_node=2), "two-way ring",
     4 * MESSAGE),
], ids=str)
def test_the_record_names_the_method_that_served(timed, call, settings, title, time):
    record = timed(call, 12, **dict(p=8, network="ideal", compute="free") | settings)
    assert record["collectives"] == {call: title} and record["time"] == approx(time, rel=1e-9)


def test_a_scan_combines_once_for_each_message(timed):
    def sums(call):
        return timed(call, 100, p=8, compute="counted")["compute_time"] * 8 / (100 * T_FLOP)

    # Among 8, seven have a neighbour 1 back, six one 2 back, and four one 4 back.
    assert sums("MPI_Scan") == approx(17)
    # The first message needs no sum. Ranks 1 to 5, and then 2 and 3, make one more to pass on.
    assert sums("MPI_Exscan") == approx(10 + 5 + 2)


def test_all_axes_keeps_every_link_of_a_sub_torus_busy_and_shares_none(timed):
    """Every third rank of 4x6x3 lies in one plane of 4x6, which has 4 links to a node and is 5 hops across."""
    record = timed("MPI_Allreduce", 24 * 40, communicators=3, topology="torus3d", shape="4x6x3", ports="all", t_h="1us",
                   allreduce="all-axes", compute="counted")
    assert record["time"] == approx(2 * (5 * (T_S + 1e-6) + 23 * 40 * T_W / 4) + 23 * 40 * T_FLOP, rel=1e-9)
    assert record["path"]["contention"] == approx(0, abs=1e-15)


def test_a_parameter_may_have_the_name_of_a_collective(meshmul, built):
    flags = meshmul.flags(p=2, compute="free", algorithm="dns", n=8)
    done = meshmul("mpi", *flags, "--param", "scan=12", "--param", "reduce=0", "--",
                   built("one_collective.c", "meshmul"), "MPI_Scan", "{scan}", "{reduce}", 1)
    assert "10.12 µs" in done.stdout
