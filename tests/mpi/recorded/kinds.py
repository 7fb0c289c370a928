"""Arithmetic as Python courses write it. The first argument chooses a kind, and n is the second."""
import collections
import hashlib
import statistics
import sys

import numpy as np
from mpi4py import MPI

import meshmul

kind, n = sys.argv[1], int(sys.argv[2])
whole, real = np.ones((n, n), dtype=int), np.ones((n, n))
MPI.COMM_WORLD.Barrier()
if "integers" in kind:
    whole @ whole
if "reals" in kind:
    real @ real
if "dot" in kind:
    np.dot(whole, whole), np.dot(real, real)
if "stencil" in kind:
    real[1:-1, 1:-1] = (real[2:, 1:-1] + real[:-2, 1:-1] + real[1:-1, 2:] + real[1:-1, :-2]) / 4
if "complex" in kind:
    np.ones(n, dtype=complex) * 2j
if "sort" in kind:
    np.sort(np.arange(n))
if "declared" in kind:
    meshmul.flops(n)
if "loop" in kind:
    total = sum(i * i for i in range(n * n))  # pure Python
if "builtin" in kind:
    max([0] * n * n)  # max
if "solve" in kind:
    np.linalg.solve(np.eye(n), real)  # solve
if "module" in kind:
    statistics.mean([1, 2])  # statistics.mean
    hashlib.sha256(b"")  # sha256
if "counter" in kind:
    collections.Counter([0] * n * n)  # Counter
if "map" in kind:
    list(map(abs, range(n * n)))  # map
if "digitize" in kind:
    np.digitize(real, [0, 2])  # digitize
