"""analyze formula, against formulas that were derived by hand."""
import math
import re
import subprocess

import pytest
from conftest import ROOT
from pytest import approx

EXAMPLES, PROGRAMS = ROOT / "experiments" / "examples", ROOT / "tests" / "mpi" / "formulas"
SQUARES = ["-p", "4,9,16,25,36", "-n", "60..180:+60"]
LINE = ["-p", "2,3,4,5,6", "-n", "60..180:+60"]
DECLARED = ["--compute", "declared"]
COSTS = dict(t_s=7e-6, t_w=3e-9, t_flop=2e-9)


def value(text, n, p):
    functions = {name: getattr(math, name) for name in ("sqrt", "cbrt", "log2", "ceil", "floor")}
    return eval(text.replace("^", "**"), {**functions, **COSTS, "n": n, "p": p})


def test_each_algorithm_gets_its_exact_formula_from_simulations_alone(meshmul):
    for algorithm in meshmul.algorithms():
        found = meshmul.json("analyze", "formula", "-a", algorithm)
        assert (found["exact"], found["difference"]) == (True, "0"), algorithm
        # Far from the runs that it came from.
        record = meshmul.json("run", "-a", algorithm, "-n", 4096, "-p", 512 if "cbrt" in found["formula"] or "2/3" in
                              found["formula"] else 256, "--lockstep", "--no-arithmetic", "--network", "ideal",
                              "--formula", "found=" + found["formula"], *meshmul.flags(**COSTS))
        assert record["formulas"]["found"] == approx(record["formulas"]["exact"], rel=1e-12), algorithm


def test_a_grid_that_is_no_root_of_p_is_written_with_q(meshmul):
    found = meshmul.json("analyze", "formula", "-a", "2.5d", "--copies", 2)
    assert (found["exact"], found["difference"]) == (True, "0") and "q" in found["startups"]


def test_cannon_is_written_as_in_the_textbook(meshmul):
    said = meshmul("analyze", "formula", *SQUARES, "--", EXAMPLES / "cannon.c", "{n}").stdout
    assert said.startswith("T = 2*n^3/p*t_flop + 2*sqrt(p)*(t_s + t_w*n^2/p)\n")
    assert "p^(3/2)" in said and "sum of C" not in said


@pytest.mark.parametrize("program, points, derived, isoefficiency", [
    (EXAMPLES / "fox.c", ["-p", "4,16,64,256", "-n", "32..96:+32"],
     "2*n^3/p*t_flop + (sqrt(p)*log2(p)/2 + sqrt(p) - 1)*(t_s + t_w*n^2/p)", "p^(3/2)*log2(p)^3"),
    (EXAMPLES / "ring.c", LINE, "2*n^3/p*t_flop + (p - 1)*(t_s + t_w*n^2/p)", "p^3"),
    (PROGRAMS / "matrix_vector.c", LINE, "2*n^2/p*t_flop + (p - 1)*(t_s + t_w*n/p)", "p^2"),
    (PROGRAMS / "stencil.c", SQUARES, "10*(4*n^2/p*t_flop + 4*(t_s + t_w*n/sqrt(p)))", "p"),
], ids=lambda item: getattr(item, "name", ""))
def test_a_program_gets_the_formula_derived_by_hand(meshmul, program, points, derived, isoefficiency):
    found = meshmul.json("analyze", "formula", *points, "--", program, "{n}")
    assert found["exact"] and found["isoefficiency"] == isoefficiency
    assert not all(run["fitted"] for run in found["runs"])
    for n, p in [(1000, 1024), (12345, 4096)]:
        assert value(found["formula"], n, p) == approx(value(derived, n, p), rel=1e-12)


def test_the_terms_that_differ_from_an_algorithm_are_named(meshmul):
    found = meshmul.json("analyze", "formula", "-a", "cannon", *SQUARES, "--last-shift",
                         "--", EXAMPLES / "cannon.c", "{n}")
    assert found["difference"] == "-2*(t_s + t_w*n^2/p)"


def test_a_program_without_a_formula_gets_the_nearest_and_its_error(meshmul):
    found = meshmul.json("analyze", "formula", *LINE, *DECLARED, "--", PROGRAMS / "primes.c", "{n}")
    assert not found["exact"] and "flops" in found["reason"]
    assert found["range"] is None and found["isoefficiency"] is None
    errors = [abs(run["formula"] / run["time"] - 1) for run in found["runs"]]
    assert 1e-6 < found["error"] == approx(max(errors))


