"""The network simgrid, whose messages SimGrid times."""

import random
import subprocess

import pytest
from conftest import ROOT
from mpi_programs import record_of
from pytest import approx
from sweeping import column, sweep

MACHINES = ROOT / "platforms" / "machines"
PLAIN = {"network/model": "CM02", "network/crosstraffic": 0, "network/TCP-gamma": 0}


def random_machine(draw):
    machine = dict(topology=draw.choice(["hypercube", "torus2d", "mesh3d", "ring", "switch", "fat-tree"]),
                   ports=draw.choice(["one", "all"]), eager_bytes=draw.choice([0, 0, 4096]))
    scale = draw.choice([1, 1, 1e-9, 1e9])
    costs = dict(t_s=draw.choice([0, 1e-6, 1e-5]), t_w=draw.choice([1e-8, 1e-8, 1e-7, 0]), t_h=draw.choice([0, 3e-7]),
                 t_flop=1e-9)
    if draw.random() < 0.3:
        machine["ranks_per_node"] = 4
        costs.update(node_t_s=1e-7, node_t_w=2e-9, memory_t_w=draw.choice([0, 1e-9]))
    if draw.random() < 0.3:
        machine["eager_bytes"] = 4096
        costs.update(o=draw.choice([0, 3e-7]), g=draw.choice([0, 7e-7]), link_t_w=3e-9)
    return machine | {name: cost * scale for name, cost in costs.items()}


def assert_agree(ours, simgrids):
    assert (ours["network"], simgrids["network"]) == ("contended", "simgrid") and "time_uncertainty" not in ours
    for field in ("time", "compute_time", "comm_time"):
        assert simgrids[field] == approx(ours[field], rel=1e-6, abs=1e-6 * ours["time"])
    assert "network_model" not in simgrids["departures"]


@pytest.mark.parametrize("seed", range(40))
def test_algorithms_take_the_same_time_on_both_networks(meshmul, seed):
    draw = random.Random(seed)
    algorithm = draw.choice(["cannon", "fox", "dns", "summa", "2.5d", "3d", "allgather"])
    settings = dict(algorithm=algorithm, n=draw.choice([48, 50, 77]), p=draw.choice([16, 27, 36]), seed=seed,
                    mapping=draw.choice(["linear", "random"]), engine=["s4u", "smpi"][seed % 2], **random_machine(draw))
    if algorithm in ("fox", "summa"):
        settings.update(broadcast=draw.choice(["tree", "flat", "ring", "scatter"]), overlap=draw.random() < 0.5)
    assert_agree(meshmul.run(**settings), meshmul.run(**settings, network="simgrid"))


@pytest.mark.parametrize("platform", ["archer2", "slow-link", "simgrid-torus", "simgrid-mesh"])
def test_machine_files_take_the_same_time_on_both_networks(meshmul, platform):
    settings = dict(algorithm="cannon", n=200, p=16, platform=platform)
    if platform == "archer2":
        settings.update(n=2048, p=256, arithmetic=False)  # two full nodes
    assert_agree(meshmul.run(**settings), meshmul.run(**settings, network="simgrid"))


@pytest.mark.parametrize("seed", range(6))
def test_programs_take_the_same_time_on_both_networks(meshmul, built, seed):
    program, machine = (built("random_calls.c", "meshmul"), seed, 20), random_machine(random.Random(seed))
    assert_agree(*(record_of(meshmul, *program, p=7, network=network, **machine)
                   for network in ("contended", "simgrid")))


def test_simgrid_finds_the_contention_that_the_manual_derives(meshmul):
    record = meshmul.run(algorithm="cannon", n=64, p=16, network="simgrid")
    assert (record["time"], record["path"]["contention"]) == (approx(135.808e-6), approx(2.56e-6))


@pytest.mark.parametrize("flag", ["--switching=store-and-forward", "--broadcast=pipe"])
def test_what_simgrid_cannot_express_is_refused(meshmul, flag):
    assert flag.split("=")[1] in meshmul.refusal("run", "-a", "fox", "-n", 8, "-p", 4, "--network", "simgrid", flag)


def write_platform(meshmul, zone, config=PLAIN):
    options = "".join(f'<prop id="{name}" value="{value}"/>' for name, value in config.items())
    meshmul.write("lab/two.xml", f"""<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">{options and f"<config>{options}</config>"}{zone}</platform>""")


