import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("MESHMUL", ROOT / "build" / "meshmul")).resolve()
# No built program is kept. Few tests build one twice, and watching a build makes it slower.
os.environ["XDG_CACHE_HOME"] = "/dev/null"


class Meshmul:
    """The program, run in a folder of the test's own."""

    root = ROOT
    program = PROGRAM

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=0, **options):
        done = subprocess.run([PROGRAM, *map(str, arguments)], cwd=self.folder, capture_output=True, text=True,
                              timeout=300, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, *arguments, **options):
        end = arguments.index("--") if "--" in arguments else len(arguments)
        return json.loads(self(*arguments[:end], "--json", *arguments[end:], **options).stdout.splitlines()[-1])

    def run(self, **settings):
        """The record of one run, such as run(algorithm="fox", n=64, p=16, lockstep=True)."""
        return self.json("run", *self.flags(**settings))

    def algorithms(self):
        return json.loads(self("schema").stdout)["definitions"]["algorithm"]["anyOf"][0]["enum"]

    def refusal(self, *arguments, **options):
        """The message for bad input, which is short and comes with no result."""
        done = self(*arguments, status=2, **options)
        assert done.stdout == "" and 1 <= len(done.stderr.splitlines()) <= 2, done.stdout + done.stderr
        return done.stderr

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text if isinstance(text, str) else json.dumps(text), encoding="utf-8")
        return path

    @staticmethod
    def flags(**settings):
        words = []
        for name, value in settings.items():
            flag = name.replace("_", "-")
            words.append(f"--{'' if value else 'no-'}{flag}" if isinstance(value, bool) else f"--{flag}={value}")
        return words


@pytest.fixture
def meshmul(tmp_path):
    return Meshmul(tmp_path)


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """built("fox.c") is that program of tests/mpi from smpicc, built("fox.c", "mpi") from Open MPI's compiler, and
    built("fox.c", "meshmul") from ours."""
    folder = tmp_path_factory.mktemp("programs")
    headers = PROGRAM.parent / "resources" / "mpi"

    def build(source, family="smpi"):
        program = folder / f"{family}-{source.split('.')[0]}"
        compiler = [PROGRAM, "cc"] if family == "meshmul" else [family + ("cc" if source.endswith(".c") else "cxx")]
        if not program.exists():
            subprocess.run([*compiler, "-g", "-I", headers, ROOT / "tests" / "mpi" / source, "-o", program, "-lm"],
                           check=True)
        return program
    return build
