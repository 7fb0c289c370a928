"""Machine files from benchmarks' output."""
from xml.etree import ElementTree

import pytest
from pytest import approx

# Microseconds by bytes. Like real ones they have steps, a dip, and sizes that are no whole words.
BETWEEN = {0: 1.6, 1: 1.7, 3: 1.55, 256: 1.9, 509: 3.1, 512: 2.4, 16384: 9.0, 65536: 8.5, 1048576: 110.0}
WITHIN = {0: 0.3, 64: 0.35, 4096: 1.2, 1048576: 40.0}
PING_PONG = r"""
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
static char ball[1 << 20];
int main(int argc, char** argv) {
  int rank, partner = atoi(argv[1]);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int at = 2; at < argc && (rank == 0 || rank == partner); ++at) {
    int bytes = atoi(argv[at]);
    double start = MPI_Wtime();
    if (rank == 0) MPI_Send(ball, bytes, MPI_BYTE, partner, 0, MPI_COMM_WORLD);
    MPI_Recv(ball, bytes, MPI_BYTE, partner - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank != 0) MPI_Send(ball, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("one-way %.17g\n", (MPI_Wtime() - start) / 2 * 1e6);
  }
  MPI_Finalize();
}
"""


def osu(rows):
    return "# OSU MPI Latency Test v7.2\n# Datatype: MPI_CHAR.\n# Size  Latency (us)\n" + "".join(
        f"{size:<10}{time:>12.2f}\n" for size, time in rows.items())


def imb(rows):
    return "# Benchmarking PingPong\n# #processes = 2\n  #bytes #repetitions t[usec] Mbytes/sec\n" + "".join(
        f"{size:>9} 1000 {time:9.2f} {size / time:9.2f}\n" for size, time in rows.items())


@pytest.fixture
def files(meshmul):
    meshmul.write("between.txt", osu(BETWEEN))
    meshmul.write("within.txt", imb(WITHIN))
    meshmul.write("products.csv", "n,time (ms)\n32,0.1\n64,0.5\n64,0.7\n64,9\n")


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize("partner, rows", [(1, WITHIN), (2, BETWEEN)])
def test_a_simulated_ping_pong_meets_each_row(meshmul, partner, rows):
    meshmul("calibrate", "--from", "between.txt", "--from-node", "within.txt", "--ranks-per-node", 2, "--out", "m.xml")
    done = meshmul("mpi", "-p", 4, "--platform", "m.xml", "--", meshmul.write("ping.c", PING_PONG), partner, *rows)
    times = [float(line.split()[1]) for line in done.stdout.splitlines() if line.startswith("one-way")]
    assert times == approx(list(rows.values()), rel=1e-6)


@pytest.mark.usefixtures("files")
def test_the_machine_is_a_switch_with_the_median_of_repeated_products(meshmul):
    found = meshmul.json("calibrate", "--from", "between.txt", "--from-products", "products.csv", "--word-bytes", 4,
                         env={"PATH": "/absent"})
    assert "median" in found["notices"][0]
    record = meshmul.run(algorithm="cannon", n=64, p=1, platform="calibrated.xml")
    assert (record["topology"], record["time"]) == ("switch", approx(0.7e-3))
    assert (record["t_s"], record["t_w"]) == (found["t_s"], found["t_w"])
    assert (found["t_s"], found["t_w"]) == approx((1.6e-6, 4 * (110 - 8.5) * 1e-6 / (1048576 - 65536)))

    done = meshmul("calibrate", "--from", "between.txt", "--topology", "torus", "--shape", "4x4")
    assert ElementTree.parse(meshmul.folder / "calibrated.xml").getroot().get("topology") == "torus"
    assert "t_flop was not measured" in done.stderr


@pytest.mark.usefixtures("files")
def test_a_ping_pong_too_fast_for_a_network_is_doubted(meshmul):
    assert "give the file as --from-node" in meshmul("calibrate", "--from", "within.txt").stderr


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize("flags, cause", [
    (["--from", "bw.txt"], "'OSU MPI Bandwidth Test v7.2' is no ping-pong"),
    (["--from", "both.txt"], "lines 1 and 13 of both.txt differ"),
    (["--from", "node.csv"], "no ping-pong between nodes"),
    (["--from", "between.txt", "--from-node", "within.txt"], "--ranks-per-node"),
    (["--from", "between.txt", "--t-s", "1us"], "t_s comes from between.txt"),
    (["--from", "between.txt", "-n", 8], "n has no place"),
    (["--from", "between.txt", "--topology", "hypercube", "--shape", "3"], "hypercube"),
    (["--from", "between.txt", "--out", "between.txt"], "overwrite")])
def test_a_refusal_writes_nothing(meshmul, flags, cause):
    meshmul.write("bw.txt", "# OSU MPI Bandwidth Test v7.2\n# Size  Bandwidth (MB/s)\n1  7.5\n2  15\n")
    meshmul.write("both.txt", osu(BETWEEN) + osu(WITHIN))
    meshmul.write("node.csv", "placement,bytes,time\nwithin,8,1e-6\n")
    assert cause in meshmul.refusal("calibrate", *flags)
    assert not (meshmul.folder / "calibrated.xml").exists()
    assert (meshmul.folder / "between.txt").read_text() == osu(BETWEEN)


def test_repeats_that_agree_give_their_median(meshmul):
    meshmul.write("thrice.txt", "".join(osu({0: time, 1024: 2 * time}) for time in (2.0, 2.6, 2.1)))
    assert meshmul.json("calibrate", "--from", "thrice.txt")["t_s"] == approx(2.1e-6)


def test_fit_tells_the_costs_within_a_node_from_those_between(meshmul):
    costs = dict(t_s=20e-6, t_w=8e-9, t_flop=1e-9, node_t_s=1e-6, node_t_w=1e-9)
    rows = [(n, p, nodes, panel) for n, panel in [(16, 1), (64, 4), (256, 64)]
            for p, nodes in [(4, 1), (4, 4), (16, 4)]]
    table = "n,p,nodes,panel,network,time\n"
    for n, p, nodes, panel in rows:
        own = {name: cost for name, cost in costs.items() if nodes < p or not name.startswith("node")}
        record = meshmul.run(algorithm="summa", n=n, p=p, panel=panel, ranks_per_node=p // nodes, topology="switch",
                             arithmetic=False, **own)
        table += f"{n},{p},{nodes},{panel},infiniband,{record['time']}\n"
    fit = meshmul.json("analyze", "fit", meshmul.write("runs.csv", table), "-a", "summa", "--topology", "switch")
    assert {name: fit[name] for name in costs} == approx(costs, rel=1e-3)
    assert "passed over 'infiniband'" in fit["warnings"][0]
