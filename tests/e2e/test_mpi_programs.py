"""Users' own MPI programs, which are in tests/mpi."""
import json
import math

import pytest
from mpi_programs import MESSAGE, SOURCES, T_FLOP, T_S, T_W, line_of, record_of, under_open_mpi
from pytest import approx
from sweeping import records


@pytest.mark.parametrize("source, ranks", [("fox.c", 9), ("cannon.cpp", 4), ("homework.c", 6), ("corners.c", 4)])
def test_programs_print_the_same_under_open_mpi(meshmul, built, source, ranks):
    simulated = meshmul("mpi", "-p", ranks, "--json", "--", built(source), 12).stdout.splitlines()
    assert simulated[:-1] == under_open_mpi(meshmul, ranks, built(source, "mpi"), 12).splitlines() != []


@pytest.mark.parametrize("buffered", [False, True])
@pytest.mark.parametrize("p", [1, 2, 7, 8, 12])
def test_homework_works_unmodified(meshmul, built, p, buffered):
    assert record_of(meshmul, built("homework.c"), p=p, buffered=buffered)["status"] == "ok"


@pytest.mark.parametrize("source, settings", [
    ("fox.c", dict(p=25, n=80)),
    ("fox.c", dict(p=64, n=64, topology="hypercube", mapping="gray", t_h="2us")),
    ("fox.c", dict(p=16, n=64, noise=0.2, mapping="random", seed=3)),
    ("cannon.cpp", dict(p=64, n=128)),
    ("cannon.cpp", dict(p=1024, n=64, topology="hypercube")),
    ("cannon.cpp", dict(p=16, n=64, topology="mesh3d", network="ideal")),
    ("cannon.cpp", dict(p=16, n=64, overlap=True, network="ideal")),
    ("cannon.cpp", dict(p=16, n=64, overlap=True, ports="all")),
    ("cannon.cpp", dict(n=64, p=16, platform="slow-node")),
], ids=str)
def test_a_students_algorithm_takes_as_long_as_ours(meshmul, built, source, settings):
    settings = settings | dict(algorithm=source.split(".")[0])
    ours = meshmul.run(**settings)
    theirs = record_of(meshmul, built(source), "{n}", *["overlap"] * ours["overlap"], **settings)
    assert theirs["time"] == approx(ours["time"], rel=1e-9)
    assert [theirs[field] for field in ("messages", "words", "formulas")] == \
           [ours[field] for field in ("messages", "words", "formulas")]


@pytest.mark.parametrize("seed, topology, is_chaotic", [(1, "hypercube", False), (2, "torus2d", False),
                                                        (16, "ring", True), (63, "ring", True)])
def test_only_magnified_rounding_parts_a_students_algorithm_from_ours(meshmul, built, seed, topology, is_chaotic):
    """The two meet the same instants by other sums, as does a run whose t_w differs in its last bit."""
    settings = dict(algorithm="fox", n=128, p=64, topology=topology, mapping="random", seed=seed, t_s="1us",
                    switching="store-and-forward")
    ours, theirs = meshmul.run(**settings), record_of(meshmul, built("fox.c"), "{n}", **settings)
    nudged = meshmul.run(**settings, t_w=math.nextafter(T_W, 1))
    assert ("time_uncertainty" in ours) == ("time_uncertainty" in theirs) == is_chaotic
    assert (nudged["time"] != approx(ours["time"], rel=1e-6)) == is_chaotic
    assert theirs["time"] == approx(ours["time"], rel=ours.get("time_uncertainty", 1e-7))


@pytest.mark.parametrize("engine", [{}, dict(engine="s4u"), dict(engine="smpi")], ids=str)
def test_a_program_runs_on_s4u_whichever_simulated_engine_is_named(meshmul, built, engine):
    record = record_of(meshmul, built("scenes.c"), "message", p=8, **engine)
    assert (record["engine"], record["time"]) == ("s4u", approx(MESSAGE))