def cable(link="", host=""):
    return f"""<zone id="z" routing="Full"><host id="a" speed="1Mf" {host}/><host id="b" speed="1Mf"/>
<link id="l" bandwidth="8MBps" latency="100us" sharing_policy="SPLITDUPLEX" {link}/>
<route src="a" dst="b"><link_ctn id="l" direction="UP"/></route></zone>"""


# Each of its two panels is a message of 16 bytes and then four flops, which takes 100 + 2 + 4 µs on the cable.
TWO_PANELS = dict(algorithm="summa", n=2, p=2, platform="lab/two.xml")


def assert_takes(record, microseconds, at_the_costs=2 * 106):
    assert record["time"] == approx(microseconds * 1e-6, rel=1e-9)
    added = (microseconds - at_the_costs) * 1e-6
    assert record["departures"] == approx({"network_model": added}) and record["path"]["other"] == approx(added)
    path = record["path"]
    assert path["startups"] * record["t_s"] + path["words"] * record["t_w"] + path["flops"] * record["t_flop"] \
        + path["contention"] + path["other"] == approx(record["time"], rel=1e-9)


# LV08 multiplies latencies by 13.01 and bandwidths by 0.97. A window carries its bytes once in two latencies.
@pytest.mark.parametrize("config, message", [
    ({}, 1301 + 2 / 0.97),
    ({"network/model": "LV08"}, 1301 + 2 / 0.97),
    (PLAIN | {"network/latency-factor": 0.5, "network/bandwidth-factor": 0.25}, 50 + 8),
    (PLAIN | {"network/TCP-gamma": 8}, 100 + 2 * 200),
])
@pytest.mark.parametrize("engine", ["s4u", "smpi"])
def test_a_platforms_config_is_honoured_only_there(meshmul, config, message, engine):
    write_platform(meshmul, cable(), config)
    assert_takes(meshmul.run(**TWO_PANELS, network="simgrid", engine=engine), 2 * (message + 4))
    assert meshmul.run(**TWO_PANELS, engine=engine)["time"] == approx(2 * 106e-6)


@pytest.mark.parametrize("kind, profile, microseconds", [
    ("bandwidth", "# halfway through the first message\r\n\r\n0.000101 1e6\r\n", 101 + 8 + 4 + 100 + 16 + 4),
    ("bandwidth", "0.00001 1e6\n0.00011 8e6\nPERIODICITY 0.0002\n", 100 + 10.75 + 4 + 100 + 16 + 4),
    ("latency", "0.000104 0.0003\n", 106 + 306),
])
def test_a_links_profile_is_honoured_with_no_options(meshmul, kind, profile, microseconds):
    write_platform(meshmul, cable(f'{kind}_file="profile.txt"'))
    meshmul.write("lab/profile.txt", profile)
    meshmul.write("profile.txt", "0 1\n")  # not the platform's
    assert_takes(meshmul.run(**TWO_PANELS), microseconds)
    assert "simgrid" in meshmul.refusal("run", *meshmul.flags(**TWO_PANELS, network="contended"))


def test_a_sweep_runs_again_when_a_profile_changes(meshmul):
    write_platform(meshmul, cable('bandwidth_file="profile.txt"'))
    for bandwidth, message in (1e6, 116), (2e6, 108):
        meshmul.write("lab/profile.txt", f"0 {bandwidth}\n")
        assert column(sweep(meshmul, *meshmul.flags(**TWO_PANELS)), "time") == approx([2e-6 * (message + 4)])


def test_wifi_carries_a_message_between_stations_twice(meshmul):
    write_platform(meshmul, """<zone id="air" routing="Wifi"><prop id="access_point" value="router"/>
<host id="a" speed="1Mf"/><host id="b" speed="1Mf"/>
<link id="channel" sharing_policy="WIFI" bandwidth="8MBps,1MBps" latency="0s"/><router id="router"/></zone>""")
    assert_takes(meshmul.run(**TWO_PANELS), 2 * (2 * 2 + 4), at_the_costs=2 * (2 + 4))