@pytest.mark.parametrize("flags, reason", [
    (["-a", "cannon", "-p", "4,9,16,25", "-n", "61..65:+1"], "uneven"),
    (["-a", "cannon", "--overlap", "-p", "4,9,16,25,36", "-n", "60..300:+60"], "changes with n"),
    (["-a", "cannon", "--t-h", "1us"], "t_h"),
    (["-a", "cannon", "--platform", "slow-node", "-p", "9,16,25,36"], "slow node"),
])
def test_a_formula_that_is_not_exact_has_a_reason(meshmul, flags, reason):
    found = meshmul.json("analyze", "formula", *flags)
    assert not found["exact"] and reason in found["reason"] and found["difference"] is None
    assert "Isoefficiency" not in meshmul("analyze", "formula", *flags).stdout


def regimes(kind, *flags):
    return ["analyze", "formula", *DECLARED, *flags, "--", PROGRAMS / "regimes.c", kind, "{n}"]


ONE_ROUND = "n^2/p*t_flop + t_s + t_w*n/p"


def test_an_exact_formula_says_how_far_it_was_checked(meshmul):
    found = meshmul.json(*regimes("plain", *LINE))
    assert (found["formula"], found["exact"], found["isoefficiency"]) == (ONE_ROUND, True, "p")
    checked = found["range"]
    assert (checked["where"], checked["costs"]) == (["n is a multiple of p"], None)
    for name, far in ("n", 10 * 180), ("p", 20 * 6):
        values = [run[name] for run in found["runs"]]
        assert checked[name] == [min(values), max(values)] and max(values) > far


def test_values_that_follow_a_pattern_vouch_only_for_that_pattern(meshmul):
    said = meshmul(*regimes("plain", "-p", "3,9,27,81", "-n", "810..2430:+810")).stdout
    assert "exact" in said and "where p is a power of 3 and n is a multiple of 10*p." in said


@pytest.mark.parametrize("kind, is_beyond", [("large-n", lambda n, p: n > 2000), ("small-n", lambda n, p: n < 50),
                                             ("large-p", lambda n, p: p > 100)], ids=["large-n", "small-n", "large-p"])
def test_a_threshold_outside_the_given_values_limits_the_range(meshmul, kind, is_beyond):
    found = meshmul.json(*regimes(kind, *LINE))
    assert (found["formula"], found["exact"], found["isoefficiency"]) == (ONE_ROUND, False, None)
    assert (found["range"]["n"], found["range"]["p"]) == ([60, 180], [2, 6])
    assert is_beyond(*map(int, re.match(r"at n = (\d+), p = (\d+)", found["reason"]).groups()))


def test_messages_that_overlap_hides_show_at_extreme_costs(meshmul):
    # One flop takes longer than any of the messages.
    found = meshmul.json(*regimes("overlap", *LINE, "--t-flop", "1ms"))
    assert (found["formula"], found["exact"]) == ("n^2/p*t_flop", False)
    assert re.fullmatch("where t_s dominates, the start-ups at .* come to 1, and the formula gives 0", found["reason"])
    assert found["range"]["costs"] == dict(t_s=10e-6, t_w=10e-9, t_flop=1e-3)


@pytest.mark.parametrize("costs, hidden", [(dict(t_s=0, t_w=0), "t_s"), (dict(t_flop=0), "t_flop")])
def test_each_regime_of_overlap_holds_only_at_its_costs(meshmul, costs, hidden):
    found = meshmul.json("analyze", "formula", "-a", "ring", "--overlap", *meshmul.flags(**costs))
    assert not found["exact"] and found["reason"].startswith(f"where {hidden} dominates")


def test_cannon_with_overlap_gets_its_range_and_no_terms_of_rounding(meshmul):
    flags = ["analyze", "formula", "-a", "cannon", "--overlap", "-p", "4,9,16,25,36", "-n", "1200..3600:+600"]
    said, found = meshmul(*flags).stdout, meshmul.json(*flags)
    # Only the skew is not hidden behind a multiplication.
    assert said.startswith("T = 2*n^3/p*t_flop + 2*(t_s + t_w*n^2/p)\n\nThis holds only in a range: for p from 4 to 36 "
                           "and n from 1200 to 3600")
    assert "t_s = 10 µs, t_w = 10 ns and t_flop = 1 ns" in said and "Isoefficiency" not in said
    assert not found["exact"] and found["difference"] is None


def test_a_program_that_refuses_further_values_is_exact_as_far_as_it_ran(meshmul):
    found = meshmul.json(*regimes("few-ranks", *LINE))
    assert found["exact"] and found["range"]["p"] == [2, 7]
    assert any("no larger p was checked" in notice and "MPI_Abort" in notice for notice in found["notices"])


