"""The collectives of "How to Scale Your Model" (jax-ml/scaling-book), chapter "Sharded Matrices", on the shipped TPUs.

Every expected time is that chapter's formula, with the rates of its chapter on TPUs.
"""

import math

import pytest
from mpi_programs import record_of
from pytest import approx

HOP = 1e-6
BOTH_WAYS = {"tpu-v4p": 9e10, "tpu-v5e": 9e10, "tpu-v5p": 1.8e11}
MIB = 2 ** 20


def by_the_book(platform, axes, array_bytes):
    return max(HOP * sum(axes) / 2, array_bytes / (BOTH_WAYS[platform] * len(axes)))


def simulated(meshmul, built, call, axes, array_bytes, **settings):
    """The ranks fill the machine's last axes."""
    p = math.prod(axes)
    count = array_bytes // 8 // (1 if call == "MPI_Allreduce" else p)
    return record_of(meshmul, built("one_collective.c", "meshmul"), call, count, 0, 1, p=p, compute="counted",
                     **settings)["time"]


@pytest.mark.parametrize("platform, shape, axes, array_bytes", [
    ("tpu-v4p", "4x4x4", [4], 2 * 1024 * 4096 // 4),  # question 2, part 1
    ("tpu-v4p", "4x4x4", [4, 4], 2 * 1024 * 4096),  # question 2, part 2
    ("tpu-v4p", "4x4x4", [4], 2 * 128),  # question 3, where only the hops count
    ("tpu-v5e", "16x16", [16], 16 * MIB),
    ("tpu-v5e", "16x16", [16, 16], 2048),
    ("tpu-v5p", "4x4x8", [4, 8], 16 * MIB),
    ("tpu-v5p", "4x4x8", [4, 4, 8], 1024),
], ids=str)
def test_an_all_gather_is_within_a_tenth_of_the_book(meshmul, built, platform, shape, axes, array_bytes):
    time = simulated(meshmul, built, "MPI_Allgather", axes, array_bytes, platform=platform, shape=shape)
    assert time == approx(by_the_book(platform, axes, array_bytes), rel=0.1)


def test_three_axes_have_three_times_the_bandwidth(meshmul, built):
    """An array that hides the hops would take gigabytes on 64 ranks, so this leaves them out."""
    time = simulated(meshmul, built, "MPI_Allgather", [4, 4, 4], MIB, platform="tpu-v5p", shape="4x4x4", t_h=0)
    assert time == approx(MIB / (3 * BOTH_WAYS["tpu-v5p"]), rel=0.1)


@pytest.mark.parametrize("call, all_gathers", [("MPI_Reduce_scatter_block", 1), ("MPI_Allreduce", 2)])
@pytest.mark.parametrize("axes", [[4], [4, 4]], ids=str)
def test_reductions_take_one_or_two_all_gathers(meshmul, built, call, all_gathers, axes):
    """The all-reduce on one axis is question 2, part 3."""
    time = simulated(meshmul, built, call, axes, 2 * 1024 * 4096, platform="tpu-v4p", shape="4x4x4")
    assert time == approx(all_gathers * by_the_book("tpu-v4p", axes, 2 * 1024 * 4096), rel=0.1)


def test_without_wraparound_three_shards_cross_a_link(meshmul, built):
    """Pop quiz 2, part 1."""
    array_bytes = 2 * 2048 * 8192
    time = simulated(meshmul, built, "MPI_Allgather", [4], array_bytes, platform="tpu-v5e", topology="mesh2d",
                     shape="8x4")
    assert time == approx(3 * array_bytes / 4 / (BOTH_WAYS["tpu-v5e"] / 2), rel=0.1)