@pytest.mark.parametrize("zone, config, profile, named", [
    (cable(host='speed_file="profile.txt"'), PLAIN, "0 0.5", "speed_file"),
    (cable('state_file="profile.txt"'), PLAIN, "0 0", "state_file"),
    (cable('bandwidth_file="other.txt"'), PLAIN, "", "other.txt"),
    (cable('bandwidth_file="profile.txt"'), PLAIN, "0 1e6\n1 400MBps", "line 2"),
    (cable('bandwidth_file="profile.txt"'), PLAIN, "0,5 1e6", "'0,5'"),
    (cable('bandwidth_file="profile.txt"'), PLAIN, "1 0", "above zero"),
    (cable('latency_file="profile.txt"'), PLAIN, "\n", "empty"),
    (cable(), {"network/model": "ns-3"}, "", "ns-3"),
    (cable(), {"network/TCP-gamma": "large"}, "", "network/TCP-gamma=large"),
    (cable(), {"network/speed": 1}, "", "network/speed"),
], ids=range(10))
def test_what_would_be_misread_is_refused(meshmul, zone, config, profile, named):
    write_platform(meshmul, zone, config)
    meshmul.write("lab/profile.txt", profile)
    assert named in meshmul("run", *meshmul.flags(**TWO_PANELS, network="simgrid"), status=2).stderr


def test_the_search_does_not_prune_by_costs_that_the_platforms_model_beats(meshmul):
    write_platform(meshmul, '<cluster id="c" prefix="n" radical="0-15" suffix="" speed="1Gf" bw="1MBps" lat="5us"/>',
                   PLAIN | {"network/latency-factor": 0.01, "network/bandwidth-factor": 16000})
    problem = dict(n=64, platform="lab/two.xml", network="simgrid")
    ranking = meshmul.json("analyze", "best", *meshmul.flags(**problem))["ranking"]
    many_messages = meshmul.run(**problem, algorithm="summa", grid="4x4", panel=1, overlap=True)
    assert ranking[1]["time"] <= many_messages["time"] * (1 + 1e-9)


def test_other_options_of_simgrid_are_left_out(meshmul):
    write_platform(meshmul, cable(), PLAIN | {"tracing": "yes", "tracing/filename": "trace.txt"})
    record = meshmul.run(**TWO_PANELS, network="simgrid")
    assert record["time"] == approx(2 * 106e-6) and any("tracing=yes" in notice for notice in record["notices"])
    assert not list(meshmul.folder.rglob("trace.txt"))


@pytest.mark.parametrize("platform, cause", [("simgrid-tcp", "TCP"), ("simgrid-slowing-link", "profile")])
@pytest.mark.parametrize("workload", [["-a", "cannon", "-n", 512], ["--", ROOT / "experiments/examples/cannon.c", 512]])
def test_explain_names_simgrids_model(meshmul, platform, cause, workload):
    text = meshmul("explain", "--platform", platform, "--network", "simgrid", *workload).stdout
    assert any(line.startswith("SimGrid's network model adds") and cause in line for line in text.splitlines())


@pytest.mark.parametrize("name", ["hypercube", "torus", "mesh"])
def test_stock_smpirun_takes_the_same_time_on_the_shipped_platforms(meshmul, name):
    """SMPI adds 16 bytes to each block of 32 KiB, so its words take up to 1/2048 longer."""
    source, platform = ROOT / "tests/mpi/timed_cannon.c", MACHINES / f"simgrid-{name}.xml"
    meshmul.write("hosts", "".join(f"n{host}\n" for host in range(16)))
    subprocess.run(["smpicc", source, "-o", "cannon", "-lm"], cwd=meshmul.folder, check=True)
    options = PLAIN | {"smpi/simulate-computation": "no", "smpi/wtime": 0, "smpi/send-is-detached-thresh": 0}
    printed = subprocess.run(["smpirun", "-platform", platform, "-hostfile", "hosts", "-np", "16",
                              *(f"--cfg={option}:{value}" for option, value in options.items()), "./cannon", "256"],
                             cwd=meshmul.folder, check=True, text=True, capture_output=True).stdout
    theirs = max(map(float, printed.split()))
    for network in "simgrid", "contended":
        ours = record_of(meshmul, source, 256, platform=platform, network=network, compute="free")["time"]
        assert ours < theirs < ours * (1 + 1 / 2048)
