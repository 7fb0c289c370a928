import json
import resource
import shutil
import signal
import subprocess

import pytest
from sweeping import ENDLESS, column, journal_lines, records, started, sweep, timeless, wait_until

STUDY = {"title": "Study", "algorithm": "cannon", "n": [8, 16], "p": 4}
FLAGS = ["-a", "cannon", "-p", 4]


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_sweep_keeps_what_it_finished(meshmul, interruption):
    meshmul.write("e.json", {**STUDY, "cases": [{}, ENDLESS, {"n": 32}]})
    with started(meshmul, "sweep", "e.json", "--jobs", 1, "--out", "out") as process:
        wait_until(lambda: len(journal_lines(meshmul)) == 2)
        assert "another sweep" in meshmul.refusal("sweep", "e.json", "--out", "out", "--overwrite")
        process.send_signal(interruption)
        assert process.wait(60) == -interruption
        assert ("same command resumes" in process.stderr.read()) == (interruption == signal.SIGINT)
    finished = [json.loads(line)["record"] for line in journal_lines(meshmul)]

    meshmul.write("e.json", {**STUDY, "cases": [{}, {"n": 32}]})
    assert "1 run, 2 reused" in meshmul("sweep", "e.json", "--out", "out").stdout
    assert records(meshmul)[:2] == finished


def test_a_full_disk_loses_nothing(meshmul):
    def little_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))
    flags = [*FLAGS, "-n", "4..13:+1"]
    assert "same command resumes" in meshmul("sweep", *flags, "--out", "out", status=1, preexec_fn=little_room).stderr
    assert 0 < len(journal_lines(meshmul)) < 10 and not (meshmul.folder / "out/results.jsonl").exists()
    assert timeless(sweep(meshmul, *flags)) == timeless(sweep(meshmul, *flags, out="fresh"))
    assert len([json.loads(line) for line in journal_lines(meshmul)]) == 10


def test_damaged_lines_of_the_journal_run_again(meshmul):
    flags = [*FLAGS, "-n", "4,8,16", "--jobs", 1]
    before = sweep(meshmul, *flags)
    first, second, third = journal_lines(meshmul)
    meshmul.write("out/.sweep/journal.jsonl", f"{first[:50]}\0\0\n{second}\n[]\n{third[:-9]}")
    after = sweep(meshmul, *flags)
    assert timeless(after) == timeless(before) and [row in before for row in after] == [False, True, False]
    assert sweep(meshmul, *flags) == after


@pytest.mark.parametrize("field", ['"time":', '"key":', '"n":'])
def test_one_changed_digit_in_the_journal_runs_that_point_again(meshmul, field):
    flags = [*FLAGS, "-n", "4,8", "--jobs", 1]
    before = sweep(meshmul, *flags)
    first, second = journal_lines(meshmul)
    at = first.index(field) + len(field)
    meshmul.write("out/.sweep/journal.jsonl", f"{first[:at]}{int(first[at]) % 8 + 1}{first[at + 1:]}\n{second}\n")
    assert "1 run, 1 reused" in meshmul("sweep", *flags, "--out", "out").stdout
    assert timeless(records(meshmul)) == timeless(before)


def test_a_resume_deletes_the_drafts_of_a_killed_sweep(meshmul):
    sweep(meshmul, *FLAGS, "-n", 4)
    with subprocess.Popen(["true"]) as ended:
        drafts = [meshmul.write(f"{folder}/.meshmul-{ended.pid}.partial", "") for folder in ("out", "out/.sweep")]
    sweep(meshmul, *FLAGS, "-n", 4)
    assert not any(draft.exists() for draft in drafts)


def test_extending_and_narrowing_run_only_new_points(meshmul):
    first = sweep(meshmul, *FLAGS, "-n", "8,16")
    wide = sweep(meshmul, *FLAGS, "-n", "4,8,16")
    assert wide[1:] == first
    assert sweep(meshmul, *FLAGS, "-n", 8) == first[:1]
    assert sweep(meshmul, *FLAGS, "-n", "4,8,16") == wide
    assert sweep(meshmul, *FLAGS, "-n", 8, "--ports", "one,all")[0] == first[0]


def test_changed_formulas_are_worked_out_without_running(meshmul):
    before, = sweep(meshmul, *FLAGS, "-n", 8, "--formula", "a=n", "--formula", "gone=p")
    after, = sweep(meshmul, *FLAGS, "-n", 8, "--formula", "a=2*n", "--formula", "b=n*p")
    assert after["wall_seconds"] == before["wall_seconds"] and "gone" not in json.dumps(after)
    assert (after["formulas"]["a"], after["formulas"]["b"], after["formula_texts"]["a"]) == (16, 32, "2*n")
    assert after["formula_errors"]["b"] == pytest.approx(after["time"] / 32 - 1, rel=1e-12)


def test_failed_points_run_again(meshmul):
    meshmul.write("e.json", {**ENDLESS, "p": 256, "packets": 4})
    assert column(sweep(meshmul, "e.json", "--timeout", "1us", status=1), "status") == ["failed"]
    assert column(sweep(meshmul, "e.json"), "status") == ["ok"]


