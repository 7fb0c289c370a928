"""analyze best, users' formulas as rivals, and a sweep's fastest point."""

import json
import math
import random
import re
import shlex

import pytest
from mpi_programs import methods_by_setting
from pytest import approx

BROADCASTS = "tree,flat,ring,pipe,scatter"


def best(meshmul, *options, **settings):
    return meshmul.json("analyze", "best", *meshmul.flags(**settings), *options)


def records(done):
    return [record for record in map(json.loads, done.stdout.splitlines()) if record["status"] == "ok"]


def exhaustive_sweep(meshmul, **problem):
    """Everything that the manual says is tried on four processors with 4 columns of A."""
    variants = {"broadcast": BROADCASTS.split(","), "packets": [1, 2, 4, 8, 16, 32, 64], "overlap": [False, True]}
    lines_of_four = {"allgather": ["doubling", "ring", "bruck", "pairwise", "two-way"],
                     "reduce_scatter": ["halving", "ring", "bruck", "tree", "two-way"]}
    cases = [{"algorithm": ["fox", "cannon", "dns", "2.5d", "allgather", "ring", "berntsen", "dns-cannon"], **variants},
             {"algorithm": "summa", "grid": ["1x4", "2x2", "4x1"], "panel": [1, 2, 4], **variants},
             {"algorithm": "3d", "grid": ["4x1x1", "1x4x1", "1x1x4"], **lines_of_four},
             {"algorithm": "3d", "grid": ["2x2x1", "2x1x2", "1x2x2"]}]
    meshmul.write("all.json", {**problem, "arithmetic": False, "cases": cases})
    return records(meshmul("sweep", "all.json", "--json"))


@pytest.mark.parametrize("problem", [
    {"rows": 400, "inner": 4, "cols": 300, "p": 4, "t_s": "100us"},
    {"rows": 37, "inner": 4, "cols": 90, "p": 4, "t_s": "20ns", "t_h": "30ns", "topology": "ring"},
])
def test_the_ranking_is_that_of_an_exhaustive_sweep(meshmul, problem):
    swept = exhaustive_sweep(meshmul, **problem)
    found = best(meshmul, **problem)
    distinct = {(round(record["time"], 15), record["messages"], record["words"], record["memory_words"])
                for record in swept}
    assert [record["time"] for record in found["ranking"]] == approx([run[0] for run in sorted(distinct)[:5]], rel=1e-9)
    counts = found["candidates"]
    assert counts["pruned"] > counts["simulated"] and counts["tried"] == counts["pruned"] + counts["simulated"]

    words = min(record["memory_words"] for record in swept)
    tight = best(meshmul, f"--memory={8 * words:.0f}B", **problem)["ranking"]
    fastest_that_fits = min(record["time"] for record in swept if record["memory_words"] <= words)
    assert tight[0]["time"] == approx(fastest_that_fits, rel=1e-9)
    assert all(record["memory_words"] <= words for record in tight)


def test_pruning_loses_no_winner_among_grids_layers_and_broadcasts(meshmul):
    problem = {"rows": 50, "inner": 70, "cols": 45, "p": 8, "t_s": "200ns", "algorithm": "summa,2.5d,fox", "panel": 9}
    unpruned = best(meshmul, "--top=1000", **problem)
    assert unpruned["candidates"]["pruned"] == 0
    times = [record["time"] for record in best(meshmul, **problem)["ranking"]]
    assert times == [record["time"] for record in unpruned["ranking"][:5]]


def test_the_winner_within_a_node_is_found(meshmul):
    found = best(meshmul, rows=200, inner=4, cols=150, p=8, ranks_per_node=8, t_s="50us", t_w="1Gbit/s",
                 node_t_s="0.4us", node_t_w="10GB/s", topology="switch")["ranking"][0]
    # Four products of 50×1×75 hide all but the first broadcasts: 50 words in one round, and 75 in two.
    assert found["time"] == approx(4 * 7500e-9 + (0.4e-6 + 50 * 0.8e-9) + 2 * (0.4e-6 + 75 * 0.8e-9), rel=1e-9)
    assert (found["algorithm"], found["grid"], found["panel"], found["overlap"]) == ("summa", "4x2", 1, True)


@pytest.mark.parametrize("machine", [
    dict(ranks_per_node=4, t_s="50us", node_t_s="10ns", node_t_w="0.1ns"), dict(t_s="5us", o="20ns", g="50ns"),
    dict(noise=1), dict(scatter=True, gather=True), dict(platform="archer2", ranks_per_node=2),
    dict(platform="mixed.xml")], ids=lambda machine: "-".join(map(str, machine)))
