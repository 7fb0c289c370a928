import json
import math
import os
import subprocess

import pytest
from pytest import approx

T_S, T_W, T_FLOP = 10e-6, 10e-9, 1e-9
COSTS = {"t_s": 37e-6, "t_w": 2.3e-9, "t_flop": 0.41e-9}


def analyze(meshmul, *arguments, **settings):
    return meshmul.json("analyze", *arguments, *meshmul.flags(**settings))


def cannon(n, p, t_s=T_S, t_w=T_W, t_flop=T_FLOP):
    return 2 * n**3 / p * t_flop + 2 * math.sqrt(p) * (t_s + t_w * n * n / p)


def dns(n, p):
    q = round(p ** (1 / 3))
    rounds = math.ceil(math.log2(q))
    return 2 * n**3 / p * T_FLOP + rounds * (3 * T_S + (3 * T_W + T_FLOP) * (n / q) ** 2)


def table(meshmul, rows):
    return meshmul.write("measured.csv", "n,p,time\n" + "".join(f"{n},{p},{time!r}\n" for n, p, time in rows))


def costs_in(fit):
    return {name: fit[name] for name in COSTS}


def test_cannon_overtakes_dns_where_the_start_ups_it_loses_equal_the_words_it_saves(meshmul):
    found = analyze(meshmul, "crossover", algorithm="dns,cannon", p=64, network="ideal")
    assert found["analytical"] == approx(math.sqrt(10 * T_S / (T_W / 8 + T_FLOP / 8)), rel=1e-9)
    assert found["simulated"] == next(n for n in range(8, 1000, 8) if cannon(n, 64) < dns(n, 64))
    assert found["by_simulation"]["faster_at_first"] == "dns"


def test_the_simulated_crossover_is_where_two_runs_change_places(meshmul):
    n = analyze(meshmul, "crossover", algorithm="dns,cannon", p=64)["simulated"]

    def lead_of_cannon(order):
        dns, cannon = (meshmul.run(algorithm=name, n=order, p=64)["time"] for name in ("dns", "cannon"))
        return dns - cannon

    assert n % 8 == 0 and lead_of_cannon(n - 8) < 0 < lead_of_cannon(n)


def test_two_crossings_when_the_algorithms_use_different_numbers_of_processors(meshmul):
    # Of 125 processors Cannon uses 121, so the arithmetic of DNS wins in the end.
    found = analyze(meshmul, "crossover", algorithm="cannon,dns", p=125, network="ideal")
    orders = range(55, 50000, 55)
    changes = [n for n in orders[1:] if (cannon(n, 121) < dns(n, 125)) != (cannon(n - 55, 121) < dns(n - 55, 125))]
    assert len(changes) == 2 and found["by_simulation"]["crossings"] == changes
    assert [cannon(n, 121) / dns(n, 125) for n in found["by_formula"]["crossings"]] == approx([1, 1], rel=1e-12)
    assert found["processors_used"] == [121, 125]


def test_no_crossover_is_said_with_the_range(meshmul):
    found = analyze(meshmul, "crossover", algorithm="fox,cannon", p=16)
    assert found["analytical"] is None and found["simulated"] is None
    said = meshmul("analyze", "crossover", "-a", "fox,cannon", "-p", 16, "--max-n", 5000).stdout
    assert "no crossover: cannon stays faster" in said and "from 4 to 5,000" in said
    assert "equally fast" in meshmul("analyze", "crossover", "-a", "2.5d,cannon", "-p", 9, "--copies", 1,
                                     "--network", "ideal").stdout


def test_cannon_holds_its_efficiency_with_work_like_p_to_the_one_and_a_half(meshmul):
    found = analyze(meshmul, "isoefficiency", algorithm="cannon", p="4,16,64,256", network="ideal", efficiency="80%")
    for point in found["points"]:
        p, n, q = point["p"], point["analytical"], math.isqrt(point["p"])
        assert 2 * n**3 * T_FLOP / (p * cannon(n, p)) == approx(0.8, rel=1e-9)
        assert point["simulated"] == q * math.ceil(n / q)
    assert found["exponent"] == approx({"analytical": 1.5, "simulated": 1.5})


