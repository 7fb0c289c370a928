"""All-pairs shortest paths, against Floyd–Warshall."""
import random
from math import inf

import pytest

FOX = ("-a", "fox", "-p", 4)


def floyd_warshall(n, edges):
    d = [[0 if i == j else edges.get((i, j), inf) for j in range(n)] for i in range(n)]
    for k in range(n):
        d = [[min(d[i][j], d[i][k] + d[k][j]) for j in range(n)] for i in range(n)]
    return d


def random_edges(n, density, seed):
    """Some are negative. No cycle is, since the heights cancel round it."""
    chance = random.Random(seed)
    height = [chance.randint(0, 9) for _ in range(n)]
    return {(i, j): chance.randint(0, 9) + height[i] - height[j]
            for i in range(n) for j in range(n) if i != j and chance.random() < density}


def edge_file(meshmul, n, edges):
    return meshmul.write("graph.txt", f"{n} {len(edges)}\n" + "".join(f"{i} {j} {w}\n" for (i, j), w in edges.items()))


def solve(meshmul, file, *settings):
    record = meshmul.json("graph", file, *settings, "--distances", "d.csv")
    lines = (meshmul.folder / "d.csv").read_text().splitlines()
    return record, [[float(cell) for cell in line.split(",")] for line in lines]


@pytest.mark.parametrize("density", [0.1, 0.3])
@pytest.mark.parametrize("settings", [
    "-a fox -p 9", "-a fox -p 4 --broadcast scatter --partition pad", "-a cannon -p 16 --overlap --scatter --gather",
    "-a dns -p 27", "-a dns -p 8 --layout plane --partition pad", "-a summa -p 6 --panel 2",
    "-a 2.5d -p 32 --copies 2", "-a allgather -p 4 --network ideal"])
def test_every_algorithm_finds_the_shortest_paths(meshmul, settings, density):
    n = 13
    edges = {(0, 1): 20, **random_edges(n, density, settings)}
    record, distances = solve(meshmul, edge_file(meshmul, n, edges), *settings.split())
    assert distances == floyd_warshall(n, edges)
    farthest = [max(row) for row in distances]
    assert record["radius"] == (min(farthest) if min(farthest) < inf else None)
    assert record["diameter"] == (max(farthest) if max(farthest) < inf else None)
    assert record["center"] == [i for i in range(n) if farthest[i] == min(farthest) < inf]
    assert record["verified"]


@pytest.mark.parametrize("n, squarings", [(2, 1), (3, 1), (4, 2), (5, 2), (6, 3), (9, 3), (10, 4)])
def test_the_squarings_reach_the_end_of_the_longest_path(meshmul, n, squarings):
    record = meshmul.json("graph", edge_file(meshmul, n, {(i, i + 1): 1 for i in range(n - 1)}), *FOX)
    assert record["squarings"] == squarings
    assert (record["radius"], record["diameter"], record["center"]) == (n - 1, None, [0])


def test_the_time_is_that_of_all_squarings(meshmul):
    costs = meshmul.flags(algorithm="cannon", p=4, t_s=100, t_w=10, t_flop=1, network="ideal")
    record = meshmul.json("graph", edge_file(meshmul, 8, random_edges(8, 0.5, 1)), *costs)
    # On a 2x2 grid of 4x4 blocks, Cannon aligns and shifts A and B once each, and multiplies twice.
    time = 3 * (4 * (100 + 10 * 16) + 2 * 2 * 4 ** 3)
    for total in record["time"], record["formulas"]["exact"], sum(record["phases"].values()):
        assert total == pytest.approx(time, rel=1e-12)
    assert record["efficiency"] == pytest.approx(3 * 2 * 8 ** 3 / (4 * time))
    assert record["path"]["startups"] == 3 * 4
    single = meshmul.json("run", "-n", 8, *costs)
    assert (record["messages"], record["words"]) == (3 * single["messages"], 3 * single["words"])
    assert record["memory_words"] == single["memory_words"]


def test_the_center_is_named_as_in_the_file(meshmul):
    for text, center in [("0 1 0 0\n1 0 1 1\n0 1 0 0\n0 1 0 0\n", [1]), ("from,to\n10,20\n20,30\n", [20]),
                         (",7,8,9\n7,0,1,0\n8,1,0,1\n9,0,1,0\n", [8]), ("Oslo Bergen 4\nBergen Bodø 2\n", ["Bergen"]),
                         ("%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n2 3\n", [2])]:
        assert meshmul.json("graph", meshmul.write("g", text), *FOX, "--undirected")["center"] == center


