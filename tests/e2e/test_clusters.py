"""A user's own cluster, in cases that can be worked out by hand."""

import json
import random
import resource
import shutil
import subprocess

import pytest
from pytest import approx
from sweeping import column, sweep

# Blocks of 16×16 = 256 words, whose product has 8,192 flops.
CANNON = dict(algorithm="cannon", n=32, p=4)
CLUSTER = """<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><cluster id="c" prefix="n" suffix="" radical="0-3" core="2" speed="1Gf" bw="1GBps"
  lat="5us" {}/></platform>"""


@pytest.fixture
def measured(meshmul):
    shutil.copy(meshmul.root / "tests/fixtures/v1/measured-machine.xml", meshmul.folder / "measured.xml")
    return "measured.xml"


def notices(record):
    return "\n".join(record["notices"])


def test_a_node_on_a_switch_sends_on_one_link(meshmul):
    run = dict(algorithm="summa", rows=1000, inner=8, cols=8, grid="1x8", platform="ethernet-cluster",
               broadcast="flat", ports="all", t_flop=0)
    # Each of eight panels is seven messages of 1,000 words at 64 ns.
    assert meshmul.run(**run, lockstep=True)["time"] == approx(8 * (50 + 7 * 64) * 1e-6, rel=1e-9)
    assert meshmul.run(**run, lockstep=True, topology="full")["time"] == approx(8 * (50 + 64) * 1e-6, rel=1e-9)


def test_ranks_of_a_node_talk_cheaply_and_share_its_link(meshmul):
    record = meshmul.run(**CANNON, topology="switch", ranks_per_node=2, node_t_s="1us", node_t_w="1ns", lockstep=True)
    # A row is a node. One column aligns B, and then both shift it over the same links.
    assert record["time"] == approx((2 * 1.256 + 12.56 + 15.12 + 2 * 8.192) * 1e-6, rel=1e-9)
    assert (record["shape"], record["formulas"]["exact"]) == ("2", None)


def test_a_machine_with_a_shape_has_all_its_ranks(meshmul):
    assert meshmul.run(algorithm="cannon", n=16, topology="switch", shape=8, ranks_per_node=32)["p"] == 256


@pytest.mark.parametrize("flags", [["--t-w=100MB/s", "--word-bytes=2"], ["--word-bytes=2", "--t-w=800Mbit/s"],
                                   ["--platform=rate.xml", "--word-bytes=2"], ["--platform=word.xml", "--t-w=100MB/s"]])
def test_a_rate_follows_word_bytes_wherever_each_is_given(meshmul, flags):
    meshmul.write("rate.xml", '<machine t_w="100MB/s"/>')
    meshmul.write("word.xml", '<machine word_bytes="2"/>')
    record = meshmul.json("run", *meshmul.flags(**CANNON, t_h="t_w/2"), *flags)
    assert (record["t_w"], record["t_h"]) == approx((20e-9, 10e-9), rel=1e-12)


def test_a_sweep_crosses_rates_with_word_sizes(meshmul):
    rows = sweep(meshmul, *meshmul.flags(**CANNON, t_w="1GB/s..250MB/s:x2,5ns", word_bytes="2,8"))
    assert sorted((size, round(t_w * 1e9, 6)) for size, t_w in column(rows, "word_bytes", "t_w")) == [
        (2, 2), (2, 4), (2, 5), (2, 8), (8, 5), (8, 8), (8, 16), (8, 32)]


def test_word_bytes_holds_on_a_simgrid_platform_and_for_memory(meshmul):
    meshmul.write("c.xml", CLUSTER.format(""))
    run = dict(**CANNON, platform="c.xml", network="ideal", word_bytes=2)
    assert meshmul.run(**run)["time"] == approx((4 * 10.512 + 2 * 8.192) * 1e-6, rel=1e-9)
    assert "1,024 words (2 KiB)" in meshmul("run", *meshmul.flags(**run)).stdout


def test_tables_give_the_times_and_the_formulas_their_costs(meshmul, measured):
    record = meshmul.run(**CANNON, platform=measured, ranks_per_node=1, network="ideal")
    # 2,048 bytes lie a third of the way from 4 µs to 10 µs, and the product was measured.
    assert record["time"] == approx((4 * 6 + 2 * 10) * 1e-6, rel=1e-9)
    assert (record["t_s"], record["t_w"], record["t_flop"]) == approx((3e-6, 8 * 6e-6 / 3072, 0.5e-9), rel=1e-12)
    assert "formulas use t_s = 3 µs, t_w = 15.625 ns and t_flop = 500 ps" in notices(record)
    assert meshmul.run(algorithm="cannon", n=16, p=1, platform=measured)["speedup"] == approx(1)


def test_a_cost_that_a_table_would_ignore_is_refused(meshmul, measured):
    run = dict(**CANNON, platform=measured, ranks_per_node=1, network="ideal", t_s="1ms")
    assert "--tables products" in meshmul.refusal("run", *meshmul.flags(**run))
    assert meshmul.run(**run, tables="products")["time"] == approx((4 * 1004 + 2 * 10) * 1e-6, rel=1e-9)


