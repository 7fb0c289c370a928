"""analyze formula, against formulas that were derived by hand."""
import math
import re
import subprocess

import pytest
from conftest import ROOT
from formula_text import value_of
from pytest import approx

EXAMPLES, PROGRAMS = ROOT / "experiments" / "examples", ROOT / "tests" / "mpi" / "formulas"
SQUARES = ["-p", "4,9,16,25,36", "-n", "60..180:+60"]
LINE = ["-p", "2,3,4,5,6", "-n", "60..180:+60"]
DECLARED = ["--compute", "declared"]
COSTS = dict(t_s=7e-6, t_w=3e-9, t_flop=2e-9)


def value(text, n, p, **more):
    return value_of(text, **{**COSTS, "n": n, "p": p, **more})


def assert_same_formula(found, derived, **parameters):
    """Far from any run, with each cost in the lead."""
    for n, p in (2**13, 4096), (2**21, 4096), (3 * 2**30, 64):
        for costs in {}, dict(t_s=1e3), dict(t_w=1e3), dict(t_flop=1e3):
            assert value(found, n, p, **costs, **parameters) == approx(value(derived, n, p, **costs, **parameters),
                                                                       rel=1e-12)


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


def test_the_rounding_of_a_long_preparation_refutes_no_formula_of_a_region(meshmul):
    meshmul.write("late.c", """#include <meshmul.h>
        #include <mpi.h>
        #include <stdlib.h>
        int main(int argc, char** argv) {
          int p;
          double own = 1, n = atoi(argv[1]);
          MPI_Init(&argc, &argv);
          MPI_Comm_size(MPI_COMM_WORLD, &p);
          meshmul_flops(1e10 / 3);
          MPI_Pcontrol(1);
          meshmul_flops(n / p);
          MPI_Bcast(&own, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
          MPI_Pcontrol(0);
          return MPI_Finalize();
        }""")
    found = meshmul.json("analyze", "formula", *LINE, "--", "late.c", "{n}")
    assert found["exact"]
    assert_same_formula(found["formula"], "n/p*t_flop + ceil(log2(p))*(t_s + t_w)")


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
    assert "p is one of 2, 3, 4, 5, 6" in found["range"]["where"]
    assert is_beyond(*map(int, re.match(r"at n = (\d+), p = (\d+)", found["reason"]).groups()))


@pytest.mark.parametrize("costs", [{}, dict(t_flop="1ms"), dict(t_flop=0), dict(t_s=0, t_w=0)], ids=str)
def test_overlap_gives_a_maximum_whichever_regime_the_given_costs_show(meshmul, costs):
    found = meshmul.json(*regimes("overlap", "-p", "2,3,4,5,6", "-n", "60..300:+60", *meshmul.flags(**costs)))
    assert (found["formula"], found["exact"]) == ("max(n^2/p*t_flop, t_s + t_w*n/p)", True)
    assert [regime["formula"] for regime in found["regimes"]] == ["n^2/p*t_flop", "t_s + t_w*n/p"]


def test_one_run_in_the_other_regime_is_no_obstacle(meshmul):
    # Only at n = 240 and p = 4 do the inner points take longer than the messages.
    found = meshmul.json("analyze", "formula", "-p", "4,9,16", "-n", "60..240:+60", "--", EXAMPLES / "jacobi.c", "{n}",
                         1, 2, 1)
    assert found["exact"] and found["range"]["p"][0] == 4
    assert_same_formula(found["formula"], "max(4*(n/sqrt(p) - 2)^2*t_flop, 4*(t_s + n/sqrt(p)*t_w))"
                                          " + 16*(n/sqrt(p) - 1)*t_flop")


def test_the_regimes_cross_where_their_times_are_equal(meshmul):
    # n²·1 ns = p·10 µs + n·10 ns.
    found = meshmul.json(*regimes("overlap", *LINE))
    assert found["crossings"] == [dict(n=approx(5 + math.sqrt(25 + 1e4 * p)), p=p, below=1, above=0)
                                  for p in range(2, 7)]
    assert "n = 205.1 for p = 4; regime 2 holds below, and 1 above" in meshmul(*regimes("overlap", *LINE)).stdout
    one_order = meshmul.json(*regimes("overlap", "-p", "2,3,4,5,6", "-n", 600))
    assert [(crossing["p"], crossing["above"]) for crossing in one_order["crossings"]] == [(approx(35.4), 1)]


