"""Seeded random MPI prints the same here and under Open MPI. For a longer search, set MESHMUL_RANDOM_TURNS."""

import os
import subprocess

import pytest
from mpi_programs import methods_by_setting, under_open_mpi

TURNS = int(os.environ.get("MESHMUL_RANDOM_TURNS", 480))
OTHER_SETTINGS = [{}, dict(buffered=True), dict(eager_bytes=16, ports="all")]


@pytest.fixture(autouse=True)
def windows_by_messages(monkeypatch):
    """The default of Open MPI 4, rdma, confuses the windows that the colours of a split make at the same time."""
    if "osc: pt2pt" in subprocess.run(["ompi_info"], text=True, stdout=subprocess.PIPE, check=True).stdout:
        monkeypatch.setenv("OMPI_MCA_osc", "sm,pt2pt")


def every_method(meshmul):
    """The collectives are independent, so each run takes the next method of them all."""
    methods = methods_by_setting(meshmul)
    methods["broadcast"].remove("pipe")
    for turn in range(max(map(len, methods.values()))):
        settings = {setting: names[turn % len(names)] for setting, names in methods.items()}
        in_packets = "ring" in (settings["broadcast"], settings["reduce"])
        if settings["allreduce"].startswith("node"):
            settings["ranks_per_node"] = 3
        yield settings | OTHER_SETTINGS[turn % 3] | (dict(packets=3) if in_packets else {})


@pytest.mark.parametrize("ranks", [4, 7, 12])
def test_random_calls_print_what_open_mpi_prints(meshmul, built, ranks):
    expected = under_open_mpi(meshmul, ranks, built("random_calls.c", "mpi"), ranks, TURNS).splitlines()
    assert len(expected) == TURNS and any(" windows " in line for line in expected)
    for settings in [{}, *every_method(meshmul)]:
        done = meshmul("mpi", *meshmul.flags(p=ranks, **settings), "--json", "--", built("random_calls.c", "meshmul"),
                       ranks, TURNS)
        assert done.stdout.splitlines()[:-1] == expected, settings
