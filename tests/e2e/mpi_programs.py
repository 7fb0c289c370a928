"""For the tests that run the programs in tests/mpi."""

import json
import os
import subprocess

from conftest import ROOT

SOURCES = ROOT / "tests" / "mpi"
T_S, T_W, T_FLOP = 10e-6, 10e-9, 1e-9
MESSAGE = T_S + 100 * T_W  # of scenes.c and timers.c


def record_of(meshmul, *program, status=0, **settings):
    done = meshmul("mpi", *meshmul.flags(**settings), "--json", "--", *program, status=status)
    return json.loads(done.stdout.splitlines()[-1])


def under_open_mpi(meshmul, ranks, *program):
    allow_root = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    return subprocess.run(["mpirun", "--oversubscribe", "-n", str(ranks), *map(str, program)], check=True, text=True,
                          cwd=meshmul.folder, env=os.environ | allow_root, stdout=subprocess.PIPE, timeout=600).stdout


def line_of(source, name):
    """The line that has this name as its comment, or else the first that has it as its scene."""
    lines = (SOURCES / source).read_text().splitlines()
    signs = f"/* {name} */", f'SCENE("{name}")'
    return next(at for sign in signs for at, line in enumerate(lines, 1) if sign in line)