def test_rounds_that_double_give_a_rounded_logarithm_of_n(meshmul):
    found = meshmul.json(*regimes("doubling", "-p", "2,3,4,5,6", "-n", "60,120,240,300,900"))
    assert (found["formula"], found["exact"]) == (f"ceil(log2(n))*({ONE_ROUND})", True)


def test_one_order_gives_no_isoefficiency(meshmul):
    said = meshmul(*regimes("plain", "-p", "2,3,4,5,6", "-n", 60)).stdout
    assert said.startswith("T = 3600/p*t_flop + t_s + t_w*60/p\n") and "Isoefficiency" not in said
    farthest = int(re.search(r"p from 2 to (\d+) and n = 60,", said)[1])
    assert farthest > 6 and 60 % farthest == 0


def test_n_must_reach_the_program_and_its_work(meshmul):
    meshmul.write("fixed.txt", "60\n")
    assert "n never reaches" in meshmul.refusal(*regimes("plain", *LINE)[:-1], 60)
    assert "n never reaches" in meshmul.refusal(*regimes("plain", *LINE, "--input", "fixed.txt")[:-1])
    assert "every n gives the same counts" in meshmul.refusal(*regimes("deaf", *LINE))


def test_n_may_come_through_another_setting(meshmul):
    found = meshmul.json(*regimes("plain", *LINE, "--param", "size=2*n")[:-1], "{size}")
    assert (found["formula"], found["exact"]) == ("4*n^2/p*t_flop + t_s + t_w*2*n/p", True)


def test_n_may_come_from_the_input(meshmul):
    meshmul.write("order.txt", "{n}\n")
    meshmul.write("answer.txt", "n = {n}\n")
    # On a power of two, all ranks leave the broadcast of n together.
    points = ["-p", "2,4,8,16", "-n", "48..144:+48"]
    found = meshmul.json(*regimes("plain", *points, "--input", "order.txt", "--expect", "answer.txt")[:-1])
    assert (found["formula"], found["exact"]) == (ONE_ROUND, True) and found["range"]["n"][1] > 10 * 144

    for n in 48, 96, 144:
        meshmul.write(f"in{n}.txt", f"{n}\n")
    found = meshmul.json(*regimes("plain", *points, "--input", "in{n}.txt")[:-1])
    assert (found["formula"], found["exact"], found["range"]["n"]) == (ONE_ROUND, True, [48, 144])
    assert any("no larger n was checked" in notice and "in288.txt" in notice for notice in found["notices"])


def test_timed_computation_has_no_formula(meshmul):
    assert "meshmul_flops" in meshmul.refusal("analyze", "formula", *LINE, "--compute", "timed",
                                              "--", PROGRAMS / "matrix_vector.c", "{n}")


@pytest.mark.parametrize("flags, said", [(["-n", "1..99999:+1", "-p", "4..40000:+1"], "limit of 100,000"),
                                         (["-p", "4..4000:+1"], "give -n")])
def test_too_many_points_are_refused_at_once(meshmul, flags, said):
    assert said in meshmul.refusal("analyze", "formula", "-a", "fox", *flags)


@pytest.mark.parametrize("command", [["explain", "-p", 2], ["analyze", "formula", "-p", "2,3"]], ids=lambda c: c[0])
def test_a_program_that_hangs_is_stopped(meshmul, command):
    done = meshmul(*command, *DECLARED, "--timeout", 0.2, "--", PROGRAMS / "regimes.c", "hangs", 60, status=1)
    assert "timed out after 200 ms" in done.stderr


@pytest.mark.parametrize("command", [["explain", "-p", 65536, "--no-arithmetic"],
                                     ["analyze", "formula", "-p", "16384,65536"]], ids=lambda c: c[0])
def test_a_long_simulation_is_stopped(meshmul, command):
    assert "timed out after 0.1 s" in meshmul(*command, "-a", "cannon", "-n", 4096, "--timeout", 0.1, status=1).stderr


def test_uncounted_work_gets_no_formula(meshmul):
    meshmul.write("divisors.c", """#include <mpi.h>
        #include <stdlib.h>
        int main(int count, char** words) {
          int n = atoi(words[1]), divisors = 0;
          MPI_Init(&count, &words);
          for (int i = 1; i <= n * n; ++i) divisors += n % i == 0;
          MPI_Allreduce(MPI_IN_PLACE, &divisors, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
          return MPI_Finalize();
        }""")
    assert "line 6 of divisors.c" in meshmul.refusal("analyze", "formula", *LINE, "--", "divisors.c", "{n}")
    subprocess.run(["smpicc", "divisors.c", "-o", "built", "-Wl,--no-as-needed"], cwd=meshmul.folder, check=True)
    assert "timed" in meshmul.refusal("analyze", "formula", *LINE, "--", "./built", "{n}")