@pytest.mark.parametrize("scene, settings, time, messages", [
    ("message", dict(topology="hypercube", t_h="1us"), MESSAGE + 3e-6, 1),
    ("message", dict(t_s=0, t_w=0), 0, 1),
    ("byte", {}, 3 * (T_S + T_W / 8), 7),
    ("fan", {}, 7 * MESSAGE, 7),
    ("fan", dict(ports="all"), MESSAGE, 7),
    ("halo", {}, 2 * MESSAGE, 16),
    ("work", {}, 8000 * T_FLOP, 0),
    ("work", dict(compute="free"), 0, 0),
    ("send-first", dict(buffered=True), MESSAGE, 8),
    ("send-first", dict(eager_bytes=800), MESSAGE, 8),
    ("message", dict(word_bytes=2), T_S + 400 * T_W, 1),
    ("message", dict(topology="hypercube", switching="store-and-forward"), T_S + 300 * T_W, 1),
    ("probe", {}, 1e6 * T_FLOP + MESSAGE, 1),
    ("hidden", {}, 1e6 * T_FLOP, 7),
    ("put", {}, 3 * T_S + 7 * T_W + 7 * MESSAGE, 24 + 7),
    ("MPI_Ibcast", {}, 3 * MESSAGE, 7),
    ("MPI_Iallreduce", {}, 6 * MESSAGE, 14),
    ("MPI_Ibcast", dict(broadcast="flat"), 7 * MESSAGE, 7),
    ("MPI_Bcast", dict(broadcast="ring", packets=4), (8 - 2 + 4) * (T_S + 25 * T_W), 28),
    ("MPI_Bcast", dict(p=4, broadcast="scatter"), (2 + 3) * T_S + 2 * 75 * T_W, 3 + 12),
    ("MPI_Allreduce", dict(allreduce="doubling"), 3 * MESSAGE, 24),
    ("MPI_Iallreduce", dict(p=4, allreduce="ring"), 6 * (T_S + 25 * T_W), 24),
    ("MPI_Allgather", dict(allgather="ring"), 7 * MESSAGE, 56),
    ("MPI_Allgather", dict(p=7, allgather="bruck"), 3 * T_S + 600 * T_W, 21),
    ("MPI_Barrier", {}, 3 * T_S, 24),
    ("MPI_Bcast", {}, 3 * MESSAGE, 7),
    ("MPI_Reduce", {}, 3 * MESSAGE, 7),
    ("MPI_Allreduce", {}, 6 * MESSAGE, 14),
    ("MPI_Scatter", {}, 3 * T_S + 700 * T_W, 7),
    ("MPI_Gather", {}, 3 * T_S + 700 * T_W, 7),
    ("MPI_Allgather", {}, 3 * T_S + 700 * T_W, 24),
    ("MPI_Alltoall", {}, 7 * MESSAGE, 56),
], ids=str)
def test_times_follow_by_hand(meshmul, built, scene, settings, time, messages):
    record = record_of(meshmul, built("scenes.c"), scene, **dict(p=8, topology="full") | settings)
    assert record["time"] == approx(time, rel=1e-9, abs=0) and record["messages"] == messages
    assert not scene.startswith("MPI_") or list(record["collectives"]) == [scene]


def test_polling_is_a_little_late_and_says_so(meshmul, built):
    record = record_of(meshmul, built("scenes.c"), "poll", p=2)
    assert MESSAGE <= record["time"] < 1.1 * MESSAGE and "polls" in str(record["notices"])


def test_timed_computation_is_scaled(meshmul, built):
    # Two million additions take between 0.1 ms and 1 s anywhere, and t_flop = 1 ms is a million times slower.
    assert 1e2 < record_of(meshmul, built("scenes.c"), "work", p=1, compute="timed", t_flop="1ms")["time"] < 1e6


def test_the_hosts_speed_is_given_or_measured(meshmul, built):
    def text(speed):
        return meshmul("mpi", "-p", 1, "--compute", "timed", "--host-speed", speed, "--", built("scenes.c"),
                       "work").stdout

    assert "whose 20 Gflop/s" in text("20Gflop/s") and "whose 1 Gflop/s" not in text("measured")
    assert 1e2 < record_of(meshmul, built("scenes.c"), "work", p=1, compute="timed", t_flop="1us",
                           host_speed="1Tflop/s")["time"] < 1e6
    assert "20Gflop/s" in meshmul.refusal("mpi", "-p", 1, "--compute", "timed", "--host-speed", "fast", "--",
                                          built("scenes.c"))


def test_a_timed_sweep_takes_its_speedup_from_one_rank(meshmul, built):
    meshmul("mpi", "-p", "4,1", "-n", "12,24", "--compute", "timed", "--out", "out", "--", built("fox.c"), "{n}")
    rows = {(row["n"], row["p"]): row for row in records(meshmul)}
    for n in 12, 24:
        assert rows[n, 4]["speedup"] == approx(rows[n, 1]["time"] / rows[n, 4]["time"]) == 4 * rows[n, 4]["efficiency"]


def test_clocks_are_simulated_and_statics_are_private(meshmul, built):
    lines = meshmul("mpi", "-p", 3, "--compute", "free", "--json", "--", built("clocks.cpp")).stdout.splitlines()
    assert lines[:5] == ["1.111"] * 5 and sorted(lines[5:-1]) == ["rank 0 1.1", "rank 1 1.125", "rank 2 1.125"]


