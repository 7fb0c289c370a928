"""With no options, computation is declared, counted or timed, and never free in silence."""
import subprocess
import sys

import pytest
from conftest import PROGRAM, ROOT
from pytest import approx
from sweeping import column, sweep

UNCOUNTED = ROOT / "tests" / "mpi" / "counting" / "uncounted.cpp"
KINDS = ROOT / "tests" / "mpi" / "recorded" / "kinds.py"
T_S, T_W, T_FLOP = 10e-6, 10e-9, 1e-9

SQUARES = """#include <meshmul.h>
int main(int count, char** words) {
  static double x[1000];
  MPI_Init(&count, &words);
  for (int i = 0; i < 1000; ++i) x[i] *= x[i];
  DECLARE;
  return MPI_Finalize();
}
"""


def line_of(source, comment):
    return 1 + next(at for at, line in enumerate(source.read_text().splitlines()) if line.endswith(" " + comment))


@pytest.mark.parametrize("route", [[], ["--record", "saved"]])
@pytest.mark.parametrize("declaration, compute, flops", [("", "counted", 1000), ("meshmul_flops(7)", "declared", 7)])
def test_a_program_that_declares_nothing_is_counted(meshmul, route, declaration, compute, flops):
    meshmul.write("squares.c", SQUARES.replace("DECLARE", declaration))
    record = meshmul.json("mpi", "-p", 2, *route, "--", "squares.c")
    assert (record["compute"], record["uncounted"]) == (compute, []) and record["time"] == approx(flops * T_FLOP)
    if route:
        assert meshmul.json("mpi", "--", "saved")["time"] == record["time"]
    else:
        assert column(sweep(meshmul, "--program", "squares.c", "-p", 2), "compute") == [compute]


def test_a_declaration_that_is_never_reached_does_not_make_the_work_free(meshmul):
    meshmul.write("squares.c", SQUARES.replace("DECLARE", "if (count > 1) meshmul_flops(7)"))
    assert "meshmul_flops" in meshmul.json("mpi", "-p", 2, "--", "squares.c")["uncounted"][0]


@pytest.mark.parametrize("compiler", ["smpicc", "mpicc"])
def test_a_program_that_cannot_be_counted_is_timed_and_stays_below_the_peak(meshmul, compiler):
    meshmul.write("sum.c", """#include <mpi.h>
        #include <stdlib.h>
        int main(int count, char** words) {
          volatile double* sum = calloc(1, sizeof *sum);
          MPI_Init(&count, &words);
          for (int i = 0; i < 10000000; ++i) *sum += i;
          return MPI_Finalize();
        }""")
    subprocess.run([compiler, "-O2", "sum.c", "-o", "sum"], cwd=meshmul.folder, check=True)
    record = meshmul.json("mpi", "-p", 1, "--", "./sum")
    assert record["compute"] == "timed" and record["time"] > 1e7 * T_FLOP
    if compiler == "mpicc":
        assert "did not compile" in meshmul.json("mpi", "-p", 1, "--compute", "counted", "--", "./sum")["uncounted"][0]


def test_the_summary_says_nothing_of_what_does_not_apply(meshmul):
    meshmul.write("squares.c", SQUARES.replace("DECLARE", ""))
    summary = meshmul("mpi", "-p", 2, "--", "squares.c").stdout
    assert "2,000 flops in all, counted" in summary
    assert not any(word in summary for word in ("own_folder", "declared", "Collectives", "engine"))


@pytest.fixture(scope="module")
def uncounted(tmp_path_factory):
    program = tmp_path_factory.mktemp("uncounted") / "uncounted"
    subprocess.run([PROGRAM, "c++", "-std=c++20", "-O2", "-fchecking", UNCOUNTED, "-o", program, "-lopenblas"],
                   check=True)
    return program


@pytest.mark.parametrize("kind",
                         ["primes", "collatz", "sum", "letters", "sparse", "strings", "map", "delay", "recursion",
                          "lapack"])
def test_much_uncounted_work_is_named_with_its_line(meshmul, uncounted, kind):
    record = meshmul.json("mpi", "-p", 2, "-n", 8, "-a", "ring", "--", uncounted, kind, 20000)
    assert record["uncounted"][0].endswith(f"at line {line_of(UNCOUNTED, kind)} of uncounted.cpp")
    assert record["speedup"] is None and record["formulas"] == {}
    outside = meshmul.json("mpi", "-p", 2, "--region", "timers", "--", uncounted, kind, 20000)
    assert outside["uncounted"] == []


@pytest.mark.parametrize("kind, n", [("fill", 20000), ("sort", 20000), ("guarded", 20000), ("edges", 20000),
                                     ("letters", 500)])
def test_filling_guards_and_little_work_are_not_named(meshmul, uncounted, kind, n):
    assert meshmul.json("mpi", "-p", 2, "--", uncounted, kind, n)["uncounted"] == []


def test_a_lower_bound_says_so_wherever_it_is_shown(meshmul, uncounted):
    # An all-reduce of one word between two ranks, with one addition.
    bound = "at least 20.021 µs"
    assert bound in meshmul("mpi", "-p", 2, "--", uncounted, "primes", 20000).stdout
    assert "takes at least 20" in meshmul("explain", "-p", 2, "--", uncounted, "primes", 20000).stdout
    table = meshmul("mpi", "-p", "1,2", "--out", "out", "--", uncounted, "primes", 20000).stdout
    assert bound in table and "fastest" not in table and "no speedup where" in table
    assert bound in meshmul("report", "out", "--table", "markdown").stdout
    assert "uncounted.cpp" in (meshmul.folder / "out" / "results.csv").read_text()


def test_both_routes_name_the_same_work(meshmul):
    records = [meshmul.json("mpi", "-p", 2, "--build-with=-lopenblas", *route, "--", UNCOUNTED, "primes", 20000)
               for route in ([], ["--record", "saved"])]
    assert records[0]["uncounted"] == records[1]["uncounted"] == meshmul.json("mpi", "--", "saved")["uncounted"] != []


def python_record(meshmul, kind, n):
    return meshmul.json("mpi", "-p", 1, "--", sys.executable, KINDS, kind, n)


@pytest.mark.parametrize("kind, flops", [
    ("integers", 2 * 64**3), ("reals", 2 * 64**3), ("dot", 2 * 2 * 64**3), ("stencil", 4 * 62**2),
    ("complex,sort", 6 * 64 + 64 * 6),
])
def test_numpys_arithmetic_is_counted(meshmul, kind, flops):
    record = python_record(meshmul, kind, 64)
    assert (record["compute"], record["flops"], record["uncounted"]) == ("counted", flops, [])


def test_python_declares_flops(meshmul):
    record = python_record(meshmul, "declared,reals", 64)
    assert (record["compute"], record["flops"]) == ("declared", 64)
    subprocess.run([sys.executable, "-B", "-c", "import meshmul; meshmul.flops(1); meshmul.phase('alone')"], check=True,
                   cwd=PROGRAM.parent / "resources" / "python")


@pytest.mark.parametrize("kind, routines", [
    ("loop,builtin,solve", ["pure Python", "max", "solve"]), ("module", ["statistics.mean", "sha256"]),
    ("counter,map,digitize", ["Counter", "map", "digitize"])])
def test_pythons_own_work_is_named(meshmul, kind, routines):
    places = python_record(meshmul, kind, 64)["uncounted"]
    for routine in routines:
        ending = f"{routine} at line {line_of(KINDS, routine)} of kinds.py"
        assert any(place.endswith(ending) for place in places), places
