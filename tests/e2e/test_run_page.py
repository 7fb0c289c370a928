"""The data of one run's page: a program's lines, its waits and its failures. The browser's tests draw them."""
import json
import re
import sys
from collections import Counter

import pytest
from mpi_programs import SOURCES, line_of

US = 1e-6


def page_of(meshmul, *arguments, status=0, command="mpi"):
    meshmul.write("page.html", "the last run's page")
    source = ["--with-source"] if command == "mpi" else []
    meshmul(command, "--report", "page.html", *source, *arguments, status=status)
    return json.loads(re.search(r'id="data"[^>]*>(.*?)</script>', (meshmul.folder / "page.html").read_text())[1])


def scene(meshmul, *words, p=2, flags=(), status=0):
    return page_of(meshmul, "-p", p, *flags, "--", SOURCES / "drawn.c", *words, status=status)


def line(name):
    return line_of("drawn.c", name)


def microseconds_by_line(timeline, kinds=("messages", "pauses", "computation", "before")):
    times = Counter()
    for site in timeline["sites"]:
        name = site["file"] is not None and timeline["sources"][site["file"]]["name"]
        times[name, site["line"]] += sum(site.get(kind, 0) for kind in kinds) / US
    return {place: round(time, 6) for place, time in times.items() if time}


def test_the_path_is_put_down_to_lines_and_their_callers_also_in_a_sandbox(meshmul):
    page = scene(meshmul, "lines")
    # 10,000 flops, a message of 10 + 10 µs, 16,000 flops, and 4,000.
    assert microseconds_by_line(page["timeline"]) == {
        ("drawn.c", line("scale")): 26, ("drawn.c", line("send")): 20, ("drawn.c", line("two lines")): 4}
    assert microseconds_by_line(page["timeline"], ["called"]) == {
        ("drawn.c", line("first call")): 10, ("drawn.c", line("second call")): 16}
    assert page["timeline"]["sources"] == [{"name": "drawn.c", "text": (SOURCES / "drawn.c").read_text()}]
    assert any(one.startswith(f"32% is rank 1 computing in the loop at line {line('scale')}, called from line "
                              f"{line('second call')}: 16,000 flops") for one in page["explanation"]["sentences"])
    confined = scene(meshmul, "lines", flags=["--sandbox"])
    assert {**confined, "record": None} == {**page, "record": None}


def test_a_report_holds_no_source_unless_that_is_asked_for(meshmul):
    meshmul("mpi", "-p", 2, "--report", "page.html", "--", SOURCES / "drawn.c", "lines")
    page = (meshmul.folder / "page.html").read_text()
    assert f"MPI_Send at drawn.c:{line('send')}" in page and "x[i] = 3 * x[i] + 1" not in page
    assert "add --report" in meshmul.refusal("mpi", "-p", 2, "--with-source", "--", SOURCES / "drawn.c", "lines")


MAIN = """#include <mpi.h>
void first(double* x), second(double* x);
int main(int argc, char** argv) { static double x[3000]; MPI_Init(&argc, &argv);
  first(x);
  second(x);
  MPI_Barrier(MPI_COMM_WORLD);
#line 1 "{secret}"
  for (int i = 0; i < 500; i++) x[i] += x[i + 1];
  return MPI_Finalize(); }
"""
PART = "void {}(double* x) {{\n  for (int i = 0; i < {}; i++) x[i] += 1; }}\n"


@pytest.mark.parametrize("program", [["--sandbox", "--", "work"],
                                     ["--build-with", "work/a/part.c work/b/part.c", "--", "work/main.c"]])
def test_only_the_programs_own_files_are_shown_and_equal_names_stay_apart(meshmul, program):
    secret = meshmul.write("elsewhere/main.c", "not for the page")
    meshmul.write("work/main.c", MAIN.replace("{secret}", str(secret)))
    meshmul.write("work/a/part.c", PART.format("first", 1000))
    meshmul.write("work/b/part.c", PART.format("second", 3000))
    timeline = page_of(meshmul, "-p", 1, *program)["timeline"]
    assert [source["name"] for source in timeline["sources"]] == ["main.c", "a/part.c", "b/part.c"]
    assert microseconds_by_line(timeline) == {("a/part.c", 2): 1, ("b/part.c", 2): 3, (False, 1): 0.5}
    assert "not for the page" not in (meshmul.folder / "page.html").read_text()


