"""The course's programs in experiments/examples, against formulas that were derived by hand."""
import itertools
import re
import subprocess
from typing import NamedTuple

import pytest
from conftest import ROOT
from formula_text import value_of
from mpi_programs import under_open_mpi
from pytest import approx
from sweeping import sweep

EXAMPLES = ROOT / "experiments" / "examples"
# Start-ups, words and flops each weigh most in one of these.
COSTS = [dict(t_s=7e-5, t_w=3e-9, t_flop=2e-10), dict(t_s=1e-7, t_w=5e-8, t_flop=1e-9),
         dict(t_s=2e-8, t_w=1e-10, t_flop=3e-8)]


class Subject(NamedTuple):
    command: str
    formula: str
    n: list
    p: list
    parameters: dict = {}
    # The share by which a run may miss the formula, where the counts depend on the keys.
    error: float = 0

    @property
    def source(self):
        return EXAMPLES / self.command.split()[0]

    @property
    def arguments(self):
        return self.command.split()[1:]


LINE = dict(n=[60, 120, 180, 240, 300], p=[2, 3, 4, 5, 6])
GRID = dict(n=[60, 120, 180, 240, 300], p=[4, 9, 16, 25, 36])
POWERS = [2, 4, 8, 16, 32]
ITERATIONS = {"iterations": [1, 2, 3]}
SUBJECTS = {
    "broadcast": Subject("broadcast.c {n}", "ceil(log2(p))*(t_s + n*t_w)", **LINE),
    "allreduce": Subject("allreduce.c {n}", "ceil(log2(p))*(2*t_s + 2*n*t_w + n*t_flop)", **LINE),
    "alltoall": Subject("alltoall.c {n}", "(p - 1)*(t_s + n*t_w)", **LINE),
    "prefix": Subject("prefix.c {n}", "2*n/p*t_flop + ceil(log2(p))*(t_s + t_w + t_flop)", **LINE),
    "strips": Subject("jacobi.c {n} {iterations} 1", "iterations*(4*n^2/p*t_flop + 2*(t_s + n*t_w))",
                      **LINE, parameters=ITERATIONS),
    "blocks": Subject("jacobi.c {n} {iterations} 2", "iterations*(4*n^2/p*t_flop + 4*(t_s + n/sqrt(p)*t_w))",
                      **GRID, parameters=ITERATIONS),
    "strips-overlap": Subject(
        "jacobi.c {n} {iterations} 1 1",
        "iterations*(max(4*(n/p - 2)*(n - 2)*t_flop, 2*(t_s + n*t_w)) + 8*(n/p + n - 2)*t_flop)",
        **LINE, parameters={"iterations": [2]}),
    "blocks-overlap": Subject(
        "jacobi.c {n} {iterations} 2 1",
        "iterations*(max(4*(n/sqrt(p) - 2)^2*t_flop, 4*(t_s + n/sqrt(p)*t_w)) + 16*(n/sqrt(p) - 1)*t_flop)",
        **GRID, parameters={"iterations": [2]}),
    "bitonic": Subject(
        "bitonic.c {n}", "n/p*(log2(n/p) - 1.25)*t_flop + log2(p)*(log2(p) + 1)/2*(t_s + n/p*(t_w + t_flop))",
        n=[2**13, 2**14, 2**15, 2**16, 2**17], p=POWERS, error=0.01),
    "samplesort": Subject(
        "samplesort.c {n}",
        "(n/p*(log2(n) - 0.25) + p*(p - 1)*log2(p))*t_flop + log2(p)*t_s + (p - 1)*(2*t_s + (p - 0.5 + n/p^2)*t_w)",
        n=[2**17, 3 * 2**16, 2**18, 3 * 2**17, 2**19], p=POWERS, error=0.1),
    "floyd": Subject("floyd.c {n}", "2*n^3/p*t_flop + 2*n*ceil(log2(sqrt(p)))*(t_s + n/sqrt(p)*t_w)", **GRID),
    "squaring": Subject(
        "squaring.c {n}",
        "ceil(log2(n - 1))*(2*n^3/p*t_flop + (sqrt(p)*ceil(log2(sqrt(p))) + sqrt(p) - 1)*(t_s + n^2/p*t_w))",
        n=[12, 24, 36, 72, 144], p=[4, 9, 16, 36, 144]),
    "lu": Subject(
        "lu.c {n} {block}",
        "(2*n^3/(3*p) - n^2/(2*p) - n/6 + (1 - 1/p)*n*block*(n - 1 + block - block*p/6))*t_flop"
        " + ceil(log2(p))*(n/block*t_s + n*(n + block)/2*t_w)",
        n=[72, 144, 216, 288, 360], p=[2, 3, 4, 6, 12], parameters={"block": [1, 2, 3, 4]}),
    "cg": Subject(
        "cg.c {n} {iterations}",
        "iterations*((13*n/p + 2)*t_flop + 2*(t_s + t_w)) + 2*n/p*t_flop"
        " + (2*iterations + 1)*ceil(log2(p))*(2*t_s + 2*t_w + t_flop)", **LINE, parameters=ITERATIONS),
    "nbody": Subject("nbody.c {n}", "18*n^2/p*t_flop + (p - 1)*(t_s + 4*n/p*t_w)", **LINE),
}
every_subject = pytest.mark.parametrize("subject", SUBJECTS.values(), ids=SUBJECTS)

