"""The course's studies give the answers in docs/reference/studies.md. Each runs once, by name and with no options."""
import re

from conftest import ROOT
from pytest import approx
from sweeping import records


def study(meshmul, name, *keys, error=1e-11, is_free=lambda row: True):
    """The records by these keys. Where no links are shared, each has the time that was derived by hand."""
    assert meshmul("sweep", name).stderr == ""
    rows = [row | row.get("parameters", {}) for row in records(meshmul, f"results/{name}")]
    assert all(abs(row["formula_errors"]["by_hand"]) < error for row in rows if is_free(row))
    return {tuple(row[key] for key in keys): row for row in rows}


def first_wins(rows, *rest, among=None):
    """Each n at which another case takes the lead. The rows are by case, n and the rest."""
    cases, sizes = among or {key[0] for key in rows}, sorted({key[1] for key in rows})
    fastest = [(n, min(cases, key=lambda case: rows[(case, n, *rest)]["time"])) for n in sizes]
    return [(n, case) for (n, case), (_, before) in zip(fastest, [(0, None), *fastest]) if case != before]


def test_the_manual_maps_every_study_to_a_chapter():
    table, = [part for part in (ROOT / "docs/teach.md").read_text().split("\n\n") if part.startswith("| Chapter |")]
    assert sorted(re.findall(r"`(.+?)`", table)) == sorted(file.stem for file in ROOT.glob("experiments/studies/*"))


def test_broadcast(meshmul):
    rows = study(meshmul, "broadcast-methods", "case", "n", "topology")
    for topology in "hypercube", "ring":
        assert first_wins(rows, topology) == [
            (128, "binomial tree"), (32768, "scatter and all-gather"), (131072, "pipeline of packets")]


def is_on_hypercube(row):
    return row["topology"] == "hypercube"


def test_allreduce(meshmul):
    rows = study(meshmul, "allreduce-methods", "case", "n", "topology", is_free=is_on_hypercube)
    assert first_wins(rows, "hypercube") == [(32, "recursive doubling"), (2048, "Rabenseifner")]
    assert first_wins(rows, "ring") == [(32, "recursive doubling"), (512, "Rabenseifner"), (32768, "round the ring")]
    assert {row["case"] for row in rows.values() if row["path"]["contention"] > 1e-9} == {
        "recursive doubling", "Rabenseifner"}


def test_alltoall(meshmul):
    rows = study(meshmul, "alltoall-methods", "case", "n", "topology", is_free=is_on_hypercube)
    assert first_wins(rows, "hypercube") == [(1, "Bruck"), (1024, "pairwise")]
    assert first_wins(rows, "ring") == [(1, "Bruck"), (256, "pairwise")]


def test_prefix_sums(meshmul):
    rows = study(meshmul, "prefix-sums", "case", "p")
    assert [rows[case, p]["path"]["startups"] for case in ("doubling", "flat") for p in (128, 256)] == [7, 8, 127, 255]


def test_jacobi(meshmul):
    rows = study(meshmul, "jacobi", "case", "n")
    assert first_wins(rows, among=["strips", "blocks"]) == [(128, "strips"), (512, "blocks")]
    saved = {(case, n): 1 - rows[f"{case} with overlap", n]["time"] / row["time"]
             for (case, n), row in rows.items() if "overlap" not in case}
    assert max(saved, key=saved.get) == ("blocks", 1024) and round(saved["blocks", 1024], 2) == 0.48
    assert [rows[f"{case} with overlap", 2048]["efficiency"] for case in ("strips", "blocks")] == approx([1, 1])


def test_sorting(meshmul):
    rows = study(meshmul, "sorting", "case", "n", error=0.02)
    assert first_wins(rows) == [(16384, "bitonic sort"), (524288, "sample sort")] and ("sample sort", 262144) in rows
    assert [rows[case, 524288]["path"]["startups"] for case in ("bitonic sort", "sample sort")] == [21, 132]


def test_shortest_paths(meshmul):
    rows = study(meshmul, "shortest-paths", "case", "n")
    assert first_wins(rows) == [(16, "squaring by Fox"), (256, "Floyd")] and ("Floyd", 128) in rows
    for n in 16, 128:
        edges = meshmul.write("ring.csv", "from,to\n" + "".join(f"{v},{(v + 1) % n}\n" for v in range(n)))
        graph = meshmul.json("graph", edges, "-a", "fox", "-p", 16, "--topology", "hypercube")
        for field in "time", "messages", "words":
            assert rows["squaring by Fox", n][field] == approx(graph[field], rel=1e-12)


def test_lu(meshmul):
    rows = {block: row for (block,), row in study(meshmul, "lu", "block").items()}
    assert min(rows, key=lambda block: rows[block]["time"]) == 4
    assert [round(rows[block]["idle_time"] / rows[block]["time"], 2) for block in (4, 64)] == [0.11, 0.55]
    # Column k has 511 - k multipliers, and updates the columns after it in its own panel. Seven of eight ranks wait.
    factoring = sum((511 - k) * (1 + 2 * (63 - k % 64)) for k in range(512)) * 1e-9
    assert 7 / 8 * factoring / rows[64]["idle_time"] == approx(0.5, abs=0.05)


def test_conjugate_gradients(meshmul):
    rows = study(meshmul, "conjugate-gradients", "case", "p")
    for case, best in ("all-reduce by a tree", 32), ("all-reduce by doubling", 64):
        own = [row for (its, _), row in rows.items() if its == case]
        assert min(own, key=lambda row: row["time"])["p"] == best < own[-1]["p"]
        free = [row["formulas"]["free_dot_products"] for row in own]
        assert free == sorted(free, reverse=True)


def test_n_bodies(meshmul):
    rows = study(meshmul, "n-bodies", "case", "p")
    assert round(rows["strong scaling", 128]["efficiency"], 2) == 0.03
    assert min(row["efficiency"] for (case, _), row in rows.items() if case == "weak scaling") > 0.85
    assert rows["weak scaling", 128]["time"] / rows["weak scaling", 64]["time"] == approx(2, rel=0.01)


def test_strassen(meshmul):
    rows = study(meshmul, "strassen", "case", "p", is_free=lambda row: row["case"] == "CAPS")
    for p in 49, 343, 2401, 16807:
        caps = rows["CAPS", p]
        assert 2.35 < rows["2.5D", p]["time"] / caps["time"] < 2.65
        assert caps["formula_errors"]["classical_bound"] < 0 < caps["formula_errors"]["strassen_bound"]
    bound = 1.5 * 43904 ** 2 * (16807 ** (-2 / 3) - 1 / 16807)
    assert [rows[case, 16807]["path"]["words"] / bound for case in ("CAPS", "2.5D")] == approx([2.5, 4.4], abs=0.05)
