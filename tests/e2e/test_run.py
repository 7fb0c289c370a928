"""`meshmul run` and `meshmul list`, as a user sees them."""

import csv
import os
import random
import re

import pytest
from pytest import approx
from sweeping import ENDLESS, started, wait_until

CANNON = ("run", "-a", "cannon", "-n", 128, "-p", 64)


def test_the_summary_fits_one_screen_and_has_what_a_student_came_for(meshmul):
    done = meshmul(*CANNON)
    assert done.stderr == ""
    assert len(done.stdout.splitlines()) <= 24
    # 16 messages of 256 words and 8 products of 2·16³ flops; 1,008 messages in all.
    for part in ["277.163 µs", "266.496 µs", "+4.00%", "16·t_s + 4,096·t_w + 65,536·t_flop + 10.67 µs contention",
                 "two flops", "align", "Speedup", "23.6%", "1,008", "258,048", "Memory", "right"]:
        assert part in done.stdout


def test_a_tiny_speedup_is_not_shown_as_zero(meshmul):
    # 16 flops of 1 ns, against three messages of one word and three flops: 30.033 µs on 8 processors.
    tiny = ("-a", "dns", "-n", 2, "-p", 8)
    assert "0.00053, an efficiency of 0.0067%" in meshmul("run", *tiny).stdout
    assert "0.00053 0.0067%" in " ".join(meshmul("sweep", *tiny, "--out", "tiny").stdout.split())


def test_a_broadcast_among_one_is_left_out_of_the_formula(meshmul):
    text = meshmul("run", "-a", "summa", "-n", 24, "-p", 3, "--network", "ideal").stdout
    assert "1x3 grid" in text and "t_flop + ceil(log2(grid_cols))*(t_s + t_w*(n/grid_rows)*panel))\n" in text


def test_a_long_run_shows_progress_on_a_terminal(meshmul):
    ours, theirs = os.openpty()
    with started(meshmul, "run", *meshmul.flags(**ENDLESS), preexec_fn=lambda: os.dup2(theirs, 2)):
        os.close(theirs)
        shown = bytearray()
        wait_until(lambda: shown.extend(os.read(ours, 1000)) or b"messages" in shown)
    os.close(ours)
    assert b"% simulating" in shown


def test_a_run_that_cannot_fit_is_refused_with_the_estimate_and_the_way_out(meshmul):
    # Three matrices of 10^14 words take more than 2 PiB.
    refusal = meshmul.refusal("run", "-a", "cannon", "-n", 1e7, "-p", 64)
    assert "PiB of memory" in refusal and "--no-arithmetic" in refusal


def test_the_record_follows_from_the_time(meshmul):
    record = meshmul.run(algorithm="cannon", n=128, p=70, network="ideal")
    time = 2 * 128**3 / 64 * 1e-9 + 16 * (10e-6 + 256 * 10e-9)
    assert record["time"] == approx(time, rel=1e-12)
    assert record["formulas"] == approx({"exact": time, "grama": time, "gergel": time + 2 * 12.56e-6}, rel=1e-12)
    assert record["speedup"] == approx(2 * 128**3 * 1e-9 / time)
    assert record["efficiency"] == approx(record["speedup"] / 70)
    assert record["lower_bound"] == approx(3 * 128**2 / 16 - 3 * 128**2 / 64)
    assert (record["processors_used"], record["shape"], record["verified"]) == (64, "8x8", True)
    assert sum(record["phases"].values()) == approx(time)
    assert record["compute_time"] + record["comm_time"] + record["idle_time"] == approx(time)


def test_idle_processors_get_a_notice(meshmul):
    assert "uses 27 of the 30 processors" in meshmul("run", "-a", "dns", "-n", 9, "-p", 30).stderr


def test_only_wall_seconds_differs_between_two_runs(meshmul):
    first, second = (meshmul.run(algorithm="fox", n=50, p=9, noise=0.1, mapping="random") for _ in range(2))
    assert {key for key in first if first[key] != second[key]} == {"wall_seconds"}


@pytest.mark.parametrize("algorithm", ["fox", "cannon", "dns", "summa", "2.5d", "allgather"])
def test_the_product_of_files_is_written_in_full(meshmul, algorithm):
    draw = random.Random(1)
    a, b = ([[draw.randint(-9, 9) for _ in range(cols)] for _ in range(rows)] for rows, cols in [(7, 5), (5, 11)])
    for name, matrix in [("a é.txt", a), ("b.txt", b)]:
        meshmul.write(name, "".join(" ".join(map(str, row)) + "\n" for row in matrix))
    record = meshmul.run(algorithm=algorithm, p=27, matrix_a="a é.txt", matrix_b="b.txt", matrix_c="c.csv")
    assert (record["rows"], record["inner"], record["cols"], record["n"]) == (7, 5, 11, None)
    with open(meshmul.folder / "c.csv") as file:
        written = [[float(cell) for cell in row] for row in csv.reader(file)]
    assert written == [[sum(x * y for x, y in zip(row, column)) for column in zip(*b)] for row in a]


