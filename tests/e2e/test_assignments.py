"""Assignments as they are set: folders, data, files of answers, tests with points, a reference, and the marks."""
import json
import os
import shutil

import pytest
from conftest import ROOT
from marking import MARK, RIGHT, feedback, hand_in, points, program, sheet
from pytest import approx
from sweeping import column, records, sweep

T_S, T_W, T_FLOP = 10e-6, 10e-9, 1e-9

# The sum of 1..n, as n/p additions on each rank and then one word from each to rank 0.
SUM = "double sum = 0, other; const int n = atoi(argv[1]); for (int i = %s; i <= n; i += %s) sum += i;"
GATHER = """if (rank > 0) MPI_Send(&sum, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
  for (int from = 1; rank == 0 && from < p; ++from) {
    MPI_Recv(&other, 1, MPI_DOUBLE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    sum += other;
  }"""
PRINT = 'if (rank == 0) printf("sum = %.0f in %g s\\n", sum, MPI_Wtime());'
PARALLEL = SUM % ("rank + 1", "p") + GATHER + PRINT


def test_folders_are_built_by_make_cmake_or_from_their_sources(meshmul, monkeypatch):
    monkeypatch.setenv("PATH", "/usr/bin:" + os.environ["PATH"])
    main = "int half(void);\n" + program('if (rank == 0) printf("sum = %d\\n", 2 * half());')
    hand_in(meshmul)
    for name, text in {
        "make/main.c": main, "make/half.c": "int half(void) { return HALF; }", "make/main": "stale",
        "make/Makefile": "CC = mpicc\nCFLAGS = -DHALF=21\nrun: main\n\tmpirun -n 4 ./main\nmain: main.o half.o\n",
        "cmake/hw/main.c": main, "cmake/hw/half.c": "int half(void) { return 21; }",
        "cmake/hw/CMakeLists.txt": 'cmake_minimum_required(VERSION 3.16)\nproject(hw C)\nfind_package(MPI REQUIRED)\n'
                                   'include_directories("${MPI_C_INCLUDE_PATH}")\nadd_executable(hw main.c half.c)\n'
                                   'target_link_libraries(hw MPI::MPI_C)\n',
        "plain/src/main.c": main, "plain/src/half.c": '#include "half.h"\nint half(void) { return HALF; }',
        "plain/include/half.h": "#define HALF 21", "plain/generate.c": "int main(void) { return 0; }",
        "python/solve.py": "from mpi4py import MPI\nimport part\nif MPI.COMM_WORLD.rank == 0: print('sum =', part.SUM)",
        "python/part.py": "SUM = 42",
        "fortran/main.f90": "program main\nuse mpi\nuse part\ninteger e, r\ncall MPI_Init(e)\n"
                            "call MPI_Comm_rank(MPI_COMM_WORLD, r, e)\nif (r == 0) print *, 'sum =', total\n"
                            "call MPI_Finalize(e)\nend\n",
        "fortran/part.f90": "module part\ninteger, parameter :: total = 42\nend module\n",
        "fortran/Makefile": "main:\n\tmpif90 part.f90 main.f90 -o main\n",
        "broken/main.c": program("int x = ;"), "empty/report.txt": "no time",
    }.items():
        meshmul.write("class/" + name, text)
    before = sorted((meshmul.folder / "class").rglob("*"))
    sweep(meshmul, *MARK, status=1)
    assert points(meshmul) == {"make": 1, "cmake": 1, "plain": 1, "python": 1, "fortran": 1, "broken": 0, "empty": 0}
    assert "main.c:18:11: error" in feedback(meshmul, "broken") and "no source" in feedback(meshmul, "empty")
    assert sorted((meshmul.folder / "class").rglob("*")) == before
    assert meshmul("mpi", "-p", 2, "--", "class/make/").stdout.startswith("sum = 42\n")


