"""What the tests of sweeps share."""
import contextlib
import json
import subprocess
import time

# It takes minutes and little memory, so a test can rely on finding it at work.
ENDLESS = {"algorithm": "fox", "n": 4096, "p": 4096, "broadcast": "ring", "packets": 64, "arithmetic": False}


def records(meshmul, folder="out"):
    return [json.loads(line) for line in (meshmul.folder / folder / "results.jsonl").read_text().splitlines()]


def sweep(meshmul, *arguments, out="out", **options):
    meshmul("sweep", *arguments, "--out", out, **options)
    return records(meshmul, out)


def column(rows, *names):
    return [row[names[0]] if len(names) == 1 else tuple(row[name] for name in names) for row in rows]


def timeless(rows):
    """A point that runs again differs in wall_seconds and in nothing else."""
    return [{**row, "wall_seconds": None} for row in rows]


def journal_lines(meshmul, folder="out"):
    journal = meshmul.folder / folder / ".sweep" / "journal.jsonl"
    return journal.read_text().split("\n")[:-1] if journal.exists() else []


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return found


@contextlib.contextmanager
def started(meshmul, *arguments, **options):
    with subprocess.Popen([meshmul.program, *map(str, arguments)], cwd=meshmul.folder, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options) as process:
        try:
            yield process
        finally:
            process.kill()
