"""Users' programs with dummy buffers, on many ranks, and with more events than a run keeps."""
import math
import subprocess

import pytest
from conftest import ROOT
from formula_text import value_of
from mpi_programs import MESSAGE, SOURCES, T_FLOP, T_S, T_W, record_of, under_open_mpi
from pytest import approx

FREE = dict(topology="full", network="ideal")
CAPS = ROOT / "experiments" / "examples" / "caps.c"


@pytest.fixture
def skeletons(built):
    return built("skeletons.c", "meshmul")


def printed(meshmul, ranks, *program):
    return meshmul("mpi", "-p", ranks, "--json", "--", *program).stdout.splitlines()[:-1]


@pytest.mark.parametrize("settings", [
    dict(p=6), dict(p=11, alltoall="bruck", allgather="bruck", allreduce="ring", broadcast="scatter"),
    dict(p=8, alltoall="hypercube", allgather="ring", reduce_scatter="ring", compute="counted"),
], ids=str)
def test_dummy_buffers_cost_what_real_ones_do(meshmul, skeletons, settings):
    real, dummy = (record_of(meshmul, skeletons, scene, **settings) for scene in ("real", "dummy"))
    for field in "time", "messages", "words", "path", "collectives":
        assert dummy[field] == real[field]


def test_dummy_buffers_are_timed_but_not_copied_or_checked(meshmul, skeletons):
    record = record_of(meshmul, skeletons, "gigabytes", p=64, **FREE)
    assert (record["time"], record["words"]) == (approx(2 * T_S + (1e9 + 1) * T_W, rel=1e-12), 64 * (1e9 + 1))
    assert printed(meshmul, 2, skeletons, "gigabytes") == ["5"]


def test_real_variables_travel_beside_dummy_data(meshmul, skeletons):
    assert printed(meshmul, 2, skeletons, "header") == ["42 42"]


@pytest.mark.parametrize("options, all_to_all", [
    ([], 0), ([], 1), (["--allgather", "ring", "--broadcast", "scatter"], 0), (["--allgather", "bruck"], 0),
], ids=str)
def test_real_data_passes_through_members_with_dummy_buffers(meshmul, skeletons, options, all_to_all):
    run = meshmul("mpi", "-p", 7, "--json", *options, "--", skeletons, "mixed", all_to_all)
    assert run.stdout.splitlines()[:-1] == ["100 106 102"] * 4


def test_an_all_to_all_that_would_lose_real_data_is_refused(meshmul, skeletons):
    run = meshmul("mpi", "-p", 7, "--alltoall", "bruck", "--", skeletons, "mixed", 1, status=1)
    assert "give dummies on all ranks or on none" in run.stderr


def test_under_open_mpi_a_dummy_buffer_is_ordinary_memory(meshmul, built):
    assert under_open_mpi(meshmul, 2, built("skeletons.c", "mpi"), "ordinary") == "1\n"


def test_65536_ranks(meshmul, skeletons):
    done = meshmul("mpi", "-p", 65536, *meshmul.flags(**FREE), "--", skeletons, "square", 256).stdout
    assert done.splitlines()[0] == str(sum(range(0, 65536, 256)))
    # A broadcast and a reduction of one word, each in 8 rounds. One row less than the other has it.
    assert "160.16 µs" in done and f"{256 * 255 + 255:,}, carrying" in done


def test_more_ranks_than_memory_are_refused(meshmul, skeletons):
    refusal = meshmul.refusal("mpi", "-p", 2 ** 24, "--", skeletons, "square", 4096)
    assert "of memory" in refusal and "fewer ranks" in refusal


def test_a_stack_overflow_is_found_on_the_last_of_many_ranks(meshmul, skeletons):
    record_of(meshmul, skeletons, "deep", 7000, p=300)
    assert record_of(meshmul, skeletons, "deep", 9000, p=300, status=1)["mistakes"][0]["kind"] == "stack overflow"


@pytest.mark.parametrize("flags", [[], ["-DTHREAD_LOCAL"]], ids=str)
def test_every_rank_has_a_whole_program_to_itself(meshmul, flags):
    meshmul("c++", *flags, SOURCES / "copies.cpp", "-o", "copies")
    assert sorted(printed(meshmul, 70, "./copies")) == sorted(f"rank {rank} {(rank - 1) % 70}" for rank in range(70))
    if flags:
        assert "thread-local variables" in meshmul.refusal("mpi", "-p", 8193, "--", "./copies")


def test_a_stripped_library_has_its_variables_on_every_rank(meshmul):
    meshmul.write("count.c", "int count(void) { static int calls; return ++calls; }\n")
    subprocess.run("cc -fPIC -c count.c && strip --strip-unneeded count.o", shell=True, check=True, cwd=meshmul.folder)
    meshmul.write("main.c", '#include <mpi.h>\n#include <stdio.h>\nint count(void);\n'
                  'int main(int c, char** v) { MPI_Init(&c, &v); printf("%d\\n", count()); return MPI_Finalize(); }\n')
    meshmul("cc", "main.c", "count.o", "-o", "counts")
    assert printed(meshmul, 70, "./counts") == 70 * ["1"]


