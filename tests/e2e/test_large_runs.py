"""Crowded networks and large platforms."""
import pytest
from pytest import approx

CHAOTIC = dict(algorithm="cannon", n=1000, p=256, mapping="random", switching="store-and-forward", arithmetic=False)


def rounded_differently(meshmul, **settings):
    """A run, and the relative change in its time when every cost is tripled and the time divided by three."""
    record = meshmul.run(**settings)
    tripled = meshmul.run(**settings, t_s="30us", t_w="30ns", t_flop="3ns")
    return record, abs(tripled["time"] / 3 / record["time"] - 1)


def test_a_run_that_magnifies_rounding_says_so(meshmul):
    record, change = rounded_differently(meshmul, **CHAOTIC)
    assert 1e-5 < change < record["time_uncertainty"]
    assert any("magnifies rounding" in notice for notice in record["notices"])
    assert f"{1000 * record['time']:.2g} ms" in meshmul("run", *meshmul.flags(**CHAOTIC)).stdout


@pytest.mark.parametrize("settings", [
    dict(algorithm="cannon", n=1000, p=144, mapping="random"),
    dict(algorithm="cannon", n=256, p=256, topology="ring"),
    dict(algorithm="dns", n=200, p=512, mapping="random"),
], ids=lambda settings: ",".join(map(str, settings.values())))
def test_a_crowded_run_that_keeps_its_digits_does_not(meshmul, settings):
    record, change = rounded_differently(meshmul, **settings, arithmetic=False)
    assert record["path"]["contention"] > 0 and change < 1e-9
    assert "time_uncertainty" not in record and record["notices"] == []


def test_a_few_ranks_on_a_huge_cluster(meshmul):
    meshmul.write("huge.xml", """<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="c" prefix="n" suffix="" radical="0-262143" speed="1Gf" bw="800MBps" lat="5us"/>
</platform>""")
    record = meshmul.run(algorithm="cannon", n=32, p=4, platform="huge.xml", mapping="random")
    # Two alignments, two products and a pair of shifts, as in the manual's run by hand.
    assert record["time"] == approx(4 * 12.56e-6 + 2 * 8.192e-6, rel=1e-12)