def test_a_recorded_script_has_its_source_and_shares_that_add_up(meshmul):
    script = SOURCES / "recorded/cannon.py"
    page = page_of(meshmul, "-p", 4, "--", sys.executable, script, 8)
    assert page["timeline"]["sources"] == [{"name": "cannon.py", "text": script.read_text()}]
    assert sum(microseconds_by_line(page["timeline"]).values()) == pytest.approx(page["record"]["time"] / US)


def test_flops_reach_their_lines_past_an_exception_a_recursion_and_a_library(meshmul):
    meshmul.write("kinds.cpp", """#include <mpi.h>
        #include <numeric>
        double x[3000];
        struct Early { Early() { for (int i = 0; i < 777; i++) x[i] += 1; } } early;
        void stop_at(int last) { for (int i = 0; i < 3000; i++) { if (i == last) throw i; x[i] *= 2; } }
        double halves(double* a, int n) { return n == 1 ? a[0] : halves(a, n / 2) + halves(a + n / 2, n - n / 2); }
        int main(int argc, char** argv) { MPI_Init(&argc, &argv);
          try { stop_at(1000 * argc); } catch (int) {}
          x[0] = std::accumulate(x, x + 2000, 0.0);
          x[1] = halves(x, 501);
          return MPI_Finalize(); }""")
    timeline = page_of(meshmul, "-p", 1, "--", "kinds.cpp")["timeline"]
    assert microseconds_by_line(timeline) == {("kinds.cpp", 5): 1, ("kinds.cpp", 9): 2, ("kinds.cpp", 10): 0.5}
    assert microseconds_by_line(timeline, ["called"]) == {("kinds.cpp", 8): 1}


def test_flops_stay_off_a_twin_that_never_ran_and_off_a_loop_that_has_thrown(meshmul):
    meshmul.write("twins.cpp", """#include <mpi.h>
        double x[3000];
        [[gnu::noinline]] void unused(double* a, int n) { for (int i = 0; i < n; i++) a[i] += 1; }
        [[gnu::noinline]] void used(double* a, int n) { for (int i = 0; i < n; i++) a[i] += 1; }
        void check(int i) { if (i == 1000) throw i; }
        void solve() { MPI_Barrier(MPI_COMM_WORLD); for (int i = 0;; i++) check(i), x[i] *= 2; }
        int main(int argc, char** argv) { MPI_Init(&argc, &argv);
          used(x, 3000 * argc);
          try { solve(); } catch (int) {}
          for (int i = 0; i < 500; i++) x[i] += x[i + 1], MPI_Barrier(MPI_COMM_WORLD);
          return MPI_Finalize(); }""")
    timeline = page_of(meshmul, "-p", 1, "--", "twins.cpp")["timeline"]
    assert microseconds_by_line(timeline) == {("twins.cpp", 4): 3, ("twins.cpp", 6): 1, ("twins.cpp", 10): 0.5}


def test_imbalance_counts_every_caller_and_a_wait_is_given_whole(meshmul):
    meshmul.write("roles.c", """#include <mpi.h>
        double x[60000];
        void work(void) { for (int i = 0; i < 60000; i++) x[i] += 1; }
        int main(int argc, char** argv) { int rank; MPI_Init(&argc, &argv); MPI_Comm_rank(MPI_COMM_WORLD, &rank);
          if (rank == 0) work();
          else work();
          for (int i = 0; rank == 0 && i < 40000; i++) x[i] *= 3;
          MPI_Barrier(MPI_COMM_WORLD);
          return MPI_Finalize(); }""")
    said = meshmul("explain", "-p", 2, "--", "roles.c").stdout
    assert "called from line 5: 60,000 flops.\n" in said
    assert ("40,000 flops, which is 2.0 times the mean rank's work there. During this and the computation next to it, "
            "the other ranks wait 40 µs on average") in said


def test_a_source_over_the_limit_is_named_and_left_out(meshmul):
    meshmul.write("long.c", (SOURCES / "drawn.c").read_text() + "\n" * 500_000)
    timeline = page_of(meshmul, "-p", 2, "--", "long.c", "lines")["timeline"]
    assert timeline["sources"] == [{"name": "long.c", "text": None}]


