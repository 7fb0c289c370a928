"""Published benchmarks, written out again as their programs print them, and the machine files made from them."""

import csv
import json
import os
import subprocess
import sys
import tempfile
from collections import namedtuple
from functools import cache
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAM = os.environ.get("MESHMUL", HERE.parents[1] / "build" / "meshmul")
FOLDER = tempfile.TemporaryDirectory()

Run = namedtuple("Run", "machine benchmark nodes p figures")

# StackHPC published no test within a node, so each cluster takes those of the most similar node that has them.
# The flop rates are a core's peak: 16 flops a cycle at 2.1 GHz, and 32 at 2.2 GHz.
STACKHPC = {"alaska": ("athena-impi182", "33.6Gflop/s"), "csd3": ("peta4-skylake-impi193", "70.4Gflop/s")}
OSU_TITLES = {"osu_latency": "Latency", "osu_bw": "Bandwidth", "osu_mbw_mr": "Multiple Bandwidth / Message Rate",
              "osu_alltoall": "All-to-All Personalized Exchange Latency", "osu_allreduce": "Allreduce Latency",
              "osu_allgather": "Allgather Latency"}


def rows_in(name):
    return list(csv.DictReader(line for line in (HERE / name).read_text().splitlines() if not line.startswith("#")))


def run_in(row):
    figures = {int(row["least_bytes"]) << at: float(text) for at, text in enumerate(row["figures"].split())}
    empty = {0: float(row["at_0_bytes"])} if row["at_0_bytes"] else {}
    return Run(row["machine"], row["benchmark"], int(row["nodes"]), int(row["p"]), tuple((empty | figures).items()))


RUNS = [run_in(row) for row in rows_in("benchmarks.csv")]


def printed(run):
    if run.benchmark not in OSU_TITLES:
        column = "t[usec]" if run.benchmark == "PingPong" else "t_max[usec]"
        lines = [f"# Benchmarking {run.benchmark}", f"# #processes = {run.p}", f"#bytes #repetitions {column}"]
        return lines + [f"{size} 1000 {time}" for size, time in run.figures]
    title = f"# OSU MPI {OSU_TITLES[run.benchmark]} Test v5.6.2"
    if run.benchmark == "osu_mbw_mr":
        lines = [title, f"# [ pairs: {run.p // 2} ] [ window size: 64 ]", "# Size  MB/s  Messages/s"]
        return lines + [f"{size} {rate} {rate * 1e6 / size}" for size, rate in run.figures]
    column = {"osu_bw": "Bandwidth (MB/s)", "osu_latency": "Latency (us)"}.get(run.benchmark, "Avg Latency(us)")
    return [title, f"# Size  {column}"] + [f"{size} {figure}" for size, figure in run.figures]


def file_of(run):
    path = Path(FOLDER.name) / f"{run.machine}-{run.benchmark}-{run.nodes}.txt"
    path.write_text("\n".join(printed(run)) + "\n")
    return path


@cache
def record_of(command, *arguments):
    done = subprocess.run([PROGRAM, command, "--json", *map(str, arguments)], cwd=HERE, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return json.loads(done.stdout.splitlines()[-1])


def runs_of(machine, *benchmarks):
    return [run for run in RUNS if run.machine == machine and run.benchmark in benchmarks]


def calibrated(name, *arguments):
    return record_of("calibrate", *arguments, "--out", Path(FOLDER.name) / f"{name}.xml")["file"]


def flags_of_node(machine):
    (idle,), (loaded,) = runs_of(machine, "PingPong"), runs_of(machine, "Sendrecv")
    return ["--from-node", file_of(idle), file_of(loaded), "--ranks-per-node", loaded.p]


def library_of(machine):
    is_open_mpi = "ompi" in machine or "openmpi" in machine
    return ["--mpi", "openmpi" if is_open_mpi else "cray" if "cray" in machine else "mpich"]


@cache
def platform_of(machine, has_node=True):
    """Made from point-to-point tests and data sheets alone."""
    if machine == "archer2":
        return [machine]
    network = [file_of(run) for run in runs_of(machine, "osu_latency", "osu_bw", "osu_mbw_mr")]
    if not network:
        return [calibrated(machine, *flags_of_node(machine), *library_of(machine))]
    node, flop_rate = STACKHPC[machine.split("-")[0]]
    flags = flags_of_node(node) if has_node else ["--ranks-per-node", 32]
    flags += library_of(machine)
    return [calibrated(f"{machine}-{has_node}", *network, *flags, "--t-flop", flop_rate), "--ranks-per-node", 32]


@cache
def predictions(machine, benchmark, p, sizes, has_node):
    blank = Run(machine, benchmark, 0, p, tuple((size, 1) for size in sizes))
    path = file_of(blank._replace(nodes=f"{p}-{hash(sizes)}"))
    (checked,) = record_of("calibrate", "--check", path, "-p", p, "--platform", *platform_of(machine, has_node))["runs"]
    return {row["bytes"]: row["predicted"] for row in checked["rows"]}


def errors_of(run, selects=lambda size: True, has_node=True):
    """By size. meshmul sees the sizes of the run, and not its times."""
    times = {size: time * 1e-6 for size, time in run.figures if selects(size)}
    predicted = predictions(run.machine, run.benchmark, run.p, tuple(times), has_node) if times else {}
    return {size: time / times[size] - 1 for size, time in predicted.items()}