@pytest.mark.parametrize("algorithm", ["cannon", "ring"])
def test_an_algorithm_with_overlap_gets_its_exact_maximum(meshmul, algorithm):
    found = meshmul.json("analyze", "formula", "-a", algorithm, "--overlap")
    assert found["exact"] and found["difference"] is None
    for n in 4096, 2**22:
        record = meshmul.json("run", "-a", algorithm, "--overlap", "-n", n, "-p", 256, "--no-arithmetic",
                              "--t-s", "1ms", "--network", "ideal", "--formula", "found=" + found["formula"])
        assert record["formulas"]["found"] == approx(record["formulas"]["exact"], rel=1e-12)


def subject(kind, *flags, k=1):
    return ["analyze", "formula", *flags, "--", PROGRAMS / "subjects.c", kind, "{n}", k]


def test_a_regime_that_leads_only_between_two_others_is_found(meshmul):
    found = meshmul.json(*subject("three-paths", "-p", "8,16,32"))
    assert found["exact"] and len(found["regimes"]) == 3
    derived = "max(4*n*t_flop, 4*(t_s + n*t_w), 3*(n*t_flop + t_s + n*t_w))"
    assert_same_formula(found["formula"], derived)
    even = dict(t_s=0, t_w=1, t_flop=1)
    assert value(found["formula"], 10, 4, **even) == 60


@pytest.mark.parametrize("kind, ks, derived, where", [
    ("iterations", "1,2,3", "k*(n/p*t_flop + t_s + t_w)", ["k is whole", "n is a multiple of p"]),
    ("every-tenth", "10,20,30", "n/p*t_flop + k/10*(t_s + t_w)", ["k is a multiple of 10", "n is a multiple of p"]),
    ("scaled", "0,1,3", "k*n/p*t_flop + t_s + t_w*n/p", ["k is whole", "n is a multiple of p"]),
    ("pipeline", "2,3,5", "(n/k + p - 2)*(t_s + t_w*k)", ["k is whole", "n is a multiple of k*p"]),
])
def test_a_list_for_a_parameter_makes_it_a_variable(meshmul, kind, ks, derived, where):
    found = meshmul.json(*subject(kind, "--param", f"k={ks}", k="{k}"))
    assert (found["formula"], found["exact"], found["range"]["where"]) == (derived, True, where)
    assert found["range"]["parameters"]["k"][1] > int(ks.split(",")[-1])
    assert {run["parameters"]["k"] for run in found["runs"] if run["fitted"]} == set(map(int, ks.split(",")))


def test_one_value_of_a_parameter_stays_a_number(meshmul):
    found = meshmul.json(*subject("pipeline", "--param", "k=10", k="{k}"))
    assert (found["formula"], found["exact"]) == ("(n/10 + p - 2)*(t_s + t_w*10)", True)


@pytest.mark.parametrize("kind, derived, where", [
    ("merges", "n/p*log2(n/p)*t_flop + t_s + t_w",
     ["p is a power of 2", "n is a power of 2", "n is a multiple of 2*p"]),
    ("squares-only", "n^2/p*t_flop + t_s + t_w", ["n is a multiple of sqrt(p)"]),
    ("workers", "n/(p - 1)*t_flop + (p - 1)*(t_s + t_w)", ["n is a multiple of p - 1"]),
    ("two-rims", "2*n*t_flop + t_s + t_w*n/p", ["n is a multiple of p", "n is at least 2*p"]),
    ("edges", "ceil(log2(n - 1))*(n/p*t_flop + t_s + t_w)", ["n is a multiple of p"]),
])
def test_n_and_p_are_chosen_among_those_that_the_program_takes(meshmul, kind, derived, where):
    found = meshmul.json(*subject(kind))
    assert (found["formula"], found["exact"], found["range"]["where"]) == (derived, True, where)
    assert any("passed over" in notice for notice in found["notices"]) == (kind in ("merges", "squares-only"))


@pytest.mark.parametrize("flags", [["-p", "4,9,16,25"], ["-n", "60..180:+60"]], ids=["p", "n"])
def test_either_list_may_be_left_out(meshmul, flags):
    found = meshmul.json(*subject("squares-only", *flags))
    assert (found["formula"], found["exact"]) == ("n^2/p*t_flop + t_s + t_w", True)
    assert {run[flags[0][1]] for run in found["runs"] if run["fitted"]} == ({4, 9, 16, 25} if flags[0] == "-p"
                                                                            else {60, 120, 180})


