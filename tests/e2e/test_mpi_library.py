"""Where ranks that share a process could differ from those of a real MPI."""
import resource
import subprocess

import pytest
from conftest import Meshmul
from mpi_programs import MESSAGE, SOURCES, T_S, T_W, line_of, record_of, under_open_mpi
from pytest import approx


def run(meshmul, ranks, *program, flags=(), **options):
    return meshmul("mpi", "-p", ranks, "--compute", "declared", *flags, "--json", "--", *program, **options)


def printed(*arguments, **options):
    return run(*arguments, **options).stdout.splitlines()[:-1]


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def scenes(built):
    return built("library.c", "meshmul")


@pytest.fixture(scope="module")
def own_process(tmp_path_factory):
    meshmul = Meshmul(tmp_path_factory.mktemp("own_process"))
    meshmul("c++", SOURCES / "own_process.cpp", "-o", "program")
    return meshmul.folder / "program"


@pytest.mark.parametrize("scene, ranks", [("output", 7), ("surroundings", 4), ("generators", 3), ("destructors", 3),
                                          ("library-exit", 4)])
def test_a_rank_has_what_a_process_has(meshmul, built, own_process, tmp_path_factory, scene, ranks):
    real = Meshmul(tmp_path_factory.mktemp("real"))
    expected = under_open_mpi(real, ranks, built("own_process.cpp", "mpi"), scene).splitlines()
    assert sorted(printed(meshmul, ranks, own_process, scene)) == sorted(expected) != []
    assert files_in(meshmul.folder) == files_in(real.folder)


def test_only_rank_0_has_the_standard_input(meshmul, own_process):
    assert sorted(printed(meshmul, 4, own_process, "input", input="5 6\n")) == [
        "rank 0 reads 5 -", "rank 0 reads 6 -", *["rank 1 reads -1 -"] * 2, *["rank 2 reads -1 -"] * 2,
        "rank 3 reads 7 -", "rank 3 reads 8 -"]


def test_an_exit_within_a_library_is_the_ranks_own(meshmul, scenes):
    errors = run(meshmul, 2, scenes, "errx", status=1).stderr
    assert f"{scenes.name}: rank 1 gives up" in errors and "ranks 0-1 ended with status 3" in errors


def test_predefined_handles_are_constants(meshmul, scenes):
    assert printed(meshmul, 2, scenes, "constants") == ["rank 0 of 2 and of 1, 1", "rank 1 of 2 and of 1, 1"]


@pytest.mark.parametrize("flags, end", [([], 1 + MESSAGE), (["--eager-bytes=800"], MESSAGE), (["--buffered"], 0)])
def test_detaching_waits_until_the_message_has_left(meshmul, scenes, flags, end):
    assert printed(meshmul, 2, scenes, "detach", flags=flags) == [f"{0:.9f} {end:.9f}"]


@pytest.mark.parametrize("way", ["get", "request", "fetch", "yield"])
def test_a_rank_that_polls_its_own_window_lets_time_pass(meshmul, scenes, way):
    *output, record = run(meshmul, 2, scenes, "flag", way, flags=["--timeout=100"]).stdout.splitlines()
    # The put is made a millisecond after the window's one exchange of addresses.
    assert T_S + T_W + 1e-3 <= float(output[0]) < 1.05e-3 and "as if waiting" in record


def test_many_updates_of_its_own_window_are_not_taken_for_polling(meshmul, scenes):
    assert printed(meshmul, 2, scenes, "tally") == ["1001000 in 0"]


def test_spinning_with_no_call_is_stopped(meshmul, scenes):
    errors = run(meshmul, 2, scenes, "flag", "spin", flags=["--timeout=200"], status=1).stderr
    assert f"rank 0 failed at line {line_of('library.c', 'spin')}" in errors and "call MPI_Win_sync" in errors


def test_resource_usage_is_simulated(meshmul, scenes):
    assert printed(meshmul, 1, scenes, "usage") == ["2.500000 2.5 2.5"]


def test_a_pair_travels_without_its_padding(meshmul, scenes):
    record = record_of(meshmul, scenes, "pairs", p=2, compute="declared")
    assert record["time"] == approx(T_S + 100 * (8 + 4) / 8 * T_W, rel=1e-9)


