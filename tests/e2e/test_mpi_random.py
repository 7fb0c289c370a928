"""Seeded random MPI prints the same here and under Open MPI. For a longer search, set MESHMUL_RANDOM_TURNS."""

import os
import subprocess

import pytest
from mpi_programs import under_open_mpi

TURNS = int(os.environ.get("MESHMUL_RANDOM_TURNS", 320))
METHODS = [{}, dict(broadcast="scatter", allreduce="ring", allgather="bruck", buffered=True),
           dict(broadcast="ring", packets=3, allreduce="doubling", allgather="ring", eager_bytes=16, ports="all")]


@pytest.fixture(autouse=True)
def windows_by_messages(monkeypatch):
    """The default of Open MPI 4, rdma, confuses the windows that the colours of a split make at the same time."""
    if "osc: pt2pt" in subprocess.run(["ompi_info"], text=True, stdout=subprocess.PIPE, check=True).stdout:
        monkeypatch.setenv("OMPI_MCA_osc", "sm,pt2pt")


@pytest.mark.parametrize("ranks", [4, 7])
def test_random_calls_print_what_open_mpi_prints(meshmul, built, ranks):
    expected = under_open_mpi(meshmul, ranks, built("random_calls.c", "mpi"), ranks, TURNS).splitlines()
    assert len(expected) == TURNS and any(" windows " in line for line in expected)
    for settings in METHODS:
        done = meshmul("mpi", *meshmul.flags(p=ranks, **settings), "--json", "--", built("random_calls.c", "meshmul"),
                       ranks, TURNS)
        assert done.stdout.splitlines()[:-1] == expected, settings