def test_a_narrow_panel_is_slower(meshmul, measured):
    def time(panel, **machine):
        return meshmul.run(algorithm="summa", n=16, p=1, panel=panel, **machine)["time"]

    assert (time(1, platform=measured), time(16, platform=measured)) == approx((16 * 2e-6, 10e-6), rel=1e-9)
    # A product of width 1 moves 16 + 16 + 2·256 words, and one of width 16 is bound by its flops.
    assert (time(1, memory_t_w="2ns"), time(16, memory_t_w="2ns")) == approx((16 * 544 * 2e-9, 8192e-9), rel=1e-9)


def test_a_hostfile_may_name_a_node_several_times(meshmul):
    meshmul.write("hosts", "n0 cpu=2\nn1 slots=2 max_cpu=4\n")
    run = dict(**CANNON, topology="switch", node_t_s="1us")
    record = meshmul.run(**run, mapping="hosts")
    assert (record["ranks_per_node"], record["time"]) == (2, approx(meshmul.run(**run, ranks_per_node=2)["time"]))
    assert "raise ranks_per_node" in meshmul.refusal("run", *meshmul.flags(**CANNON, mapping="hosts", ranks_per_node=1))


@pytest.mark.parametrize("placement", [dict(ranks_per_node=2), dict(mapping="hosts")])
def test_a_platform_without_loopback_is_pointed_out(meshmul, placement):
    meshmul.write("hosts", "n0 cpu=2\nn1 cpu=2\n")
    meshmul.write("card.xml", CLUSTER.format(""))
    meshmul.write("loop.xml", CLUSTER.format('loopback_bw="10GBps" loopback_lat="1us"'))
    card, loop = (meshmul.run(**CANNON, platform=file, **placement) for file in ("card.xml", "loop.xml"))
    assert "loopback_bw" in notices(card) and "loopback_bw" not in notices(loop) and loop["time"] < card["time"]
    assert "loopback_bw" not in notices(meshmul.run(**CANNON, platform="card.xml"))


def test_one_rank_on_a_platform_announces_no_start_up_time(meshmul):
    meshmul.write("c.xml", CLUSTER.format(""))
    said = meshmul("sweep", "-a", "cannon", "-n", 32, "-p", "1,4", "--platform", "c.xml").stderr
    assert "t_s = 10 µs" in said and "t_s = 0" not in said


@pytest.mark.parametrize("run, advice", [
    (dict(algorithm="cannon", p=16, shape="8x8"), "--shape 4x4"),
    (dict(algorithm="cannon", p=64, topology="torus3d"), "--shape 1x8x8"),
    (dict(algorithm="summa", grid="8x2"), "--shape 8x2"),
    (dict(algorithm="cannon", p=64, ranks_per_node=4), "--shape 8x2"),
    (dict(algorithm="dns", p=64, topology="mesh2d"), "--topology mesh --shape 4x4x4"),
])
def test_a_grid_across_the_axes_is_told_the_shape_that_fits(meshmul, run, advice):
    assert f"with {advice} it would" in notices(meshmul.run(n=64, **run))
    mended = {**run, **{flag[2:]: value for flag, value in zip(advice.split()[::2], advice.split()[1::2])}}
    assert "axes" not in notices(meshmul.run(n=64, **mended))


@pytest.mark.parametrize("settings, cause", [
    (dict(node_t_s="1us"), "each node has one rank"),
    (dict(oversubscription=2), "fat-tree"),
    (dict(tables="none"), "no measured tables"),
    (dict(topology="fat-tree", switching="store-and-forward"), "uplinks"),
    (dict(topology="switch", shape=1, ranks_per_node=3), "too small"),
    (dict(platform="c.xml", ranks_per_node=4), 'core="2"'),
    (dict(platform="c.xml", memory_t_w="1GB/s"), "own hosts and links"),
    (dict(platform="c.xml", t_s="1us"), "own hosts and links"),
    (dict(engine="mpi", ranks_per_node=2), "real machine"),
    (dict(engine="mpi", platform="tpu-v5p"), "words of 8 bytes"),
])
def test_a_setting_without_meaning_is_refused(meshmul, settings, cause):
    meshmul.write("c.xml", CLUSTER.format(""))
    assert cause in meshmul.refusal("run", *meshmul.flags(**CANNON, **settings))