def test_untouched_zeros_take_little_memory(meshmul, scenes):
    assert int(printed(meshmul, 4, scenes, "calloc")[0]) < 256  # of 1,024 MiB


def test_with_little_memory_the_stacks_fit_or_are_refused(meshmul, scenes):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))

    assert len(printed(meshmul, 64, scenes, "constants", preexec_fn=limit)) == 64
    refusal = meshmul.refusal("mpi", "-p", 1024, "--", scenes, "constants", preexec_fn=limit)
    assert "address space" in refusal and "ulimit -v" in refusal


ASSERTS = "int main(int count, char** words) { assert(count == 9); return MPI_COMM_WORLD == MPI_COMM_NULL; }\n"


@pytest.mark.parametrize("headers", [("assert.h", "mpi.h"), ("mpi.h", "assert.h")])
def test_assert_survives_a_header_that_replaces_it(meshmul, headers):
    meshmul.write("later/mpi.h", "#include_next <mpi.h>\n#undef assert\n#define assert(claim) ((void)0)\n")
    meshmul.write("main.c", "".join(f"#include <{header}>\n" for header in headers) + ASSERTS)
    # A folder given with -I is searched after meshmul's and before SimGrid's.
    meshmul("cc", "-Ilater", "main.c", "-o", "checked")
    meshmul("cc", "-Ilater", "-DNDEBUG", "main.c", "-o", "unchecked")
    assert "count == 9" in run(meshmul, 1, "./checked", status=1).stderr
    run(meshmul, 1, "./unchecked")


def test_the_model_checkers_assert_works_in_a_program_from_smpicc(meshmul):
    meshmul.write("main.c", "#include <mpi.h>\n#undef assert\n#undef MC_assert\n"
                            "void MC_assert(int) __attribute__((weak));\n#define assert MC_assert\n" + ASSERTS)
    subprocess.run(["smpicc", "-g", "main.c", "-o", "main"], cwd=meshmul.folder, check=True)
    assert "in assert at line 6: the assertion is false" in run(meshmul, 1, "./main", status=1).stderr
    run(meshmul, 1, "./main", *"12345678")


@pytest.mark.parametrize("statement, links, why", [
    ("if (fork() == 0) _exit(7); wait(&got); got = WEXITSTATUS(got);", False, "calls fork"),
    ("count_up(3); MPI_Barrier(MPI_COMM_WORLD); got = count_up(4);", True, "shared library libcounter.so"),
])
def test_what_needs_processes_is_recorded_or_refused(meshmul, statement, links, why):
    meshmul.write("counter.c", "int count_up(int step) { static int sum; return sum += step; }\n")
    meshmul.write("main.c", "#include <mpi.h>\n#include <stdio.h>\n#include <sys/wait.h>\n#include <unistd.h>\n"
                            f"int count_up(int);\nint main() {{ int got; MPI_Init(0, 0); {statement}\n"
                            'printf("%d\\n", got); return MPI_Finalize(); }\n')
    subprocess.run(["cc", "-shared", "-fPIC", "counter.c", "-o", "libcounter.so"], cwd=meshmul.folder, check=True)
    library = [str(meshmul.folder / "libcounter.so")] * links
    *output, record = run(meshmul, 2, "main.c", flags=[f"--build-with={path}" for path in library]).stdout.splitlines()
    assert output == ["7", "7"] and why in record and "under Open MPI" in record
    meshmul("cc", "main.c", *library, "-o", "main")
    assert why in meshmul.refusal("mpi", "-p", 2, "--", "./main")


def test_a_shared_library_that_was_built_for_the_simulator_is_refused(meshmul):
    meshmul.write("part.c", "#include <mpi.h>\nint start(void) { return MPI_Init(0, 0); }\n")
    meshmul.write("main.c", "int start(void);\nint main() { return start(); }\n")
    meshmul("cc", "-shared", "part.c", "-o", "libpart.so")
    assert "libpart.so; link it statically" in meshmul.refusal("mpi", "-p", 2, "--build-with",
                                                               meshmul.folder / "libpart.so", "--", "main.c")


def test_a_name_that_is_only_mentioned_keeps_the_direct_route(meshmul):
    meshmul.write("main.c", '#include <mpi.h>\nint main() { puts("fork"); puts("MPI_Comm_spawn"); }\n')
    assert "Open MPI" not in run(meshmul, 1, "main.c").stdout