def test_pruning_loses_no_winner_on_any_machine(meshmul, machine):
    # The formulas get the slowest host and the first route, and the others are far better.
    speeds, hosts = [1, 1, 1, 1, 1, 0.01], range(6)
    meshmul.write("mixed.xml", f"""<?xml version="1.0"?><!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
        <platform version="4.1"><zone id="z" routing="Full">
        {"".join(f'<host id="h{i}" speed="{speeds[i]}Gf"/>' for i in hosts)}
        <link id="slow" bandwidth="10MBps" latency="20us"/><link id="fast" bandwidth="10GBps" latency="10ns"/>
        {"".join(f'<route src="h{i}" dst="h{j}"><link_ctn id="{"fast" if j > 1 else "slow"}"/></route>'
                 for j in hosts for i in range(j))}</zone></platform>""")
    chance = random.Random(str(machine))
    problem = {"rows": chance.randint(9, 60), "inner": chance.randint(3, 6), "cols": chance.randint(9, 60),
               "p": chance.randint(4, 6), "broadcast": chance.choice(["tree", "flat"]), "reduce": "tree",
               "allgather": "ring", "reduce_scatter": "ring", "ports": chance.choice(["one", "all"]),
               **({} if "platform" in machine else {"t_s": f"{chance.randint(100, 3000)}ns"}), **machine}
    unpruned = best(meshmul, "--top=1000", **problem)
    assert unpruned["candidates"]["pruned"] == unpruned["candidates"]["over_budget"] == 0
    assert best(meshmul, "--top=1", **problem)["ranking"][0]["time"] == approx(unpruned["ranking"][0]["time"], rel=1e-9)


@pytest.mark.parametrize("problem, winners", [
    # Both ways round a ring, a piece has half as far to go.
    (dict(algorithm="3d", grid="1x8x8", topology="torus2d", ports="all"),
     dict(allgather="two-way", reduce_scatter="two-way")),
    # With dear flops it pays to share out the additions.
    (dict(algorithm="dns", p=64, broadcast="tree", network="ideal", t_flop="100ns", t_s="200us"),
     dict(reduce="rabenseifner")),
], ids=str)
def test_the_search_finds_the_best_method_of_each_collective(meshmul, problem, winners):
    methods = methods_by_setting(meshmul)
    meshmul.write("all.json", {**problem, "n": 512, "arithmetic": False, "packets": [1, 2, 4, 8, 16, 32, 64],
                               **{setting: methods[setting] for setting in winners}})
    found = best(meshmul, n=512, **problem)["ranking"][0]
    assert found["time"] == approx(min(record["time"] for record in records(meshmul("sweep", "all.json", "--json"))))
    assert {setting: found[setting] for setting in winners} == winners


def test_given_settings_stay_fixed_and_each_command_gives_its_time(meshmul):
    found = best(meshmul, "--top=3", n=96, p=12, broadcast="flat", overlap=False, t_s="2us", topology="hypercube")
    assert len(found["ranking"]) == 3
    for record in found["ranking"]:
        assert record.get("broadcast") in ("flat", None) and not record["overlap"] and record["topology"] == "hypercube"
        assert meshmul.json(*shlex.split(record["command"])[1:])["time"] == record["time"]


def test_the_reason_is_the_largest_saving(meshmul):
    def why(**settings):
        found = best(meshmul, algorithm="cannon,dns", broadcast="tree", overlap=False, network="ideal", **settings)
        return found["why"]

    assert "dns takes" in (said := why(n=8, p=64)) and "6 start-ups rather than 16" in said
    assert "among 27 processors rather than 25" in why(n=30000, p=27)


def test_the_ranking_is_printed_with_commands_and_counts(meshmul):
    said = meshmul("analyze", "best", "-n", 128, "-p", 8, "--memory", "1MiB", "--formula", "magic=W/2").stdout
    assert "× lower bound" in said and "  5  meshmul run -a " in said and "mainly because" in said
    assert "pruned as too slow" in said and "Your formula magic promises less" in said


def test_the_map_has_a_winner_for_each_size_and_p(meshmul):
    arguments = ["analyze", "best", "-a", "cannon,dns", "-n", "8,4096", "-p", "64,729", "--broadcast", "tree",
                 "--no-overlap", "--network", "ideal", "--formula", "mine=W + 1e-5*p"]
    cells = [json.loads(line) for line in meshmul(*arguments, "--json").stdout.splitlines()]
    # At n = 4,096 Cannon communicates for 42 ms on 64 processors and 13 ms on 729; the formula has 0.6 and 7.3 ms.
    assert [(cell["n"], cell["p"], cell["winner"]) for cell in cells] == [
        (8, 64, "dns"), (8, 729, "dns"), (4096, 64, "mine"), (4096, 729, "mine")]
    assert cells[2]["ranking"][0]["algorithm"] == "cannon"
    rows = [line.split() for line in meshmul(*arguments).stdout.splitlines() if line.lstrip().startswith("n =")]
    assert [row[3:] for row in rows[:2]] == [["dns", "dns*"], ["mine", "mine"]]
    # 2·4096³/64 flops of 1 ns, and 0.64 ms.
    assert rows[2] == "n = 4,096 64 your formula mine 2.14812 s".split()