def test_the_program_is_found_among_a_students_clutter(meshmul, monkeypatch):
    monkeypatch.setenv("PATH", "/usr/bin:" + os.environ["PATH"])
    hand_in(meshmul, old=RIGHT, report=RIGHT, built=RIGHT, tidy=RIGHT)
    for name, text in {
        "old/before/main.c": program(""), "old/before/Makefile": "main: main.c\n\tmpicc main.c -o main\n",
        "report/docs/Makefile": "report.pdf:\n\tfalse\n", "tidy/Makefile": "clean:\n\trm -f main\n",
        "built/bin/main": "stale", "built/main.d": "bin/main: /opt/homebrew/include/mpi.h\n",
        "built/Makefile": "bin/main: main.c | bin\n\tmpicc main.c -o $@\nbin:\n\tmkdir bin\n-include main.d\n",
        "python/main.py": "from mpi4py import MPI\nif MPI.COMM_WORLD.rank == 0: print('sum = 42')",
        "python/serial.c": "int main(void) { return 0; }", "loose.c": program(RIGHT),
    }.items():
        meshmul.write("class/" + name, text)
    assert "class/loose.c is not marked" in meshmul("sweep", *MARK, "--out", "out").stderr
    assert points(meshmul) == dict.fromkeys(["built", "old", "python", "report", "tidy"], 1)


def test_a_student_marks_from_within_the_folder_and_cannot_read_the_results_there(meshmul):
    doubles = """int k; fscanf(fopen(argv[1], "r"), "%d", &k); fprintf(fopen(argv[2], "w"), "%d\\n", 2 * k);"""
    logs = 'double x = k; for (int i = 0; i < k; ++i) x *= x; fprintf(fopen("log", "w"), "%g", MPI_Wtime() + (x < 0));'
    meshmul.write("course/solution.c", program(doubles + logs))
    for name, text in {"in3.txt": "21", "out.txt": "left by a trial"}.items():
        meshmul.write("course/" + name, text)
    meshmul.write("course/a.json", {"reference": "solution.c", "arguments": "in{n}.txt out.txt", "n": 3, "p": 1})
    home = meshmul.folder = meshmul.write("ann/main.c", program(doubles)).parent
    meshmul("sweep", "../course/a.json", "--", ".")
    assert points(meshmul, "results/a") == {"ann": 1}
    answer, = home.glob("results/a/runs/*/answer/out.txt")
    (home / "link").symlink_to(answer.relative_to(home))
    meshmul.write("main.c", program(f'system("cp {answer} out.txt || cp link out.txt");'))
    meshmul("sweep", "../course/a.json", "--", ".", status=1)
    assert answer.read_text() == "42\n" and "left by a trial" not in feedback(meshmul, "ann", "results/a")


def test_a_setting_chooses_among_several_executables(meshmul):
    for name in ("ring", "tree"):
        meshmul.write(f"both/{name}.c", program(f'puts("{name}");'))
    assert "ring and tree; choose one with --executable" in meshmul.refusal("mpi", "-p", 1, "--", "both")
    assert meshmul("mpi", "-p", 1, "--executable", "tree", "--", "both").stdout.startswith("tree\n")


def test_each_folder_is_built_once_and_runs_again_only_when_it_changes(meshmul):
    hand_in(meshmul, ann=RIGHT, bob=RIGHT)
    log = meshmul.folder / "builds"
    meshmul.write("class/ann/Makefile", f"main:\n\techo built >> {log}\n\tmpicc main.c -o main\n")
    sweep(meshmul, *MARK[:-1], "1,2,3", "--no-sandbox", out="open")
    assert log.read_text() == "built\n"
    (meshmul.folder / "class/ann/Makefile").unlink()
    sweep(meshmul, *MARK)
    hand_in(meshmul, bob='puts("sum = 41");')
    assert "1 reused, 1 failed" in meshmul("sweep", *MARK, "--out", "out", status=1).stdout
    assert points(meshmul) == {"ann": 1, "bob": 0}


