"""A cluster whose costs are known: calibrate finds them again, and --check predicts what a program takes on it."""

import json
import re
from xml.etree import ElementTree

import pytest
from mpi_programs import record_of
from pytest import approx

SIZES = [2 ** power for power in range(21)]
# Microseconds, and microseconds for a byte.
T_S, BYTE, LINK_BYTE, OVERHEAD, GAP, PAIRS = 2, 1e-4, 4e-5, 0.25, 0.02, 4


def osu(title, heading, rows):
    return f"# OSU MPI {title} Test v7.3\n{heading}\n" + "".join(" ".join(map(str, row)) + "\n" for row in rows)


def latency(t_s, byte, sizes=SIZES):
    return osu("Latency", "# Size  Latency (us)", [(size, t_s + byte * size) for size in [0, *sizes]])


def imb(name, ranks, rows):
    return (f"# Benchmarking {name}\n# #processes = {ranks}\n#bytes #repetitions t_min[usec] t_max[usec] t_avg[usec]\n"
            + "".join(f"{size} 1000 {time / 2} {time} {time * 0.7}\n" for size, time in rows))


def one_pair(size):
    """63 sends, the way of the last one, and the way of the reply."""
    return size * 64 / (63 * (OVERHEAD + size * BYTE) + T_S + size * BYTE + T_S)


FILES = {
    "a.txt": latency(0.7, 2e-5),
    "b.txt": osu("Bandwidth", "# Size  Bandwidth (MB/s)", [(size, one_pair(size)) for size in SIZES]),
    "c.txt": "".join(imb("Sendrecv", ranks, [(size, ranks * (0.3 + 1e-5 * size)) for size in [0, *SIZES]])
                     for ranks in (2, PAIRS)),
    "d.txt": latency(T_S, BYTE),
    "e.txt": osu("Multiple Bandwidth / Message Rate",
                 f"# [ pairs: {PAIRS} ] [ window size: 64 ]\n# Size MB/s Messages/s",
                 [(size, size / (time := GAP + size * LINK_BYTE), 1e6 / time) for size in SIZES]),
}


@pytest.fixture
def calibrated(meshmul):
    return meshmul.json("calibrate", *(meshmul.write(name, text) for name, text in FILES.items()), "--mpi", "cray")


def test_all_files_at_once_give_the_clusters_costs(meshmul, calibrated):
    found = [calibrated[cost] * 1e6 for cost in ("t_s", "t_w", "link_t_w", "o", "g")]
    assert found == approx([T_S, 8 * BYTE, 8 * LINK_BYTE, OVERHEAD, GAP], rel=1e-3) and calibrated["missing"] == []
    assert ElementTree.parse(meshmul.folder / "calibrated.xml").find("loaded_node").get("ranks") == str(PAIRS)
    ring = record_of(meshmul, meshmul.root / "tests/predictions/ring_shift.c", 65536, p=PAIRS,
                     platform="calibrated.xml")
    assert ring["ranks_per_node"] == PAIRS and ring["time"] == approx(PAIRS * (0.3 + 1e-5 * 65536) * 1e-6)


@pytest.mark.parametrize("given, lacking", [
    ("d", ["osu_bw", "osu_mbw_mr", "osu_latency > within", "Sendrecv"]), ("bde", ["osu_latency > within", "Sendrecv"]),
    ("acd", ["osu_bw", "--ntasks-per-node 4 -m block osu_mbw_mr"]),
    ("ac", ["osu_latency > between", "osu_bw", "osu_mbw_mr"])])
def test_it_prints_the_commands_for_what_it_lacks(meshmul, given, lacking):
    files = [meshmul.write(f"{name}.txt", FILES[f"{name}.txt"]) for name in given]
    if given == "ac":
        files = [meshmul.write("one-node.txt", FILES["a.txt"] + FILES["c.txt"])]
    commands = re.findall(r"^  srun .*", meshmul("calibrate", *files, "--ranks-per-node", PAIRS).stdout, re.MULTILINE)
    assert len(commands) == len(lacking) and all(words in command for words, command in zip(lacking, commands))


def test_other_benchmarks_are_passed_over_and_few_pairs_give_no_gap(meshmul):
    both_ways = meshmul.write("bibw.txt", osu("Bi-Directional Bandwidth", "# Size  Bandwidth (MB/s)", [(1, 5), (2, 9)]))
    found = meshmul.json("calibrate", both_ways, meshmul.write("d.txt", FILES["d.txt"]),
                         meshmul.write("e.txt", FILES["e.txt"]), "--ranks-per-node", 32)
    assert found["g"] == 0 and found["link_t_w"] == approx(8e-6 * LINK_BYTE, rel=1e-3)
    assert any("Bi-Directional" in notice for notice in found["notices"])
    assert any("osu_mbw_mr" in lack["command"] for lack in found["missing"])


