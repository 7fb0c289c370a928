"""The checks of users' programs. Each expected mistake follows from the MPI standard."""
import json
import re

import pytest
from conftest import ROOT, Meshmul
from marking import MARK, RIGHT, feedback, hand_in, points, program
from mpi_programs import SOURCES, T_S, T_W, line_of, record_of, under_open_mpi
from pytest import approx

ALL = [0, 1, 2, 3]
EXAMPLES = re.findall(r"^### (.*?)\n\n```diff\n(.*?)```\n\n> (.*?)\n",
                      (ROOT / "docs/reference/mistakes.md").read_text(), re.MULTILINE | re.DOTALL)
RING = """
#define W MPI_COMM_WORLD
  int next = (rank + 1) % p, before = (rank + p - 1) % p;
  MPI_Request r;
  MPI_Status s;
#line 1
"""
WRONG_TYPE = "double x[2] = {0}; MPI_Bcast(x, 2, MPI_INT, 0, MPI_COMM_WORLD);"


def found(record):
    return [(one["kind"], one["ranks"], [call["line"] for call in one["calls"]][:1]) for one in record["mistakes"]]


@pytest.fixture(scope="module", params=["-O0", "-O2"])
def scenes(request, tmp_path_factory):
    meshmul = Meshmul(tmp_path_factory.mktemp("mistakes"))
    meshmul("cc", request.param, "-fchecking", SOURCES / "mistakes.c", "-o", "scenes")
    return meshmul.folder / "scenes"


@pytest.mark.parametrize("title, diff, report", EXAMPLES, ids=[example[0] for example in EXAMPLES])
def test_the_manual_shows_what_is_said_and_its_correction_is_right(meshmul, title, diff, report):
    for left_out, status in ("+", 1), ("-", 0):
        lines = [line[1:] for line in diff.splitlines() if not line.startswith(left_out)]
        meshmul.write("example.c", program(RING + "\n".join(lines)))
        said = meshmul("mpi", "-p", 4, "--", "example.c", status=status).stderr
        assert report in said if status else said == ""


@pytest.mark.parametrize("scene, kind, ranks, words", [
    ("same-column", "buffer in flight", ALL, "receives into `a`"),
    ("send-of-receive", "buffer in flight", ALL, "is still receiving"),
    ("persistent", "changed buffer", ALL, "`x` before MPI_Wait"),
    ("changed-collective", "changed buffer", ALL, "`x` before MPI_Wait"),
    ("own-part", "same buffer", ALL, "`x`"),
    ("parts-overlap", "overlapping receive", [0], "`y`"),
    ("freed", "released buffer", ALL, "MPI_Irecv"),
    ("returned", "released buffer", ALL, "`local`"),
    ("passed-array", "overrun", ALL, "8 bytes past the end of `numbers`, which has 40 bytes"),
    ("global", "overrun", ALL, "4 bytes past the end of `x`, which has 64 bytes"),
    ("shrunk", "overrun", ALL, "4 bytes past the end of `numbers`, which has 8 bytes"),
    ("byte-stride", "overrun", ALL, "72 bytes past the end of `a`"),
    ("long-member", "overrun", ALL, "8 bytes past the end of `b`"),
    ("unset-pointer", "invalid call", [2], "not memory that this rank has"),
    ("followed-field", "address", [1], "a pointer into another rank's memory"),
    ("no-padding", "datatype", ALL, "holds padding where the datatype says a double"),
    ("sign", "datatype", ALL, "an int where MPI_UNSIGNED"),
    ("chars-for-ints", "datatype", ALL, "an int where MPI_CHAR"),
    ("second-part", "signature", ALL, "expects an int where rank 3 sends a char"),
    ("root", "collective arguments", [3], "the root 1, but rank 0 gives the root 0"),
    ("operation", "collective arguments", [3], "MPI_MAX, but rank 0 gives MPI_SUM"),
    ("count", "collective count", [3], "5 MPI_INT, but rank 0 gives 4 MPI_INT"),
    ("type", "collective count", [3], "1 MPI_DOUBLE, but rank 0 gives 2 MPI_INT"),
    ("counts", "collective count", [3], "sends 1 MPI_INT to rank 3, but rank 3 expects 2 MPI_INT"),
    ("unreceived", "unreceived message", [1], "rank 2 never receives this message, which has tag 9"),
    ("unsent", "unfinished request", [1], "never completed"),
    ("freed-unsent", "unfinished request", ALL, "no message ever comes"),
    ("never-waited", "unfinished request", ALL, "never completed"),
    ("not-ready", "ready send", ALL, "not yet posted"),
    ("three-buffered", "attached buffer", ALL, "64 bytes while 128 wait"),
    ("changed-put", "changed buffer", ALL, "before MPI_Win_fence"),
    ("open-put", "open epoch", ALL, "nothing has ended"),
])
def test_a_mistake_is_said_once_with_its_ranks_and_its_line(meshmul, scenes, scene, kind, ranks, words):
    record = record_of(meshmul, scenes, scene, p=4, status=1)
    assert found(record) == [(kind, ranks, [line_of("mistakes.c", scene)])]
    assert words in record["reason"] and record["mistakes"][0]["remedy"] in record["reason"]