def test_streams_and_arguments_pass_through(meshmul, built):
    meshmul.write("places", "3\n1\n")
    done = meshmul("mpi", "-p", 2, "--shape", "2x2", "--mapping", "places", "-n", 5, "--json", "--", built("scenes.c"),
                   "echo", "{n}x{p}", "it's $HOME", "", "{braces}", "--cfg=x:y", input="hello\n")
    output, record = done.stdout.splitlines()
    assert output == "[5x2][it's $HOME][][{braces}][--cfg=x:y] read hello"
    assert json.loads(record)["status"] == "ok" and done.stderr.startswith("on n1\n")


def test_a_program_is_swept_with_settings_in_its_arguments(meshmul, built):
    meshmul("mpi", "-p", "1,4", "-n", "12,24", "--topology", "torus2d,hypercube", "--out", "out", "--",
            built("fox.c"), "{n}")
    times = {(row["n"], row["p"], row["topology"]): row["time"] for row in records(meshmul)}
    # On a 2x2 grid Fox broadcasts twice and shifts once.
    assert times == approx({(n, p, topology): 2 * n**3 / p * T_FLOP + (3 * (T_S + n**2 / 4 * T_W) if p == 4 else 0)
                            for n in (12, 24) for p in (1, 4) for topology in ("torus2d", "hypercube")}, rel=1e-9)


def test_a_source_file_is_compiled_and_set_beside_formulas(meshmul):
    text = meshmul("mpi", "-p", 9, "-n", 12, "-a", "fox", "--formula", "mine=2*n^3/p*t_flop", "--", SOURCES / "fox.c",
                   "{n}").stdout
    for part in "n = 12 on a 3x3 grid", "81.664 µs", "mine", "gergel", "MPI_Bcast", "binomial tree", "declared":
        assert part in text


@pytest.mark.parametrize("scene, parts", [
    ("send-first", ["deadlock", "rank 0 in MPI_Send to 1 (tag 7)", "rank 3 in MPI_Send to 0", "--buffered"]),
    ("receive-first", ["deadlock", "rank 0 in MPI_Recv from 3"]),
    ("abort", ["rank 2 called MPI_Abort with code 42", "ranks 0-1, 3 in MPI_Barrier"]),
    ("crash", [f"rank 2 crashed at line {line_of('scenes.c', 'crash')}:", "Segmentation fault"]),
    ("bad-rank", ["rank 2 failed in MPI_Send", "MPI_ERR_RANK"]),
    ("probe-first", ["deadlock", "rank 0 in MPI_Probe from 3 (tag 7)"]),
    ("poll-first", ["deadlock", "rank 0 polling with MPI_Iprobe from 1 (tag 7)", "ranks 1-3 ended"]),
    ("wrong-tag", ["deadlock", "rank 0 sends with tag 6, and rank 1 waits for tag 7"]),
    ("truncated", [f"rank 2 failed in MPI_Bcast at line {line_of('scenes.c', 'truncated')}: rank 0 sends 16 bytes",
                   "room for only 8 bytes (2 MPI_INT)"]),
    ("no-init", ["rank 0 failed in MPI_Comm_size", "MPI_Init has not been called"]),
    ("unset-request", ["rank 2 failed in MPI_Wait", "never made"]),
    ("merge", ["rank 2 failed in MPI_Intercomm_merge", "with mpicc"]),
    ("exit", ["rank 2 ended with status 3"]),
])
def test_a_failure_says_which_ranks_were_where(meshmul, built, scene, parts):
    done = meshmul("mpi", "-p", 4, "--", built("scenes.c"), scene, status=1)
    reports = [line for line in done.stderr.splitlines() if not line.startswith(("  ", "meshmul: mistake", "Nobody"))]
    assert all(part in done.stderr for part in parts) and len(reports) <= 2, done.stderr
    assert ("buffered" in done.stderr) == (scene == "send-first")
    assert done.stdout == ("last words\n" if scene == "crash" else "")


def test_a_deadlock_above_the_eager_size_says_so(meshmul, built):
    reason = record_of(meshmul, built("scenes.c"), "send-first", p=4, eager_bytes=799, status=1)["reason"]
    assert "800 bytes is above eager_bytes = 799" in reason


def test_a_timeout_says_where_the_program_was(meshmul, built):
    reason = record_of(meshmul, built("scenes.c"), "endless", p=4, timeout=2, status=1)["reason"]
    assert reason.startswith("timed out") and f"rank 2 at line {line_of('scenes.c', 'endless')}" in reason


def test_what_cannot_run_is_refused_with_the_mend(meshmul, built):
    meshmul.write("notes.txt", "not a program")
    scenes = built("scenes.c")
    for arguments, part in [
        (["-p", 4], "after --"),
        (["-p", 4, "--", "absent"], "absent"),
        (["-p", 4, "--", "notes.txt"], "source"),
        (["-p", 4, "--", scenes, "{n}"], "--n"),
        (["-p", 4, "--engine", "mpi", "--", scenes], "engine mpi"),
    ]:
        assert part in meshmul.refusal("mpi", *arguments)