def test_a_program_without_variables_still_ends_on_every_rank(meshmul):
    source = meshmul.write("ends.c", '#include <mpi.h>\n#include <stdio.h>\n#include <stdlib.h>\n'
                           'void end(void) { puts("end"); }\n'
                           'int main(int c, char** v) { MPI_Init(&c, &v); atexit(end);\n'
                           '  while (c-- > 0) MPI_Barrier(MPI_COMM_WORLD);\n  return MPI_Finalize(); }\n')
    assert printed(meshmul, 70, source) == 70 * ["end"]


def test_waitany_follows_a_list_that_the_program_packs(meshmul, skeletons):
    assert printed(meshmul, 8, skeletons, "any", 0) == ["7 6 5 4 3 2 1 "]
    # All have come, and the list is 1 4 7 3 6 2 5. The first is taken, and the last takes its place.
    assert printed(meshmul, 8, skeletons, "any", 1) == ["1 5 2 6 3 7 4 "]
    assert printed(meshmul, 5, skeletons, "front", 0) == ["1 4 2 3"]
    assert "has been freed" in record_of(meshmul, skeletons, "front", 1, p=5, status=1)["reason"]


def without_rounding(value):
    if isinstance(value, dict):
        return {key: without_rounding(part) for key, part in value.items() if key != "wall_seconds"}
    if isinstance(value, list):
        return [without_rounding(part) for part in value]
    return approx(value, rel=1e-9, abs=1e-15) if isinstance(value, float) else value


@pytest.mark.parametrize("scene, region, thirds", [
    ("phases", {}, 1), ("phases", {"region": "all"}, 3), ("timers", {}, 3), ("timers", {"region": "timers"}, 1),
], ids=str)
def test_a_run_that_drops_events_says_what_one_that_keeps_them_does(meshmul, skeletons, scene, region, thirds):
    steps = 1000  # 16 ranks then have 96,000 events
    words = ["-p", 16, "--topology", "full", *meshmul.flags(**region), "--", skeletons, scene, steps]
    folded = meshmul.json("mpi", *words)
    assert folded["time"] == approx(thirds * steps * (3000 * T_FLOP + MESSAGE), rel=1e-10)
    assert folded["path"]["startups"] == thirds * steps
    kept = without_rounding(meshmul.json("mpi", "--trace", "trace.json", *words))
    assert {field: folded[field] for field in kept} == kept


def test_a_long_path_is_split_by_the_timers_of_each_rank_on_it(meshmul, skeletons):
    words = ["-p", 16, "--topology", "full", "--", skeletons, "own timers", 1600]
    phases = meshmul.json("mpi", *words)["phases"]
    assert len(phases) >= 4 and phases == approx(meshmul.json("mpi", "--trace", "trace.json", *words)["phases"])


@pytest.mark.parametrize("p, depth", [(1, 0), (7, 2), (49, 1)])
def test_caps(meshmul, p, depth):
    n, base, levels = 49 * 16, 49, round(math.log(p, 7))
    # Step by step: 15 additions of a rank's share of a quarter, and 6 messages of two shares and 6 of one.
    time, side, ranks, turns = 0, n, p, 1
    while side > base:
        share = side ** 2 / 4 / ranks
        time += turns * 15 * share * T_FLOP
        if turns == 7 ** depth and ranks > 1:
            time += turns * (12 * T_S + 18 * share * T_W)
            ranks //= 7
        else:
            turns *= 7
        side /= 2
    time += turns * 2 * base ** 3 * T_FLOP
    record = record_of(meshmul, CAPS, n, base, depth, p=p, **FREE)
    assert record["time"] == approx(time, rel=1e-12) and record["messages"] == 7 ** depth * 12 * levels * p
    formula = CAPS.read_text().split("T = ")[1].split("*/")[0].replace("\n *", "")
    assert value_of(formula, n=n, p=p, base=base, depth=depth, t_s=T_S, t_w=T_W, t_flop=T_FLOP) == approx(time)


def test_caps_builds_for_open_mpi_and_refuses_other_ranks(meshmul):
    headers = meshmul.program.parent / "resources" / "mpi"
    subprocess.run(["mpicc", "-Wall", "-Wextra", "-Werror", "-I", headers, CAPS, "-o", meshmul.folder / "caps", "-lm"],
                   check=True)
    under_open_mpi(meshmul, 7, "./caps", 28, 7)
    assert meshmul("mpi", "-p", 8, "--", CAPS, 28, 7, status=1).stderr.startswith("usage: caps N")