@pytest.mark.parametrize("scene", ["other-column", "two-sends", "whole-array", "several-variables", "replaced-field",
                                   "struct", "same-signature", "bytes", "halves", "freed-and-cancelled", "ready",
                                   "two-buffered", "put", "pointer-comes-home", "inner-struct"])
def test_what_only_looks_wrong_passes(meshmul, scenes, scene):
    assert record_of(meshmul, scenes, scene, p=4)["mistakes"] == []


def test_a_missing_finalize_and_collectives_out_of_order(meshmul, scenes):
    assert found(record_of(meshmul, scenes, "no-finalize", p=4, status=1)) == [("no finalize", [2, 3], [])]
    order, deadlock = record_of(meshmul, scenes, "order", p=4, status=1)["mistakes"]
    assert (order["kind"], deadlock["kind"]) == ("collective order", "deadlock")
    assert [call["call"] for call in order["calls"]] == ["MPI_Barrier", "MPI_Bcast"]


@pytest.mark.parametrize("body, kind", [
    ("std::vector<double> v(4); MPI_Bcast(v.data(), 4, MPI_DOUBLE, 0, MPI_COMM_WORLD);"
     "std::vector<std::complex<float>> z(2); MPI_Bcast(&z[0], 4, MPI_FLOAT, 0, MPI_COMM_WORLD);"
     "for (int n = 1; n < 99; n++) { std::string s(n, 'a'); s += s;"
     "  MPI_Bcast(&s[0], s.size(), MPI_CHAR, 0, MPI_COMM_WORLD); }", None),
    ("std::vector<std::vector<double>> m(4, std::vector<double>(4));"
     "MPI_Bcast(&m[0][0], 16, MPI_DOUBLE, 0, MPI_COMM_WORLD);", "overrun"),
    ("auto* a = new float[3](); MPI_Bcast(a, 4, MPI_FLOAT, 0, MPI_COMM_WORLD);", "overrun"),
    ("std::vector<double> v(4); MPI_Bcast(v.data(), 40, MPI_BYTE, 0, MPI_COMM_WORLD);", "overrun"),
    ("std::vector<long> v(4); MPI_Bcast(v.data(), 4, MPI_INT, 0, MPI_COMM_WORLD);", "datatype"),
    ("auto& v = *new std::vector<int>(9); MPI_Bcast(&v, sizeof v, MPI_BYTE, 0, MPI_COMM_WORLD);", "address"),
], ids=lambda value: str(value)[:12])
def test_the_containers_of_cpp(meshmul, body, kind):
    meshmul.write("a.cpp", "#include <complex>\n#include <string>\n#include <vector>\n" + program(body))
    record = record_of(meshmul, "a.cpp", p=2, status=int(bool(kind)))
    assert [one["kind"] for one in record["mistakes"]] == [kind] * bool(kind)


def test_one_setting_lowers_the_checks_and_the_time_stays(meshmul):
    meshmul.write("a.c", program(WRONG_TYPE + "meshmul_flops(0);"))
    on, warn, off = (record_of(meshmul, "a.c", p=2, serial="1s", checks=checks, status=int(checks == "on"))
                     for checks in ("on", "warn", "off"))
    assert [record["time"] for record in (on, warn, off)] == approx([T_S + T_W] * 3)
    assert on["mistakes"] == warn["mistakes"] != [] and off["mistakes"] == off["notices"] == []
    assert on["mistakes"][0]["message"] in warn["notices"][0]


def test_a_wrong_program_has_no_speedup_and_its_trace_marks_the_mistake(meshmul):
    meshmul.write("a.c", program("meshmul_flops(1000);" + WRONG_TYPE))
    text = meshmul("mpi", "-p", 2, "--serial", "1s", "--trace", "t.json", "--", "a.c", status=1).stdout
    assert "none, since the program has a mistake" in text
    events = json.loads((meshmul.folder / "t.json").read_text())["traceEvents"]
    assert [(event["pid"], event["ts"]) for event in events if event.get("cat") == "mistake"] == [(1, 1), (2, 1)]