@pytest.mark.parametrize("arguments, cause", [
    (["d.txt", "again.txt"], "too alike to tell"), (["d.txt", "c.txt"], "needs the size of a node"),
    (["b.txt"], "beside a ping-pong"), (["d.txt", "b.txt", "--o", "1us"], "o comes from b.txt"),
    (["d.txt", "a.txt", "--out", "a.txt"], "overwrite"), (["d.txt", "--mpi", "lam"], "openmpi"),
    (["--check", "c.txt", "--platform", "archer2", "--mpi", "openmpi"], "give --mpi when you calibrate"),
    (["d.txt", "cut-pairs.txt"], "does not tell a link's rate"),
    (["cut-ring.txt", "--ranks-per-node", 4], "does not tell how a node slows"),
    (["--check", "d.txt", "--platform", "archer2"], "no collective"), (["--check", "c.txt"], "give --platform")])
def test_what_cannot_be_told_is_refused(meshmul, arguments, cause):
    faulty = {"again.txt": latency(1.6, BYTE), "cut-pairs.txt": FILES["e.txt"].split("\n8192 ")[0] + "\n",
              "cut-ring.txt": imb("Sendrecv", 4, [(0, 1), (4096, 5)])}
    for name, text in (FILES | faulty).items():
        meshmul.write(name, text)
    assert cause in meshmul.refusal("calibrate", *arguments)
    assert not (meshmul.folder / "calibrated.xml").exists()


@pytest.mark.parametrize("last", [8, 4096])
def test_a_table_that_ends_early_prices_no_large_message(meshmul, last):
    sizes = [size for size in SIZES if size <= last]
    meshmul("calibrate", meshmul.write("cut.txt", latency(T_S, 1e-3, sizes)))
    run = ["run", "-a", "cannon", "-p", 4, "--no-arithmetic", "--platform", "calibrated.xml"]
    assert "give t_w" in meshmul.refusal(*run, "-n", 2048)
    assert meshmul.json(*run, "-n", 2)["status"] == "ok"
    record = meshmul.json(*run, "-n", 2048, "--t-w", "1GB/s", "--t-flop", 0, "--network", "ideal")
    assert record["time"] == approx(4 * (T_S * 1e-6 + 2 ** 23 * 1e-9))


@pytest.mark.usefixtures("calibrated")
@pytest.mark.parametrize("name, call", [
    ("Alltoall", "MPI_Alltoall"), ("Allgather", "MPI_Allgather"), ("Allreduce", "MPI_Allreduce"),
    ("Bcast", "MPI_Bcast"), ("Reduce", "MPI_Reduce"), ("Gather", "MPI_Gather")])
def test_the_check_predicts_what_a_program_takes(meshmul, built, name, call):
    sizes, machine = [8, 2048, 65536 * 12], dict(platform="calibrated.xml", t_flop=0)
    meshmul.write("measured.txt", imb(name, 11, [(size, 50) for size in [0, *sizes]]))
    (run,) = meshmul.json("calibrate", "--check", "measured.txt", "--t-flop", 0)["runs"]
    times = [record_of(meshmul, built("one_collective.c", "meshmul"), call, size // 8, 0, 1, p=11, **machine)["time"]
             for size in sizes]
    assert (run["p"], run["nodes"], [row["bytes"] for row in run["rows"]]) == (11, 3, sizes)
    assert [row["predicted"] for row in run["rows"]] == approx(times, rel=1e-9)
    assert run["median_error"] == approx(sorted(abs(time / 50e-6 - 1) for time in times)[1])


def test_osus_time_is_the_mean_over_the_ranks_and_its_table_has_bars(meshmul):
    """A flat broadcast ends for its three receivers after 1, 2 and 3 messages, and for the root after 3."""
    meshmul.write("bcast.txt", osu("Broadcast Latency", "# Size  Avg Latency(us)", [(800, 99 / 8), (1600, 54)]))
    check = ["calibrate", "--check", "bcast.txt", "--platform", meshmul.write("m.xml", '<machine topology="full"/>')]
    assert "give -p" in meshmul.refusal(*check)
    check += ["-p", 4, "--broadcast", "flat"]
    rows = json.loads(meshmul(*check, "--json").stdout)["runs"][0]["rows"]
    assert [row["predicted"] for row in rows] == approx([9 / 4 * 11e-6, 9 / 4 * 12e-6])
    table = meshmul(*check).stdout
    assert re.search(r"\+100% +│█{6}\n", table) and re.search(r"-50% +█{6}│\n", table)