# For each program: a size that it refuses on 4 ranks, and slips that a student might make in it.
SLIPS = {
    "broadcast.c": (0, [("MPI_Bcast(x, n,", "MPI_Bcast(x, n - 1,")]),
    "allreduce.c": (0, [("MPI_SUM", "MPI_MAX")]),
    "alltoall.c": (0, [("MPI_Alltoall(", "MPI_Allgather(")]),
    "prefix.c": (49, [("up_to_here - x[m - 1]", "up_to_here")]),
    "jacobi.c": (49, [("(rank + across) % p, left, right}", "(rank + across) % p, rank, rank}"),
                      ("u = v, v = old", "v = v, u = old")]),
    "bitonic.c": (49, [("rising = (rank & group) == 0", "rising = 1"),
                       ("keys[i--] : theirs[j--]", "keys[i] : theirs[j]")]),
    "samplesort.c": (12, [("merge_runs(bucket, in_start, p);", ""), ("samples[r * p + p / 2]", "own[r]"),
                          ("r == p - 1 || keys[i] <", "r < p - 1 && keys[i] <")]),
    "floyd.c": (49, [("MPI_Bcast(to_k, m, MPI_DOUBLE, k / m, row)", "MPI_Bcast(to_k, m, MPI_DOUBLE, k / m, column)")]),
    "squaring.c": (49, [("edges < n - 1", "2 * edges < n - 1")]),
    "lu.c": (20, [("int c = done; c < m", "int c = done + 1; c < m")]),
    "cg.c": (49, [("beta = rr / old_rr", "beta = 0")]),
    "nbody.c": (49, [("if (step > 0)", "if (step > 1)")]),
}
every_program = pytest.mark.parametrize("program", SLIPS)


def ends(values):
    return sorted({values[0], values[-1]})


@every_subject
def test_the_simulated_time_is_the_formula(meshmul, subject):
    study = {"program": " ".join([str(subject.source), *subject.arguments]), "topology": "full", "network": "ideal",
             "n": ends(subject.n), "p": ends(subject.p[1:-1]), "serial": "1s", "cases": COSTS,
             "parameters": {name: values[-1] for name, values in subject.parameters.items()}}
    rows = sweep(meshmul, meshmul.write("study.json", study))
    assert len(rows) == 4 * len(COSTS)
    for row in rows:
        symbols = {name: row[name] for name in ("n", "p", *COSTS[0])} | row.get("parameters", {})
        assert row["time"] == approx(value_of(subject.formula, **symbols), rel=subject.error or 1e-11), symbols
        assert (row["compute"], row["notices"], row["mistakes"], row["uncounted"]) == ("counted", [], [], [])


@every_subject
def test_analyze_formula_finds_the_formula(meshmul, subject):
    def listed(values):
        return ",".join(map(str, values))
    found = meshmul.json("analyze", "formula", "-n", listed(subject.n), "-p", listed(subject.p),
                         *(f"--param={name}={listed(values)}" for name, values in subject.parameters.items()),
                         "--", subject.source, *subject.arguments)
    assert found["exact"] == (subject.error == 0), found["reason"]
    # Sizes and parameters that no run had. The sorts' counts are only leading terms, so those stay nearer.
    sizes = [(2**23, 64), (2**22, 16)] if subject.error else [(3 * 2**13, 4096), (15 * 2**18, 1024)]
    parameters = {name: 6 if len(values) > 1 else values[0] for name, values in subject.parameters.items()}
    for (n, p), costs in itertools.product(sizes, COSTS):
        symbols = dict(n=n, p=p, **costs, **parameters)
        assert value_of(found["formula"], **symbols) == approx(value_of(subject.formula, **symbols),
                                                               rel=0.1 if subject.error else 1e-9), found["formula"]


@every_subject
def test_the_program_and_the_manual_state_the_formula(subject):
    header = subject.source.read_text().split("*/")[0].replace("\n *", "")
    for text in header, (ROOT / "docs/reference/studies.md").read_text():
        assert subject.formula in re.sub(r"\s+", " ", text)


@every_program
def test_a_program_passes_its_own_check_under_open_mpi(meshmul, program):
    subprocess.run(["mpicc", "-Wall", "-Wextra", "-Werror", EXAMPLES / program, "-o", meshmul.folder / "real", "-lm"],
                   check=True)
    under_open_mpi(meshmul, 4, "./real", 48)
    if program == "jacobi.c":
        under_open_mpi(meshmul, 3, "./real", 48, 5, 1, 1)


@every_program
def test_a_program_refuses_a_size_in_one_line(meshmul, program):
    said = meshmul("mpi", "-p", 4, "--", EXAMPLES / program, SLIPS[program][0], status=1).stderr
    assert len(re.findall(rf"^usage: {program[:-2]} N", said, re.MULTILINE)) == 1, said


@pytest.mark.parametrize("program, right, slip", [(name, *slip) for name in SLIPS for slip in SLIPS[name][1]])
def test_a_slip_fails_the_check(meshmul, program, right, slip):
    source = (EXAMPLES / program).read_text()
    assert source.count(right) == 1
    done = meshmul("mpi", "-p", 4, "--checks", "off", "--", meshmul.write(program, source.replace(right, slip)), 48,
                   status=1)
    assert re.search(r"^(rank \d has \d+|the solution is) wrong", done.stderr, re.MULTILINE), done.stderr
