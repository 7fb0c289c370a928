"""Settings in braces, in the names and the texts of input and expect."""
import json

import pytest

COPY = r"""
#include <mpi.h>
#include <stdio.h>
int main(int argc, char** argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  FILE* out = rank > 0 ? NULL : argc > 1 ? fopen(argv[1], "wb") : stdout;
  for (int byte; out && (byte = getchar()) != EOF;) putc(byte, out);
  if (out) fflush(out);
  return MPI_Finalize();
}
"""


@pytest.fixture(autouse=True)
def copy_program(meshmul):
    meshmul.write("copy.c", COPY)


def what_it_reads(meshmul, data):
    (meshmul.folder / "in").write_bytes(data)
    meshmul("mpi", "-p", 2, "-n", 12, "--param", "chunk=n/4", "--compute", "free", "--input", "in",
            "--", "copy.c", "out")
    return (meshmul.folder / "out").read_bytes()


def sweep(meshmul, *flags, status=0):
    done = meshmul("sweep", *flags, "--compute", "free", "--json", "--out", "results", status=status)
    return {row["n"]: row for row in map(json.loads, done.stdout.splitlines())}


def test_settings_are_placed_in_the_text_and_other_braces_stay(meshmul):
    assert what_it_reads(meshmul, b'{n} {p} {chunk}\r\n{"n": {{n}}} {} {other} {n') == \
        b'12 2 3\r\n{"n": {12}} {} {other} {n'


def test_binary_input_stays_as_it_is(meshmul):
    data = b"{n}" + b"7" * 100_000 + bytes(range(256)) + b"{p}"
    assert what_it_reads(meshmul, data) == data


def test_a_large_input_arrives_whole(meshmul):
    numbers = b"1.5 {2} " * 2_500_000
    assert what_it_reads(meshmul, b"{n}\n" + numbers + b"{p}") == b"12\n" + numbers + b"2"


def test_a_pipe_is_left_to_the_program(meshmul):
    done = meshmul("mpi", "-p", 1, "-n", 3, "--compute", "free", "--input", "/dev/stdin", "--", "copy.c", input="{n}\n")
    assert done.stdout.startswith("{n}\n")


def test_a_single_run_takes_the_files_of_its_n(meshmul):
    meshmul.write("in4.txt", "order 4\n")
    meshmul.write("want4.txt", "order {n}\n")
    record = meshmul.json("mpi", "-p", 2, "-n", 4, "--compute", "free", "--input", "in{n}.txt",
                          "--expect", "want{n}.txt", "--", "copy.c")
    assert (record["status"], record["input"], record["expect"]) == ("ok", "in4.txt", "want4.txt")


@pytest.mark.parametrize("flags, said", [
    (["--input", "in{n}.txt"], "give -"), (["--input", "text.txt"], "{n} in text.txt has no value"),
    (["--expect", "text.txt"], "{n} in text.txt has no value"), (["-n", 5, "--input", "in{n}.txt"], "in5.txt"),
    (["-n", 4, "--input", "in{n}.txt", "--trace", "in4.txt"], "would overwrite")])
def test_refusals(meshmul, flags, said):
    meshmul.write("text.txt", "{n}\n")
    meshmul.write("in4.txt", "4\n")
    assert said in meshmul.refusal("mpi", "-p", 1, "--compute", "free", *flags, "--", "copy.c")


def test_a_stored_row_depends_on_the_file_of_its_own_n(meshmul):
    meshmul.write("want.txt", "order {n}\n")
    for n in 4, 8:
        meshmul.write(f"in{n}.txt", f"order {n}\n")
    flags = ["--program", "copy.c", "-p", 2, "-n", "4,8", "--input", "in{n}.txt", "--expect", "want.txt"]
    before = sweep(meshmul, *flags)
    meshmul.write("in8.txt", "order 9\n")
    after = sweep(meshmul, *flags, status=1)
    assert after[4] == before[4] and before[8]["status"] == "ok"
    assert after[8]["status"] == "failed" and "order 8" in after[8]["reason"] and "order 9" in after[8]["reason"]


def test_an_experiment_file_finds_the_files_beside_it(meshmul):
    meshmul.write("class/in.txt", "{n} by {p}\n")
    for n, order in (4, 4), (8, 7):
        meshmul.write(f"class/want{n}.txt", f"{order} by 2\n")
    meshmul.write("class/marks.json", dict(program="../copy.c", n=[4, 8], p=2, input="in.txt", expect="want{n}.txt"))
    rows = sweep(meshmul, "class/marks.json", status=1)
    assert (rows[4]["status"], rows[8]["status"]) == ("ok", "failed") and "8 by 2" in rows[8]["reason"]