@pytest.mark.parametrize("checks, status", [("on", 1), ("warn", 0)])
def test_a_time_without_the_messages_that_nobody_waits_for_is_a_lower_bound(meshmul, checks, status):
    meshmul.write("a.c", program(RING + """static int a[99], b[99];
        meshmul_flops(1000);
        MPI_Irecv(b, 99, MPI_INT, before, 0, W, &r);
        MPI_Isend(a, 99, MPI_INT, next, 0, W, &r);"""))
    text = meshmul("mpi", "-p", 2, "--serial", "1s", "--checks", checks, "--", "a.c", status=status).stdout
    assert "at least 1 µs" in text and "the messages that nobody waits for" in text
    assert record_of(meshmul, "a.c", p=2, serial="1s", checks=checks, status=status)["speedup"] is None


def test_a_collective_of_the_root_alone_is_named_though_it_returns(meshmul):
    meshmul.write("a.c", program(RING + "if (rank == 0) MPI_Bcast(&p, 1, MPI_INT, 0, W);"))
    assert found(record_of(meshmul, "a.c", p=4, buffered=True, status=1)) == [("missing collective", [0], [1])]


@pytest.mark.parametrize("buffered", [False, True])
def test_a_deadlock_names_the_message_that_nobody_received(meshmul, buffered):
    meshmul.write("a.c", program(RING + """if (rank > 0) MPI_Recv(&p, 1, MPI_INT, before, 7, W, &s);
        if (rank < 3) MPI_Send(&p, 1, MPI_INT, next, rank == 1 ? 8 : 7, W);
        MPI_Barrier(W);"""))
    reason = record_of(meshmul, "a.c", p=4, buffered=buffered, status=1)["reason"]
    assert "from rank 1 to rank 2 with tag 8, of MPI_Send at line 2." in reason and "waits for tag 7" in reason


def test_all_that_open_mpi_refuses_is_refused(meshmul, built):
    def refused(text):
        return {line for line in text.splitlines() if line.startswith("refused")}
    theirs = refused(under_open_mpi(meshmul, 1, built("invalid_calls.c", "mpi")))
    ours = refused(meshmul("mpi", "-p", 1, "--", built("invalid_calls.c", "meshmul")).stdout)
    assert len(theirs) > 100 and theirs - ours == set()
    assert not any(" of " in line for line in ours - theirs)


def test_marking_fails_a_right_answer_from_a_wrong_program(meshmul):
    hand_in(meshmul, ann=RIGHT, bob=RIGHT + WRONG_TYPE)
    meshmul("sweep", *MARK, "--out", "out", status=1)
    assert points(meshmul) == {"ann": 1, "bob": 0}
    assert "`x` holds a double where MPI_INT says an int" in feedback(meshmul, "bob")
    meshmul("sweep", *MARK, "--checks", "warn", "--out", "lenient")
    assert points(meshmul, "lenient") == {"ann": 1, "bob": 1}


@pytest.mark.parametrize("scene, kind", [("unreceived", "unreceived message"), ("unsent", "unfinished request"),
                                         ("count", "collective count"), ("sign", None)])
def test_a_recording_shows_some_mistakes_and_says_which_not(meshmul, built, scene, kind):
    record = record_of(meshmul, built("mistakes.c", "mpi"), scene, p=4, status=int(bool(kind)))
    lines = [] if kind is None else [(kind, [line_of("mistakes.c", scene)])]
    assert [(one[0], one[2]) for one in found(record)] == lines
    assert "does not show buffers, datatypes, operations or races" in str(record["notices"])


def test_a_recorded_program_without_finalize(meshmul, built):
    meshmul.write("a.c", "#include <mpi.h>\nint main() { MPI_Init(0, 0); }\n")
    assert "rank 0 ended without MPI_Finalize" in record_of(meshmul, "a.c", p=1, record="r", status=1)["reason"]


def test_address_sanitizer_finds_the_line_and_is_suggested_after_a_crash(meshmul):
    meshmul.write("own/a.c", program("""double *a = calloc(100, sizeof *a), sum = 0;
#line 40
        for (long i = 0; i < atol(argv[1]); i++) sum += a[i];
        printf("%g\\n", sum);"""))
    for route in {}, {"record": "r"}:
        crash = record_of(meshmul, "own/a.c", 10**11, p=2, status=1, **route)
        assert "--build-with=-fsanitize=address" in crash["reason"]
    sanitized = dict(p=2, build_with="-fsanitize=address")
    assert record_of(meshmul, "own/a.c", 100, **sanitized)["time"] == approx(100e-9)
    reason = record_of(meshmul, "own/a.c", 101, status=1, **sanitized)["reason"]
    assert "at line 40 of a.c: heap-buffer-overflow" in reason
    meshmul.write("own/Makefile", "a: a.c\n\tmpicc -fsanitize=address a.c -o a\n")
    assert "at line 40 of a.c" in record_of(meshmul, "own", 101, p=2, sandbox=True, status=1)["reason"]