def test_flags_override_the_machine_file(meshmul):
    meshmul.write("m.xml", '<machine version="1" topology="ring" shape="16" t_s="1ms" t_w="800MB/s"/>')
    record = meshmul.run(algorithm="fox", n=16, platform="m.xml", t_s="2 µs")
    assert (record["p"], record["topology"], record["t_s"], record["t_w"]) == (16, "ring", 2e-6, approx(1e-8))


@pytest.mark.parametrize("settings, expected", [
    (dict(n="64*sqrt(p)", p=16), dict(n=256)),
    (dict(n="16*q", p=70), dict(n=128)),
    (dict(n="10*p^(1/3)", p=64), dict(n=40)),
    (dict(n="10*sqrt(p)", p=8), dict(n=28)),
    (dict(n="2^5", p="1e1", t_s="100*t_w", t_w="1ns"), dict(n=32, p=10, t_s=approx(1e-7))),
    (dict(n=8, rows="max(n, 3*p)", p=4), dict(rows=12, inner=8)),
    (dict(n=8, p=4, topology="HyperCube", switching="Store_And_Forward", noise="5%"),
     dict(topology="hypercube", switching="store-and-forward", noise=0.05)),
])
def test_values_as_people_write_them(meshmul, settings, expected):
    record = meshmul.run(algorithm="Cannon", **settings)
    assert {key: record[key] for key in expected} == expected


@pytest.mark.parametrize("text, value", [
    ("W + 2*q*c", 266.496e-6), ("floor(p^(1/3))", 4), ("ceil(log2(q))", 3), ("-2^2 + 2^3^2", 508),
    ("min(m, L, 7) + max(n, p) + cbrt(27) + ln(1)", 134), ("1/t_h", None), ("min(1, sqrt(-1))", None), ("copies", None),
])
def test_a_users_formula(meshmul, text, value):
    record = meshmul.json(*CANNON, "--no-arithmetic", "--formula", f"mine={text}")
    assert record["formulas"]["mine"] == (value and approx(value))
    assert record["formula_errors"]["mine"] == (value and approx(record["time"] / value - 1))


@pytest.mark.parametrize("settings, cause", [
    (dict(n=10), "uneven"), (dict(t_h="1us"), "t_h"), (dict(switching="store-and-forward"), "store-and-forward"),
    (dict(noise=0.1), "nois"), (dict(platform="slow-node"), "slow"),
])
def test_exact_is_withheld_with_the_reason(meshmul, settings, cause):
    record = meshmul.run(**{"algorithm": "cannon", "n": 16, "p": 16, **settings})
    assert record["formulas"]["exact"] is None and record["formulas"]["grama"] > 0
    assert cause in record["no_exact_because"]


def test_list_names_algorithms_formulas_and_machines(meshmul):
    listing = meshmul("list").stdout
    for name in ["fox", "2.5d", "fox1987", "grama", "torus3d", "mesh-4096", "first-look"]:
        assert name in listing


def test_every_shipped_machine_runs(meshmul):
    machines = list((meshmul.root / "platforms" / "machines").glob("*.xml"))
    assert machines
    for machine in machines:
        assert meshmul.run(algorithm="fox", n=8, p=16, platform=machine.stem)["verified"]


def test_the_version(meshmul):
    assert meshmul("--version").stdout.startswith("meshmul 1.")


@pytest.mark.parametrize("command", ["run", "sweep", "explain", "analyze crossover", "analyze isoefficiency",
                                     "analyze fit", "report", "graph", "platform show", "platform export", "mpi",
                                     "calibrate", "list"])
def test_help_has_an_example(meshmul, command):
    assert f"Example:\n  meshmul {command}" in meshmul(*command.split(), "--help").stdout


def test_the_help_of_mpi_has_the_same_settings_with_the_programs_own_first(meshmul):
    of_mpi, of_run = (meshmul(command, "--help").stdout.split("\n\n\n")[1:] for command in ("mpi", "run"))
    assert [group.split(":")[0] for group in of_mpi[:3]] == [
        "Your own MPI program", "Input, marking and limits", "Common settings"]
    assert of_run[0].startswith("Common settings")
    flag = re.compile(r"\n  (-\S+)")
    assert sorted(flag.findall("".join(of_mpi))) == sorted(flag.findall("".join(of_run)))
