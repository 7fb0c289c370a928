"""The files that a sweep's programs read and write."""
import subprocess
import sys

import pytest
from sweeping import column, journal_lines, sweep

# It sends as many words as the file says, and HEADER more.
READER = """#include <mpi.h>
#include <stdio.h>
#include "more.h"
int main(int count, char** words) {
  static double x[1000];
  int n = 0;
  MPI_Init(&count, &words);
  FILE* file = fopen(count > 1 ? words[1] : "data/size.txt", "r");
  if (file) fscanf(file, "%d", &n);
  MPI_Bcast(x, n + MORE, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  return MPI_Finalize();
}
"""

# Rank 0 leaves n in a file, and reads it back after a while.
WRITER = """#include <mpi.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
int main(int count, char** words) {
  static double x[1000];
  int rank, n = 0;
  MPI_Init(&count, &words);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    FILE* file = fopen(words[2], words[3]);
    fprintf(file, "%3s", words[1]);
    fclose(file);
    poll(NULL, 0, 300);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  fscanf(fopen(words[2], "r"), "%d", &n);
  MPI_Bcast(x, n, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  return MPI_Finalize();
}
"""


def words_and_runs(meshmul, *arguments):
    return sweep(meshmul, "-p", 2, *arguments)[0]["words"], len(journal_lines(meshmul))


@pytest.mark.parametrize("argument, flags", [
    ("", []), ("../{name}/data/size.txt", []), ("{folder}/data/size.txt", []), ("", ["--no-own-folder"]),
    ("data/size.txt", ["--own-folder"]),
])
def test_a_row_is_used_again_only_with_the_same_headers_and_data(meshmul, argument, flags):
    meshmul.write("reader.c", READER)
    meshmul.write("more.h", "#define MORE 1")
    arguments = "--program", "reader.c " + argument.format(folder=meshmul.folder, name=meshmul.folder.name), *flags
    assert words_and_runs(meshmul, *arguments) == (1, 1)
    meshmul.write("data/size.txt", "20")
    assert words_and_runs(meshmul, *arguments) == (21, 2)
    meshmul.write("data/unread.txt", "")
    assert words_and_runs(meshmul, *arguments) == (21, 2)
    meshmul.write("data/size.txt", "30")
    assert words_and_runs(meshmul, *arguments) == (31, 3)
    meshmul.write("more.h", "#define MORE 2")
    assert words_and_runs(meshmul, *arguments) == (32, 4)


def test_a_scripts_modules_and_listings_are_watched(meshmul):
    meshmul.write("code/main.py", "import glob\nfrom mpi4py import MPI\nfrom size import SIZE\n"
                                  "MPI.COMM_WORLD.Bcast(bytearray(8 * SIZE * len(glob.glob('parts/*'))))\n")
    meshmul.write("code/size.py", "SIZE = 10")
    meshmul.write("parts/a", "")
    arguments = "--program", f"{sys.executable} code/main.py"
    assert words_and_runs(meshmul, *arguments) == words_and_runs(meshmul, *arguments) == (10, 1)
    meshmul.write("code/size.py", "SIZE = 20")
    assert words_and_runs(meshmul, *arguments) == (20, 2)
    meshmul.write("parts/b", "")
    assert words_and_runs(meshmul, *arguments) == (40, 3)


@pytest.mark.parametrize("file, mode", [("new.txt", "w"), ("data/old.txt", "w"), ("data/old.txt", "r+")])
def test_points_write_their_own_files_and_never_the_users(meshmul, file, mode):
    meshmul.write("writer.c", WRITER)
    old = meshmul.write("data/old.txt", "999")
    rows = sweep(meshmul, "--program", f"writer.c {{n}} {file} {mode}", "-n", "10,500", "-p", 2, "--jobs", 2)
    assert column(rows, "words") == [10, 500]
    assert old.read_text() == "999" and not (meshmul.folder / "new.txt").exists()
    for row in rows:
        folder = (meshmul.folder / "out" / row["output"]).parent
        assert int((folder / "files" / file).read_text()) == row["n"]
        assert {path.name for path in folder.iterdir()} == {".meshmul-run", "output.txt", "files"}


@pytest.mark.parametrize("is_absolute, flags", [(True, []), (False, ["--no-own-folder"])])
def test_points_that_write_elsewhere_take_turns(meshmul, is_absolute, flags):
    meshmul.write("writer.c", WRITER)
    file = meshmul.folder / "shared.txt"
    rows = sweep(meshmul, "--program", f"writer.c {{n}} {file if is_absolute else file.name} w", "-n", "10,500",
                 "-p", 2, "--jobs", 2, *flags)
    assert column(rows, "words") == [10, 500] and int(file.read_text()) in (10, 500)


def test_overwrite_deletes_only_what_a_sweep_made(meshmul):
    meshmul.write("reader.c", READER)
    meshmul.write("more.h", "#define MORE 1")
    [first] = sweep(meshmul, "--program", "reader.c", "-p", 2)
    kept = meshmul.write("out/runs/job-0123456789abcdef/notes.txt", "mine")
    sweep(meshmul, "--program", "reader.c", "-p", 3, "--overwrite")
    assert kept.read_text() == "mine" and not (meshmul.folder / "out" / first["output"]).parent.exists()


def test_the_runs_for_a_formula_write_their_own_files_too(meshmul):
    meshmul.write("writer.c", WRITER.replace("300", "30").replace("x[1000]", "x[1 << 24]"))
    found = meshmul.json("analyze", "formula", "-p", 2, "-n", "100..500:+100", "--", "writer.c", "{n}", "new.txt", "w")
    assert found["words"] == "n" and not (meshmul.folder / "new.txt").exists()


def test_a_row_is_used_again_only_with_the_same_variables_that_its_program_names(meshmul, monkeypatch):
    meshmul.write("reader.c", READER.replace("MORE", 'atoi(getenv("WORDS"))'))
    meshmul.write("more.h", "#include <stdlib.h>")
    monkeypatch.setenv("WORDS", "5")
    assert words_and_runs(meshmul, "--program", "reader.c") == (5, 1)
    monkeypatch.setenv("UNRELATED", "1")
    assert words_and_runs(meshmul, "--program", "reader.c") == (5, 1)
    monkeypatch.setenv("WORDS", "7")
    assert words_and_runs(meshmul, "--program", "reader.c") == (7, 2)


def test_programs_that_are_timed_by_default_run_one_at_a_time(meshmul):
    meshmul.write("alone.c", """#include <mpi.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
int main(int count, char** words) {
  MPI_Init(&count, &words);
  int is_alone = mkdir(words[1], 0700) == 0;
  poll(NULL, 0, 500);
  rmdir(words[1]);
  MPI_Finalize();
  return !is_alone;
}
""")
    subprocess.run(["mpicc", "alone.c", "-o", "alone"], cwd=meshmul.folder, check=True)
    rows = sweep(meshmul, "-p", 1, "--t-s", "1us,2us", "--jobs", 2, "--own-folder",
                 "--program", f"./alone {meshmul.folder}/busy")
    assert column(rows, "compute") == ["timed", "timed"] and None not in column(rows, "time")