def test_a_changed_machine_file_is_not_answered_from_old_results(meshmul):
    def time_with(slow):
        meshmul.write("m.xml", f'<machine topology="torus2d" t_flop="1ns"><node id="0" t_flop="{slow}ns"/></machine>')
        return sweep(meshmul, "-a", "cannon", "-n", 10, "-p", 1, "--platform", "m.xml")[0]["time"]
    assert [time_with(2), time_with(3)] == pytest.approx([4e-6, 6e-6], rel=1e-12)


def test_the_product_follows_the_input_files(meshmul):
    flags = [*FLAGS, "--matrix-a", "a.csv", "--matrix-b", "a.csv", "--matrix-c", "out/c.csv"]
    product = meshmul.folder / "out/c.csv"

    def square_of(matrix):
        meshmul.write("a.csv", matrix)
        sweep(meshmul, *flags)
        return product.read_text()

    assert square_of("1,2\n3,4\n") == "7,10\n15,22\n"
    assert square_of("2,0\n0,3\n") == "4,0\n0,9\n"
    assert square_of("1,2\n3,4\n") == "7,10\n15,22\n"
    product.unlink()
    assert square_of("1,2\n3,4\n") == "7,10\n15,22\n"
    assert records(meshmul) == sweep(meshmul, *flags)


def test_an_input_that_changes_during_the_sweep_fails_its_point(meshmul):
    meshmul.write("a.csv", "1,2\n3,4\n")
    meshmul.write("e.json", {"algorithm": "fox", "p": 4,
                             "cases": [{"n": 4}, ENDLESS, {"matrix_a": "a.csv", "matrix_b": "a.csv"}]})
    with started(meshmul, "sweep", "e.json", "--jobs", 1, "--timeout", 2, "--out", "out") as process:
        wait_until(lambda: journal_lines(meshmul))
        meshmul.write("a.csv", "5,6\n7,8\n")
        assert process.wait(60) == 1
    assert "has changed" in records(meshmul)[2]["reason"]


def test_another_build_runs_everything_again_and_loses_nothing(meshmul):
    before = sweep(meshmul, *FLAGS, "-n", 8)
    other = meshmul.folder / "other-meshmul"
    shutil.copy(meshmul.program, other)
    (meshmul.folder / "resources").symlink_to(meshmul.program.parent / "resources")
    with open(other, "ab") as file:
        file.write(b"newer")
    subprocess.run([other, "sweep", *map(str, FLAGS), "-n", "8", "--out", "out"], cwd=meshmul.folder, check=True)
    assert records(meshmul) != before and timeless(records(meshmul)) == timeless(before)
    assert sweep(meshmul, *FLAGS, "-n", 8) == before


def test_a_moved_experiment_keeps_its_results_and_names_its_new_files(meshmul):
    meshmul.write("old/a.csv", "1,2\n3,4\n")
    meshmul.write("old/e.json", {"algorithm": "fox", "p": 4, "matrix_a": "a.csv", "matrix_b": "a.csv"})
    before, = sweep(meshmul, "old/e.json")
    (meshmul.folder / "old").rename(meshmul.folder / "new")
    assert sweep(meshmul, "new/e.json") == [{**before, "matrix_a": "new/a.csv", "matrix_b": "new/a.csv"}]


@pytest.mark.parametrize("name, changes, is_same", [
    ("e.json", {"n": 32}, True),
    ("e.json", {"title": "Renamed"}, True),
    ("moved.json", {"n": [16, 32]}, True),
    ("e.json", {"title": "Other", "algorithm": "fox"}, True),
    ("other.json", {"title": "Other"}, False),
    ("copy.json", {"topology": "hypercube"}, False),
])
def test_a_folder_belongs_to_one_experiment(meshmul, name, changes, is_same):
    before = sweep(meshmul, meshmul.write("e.json", STUDY))
    meshmul.write(name, STUDY | changes)
    if not is_same:
        message = meshmul.refusal("sweep", name, "--out", "out")
        assert "Study" in message and "--overwrite" in message and records(meshmul) == before
    after = sweep(meshmul, name, *([] if is_same else ["--overwrite"]))
    assert timeless(after) == timeless(sweep(meshmul, name, out="fresh"))


def test_flags_that_share_no_point_are_another_experiment(meshmul):
    sweep(meshmul, *FLAGS, "-n", "8,16")
    assert "--overwrite" in meshmul.refusal("sweep", *FLAGS, "-n", 32, "--out", "out")


@pytest.mark.parametrize("name", ["results.csv", "results.jsonl", "report.html"])
def test_foreign_files_are_never_replaced(meshmul, name):
    foreign, notes = meshmul.write(f"out/{name}", "mine"), meshmul.write("out/notes.txt", "mine")
    for flags in [], ["--overwrite"]:
        assert name in meshmul.refusal("sweep", *FLAGS, "-n", 8, "--out", "out", *flags)
        assert foreign.read_text() == "mine" and set(foreign.parent.iterdir()) == {foreign, notes}