def test_contention_asks_for_larger_matrices(meshmul):
    found = analyze(meshmul, "isoefficiency", algorithm="cannon", p="16,64,256")
    assert 1.5 < found["exponent"]["simulated"] < 1.6
    n = found["points"][-1]["simulated"]
    before, at = (meshmul.run(algorithm="cannon", n=order, p=256)["efficiency"] for order in (n - 16, n))
    assert before < 0.5 <= at


def test_idle_processors_put_a_target_out_of_reach(meshmul):
    arguments = ["isoefficiency", "-a", "cannon", "-p", "8,16", "--efficiency", 0.6]
    found = analyze(meshmul, *arguments)
    assert [point["simulated"] is None for point in found["points"]] == [True, False]
    assert found["points"][0]["analytical"] is None and found["exponent"]["simulated"] is None
    assert "At p = 8 the target is out of reach" in meshmul("analyze", *arguments).stdout


@pytest.mark.parametrize("settings", [
    dict(algorithm="cannon"),
    dict(algorithm="cannon", network="ideal", overlap=True),
    dict(algorithm="fox,dns", topology="ring", mapping="random", t_h="2us"),
    dict(algorithm="summa", broadcast="ring", packets=3, noise=0.1),
])
def test_the_costs_of_a_sweep_are_recovered_from_its_results(meshmul, settings):
    meshmul("sweep", "--out", "out", *meshmul.flags(n="37,200,1001", p="9,36", arithmetic=False, **COSTS, **settings))
    fit = analyze(meshmul, "fit", "out/results.csv")
    assert costs_in(fit) == approx(COSTS, rel=1e-6, abs=0)
    assert fit["model"] == "simulation" and fit["warnings"] == []


def test_a_bare_table_gets_the_model_that_made_it(meshmul):
    sizes = [(n, p) for n in (64, 256, 1024) for p in (16, 64)]
    textbook = [(n, p, cannon(n, p, **COSTS)) for n, p in sizes]
    simulated = [(n, p, meshmul.run(algorithm="cannon", n=n, p=p, arithmetic=False, **COSTS)["time"]) for n, p in sizes]
    for rows, model in (textbook, "exact"), (simulated, "simulation"):
        fit = analyze(meshmul, "fit", table(meshmul, rows), algorithm="cannon")
        assert fit["model"] == model and costs_in(fit) == approx(COSTS, rel=1e-6, abs=0)


def test_repeated_measurements_share_their_simulations(meshmul):
    # Each simulation is a process.
    meshmul.write("count.c", """#define _GNU_SOURCE
        #include <dlfcn.h>
        #include <unistd.h>
        pid_t fork(void) { write(2, "fork\\n", 5); return ((pid_t (*)(void))dlsym(RTLD_NEXT, "fork"))(); }""")
    subprocess.run(["gcc", "-w", "-shared", "-fPIC", "count.c", "-o", "count.so"], check=True, cwd=meshmul.folder)

    def simulations(rows):
        done = meshmul("analyze", "fit", table(meshmul, rows), "-a", "cannon", "--network", "ideal", "--json",
                       env=os.environ | {"LD_PRELOAD": "./count.so"})
        assert [row["fitted"] for row in json.loads(done.stdout)["rows"]] == approx([row[2] for row in rows], rel=1e-6)
        return done.stderr.count("fork")

    rows = [(n, p, cannon(n, p, **COSTS)) for n, p in [(24, 4), (240, 4), (48, 16), (480, 16)]]
    assert simulations(rows + rows[::-1] + rows[:1]) == simulations(rows) >= len(rows)