@pytest.mark.parametrize("seed", range(24))
def test_the_settings_of_a_record_run_again_to_the_same_record(meshmul, measured, seed):
    meshmul.write("c.xml", CLUSTER.format(""))
    meshmul.write("hosts", "n0:2\nn1:2\nn2:2\nn3:2\n")
    machines = [{}, dict(topology="hypercube"), dict(topology="fat-tree", oversubscription=1.5, ranks_per_node=2),
                dict(topology="torus", t_w="3GB/s", word_bytes=3, eager_bytes="1KiB", memory_t_w="7GB/s"),
                dict(platform=measured), dict(platform=measured, tables="none", t_s=0),
                dict(platform="c.xml", mapping="hosts", word_bytes=4), dict(topology="ring", mapping="hosts")]
    generator = random.Random(seed)
    first = meshmul.run(algorithm=generator.choice(["cannon", "fox", "dns", "summa"]), n=generator.randint(8, 60),
                        p=generator.randint(4, 8), **machines[seed % len(machines)])
    names = list(first)[1:list(first).index("status")]
    again = meshmul.run(**{name: first[name] for name in names if first[name] is not None})
    assert {**again, "wall_seconds": 0, "notices": 0} == {**first, "wall_seconds": 0, "notices": 0}


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_machine_of_millions_is_shown_in_little_memory(meshmul, flags):
    cap = 1 << 30
    if b"__asan_init" in meshmul.program.read_bytes():
        pytest.skip("AddressSanitizer reserves more addresses than the cap allows")
    shape, last = ("4096x4096", "16,776,960 more") if not flags else ("2048x1024", ",2097151]}")
    done = meshmul("platform", "show", "--shape", shape, *flags,
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)))
    assert last in done.stdout[-60:]


def test_show_gives_the_nodes_and_the_tables(meshmul, measured):
    facts = meshmul.json("platform", "show", "--platform", measured)
    assert [facts[key] for key in ("nodes", "links", "diameter", "bisection_width")] == [4, 6, 4, 1]
    assert (facts["ranks"], facts["oversubscription"]) == ([0, 0, 1, 1, 2, 2, 3, 3], 2)
    assert facts["tables"]["node_messages"] == [{"bytes": 0, "time": 1e-6}, {"bytes": 4096, "time": 2e-6}]


@pytest.mark.parametrize("machine", [
    dict(topology="switch"), dict(topology="fat-tree", oversubscription=2), dict(topology="torus", shape="2x2x2x2"),
    dict(topology="switch", ranks_per_node=4, node_t_s="1us", node_t_w="2ns"),
    dict(topology="mesh", ranks_per_node=2, node_t_s="1us", node_t_w="1ns", memory_t_w="1.5ns", word_bytes=2),
])
def test_an_exported_cluster_gives_the_same_time(meshmul, machine):
    run = dict(algorithm="cannon", p=16, word_bytes=machine.get("word_bytes", 8))
    meshmul("platform", "export", "--out", "out.xml", "--hostfile", "hosts", *meshmul.flags(**{**run, **machine}))
    exported = meshmul.run(n=130, **run, platform="out.xml", mapping="hosts")
    assert exported["time"] == approx(meshmul.run(n=130, **{**run, **machine})["time"], rel=1e-9)
    assert "loopback_bw" not in notices(exported)


def test_a_large_switch_is_exported_with_routers(meshmul):
    machine = dict(topology="fat-tree", shape="32x16", ranks_per_node=2, node_t_s="1us", oversubscription=8)
    assert "shortest routes" in meshmul("platform", "export", "--out", "out.xml", *meshmul.flags(**machine)).stderr
    run = dict(algorithm="cannon", n=64, p=64)
    assert meshmul.run(**run, platform="out.xml", ranks_per_node=2)["time"] == approx(
        meshmul.run(**run, **machine)["time"], rel=1e-9)


def test_tables_are_not_exported(meshmul, measured):
    assert "--tables none" in meshmul("platform", "export", "--platform", measured, status=2).stderr
    assert 'core="2"' in meshmul("platform", "export", "--platform", measured, "--tables", "none").stdout


def test_every_shipped_machine_runs(meshmul):
    for file in (meshmul.root / "platforms/machines").glob("*.xml"):
        assert meshmul.run(algorithm="cannon", n=48, p=9, platform=file.stem)["verified"]


def test_blind_predictions_keep_their_limits_and_are_those_of_the_manual(meshmul):
    done = subprocess.run([meshmul.root / "tests/predictions/run", "--check"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    manual = (meshmul.root / "docs/reference/calibration.md").read_text()
    rows = [line for line in done.stdout.splitlines() if "%" in line]
    # The three rows with ARCHER2's Alltoall are checked on up to 4 nodes, and so have other figures.
    assert len(rows) == 15 and sum(row not in manual for row in rows) == 3


@pytest.mark.parametrize("machine, microseconds", [
    (dict(topology="switch", word_bytes=2), 10 + 512 * 0.01),
    (dict(topology="switch", word_bytes=2, t_w="100MB/s"), 10 + 10.24),
    (dict(topology="fat-tree", shape="2x2", oversubscription=4), 10 + 128 * 0.02),
    (dict(topology="switch", ranks_per_node=4, node_t_s="1us", node_t_w="1ns", memory_t_w="2ns"), 1 + 4 * 128 * 0.002),
    (dict(platform="measured.xml"), 4),
])
def test_a_users_program_runs_on_the_same_cluster(meshmul, measured, machine, microseconds):
    record = meshmul("mpi", "--json", *meshmul.flags(p=4, **machine), "--",
                     meshmul.root / "tests/predictions/ring_shift.c", 1024)
    assert json.loads(record.stdout)["time"] == approx(microseconds * 1e-6, rel=1e-9)
