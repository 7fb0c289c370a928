"""Regions, phases and explanations of users' programs. The programs are in tests/mpi/timers.c."""

import json

import pytest
from mpi_programs import MESSAGE, T_FLOP, T_S, T_W, line_of, record_of
from pytest import approx

BROADCAST, BARRIER = 2 * MESSAGE, 2 * T_S  # on four ranks
FIRST, SECOND, THIRD = (line_of("timers.c", name) for name in ("first", "second", "third"))


@pytest.fixture
def scene(meshmul, built):
    def record(name, **settings):
        result = record_of(meshmul, built("timers.c"), name, **dict(p=4, topology="full") | settings)
        if result["status"] == "ok":
            path = result["path"]
            counted = path["startups"] * T_S + path["words"] * T_W + path["flops"] * T_FLOP + path["other"]
            assert counted == approx(result["time"]) == sum(result["phases"].values())
        return result
    return record


@pytest.mark.parametrize("name", ["all-time", "one-times"])
def test_timers_cut_the_run_into_phases(scene, name):
    whole = scene(name)
    kernel = {f"lines {FIRST}-{SECOND}": BROADCAST, f"lines {SECOND}-{THIRD}": 4000 * T_FLOP + BARRIER}
    assert whole["stretches"] == approx(kernel)
    assert list(whole["phases"]) == [f"before line {FIRST}", *kernel, f"after line {THIRD}"]

    timed = scene(name, region="timers", serial="10000*t_flop")
    assert timed["phases"] == approx(kernel) and timed["flops"] == 10_000
    assert (timed["messages"], timed["words"]) == (3 + 8, 300)
    assert [timed["path"][term] for term in ("startups", "words", "flops", "other")] == [4, 200, 4000, 0]
    assert timed["speedup"] == approx(10_000 * T_FLOP / timed["time"]) == 4 * timed["efficiency"]

    one = scene(name, region=f"{FIRST}-{SECOND}")
    assert (one["time"], one["messages"], one["speedup"]) == (approx(BROADCAST), 3, None)


def test_a_region_has_its_own_times_of_communicating_and_idling(scene):
    # In each of three turns, three messages occupy two of the four ranks each, and then all compute.
    marked = scene("marked")
    assert marked["comm_time"] == approx(3 * 3 * 2 * MESSAGE / 4) and marked["compute_time"] == approx(1500 * T_FLOP)
    assert marked["idle_time"] == approx(3 * BROADCAST - marked["comm_time"])
    assert scene("marked", region="all")["comm_time"] == approx(3 * marked["comm_time"])


@pytest.mark.parametrize("name", ["all-time", "one-times"])
def test_a_rank_without_timers_communicates_within_those_of_another(scene, name):
    assert scene(name, region=f"{FIRST}-{SECOND}")["comm_time"] == approx(3 * 2 * MESSAGE / 4)


def test_the_region_is_what_the_program_prints(meshmul, built):
    printed, record = meshmul("mpi", "-p", 6, "--topology", "ring", "--region", "timers", "--json", "--",
                              built("timers.c"), "one-times").stdout.splitlines()
    assert json.loads(record)["time"] == approx(sum(map(float, printed.split())), rel=1e-12)


def test_marks_choose_the_region_and_name_the_phases(scene):
    marked = scene("marked")
    assert marked["phases"] == approx({"send": 3 * BROADCAST, "work": 1500 * T_FLOP}) and marked["messages"] == 9
    assert scene("marked", region="prepare")["time"] == approx(6 * BROADCAST)
    assert scene("marked", region="all")["time"] == approx(9 * BROADCAST + 1500 * T_FLOP)
    assert "'prepare', 'send', 'work'" in scene("marked", region="sned", status=1)["reason"]
    assert "MPI_Wtime" in scene("marked", region="timers", status=1)["reason"]


def test_work_outside_the_region_is_only_waited_for(scene):
    record = scene("late-root", region="timers")
    assert record["time"] == approx(1e6 * T_FLOP + BROADCAST) and record["path"]["flops"] == 0
    assert record["phases"]["waiting for ranks outside the region"] == approx(1e6 * T_FLOP)


def test_flops_that_are_not_the_products_are_said(scene):
    record = scene("all-time", algorithm="fox", n=100)
    assert record["speedup"] == approx(2 * 100**3 * T_FLOP / record["time"])
    assert any("10,000 flops" in text and "2,000,000" in text for text in record["notices"])


def test_explain_names_the_call_and_the_line(meshmul, built):
    text = meshmul("explain", "-p", 8, "--topology", "full", "--", built("timers.c"), "master").stdout
    # Seven messages of 11 µs, and then 23 µs of work.
    assert f"77% is rank 0 sending to each rank in turn, in MPI_Send at line {line_of('timers.c', 'deal')}" in text
    assert f"23% is rank 0 computing as declared at line {line_of('timers.c', 'work')}" in text


def test_one_execution_gives_the_report_and_the_trace(meshmul, built):
    done = meshmul("mpi", "-p", 4, "--report", "run.html", "--trace", "run.json", "--", built("timers.c"), "master")
    assert done.stdout.count("hello") == 1 and (meshmul.folder / "runs.txt").read_text() == "ran\n"
    assert all("MPI_Send" in (meshmul.folder / name).read_text() for name in ("run.html", "run.json"))


def test_a_deadlock_is_drawn_as_far_as_it_went(meshmul, built):
    meshmul("mpi", "-p", 4, "--report", "run.html", "--trace", "run.json", "--", built("scenes.c"), "late-deadlock",
            status=1)
    assert "MPI_Barrier" in (meshmul.folder / "run.json").read_text()
    assert "MPI_Recv" in (meshmul.folder / "run.html").read_text()