@pytest.mark.parametrize("scene, call", [("ring", None), ("tags", None), ("barriers", None), ("asked-any", None),
                                         ("synchronous-token", None), ("token", "MPI_Recv"), ("any", "MPI_Waitany"),
                                         ("digits", "MPI_Recv"), ("stolen", "MPI_Recv")])
def test_only_a_line_that_could_have_taken_another_message_has_a_race(meshmul, built, scene, call):
    record = record_of(meshmul, built("races.c", "meshmul"), scene, p=4, compute="free")
    races = [f"{call} at line {line_of('races.c', scene)}"] if call else []
    assert record["races"] == races and [notice.split(" could")[0] for notice in record["notices"]] == races


@pytest.mark.parametrize("buffered", [False, True])
@pytest.mark.parametrize("scene", ["digits", "any"])
def test_other_orders_give_a_seed_that_repeats(meshmul, built, scene, buffered):
    races = built("races.c", "meshmul")
    reason = record_of(meshmul, races, scene, p=4, orders=20, buffered=buffered, status=1)["reason"]
    seed, digits = re.search(r"seed (\d+), rank 0 prints 'sum = (\d+)' in place of 'sum = 123'", reason).groups()
    assert sorted(digits) == ["1", "2", "3"]
    flags = meshmul.flags(p=4, order_seed=seed, buffered=buffered)
    assert f"sum = {digits}\n" in meshmul("mpi", *flags, "--", races, scene).stdout


def test_other_orders_reach_every_permutation_and_find_a_deadlock(meshmul, built):
    races = built("races.c", "meshmul")
    meshmul("mpi", "-p", 4, "--order-seed", "1..60:+1", "--compute", "free", "--out", "out", "--", races, "digits")
    sums = {re.search(r"sum = (\d+)", file.read_text())[1] for file in meshmul.folder.glob("out/runs/*/output.txt")}
    assert sums == {"123", "132", "213", "231", "312", "321"}
    assert "the run fails" in record_of(meshmul, races, "stolen", p=4, orders=20, status=1)["reason"]


def test_trials_get_the_input_and_leave_no_trace_and_ignore_timings(meshmul, built):
    races = built("races.c", "meshmul")
    done = meshmul("mpi", "-p", 4, "--orders", 10, "--", races, "placed-digits", "read", input="4")
    assert "the same result in 10 other orders" in done.stderr and done.stdout.count("sum = 127\n") == 1
    assert (meshmul.folder / "log.txt").read_text() == "a run\n" * 4
    meshmul("mpi", "-p", 4, "--orders", 3, "--own-folder", "--", races, "placed-digits")
    assert (meshmul.folder / "results" / "files" / "log.txt").read_text() == "a run\n" * 4


def test_timings_and_random_numbers_are_not_put_down_to_the_order(meshmul):
    meshmul.write("a.cpp", "#include <random>\n" + program("""int task = 0; MPI_Status s; double start = MPI_Wtime();
        for (int next = 12; rank == 0 && next > 1 - p; next--) {
          MPI_Recv(0, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &s);
          MPI_Send(&next, 1, MPI_INT, s.MPI_SOURCE, 0, MPI_COMM_WORLD);
        }
        if (rank > 0) do MPI_Wtime(), MPI_Sendrecv(0, 0, MPI_INT, 0, 0, &task, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &s);
          while (task > 0);
        printf("took %f with %u\\n", MPI_Wtime() - start, std::random_device()());"""))
    assert "apart from timings" in meshmul("mpi", "-p", 4, "--orders", 10, "--", "a.cpp").stderr


def test_other_orders_also_buffer_sends(meshmul, built):
    races = built("races.c", "meshmul")
    assert "rank 0 prints" in record_of(meshmul, races, "token", p=4, orders=20, status=1)["reason"]


def test_marking_tries_other_orders(meshmul, built):
    meshmul.write("answer.txt", "sum = 123\n")
    marked = dict(p=4, expect="answer.txt", orders=5)
    races = built("races.c", "meshmul")
    assert record_of(meshmul, races, "placed-digits", **marked)["mistakes"] == []
    reason = record_of(meshmul, races, "digits", status=1, **marked)["reason"]
    assert re.search(r"seed \d, the run fails: wrong answer", reason)