def test_runs_get_the_data_and_their_files_are_compared(meshmul):
    reads = 'int k; fscanf(fopen("in.txt", "r"), "%d", &k); fclose(fopen("in.txt", "w"));'
    writes = 'FILE* f = fopen("output.txt", "w"); fprintf(f, "%d\\n", 2 * k); fclose(f);'
    hand_in(meshmul, right=reads + writes + 'puts("done"); fputs("done\\n", stderr);',
            wrong=reads + writes.replace("2 *", "3 *") + 'puts("done");', no_file='puts("done");',
            more=reads + writes.replace("%d", "%d\\nmore") + 'puts("done");',
            to_errors=reads + writes + 'fputs("done\\n", stderr);')
    for name, text in {"data/in.txt": "21", "class/right/in.txt": "1", "want/stdout": "done\n",
                       "want/output.txt": "42\r\n", "want/output.txt~": "41",
                       "class/no_file/output.txt": "42\n"}.items():
        meshmul.write(name, text)
    sweep(meshmul, "--program", "class/*/", "--data", "data", "--expect", "want", "-p", 1, status=1)
    assert points(meshmul) == {"right": 1, "wrong": 0, "no_file": 0, "more": 0, "to_errors": 0}
    assert "line 1 of output.txt is '42', and the program writes '63'" in feedback(meshmul, "wrong")
    assert "writes no file output.txt" in feedback(meshmul, "no_file")
    assert (meshmul.folder / "data/in.txt").read_text() == "21"


def test_a_single_run_keeps_the_files_that_it_wrote(meshmul):
    meshmul.write("data/in.txt", "21")
    meshmul.write("writer.c", program('fputs(argv[1], fopen("out.txt", "w"));'))
    for text, folder in (("first", "results/files"), ("second", "results/files-2")):
        assert f"are in {folder}\n" in meshmul("mpi", "-p", 1, "--data", "data", "--", "writer.c", text).stderr
    kept = {str(file.relative_to(meshmul.folder)): file.read_text() for file in meshmul.folder.glob("results/*/*")}
    assert kept == {"results/files/out.txt": "first", "results/files-2/out.txt": "second"}


def test_inputs_stay_paired_with_their_answers(meshmul):
    echo = 'int k; scanf("%d", &k); printf("%d\\n", 2 * k);'
    hand_in(meshmul, ann=echo, six='puts("6");', all='for (int i = 0; i < 20; ++i) printf("%d\\n", i);',
            timed=echo + 'printf("%f\\n", MPI_Wtime());')
    for k in (3, 5):
        meshmul.write(f"tests/in{k}", str(k))
        meshmul.write(f"tests/want{k}", str(2 * k))
    flags = ["--program", "class/*/", "-p", 1, "--expect", "tests/want3,tests/want5", "--input"]
    sweep(meshmul, *flags, "tests/in3,tests/in5", status=1)
    assert points(meshmul) == {"ann": 2, "six": 1, "all": 0, "timed": 2}
    sweep(meshmul, *flags, "tests/in3,tests/in5", "--strict", "--overwrite", status=1)
    assert points(meshmul) == {"ann": 2, "six": 1, "all": 0, "timed": 0}
    assert "same order" in meshmul.refusal("sweep", *flags, "tests/in3,tests/in5,tests/in3")


@pytest.fixture
def assignment(meshmul):
    hand_in(meshmul, ann=PARALLEL, bob=PARALLEL,
            twice=SUM % ("rank + 1", "p") + "for (int i = rank + 1; i <= n; i += p) sum += i; sum /= 2;"
            + GATHER + PRINT,
            printer="long n = atoi(argv[1]); meshmul_flops(n); double sum = n * (n + 1) / 2;"
                    "MPI_Barrier(MPI_COMM_WORLD);" + PRINT,
            alone=SUM % ("rank ? n + 1 : 1", "1") + GATHER + PRINT,
            silent=SUM % ("1", "1") + PRINT,
            wrong=SUM % ("rank + 2", "p") + GATHER + PRINT)
    meshmul.write("solution.c", program(PARALLEL))
    return {"program": "class/*/ {n}", "reference": "solution.c", "p": 2,
            "cases": [{"name": "small", "n": 10, "p": [1, 2], "points": 2},
                      {"name": "speed", "n": 100000, "speed_points": 10},
                      {"name": "bound", "n": 100000, "points": 0, "speed_points": 3, "max_time": "1.2*reference"},
                      {"name": "words", "n": 1000, "points": 4, "max_words": "p - 1"}]}