def test_the_fit_is_of_relative_error(meshmul):
    # One processor takes 2000·t_flop, and (x/1 − 1)² + (x/2 − 1)² is least at x = 1.2.
    fit = analyze(meshmul, "fit", table(meshmul, [(10, 1, 1.0), (10, 1, 2.0)]), algorithm="cannon")
    assert fit["t_flop"] == approx(1.2 / 2000)
    assert [row["error"] for row in fit["rows"]] == approx([0.2, -0.4])
    assert "no row depends on t_s and t_w" in fit["warnings"][0]


def test_no_cost_is_negative(meshmul):
    rows = [(n, 9, cannon(n, 9, t_s=-1e-6)) for n in (60, 120, 240, 480)]
    fit = analyze(meshmul, "fit", table(meshmul, rows), algorithm="cannon")
    assert fit["t_s"] == 0 and fit["t_w"] > 0 and fit["rms_error"] > 0
    assert any("t_s from zero" in warning for warning in fit["warnings"])


def test_one_block_size_cannot_tell_the_costs_apart_until_two_are_given(meshmul):
    rows = table(meshmul, [(32 * q, q * q, cannon(32 * q, q * q, **COSTS)) for q in (2, 3, 4, 5)])
    done = meshmul("analyze", "fit", rows, "-a", "cannon", "--model", "exact")
    assert "cannot tell t_s, t_w and t_flop apart" in done.stderr
    fit = analyze(meshmul, "fit", rows, algorithm="cannon", model="exact", t_s=COSTS["t_s"], t_w=COSTS["t_w"])
    assert costs_in(fit) == approx(COSTS, rel=1e-9, abs=0) and fit["warnings"] == []


def test_the_algorithm_picks_its_rows(meshmul):
    meshmul.write("both.csv", "algorithm,n,p,time\nfox,8,4,1\nCannon,8,4,2\nfox,16,4,3\n")
    assert [row["line"] for row in analyze(meshmul, "fit", "both.csv", algorithm="fox")["rows"]] == [2, 4]
    assert "no row matches --algorithm=dns" in meshmul.refusal("analyze", "fit", "both.csv", "-a", "dns")


@pytest.mark.parametrize("arguments, cause", [
    ("crossover -a fox -p 16", "two different algorithms"),
    ("crossover -a fox,cannon -p 16 -n 64", "--max-n"),
    ("crossover -a fox,cannon -p 16 --layout plane", "layout"),
    ("crossover -a fox,cannon -p 64 --max-n 4", "at least 8"),
    ("isoefficiency -a fox", "-p"),
    ("isoefficiency -a fox -p 4,16 --efficiency 50", "80%"),
    ("isoefficiency -a fox -p 4,16 --t-flop 0", "t_flop"),
    ("fit measured.csv", "-a fox"),
    ("fit measured.csv -a fox --model textbook", "textbook"),
    ("fit absent.csv -a fox", "absent.csv"),
])
def test_refusals(meshmul, arguments, cause):
    table(meshmul, [(8, 4, 1.0)])
    assert cause in meshmul.refusal("analyze", *arguments.split())


def test_fit_reads_a_sweep_over_three_sides(meshmul):
    meshmul("sweep", "-a", "cannon", "--rows", "64,128", "--inner", "32,256", "--cols", 16, "-p", "4,16",
            "--t-s", "3us", "--t-w", "7ns", "--t-flop", "2ns", "--out", "out")
    fit = meshmul.json("analyze", "fit", "out/results.csv")
    assert [fit["t_s"], fit["t_w"], fit["t_flop"]] == pytest.approx([3e-6, 7e-9, 2e-9], rel=1e-6)


def test_fit_takes_headings_and_supplies_p_from_its_flag(meshmul):
    # Cannon on one processor only multiplies: 2n³ flops of 1 ns.
    table = "side;Wall, ms\n100;2\n200;16\n400;128\n"
    fit = meshmul.json("analyze", "fit", meshmul.write("runs.csv", table), "-a", "cannon", "-p", 1,
                       "--headings", "time=Wall, ms,n=side")
    assert fit["t_flop"] == pytest.approx(1e-9)