def test_rounding_makes_no_negative_cycle_and_breaks_no_tie(meshmul):
    _, distances = solve(meshmul, edge_file(meshmul, 4, {(0, 1): -0.1, (1, 2): -0.2, (2, 0): 0.3, (2, 3): 1}), *FOX)
    assert [distances[i][i] for i in range(4)] == [0] * 4 and distances[0][3] == pytest.approx(0.7)
    tie = edge_file(meshmul, 4, {(0, 1): 0.3, (1, 2): 0.1, (2, 3): 0.2, (1, 0): 0.2, (2, 0): 0.3, (2, 1): 0.3})
    assert meshmul.json("graph", tie, *FOX)["center"] == [1, 2]


def test_a_negative_cycle_is_named_even_when_it_takes_every_vertex(meshmul):
    ring = edge_file(meshmul, 5, {(1, 2): 1, (2, 3): 1, (3, 4): 1, (4, 5): 1, (5, 1): -5})
    message = meshmul.refusal("graph", ring, *FOX, "--distances", "d.csv")
    assert "negative cycle" in message and "1 → 2 → 3 → 4 → 5 → 1" in message and "weighs -1" in message
    assert "no edge, write inf" in message
    assert not (meshmul.folder / "d.csv").exists()
    assert "1 → 1" in meshmul.refusal("graph", edge_file(meshmul, 2, {(0, 1): 1, (1, 1): -1}), *FOX)


def test_the_summary_and_the_notice_about_redistribution(meshmul):
    file = edge_file(meshmul, 4, {(0, 1): 2, (1, 2): 3, (2, 3): 4})
    done = meshmul("graph", file, "-a", "dns", "-p", 8)
    lines = [line.split() for line in done.stdout.splitlines()]
    assert ["Radius", "9"] in lines and ["Centre", "0"] in lines and ["Squarings", "2"] in [line[:2] for line in lines]
    assert "not timed" in done.stderr
    assert "not timed" not in meshmul("graph", file, "-a", "dns", "-p", 8, "--layout", "plane").stderr


@pytest.mark.parametrize("flags, cause", [
    (["-n", 8], "the graph"), (["--matrix-c", "c.csv"], "--distances"), (["--no-arithmetic"], "arithmetic"),
    (["--format", "edgs"], "did you mean 'edges'"), (["--distances", "nowhere/d.csv"], "nowhere"),
    (["--distances", "graph.txt"], "would overwrite")])
def test_settings_without_a_meaning_are_refused(meshmul, flags, cause):
    assert cause in meshmul.refusal("graph", edge_file(meshmul, 4, {(0, 1): 1}), *FOX, *flags)


def test_a_distance_that_overflows_does_not_pass_for_no_path(meshmul):
    assert "overflow" in meshmul.refusal("graph", edge_file(meshmul, 3, {(0, 1): 1e308, (1, 2): 1e308}), *FOX)


def test_an_unknown_header_is_refused_until_its_columns_are_named(meshmul):
    roads = meshmul.write("roads.csv", "road,town_a,town_b\n0,1,2\n1,2,3\n2,3,4\n3,4,5\n")
    assert "'road', 'town_a', 'town_b'" in meshmul.refusal("graph", roads, *FOX)
    found = meshmul.json("graph", roads, *FOX, "--undirected", "--headings", "from=town_a, to=Town_B,weight=")
    assert (found["center"], found["diameter"]) == ([3], 4)
    assert "did you mean 'from'" in meshmul.refusal("graph", roads, *FOX, "--headings", "form=town_a")


@pytest.mark.parametrize("comment, is_refused", [
    ("# id,from,to", True), ("# weight from to", True), ("# to from weight", True), ("# road,town_a,town_b", True),
    ("# from to weight", False), ("# node1,node2,weight", False), ("# my small graph", False)])
def test_a_header_in_a_comment_is_not_passed_over(meshmul, comment, is_refused):
    rows = "1,2,5\n2,3,1\n3,4,1\n4,1,2\n"
    graph = meshmul.write("graph.txt", f"{comment}\n{rows if ',' in comment else rows.replace(',', ' ')}")
    if is_refused:
        assert "line 1: this comment does not say from, to, weight" in meshmul.refusal("graph", graph, *FOX)
    else:
        assert meshmul.json("graph", graph, *FOX)["n"] == 4
