"""Sweeps of users' programs: their input, output and parameters, and marking a class."""
import csv
import shutil
import subprocess

from conftest import ROOT
from pytest import approx
from sweeping import column, records, started, sweep, wait_until

PROGRAM = """#include <meshmul.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char** argv) {
  int rank, number = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) { %s }
  MPI_Finalize();
  return 0;
}
"""
READS = PROGRAM % 'if (scanf("%d", &number) != 1) number = -1; printf("got %d\\n", number); meshmul_flops(abs(number));'


def outputs(meshmul, rows):
    return [(meshmul.folder / "out" / row["output"]).read_text() for row in rows]


def test_every_point_gets_the_same_input_and_keeps_its_output(meshmul):
    meshmul.write("reads.c", READS)
    flags = ["-p", "1,2,3", "--program", "reads.c"]
    rows = sweep(meshmul, *flags, input="100000\n")
    assert outputs(meshmul, rows) == ["got 100000\n"] * 3 and column(rows, "time") == approx([1e-4] * 3)
    with open(meshmul.write("seven.txt", "7")) as file:
        assert outputs(meshmul, sweep(meshmul, *flags, stdin=file)) == ["got 7\n"] * 3
    assert outputs(meshmul, sweep(meshmul, *flags, "--input", "seven.txt", "--overwrite", input="8")) == ["got 7\n"] * 3
    assert sweep(meshmul, *flags, "--overwrite", stdin=subprocess.DEVNULL)[0]["time"] == approx(1e-9)


def test_a_slow_pipe_is_waited_for_only_by_a_program_that_reads(meshmul):
    meshmul.write("quiet.c", PROGRAM % "")
    with started(meshmul, "sweep", "-p", "1,2", "--program", "quiet.c", stdin=subprocess.PIPE) as process:
        assert process.wait(120) == 0
    meshmul.write("reads.c", READS)
    with started(meshmul, "sweep", "-p", "1,2", "--program", "reads.c", "--out", "out",
                 stdin=subprocess.PIPE) as process:
        wait_until(lambda: list(meshmul.folder.glob("out/runs/*/output.txt")))
        process.communicate("42", timeout=120)
    assert outputs(meshmul, records(meshmul)) == ["got 42\n"] * 2


def test_parameters_are_swept_by_name_and_used_in_formulas(meshmul):
    meshmul.write("chunks.c", PROGRAM % "meshmul_flops(atof(argv[1]) * atof(argv[2]));")
    rows = sweep(meshmul, "-p", 1, "-n", 10, "--param", "chunk=1..4:x2", "--formula", "mine=n*chunk*t_flop",
                 "--program", "chunks.c {n} {chunk}")
    assert column(rows, "parameters") == [{"chunk": 1}, {"chunk": 2}, {"chunk": 4}]
    assert column(rows, "time") == [row["formulas"]["mine"] for row in rows] == approx([1e-8, 2e-8, 4e-8])
    with open(meshmul.folder / "out/results.csv") as table:
        assert column(list(csv.DictReader(table)), "parameters.chunk") == ["1", "2", "4"]

    meshmul.write("e.json", {"p": 1, "n": 10, "program": "chunks.c {n} {chunk}", "parameters": {"chunk": [1, 2, 4]},
                             "formulas": {"mine": "n*chunk*t_flop"}})
    assert sweep(meshmul, "e.json") == rows
    assert "name of a setting" in meshmul.refusal("mpi", "-p", 1, "--param", "seed=1", "--", "chunks.c")
    assert "no program" in meshmul.refusal("run", "-a", "fox", "-n", 1, "-p", 1, "--param", "chunk=1")


def test_a_timed_sweep_takes_its_speedup_from_one_processor(meshmul):
    meshmul.write("busy.c", PROGRAM % "for (volatile int i = 0; i < atoi(argv[1]); ++i);")
    rows = sweep(meshmul, "-p", "2,1", "-n", "1000,50000", "--compute", "timed", "--program", "busy.c {n}")
    serial = {row["n"]: row["time"] for row in rows if row["p"] == 1}
    assert column(rows, "speedup") == approx([serial[row["n"]] / row["time"] for row in rows])
    assert column(rows, "efficiency") == approx([row["speedup"] / row["p"] for row in rows])


def test_a_class_is_marked_file_by_file(meshmul):
    right = 'printf("took %g s\\nn = %s\\nanswer: 0.3333333\\n", MPI_Wtime(), argv[1]);'
    for name, body in {"ada": right + 'fclose(fopen("notes", "w")); fputs("lost", fopen(argv[2], "w"));',
                       "broken": "this is not C", "endless": 'puts("so far"); fflush(stdout); for (;;);',
                       "crash": "abort();", "wrong": right.replace("0.333", "0.335"), "zed": right}.items():
        meshmul.write(f"handed in/{name}.c", PROGRAM % body)
    data, _ = meshmul.write("data.txt", "mine"), meshmul.write("answer.txt", "n = 8\nanswer: 0.33333333333\n")
    rows = sweep(meshmul, "--program", "'handed in'/*.c {n} data.txt", "--expect", "answer.txt", "-n", 8, "-p", 2,
                 "--timeout", 6, status=1)
    marks = {row["program"].split("/")[1].split(".")[0]: row for row in rows}
    assert [name for name, row in marks.items() if row["status"] == "ok"] == ["ada", "zed"] and len(marks) == 6
    assert "error" in marks["broken"]["reason"] and "timed out" in marks["endless"]["reason"]
    assert "line 2 of answer.txt" in marks["wrong"]["reason"] and "0.3353333" in marks["wrong"]["reason"]
    assert outputs(meshmul, [marks["endless"]]) == ["so far\n"]
    assert [notes.parent.parent.name[:4] for notes in meshmul.folder.rglob("notes")] == ["ada-"]
    assert data.read_text() == "mine"


def test_one_run_is_marked_and_still_prints(meshmul):
    meshmul.write("reads.c", READS)
    meshmul.write("answer.txt", "got 5")
    assert "got 5\n" in meshmul("mpi", "-p", 1, "--expect", "answer.txt", "--", "reads.c", input="5").stdout
    assert "got 6" in meshmul("mpi", "-p", 1, "--expect", "answer.txt", "--", "reads.c", input="6", status=1).stderr
    assert "no file matches" in meshmul.refusal("sweep", "-p", 1, "--program", "nobody/*.c")


def test_a_marked_sweep_of_version_1_is_reported_and_resumes(meshmul):
    shutil.copytree(ROOT / "tests/fixtures/v1/marking", meshmul.folder / "marking")
    meshmul("report", "marking/results")
    assert "Marked in version 1" in (meshmul.folder / "marking/results/report.html").read_text()
    meshmul("sweep", "marking/experiment.json", "--out", "marking/results", status=1)
    wrong, right = records(meshmul, "marking/results")
    assert (wrong["status"], wrong["parameters"]) == ("failed", {"count": 1})
    assert right["time"] == right["formulas"]["mine"] == approx(10e-6 + 100 * 10e-9, rel=1e-9)
    assert (meshmul.folder / "marking/results" / right["output"]).read_text() == "got 100\n"
