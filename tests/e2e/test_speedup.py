"""A speedup is the time of a serial baseline over the time of the run."""
import pytest
from pytest import approx
from sweeping import column, journal_lines, sweep

T_FLOP = 1e-9

# It multiplies n numbers. Unless they are SHARED out, every rank does all of that.
PROGRAM = """#include <mpi.h>
#include <stdlib.h>
int main(int count, char** words) {
  static double x[100000];
  int p, n = atoi(words[1]);
  MPI_Init(&count, &words);
  MPI_Comm_size(MPI_COMM_WORLD, &p);
  if (p == 1) { ALONE; }
  for (int i = 0; i < (SHARED ? n / p : n); ++i) x[i] *= x[i];
  return MPI_Finalize();
}
"""


def program(meshmul, shared=1, alone=""):
    meshmul.write("work.c", PROGRAM.replace("SHARED", str(shared)).replace("ALONE", alone))
    return "work.c {n}"


@pytest.mark.parametrize("shared, speedups", [(0, [1, 1]), (1, [2, 4])])
@pytest.mark.parametrize("n", ["8000", "1000*p"])
def test_a_sweep_runs_the_same_problem_on_one_processor(meshmul, shared, speedups, n):
    arguments = "--program", program(meshmul, shared), "-n", n, "-p", "2,4"
    rows = sweep(meshmul, *arguments)
    assert column(rows, "p") == [2, 4] and column(rows, "speedup") == approx(speedups)
    assert column(rows, "serial_time") == approx([row["n"] * T_FLOP for row in rows])
    attempts = journal_lines(meshmul)
    assert "over the same program at p = 1" in meshmul("sweep", *arguments, "--out", "out").stdout
    assert journal_lines(meshmul) == attempts
    assert "speedup over the same program" in meshmul("report", "out", "--table", "markdown").stdout


def test_the_serial_formula_comes_first_and_then_the_product(meshmul):
    run = "mpi", "-p", 4, "-n", 20, "--", *program(meshmul).split()
    assert meshmul.json(*run)["speedup"] is None and "--serial" in meshmul(*run).stdout
    time = 5 * T_FLOP
    for flags, serial_time, name in [(["-a", "fox"], 2 * 20**3 * T_FLOP, "the product"),
                                     (["-a", "fox", "--serial", "n*t_flop"], 20 * T_FLOP, "n*t_flop"),
                                     (["--serial", "1us"], 1e-6, "1us")]:
        record = meshmul.json("mpi", *flags, *run[1:])
        assert (record["speedup"], record["efficiency"]) == approx((serial_time / time, serial_time / time / 4))
        assert name in record["baseline"]
    record = meshmul.run(algorithm="fox", n=64, p=1, serial="7*2*(n/2)^3*t_flop")
    assert record["speedup"] == approx(7 / 8)


def test_free_computation_has_no_speedup(meshmul):
    meshmul.write("wait.c", "#include <mpi.h>\nint main() { MPI_Init(0, 0); MPI_Barrier(MPI_COMM_WORLD); "
                            "return MPI_Finalize(); }")
    assert meshmul.json("mpi", "-p", 4, "-n", 64, "-a", "fox", "--compute", "free", "--", "wait.c")["speedup"] is None


@pytest.mark.parametrize("alone, reason", [("return 3", "status 3"), ("n = 0", "no time"), ("n = 1", "small part")])
def test_a_program_that_needs_partners_has_no_baseline(meshmul, alone, reason):
    [row] = sweep(meshmul, "--program", program(meshmul, alone=alone), "-n", 8000, "-p", 2)
    assert row["status"] == "ok" and row["speedup"] is None and reason in str(row["notices"])


def test_a_master_without_workers_is_no_baseline(meshmul):
    meshmul.write("master.c", """#include <meshmul.h>
        int main() {
          int rank, p;
          MPI_Init(0, 0);
          MPI_Comm_rank(MPI_COMM_WORLD, &rank);
          MPI_Comm_size(MPI_COMM_WORLD, &p);
          meshmul_flops(rank == 0 ? 1000 : 32000 / (p - 1));
          return MPI_Finalize();
        }""")
    assert column(sweep(meshmul, "--program", "master.c", "-p", "2,17,129"), "speedup") == [None] * 3


def test_a_baseline_that_never_ends_is_stopped(meshmul):
    [row] = sweep(meshmul, "--program", program(meshmul, alone="for (;;);"), "-n", 8000, "-p", 2, "--timeout", 2)
    assert row["status"] == "ok" and "timed out" in str(row["notices"])


@pytest.mark.parametrize("serial, reason", [("2*n^3", "no time"), ("n*t_flop", "-n"), ("x*t_flop", "x")])
def test_a_serial_formula_that_is_no_time_is_refused(meshmul, serial, reason):
    program(meshmul)
    assert reason in meshmul.refusal("mpi", "-p", 2, "--serial", serial, "--", "work.c", 8)