def test_a_program_without_n_gets_a_formula_in_p(meshmul):
    found = meshmul.json("analyze", "formula", "--", PROGRAMS / "subjects.c", "pipeline", 12, 3)
    assert (found["formula"], found["range"]["n"]) == ("(p + 2)*(t_s + t_w*3)", None)


def test_the_least_p_may_be_an_exception(meshmul):
    said = meshmul(*subject("open-ends")).stdout
    assert said.startswith("T = n/p*t_flop + 2*(t_s + t_w)\n\nThis is exact") and "It does not hold for p = 2." in said


def test_a_program_that_never_runs_is_a_failure(meshmul):
    said = meshmul(*subject("unknown"), status=1).stderr
    assert "p = 4 failed: rank 0 called MPI_Abort" in said and "none of the values" in said


def test_a_few_values_of_p_are_not_joined_by_just_any_terms(meshmul):
    def words_up_to(ranks):
        found = meshmul.json("analyze", "formula", "--", PROGRAMS / "subjects.c", "few-ranks", 16, ranks)
        assert not found["exact"]
        return found["words"], found["errors"]["words"]
    assert words_up_to(16) == ("log2(p) + 16 - 16/p", 0)
    # Three terms would meet any three runs.
    assert words_up_to(8)[1] > 0


def test_an_irregular_phase_does_not_hide_the_others(meshmul):
    found = meshmul.json(*subject("sort"))
    assert not found["exact"] and found["isoefficiency"] is None and found["range"] is None
    phases = {phase["name"]: (phase["formula"], phase["error"]) for phase in found["phases"]}
    assert phases.pop("deal") == ("log2(p)*t_s + (n - n/p)*t_w", 0)
    assert phases.pop("scale") == ("3*n/p*t_flop", 0)
    # m random keys need log2(m!) comparisons, and a good sort takes few more.
    formula, error = phases.pop("sort")
    assert not phases and "n/p*log2(n/p)" in formula and 0 < error < 0.05
    assert value(formula, 2**30, 256, t_flop=1) == approx(math.lgamma(2**22 + 1) / math.log(2), rel=0.05)

    assert found["errors"]["startups"] == found["errors"]["words"] == 0
    worst = max(abs(value(found["flops"], run["n"], run["p"]) / run["flops"] - 1) for run in found["runs"])
    assert found["errors"]["flops"] == approx(worst) and not all(run["fitted"] for run in found["runs"])


@pytest.mark.parametrize("costs", [[], ["--t-s", 0, "--t-w", 0]], ids=["both-show", "one-is-hidden"])
def test_overlap_with_irregular_work_gets_the_leading_terms_of_each_regime(meshmul, costs):
    found = meshmul.json(*subject("hidden-sort", "-p", "2,4,8,16", "-n", "4096..65536:x2", *costs))
    assert not found["exact"] and found["error"] < 0.05
    assert re.fullmatch(r"max\(.*log2.*t_flop, t_s \+ t_w\*n/p\)", found["formula"])


@pytest.mark.parametrize("lists", [[], LINE[:2], LINE[2:]], ids=["neither", "p", "n"])
def test_an_answer_that_no_run_would_be_marked_against_is_refused(meshmul, lists):
    meshmul.write("answer.txt", "wrong\n")
    assert "give -p and -n" in meshmul.refusal(*regimes("plain", *lists, "--expect", "answer.txt"))


def test_the_further_runs_of_a_marked_program_stay_confined(meshmul):
    meshmul.write("answer.txt", "done\n")
    meshmul.write("prying.c", f"""#include <mpi.h>
        #include <stdio.h>
        int main(int count, char** words) {{
          int rank;
          MPI_Init(&count, &words);
          MPI_Comm_rank(MPI_COMM_WORLD, &rank);
          MPI_Barrier(MPI_COMM_WORLD);
          if (fopen("{meshmul.folder}/answer.txt", "r")) MPI_Barrier(MPI_COMM_WORLD);
          if (rank == 0) puts("done");
          return MPI_Finalize();
        }}""")
    found = meshmul.json("analyze", "formula", "-p", "2,4,8", "--expect", "answer.txt", "--", "prying.c")
    assert (found["formula"], found["exact"]) == ("log2(p)*t_s", True)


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