def test_a_reference_gives_the_answers_the_baseline_and_the_points_for_speed(meshmul, assignment):
    meshmul.write("a.json", assignment)
    printed = meshmul("sweep", "a.json", "--out", "out", status=1).stdout

    def time(flops):
        return flops * T_FLOP + T_S + T_W + T_FLOP
    share = round(10 * time(50000) / time(100001), 2)
    marks = {name: [float(cell) for cell in row.values()] for name, row in sheet(meshmul).items()}
    assert list(sheet(meshmul)["ann"]) == ["points", "small", "speed", "bound", "words"]
    assert marks == {"ann": [20, 2, 11, 3, 4], "bob": [20, 2, 11, 3, 4], "wrong": [0] * 5,
                     "twice": approx([3 + share, 2, 1 + share, 0, 0]),
                     **dict.fromkeys(["printer", "alone", "silent"], [3, 2, 1, 0, 0])}
    for student, words in {"printer": "the job takes at least", "alone": "one rank does all the work",
                           "silent": "sends no messages", "twice": "max_time is 1.2*reference",
                           "wrong": "'sum = 55 in {any} s', and the program prints 'sum = 54",
                           "ann": "Where the time goes"}.items():
        assert words in feedback(meshmul, student)
    assert "ann and bob tie for the most points, 20 of 20" in printed and "ann and bob tie as the fastest" in printed
    assert [line.split()[:2] for line in printed.splitlines()[4:7]] == [["=1", "ann"], ["=1", "bob"], ["3", "twice"]]
    large = {row["student"]: row for row in records(meshmul) if row["n"] == 100000}
    assert large["twice"]["speedup"] == approx(100000 * T_FLOP / time(100001)) and large["printer"]["speedup"] is None

    own = meshmul("sweep", "a.json", "--out", "own", "--gradescope", "results.json", "--", "class/twice", status=1)
    assert feedback(meshmul, "twice") in own.stdout
    results = json.loads((meshmul.folder / "results.json").read_text())
    assert results["score"] == approx(3 + share) and results["test_output_format"] == "text"
    assert column(results["tests"], "name", "max_score", "status") == [
        ("small", 2, "passed"), ("speed", 11, "failed"), ("bound", 3, "failed"), ("words", 4, "failed")]
    assert "one student" in meshmul.refusal("sweep", "a.json", "--gradescope", "results.json")


@pytest.mark.parametrize("change, words", [
    ({"reference": "class/wrong", "expect": "answer.txt"}, "the reference, at p = 1 in the test 'small', fails"),
    ({"reference": "nowhere.c"}, "cannot find the reference"),
    ({"region": "marked"}, "does not have the region"),
    ({"cases": [{"name": "a", "n": 1}, {"name": "a", "n": 2}]}, "two cases are named"),
    ({"cases": [{"name": "Points", "n": 1}]}, "a column of this name"),
    ({"cases": [{"n": 1, "points": -1}]}, "give a number from 0"),
    ({"cases": [{"n": 1, "max_time": "n/p"}]}, "no time"),
    ({"cases": [{"n": 1, "max_words": "2*canon"}]}, "canon"),
    ({"cases": [{"n": 4, "p": 3, "max_time": "cannon", "max_words": "rows"}]}, "the test 'test 1'"),
])
def test_an_assignment_that_cannot_be_marked_is_refused(meshmul, assignment, change, words):
    meshmul.write("a.json", {**assignment, "program": "class/ann {n}", **change})
    assert words in meshmul.refusal("sweep", "a.json", "--out", "out")
    assert not (meshmul.folder / "out/marks.csv").exists()