def test_each_winner_of_a_map_has_its_variant_and_a_command_that_gives_its_time(meshmul):
    said = meshmul("analyze", "best", "-n", "16,256", "-p", "8,16").stdout
    winners = re.findall(r"^ +(\d+) +n = (\d+) +(\d+) +(\S.*?)  +([\d.]+) ([µm])s$", said, re.M)
    commands = dict(re.findall(r"^ +(\d+)  meshmul (.*)$", said, re.M))
    assert [(n, p) for _, n, p, *_ in winners] == [("16", "8"), ("16", "16"), ("256", "8"), ("256", "16")]
    for number, n, p, choice, time, prefix in winners:
        record = meshmul.json(*shlex.split(commands[number]))
        algorithm, *variants = choice.split(", ")
        assert (record["algorithm"], record["n"], record["p"]) == (algorithm, int(n), int(p))
        assert record["time"] == approx(float(time) * {"µ": 1e-6, "m": 1e-3}[prefix], rel=1e-5)
        for name, _, value in (variant.partition(" ") for variant in variants):
            assert str(record[name]) == (value or "True")
    assert "overlap" in winners[-1][3]


def test_an_algorithm_does_not_tie_with_its_own_twin(meshmul):
    # With as many copies as its side, dns-cannon is DNS.
    said = meshmul("analyze", "best", "-a", "dns,dns-cannon", "-n", "32,64", "-p", "64", "--copies", "4",
                   "--layout", "diagonal", "--broadcast", "tree", "--no-overlap").stdout
    assert re.findall(r"^ +n = \d+ +(\S+)$", said, re.M) == ["dns", "dns"]


def test_a_formula_races_an_algorithm(meshmul):
    # Cannon on 4×4 has 8 start-ups and n²/2 words. The formula has 2 start-ups and n² words.
    found = meshmul.json("analyze", "crossover", "-a", "cannon", "-p", 16, "--network", "ideal",
                         "--formula", "mine=W + 2*t_s + t_w*n^2")
    n = math.sqrt(12 * 10e-6 / 10e-9)
    assert found["algorithms"] == ["cannon", "mine"] and found["by_simulation"]["faster_at_first"] == "mine"
    assert found["analytical"] == approx(n, rel=1e-9) and found["simulated"] == 4 * math.ceil(n / 4)


def test_a_sweep_names_its_fastest_point_and_sorts_by_any_column(meshmul):
    arguments = ["sweep", "-a", "fox,cannon,dns", "-n", 64, "-p", 64]
    assert "The fastest point is algorithm dns" in meshmul(*arguments).stdout

    def order(column):
        lines = meshmul(*arguments, "--sort", column).stdout.splitlines()
        return [line.split()[0] for line in lines if line.startswith(("fox", "cannon", "dns"))]

    # They take 6, 16 and 31 start-ups, and send 144, 1,008 and 896 messages.
    assert order("time") == order("path.startups") == order("exact") == ["dns", "cannon", "fox"]
    assert order("messages:desc") == ["cannon", "fox", "dns"] and order("algorithm") == ["cannon", "dns", "fox"]
    by_messages = records(meshmul(*arguments, "--sort", "messages", "--json"))
    assert [record["messages"] for record in by_messages] == [144, 896, 1008]
    handout = meshmul(*arguments, "--sort", "time", "--table", "markdown").stdout
    assert handout.index("dns") < handout.index("cannon") < handout.index("fox")
    assert "did you mean 'time'" in meshmul.refusal(*arguments, "--sort", "tme")


@pytest.mark.parametrize("arguments, cause", [
    ("-p 16", "size is missing"),
    ("-n 64", "p is missing"),
    ("-n 64 -p 16 --memory lots", "1GiB"),
    ("-n 4096 -p 16 --memory 1MiB", "raise --memory"),
    ("-n 64 -p 16 --t-s 1us,2us", "several values"),
    ("-n 64 -p 16 --engine mpi", "s4u"),
    ("-n 64 -p 16 -a cannon --panel 4", "panel"),
    ("-n 64 -p 16 --formula fox=W", "name of an algorithm"),
])
def test_refusals(meshmul, arguments, cause):
    assert cause in meshmul.refusal("analyze", "best", *arguments.split())