def test_the_rank_that_holds_up_the_others_is_named_with_their_wait(meshmul):
    page = scene(meshmul, "uneven")
    # In each round one rank computes for 16 µs and the other for 2 µs, and the barrier's messages take 10 µs.
    waits = [(rank, round(start / US, 6), round(end / US, 6)) for rank, start, end, _ in page["timeline"]["waits"]]
    assert waits == [(0, 28, 42), (0, 54, 68), (0, 80, 94), (1, 2, 16)]
    assert (f"62% is computation in the loop at line {line('scale')}, called from line {line('uneven')}: 64,000 flops, "
            "which is 1.8 times the mean rank's work there. Rank 1 does 75% of it. Meanwhile the other ranks wait "
            f"56 µs on average, mostly for MPI_Barrier at line {line('barrier')}.") in page["explanation"]["sentences"]


@pytest.mark.parametrize("how, words, flags", [
    ("abort", "MPI_Abort with code 7", []), ("crash", "crashed", []), ("crash", "crashed", ["--sandbox"]),
    ("invalid", "MPI_ERR_RANK", []), ("status", "ended with status 1", []),
])
def test_a_failed_run_has_its_error_and_a_row_for_the_rank_at_fault(meshmul, how, words, flags):
    page = scene(meshmul, "fail", how, 277, p=300, flags=["--topology", "full", *flags], status=1)
    timeline = page["timeline"]
    assert words in page["record"]["reason"] and len(timeline["ranks"]) < 300
    assert 277 in timeline["ranks"] and 277 in timeline["named"]
    [mark] = timeline["mistakes"]
    assert mark["rank"] == 277 and words in mark["text"]
    if how != "status":
        assert [stuck["rank"] for stuck in timeline["stuck"]] == [rank for rank in timeline["ranks"] if rank != 277]
        assert mark["time"] == pytest.approx(10 * US) and timeline["sites"][mark["site"]]["line"] == line(how)


def test_a_run_without_events_has_a_page_or_says_that_it_has_none(meshmul):
    page = scene(meshmul, "fail", "spin", 0, flags=["--timeout", 0.2], status=1)
    assert "timed out" in page["record"]["reason"] and "timeline" not in page
    meshmul.write("broken.c", "int main(")
    said = meshmul("mpi", "-p", 2, "--report", "page.html", "--", "broken.c", status=2).stderr
    assert "page.html is left as it was, and does not show this run" in said


def test_a_long_run_keeps_its_start_and_its_deadlock(meshmul):
    timeline = scene(meshmul, "long", status=1)["timeline"]
    [(first, last)] = timeline["omitted"]
    starts = Counter(round(event[3] / (10 * US)) for event in timeline["events"])
    rounds = [at for at in range(10_000) if not round(first / (10 * US)) <= at < round(last / (10 * US))]
    assert starts == dict.fromkeys(rounds, 2) and {0, 9_999} <= starts.keys()
    assert [stuck["since"] for stuck in timeline["stuck"]] == pytest.approx([0.1, 0.1])


def test_a_slow_node_that_the_explanation_names_has_a_row(meshmul):
    meshmul.write("slow.xml",
                  '<machine version="1" topology="ring" shape="300"><node id="290" t_flop="9ns"/></machine>')
    page = page_of(meshmul, "-a", "summa", "-n", 60, "--grid", "15x20", "--platform", "slow.xml", "--network", "ideal",
                   command="run")
    assert any("on node 290" in sentence for sentence in page["explanation"]["sentences"])
    assert 290 in page["timeline"]["ranks"] and len(page["timeline"]["ranks"]) < 300


def test_whole_numbers_have_their_true_product(meshmul):
    flags = ["-a", "cannon", "-n", 4, "-p", 4, "--whole-numbers"]
    steps = page_of(meshmul, *flags, command="run")["steps"]

    def matrix(name, frame):
        tiles = {steps["tiles"][at]["label"]: steps["tiles"][at] for _, *held in frame["held"] for at in held}
        return [[tiles[f"{name}({i // 2},{j // 2})"]["values"][i % 2 * 2 + j % 2] for j in range(4)] for i in range(4)]

    a, b = (matrix(name, steps["frames"][0]) for name in "AB")
    assert a != b and {value for row in a + b for value in row} == {0, 1, 2, 3, 4}
    product = [[sum(a[i][k] * b[k][j] for k in range(4)) for j in range(4)] for i in range(4)]
    assert matrix("C", steps["frames"][-1]) == product
    meshmul("run", *flags, "--engine", "smpi", "--matrix-c", "c.csv")
    written = (meshmul.folder / "c.csv").read_text().splitlines()
    assert [[float(value) for value in re.split("[ ,]+", row)] for row in written] == product
    assert "has no meaning" in meshmul.refusal("run", *flags, "--no-arithmetic")