def test_a_test_needs_an_answer_and_speed_needs_a_yardstick(meshmul):
    hand_in(meshmul, ann=RIGHT)
    meshmul.write("a.json", {"program": "class/*/", "p": 1, "points": 1})
    assert "has no answer" in meshmul.refusal("sweep", "a.json")
    meshmul.write("a.json", {"program": "class/*/", "p": 1, "expect": "answer.txt", "speed_points": 1})
    assert "needs a reference" in meshmul.refusal("sweep", "a.json")


def test_the_sheet_says_who_is_timed_over_another_region(meshmul):
    marked = "MPI_Pcontrol(1); MPI_Barrier(MPI_COMM_WORLD); MPI_Pcontrol(0);" + RIGHT
    hand_in(meshmul, ann=marked, bob=marked, cyd=RIGHT)
    assert "cyd is timed over the whole run" in meshmul("sweep", *MARK, "--out", "out").stdout
    assert [row["note"] for row in sheet(meshmul).values()] == ["", "", "timed over the whole run"]


def test_students_have_distinct_names_that_stay_text(meshmul):
    hand_in(meshmul, **{"=1+1": RIGHT, "a b": RIGHT, "a10": RIGHT, "a2": RIGHT})
    sweep(meshmul, "--program", "class/*/main.c", *MARK[2:])
    assert list(sheet(meshmul)) == ["'=1+1", "a b", "a2", "a10"]


def test_folders_of_answers_and_results_are_no_students(meshmul):
    meshmul.write("ann/main.c", program(RIGHT))
    meshmul.write("want/stdout", "sum = 42")
    for _ in range(2):
        assert "want/ is not marked" in meshmul("sweep", "--program", "*/", "--expect", "want", "-p", 1).stderr
        assert points(meshmul, "results/sweep") == {"ann": 1}


def test_one_students_marks_do_not_replace_those_of_the_class(meshmul):
    hand_in(meshmul, ann=RIGHT, bob=RIGHT)
    meshmul.write("task.json", {"program": "class/*/", "expect": "answer.txt", "p": 2})
    meshmul("sweep", "task.json")
    assert "marks of 2 students" in meshmul.refusal("sweep", "task.json", "--", "class/ann")
    assert points(meshmul, "results/task") == {"ann": 1, "bob": 1}
    meshmul("sweep", "task.json", "--overwrite", "--", "class/ann")


def test_a_program_without_the_dashes_before_it_gets_that_advice(meshmul):
    meshmul.write("own.c", program(RIGHT))
    assert "come after --" in meshmul.refusal("mpi", "-p", 2, "own.c", 100)


def test_marks_that_were_edited_are_never_replaced(meshmul):
    hand_in(meshmul, ann=RIGHT, bob=RIGHT, cyd=RIGHT)
    sweep(meshmul, *MARK)
    note = meshmul.write("out/feedback/bob.txt", "Well done.")
    assert "bob.txt is not as a sweep left it" in meshmul.refusal("sweep", *MARK, "--out", "out", "--overwrite")
    for student in ("bob", "cyd"):
        shutil.rmtree(meshmul.folder / "class" / student)
    sweep(meshmul, *MARK)
    assert sorted(os.listdir(note.parent)) == ["ann.txt", "bob.txt"] and note.read_text() == "Well done."


def test_the_shipped_homework_gives_the_marks_that_the_formulas_do(meshmul):
    examples = ROOT / "experiments" / "examples"
    total = 144 * sum((i + k) * k for i in range(144) for k in range(144))
    assert (examples / "answer.txt").read_text() == f"sum of C = {total}\n"
    rows = sweep(meshmul, examples / "homework.json", "--network", "ideal")
    assert all(row["path"]["flops"] * row["p"] == 2 * row["n"]**3 for row in rows)

    def time(messages, n=128, p=64):
        return 2 * n**3 / p * T_FLOP + messages * (T_S + T_W * n * n / p)
    # At p = 64 Cannon has 16 messages on its path, Fox 31 and the ring 63. Only Cannon passes "few words".
    assert points(meshmul) == {"cannon": 10, "fox": round(7 + 2 * time(16) / time(31), 2),
                               "ring": round(7 + 2 * time(16) / time(63), 2)}
