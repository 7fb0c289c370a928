import json
import re
import shutil

import pytest
from sweeping import column, records, sweep


@pytest.fixture
def stored(meshmul):
    """The records of version 1, whose folder is copied to the test's."""
    shutil.copytree(meshmul.root / "tests/fixtures/v1", meshmul.folder, dirs_exist_ok=True)
    return records(meshmul, "results")


def test_the_machine_file_opens(meshmul, stored):
    record = meshmul.run(algorithm="cannon", n=8, platform="machine.xml")
    assert column([record], "p", "topology", "t_s", "t_w", "t_flop") == [(4, "torus2d", 1e-5, 1e-8, 1e-9)]
    # Each processor has 2·8³/4 flops, and one of the four takes twice as long over them.
    assert record["compute_time"] == pytest.approx(256e-9 * 5 / 4, rel=1e-9)


def test_the_sweep_resumes_with_the_same_fields_and_times(meshmul, stored):
    rows = sweep(meshmul, "experiment.json", out="results")
    for name in ("algorithm", "n", "p", "status", "messages", "words"):
        assert column(rows, name) == column(stored, name)
    assert column(rows, "time") == pytest.approx(column(stored, "time"), rel=1e-9)
    assert stored[0].keys() <= rows[0].keys() and rows[0]["formulas"]["mine"] == pytest.approx(256e-9, rel=1e-9)


def test_the_results_are_reported(meshmul, stored):
    meshmul("report", "results")
    assert "Stored in version 1" in (meshmul.folder / "results/report.html").read_text()


def test_named_cases_are_reported_and_resume(meshmul, stored):
    # 256 flops, and 4 messages of 16 words.
    times = {"slow start": 256e-9 + 4 * (100e-6 + 16 * 10e-9), "slow words": 256e-9 + 4 * (10e-6 + 16 * 1e-6)}
    table = meshmul("report", "named/results", "--table", "markdown", "--columns", "case,time").stdout
    assert re.findall(r"(slow \w+) +\| +([\d.]+) µs", table) == [("slow start", "400.9"), ("slow words", "104.26")]
    rows = sweep(meshmul, "named/experiment.json", out="named/results")
    assert dict(column(rows, "case", "time")) == pytest.approx(times, rel=1e-9)


# The reference sends its words in one message: 100 take 11 µs, and 1,000 take 20 µs. Ann needs 10 µs more, which is
# past the bounds, and earns 20/30 of the 3 points for speed. Bob is as fast as the reference, and wrong for 1,000.
MARKS = {"ann": [2, 1, 1 + 2], "bob": [2, 1 + 4, 0]}


def test_stored_marks_are_reported(meshmul, stored):
    meshmul("report", "assignment/results")
    page = (meshmul.folder / "assignment/results/report.html").read_text()
    sheet, _ = json.JSONDecoder().raw_decode(page, page.index('{"tests":[{"name":"answer"'))
    assert column(sheet["tests"], "name", "most") == [("answer", 2), ("bound", 5), ("speed", 4)]
    assert {student["name"]: column(student["marks"], "points") for student in sheet["students"]} == MARKS


def test_the_assignment_is_marked_again_in_its_stored_folder(meshmul, stored):
    before = records(meshmul, "assignment/results")
    rows = sweep(meshmul, "assignment/assignment.json", out="assignment/results", status=1)
    assert column(rows, "student", "n", "status") == column(before, "student", "n", "status")
    assert before[0].keys() <= rows[0].keys() and (meshmul.folder / "assignment/results/report.html").exists()
    assert (meshmul.folder / "assignment/results/marks.csv").read_text().splitlines() == [
        "student,points,answer,bound,speed",
        *(",".join(map(str, [name, sum(points), *points])) for name, points in MARKS.items())]


def test_stored_feedback_is_kept_once_it_is_edited(meshmul, stored):
    feedback = meshmul.write("assignment/results/feedback/bob.txt", "See me.")
    assert "bob.txt" in meshmul.refusal("sweep", "assignment/assignment.json", "--out", "assignment/results")
    assert feedback.read_text() == "See me."


def test_the_calibrated_machine_has_its_costs_and_tables(meshmul, stored):
    record = meshmul.run(algorithm="cannon", n=10, p=1, platform="calibrated.xml")
    costs = {"t_s": 4e-6, "t_w": 8e-9, "node_t_s": 0.5e-6, "node_t_w": 0.8e-9, "t_flop": 0.5e-9, "o": 1e-6, "g": 496e-9,
             "ranks_per_node": 4, "eager_bytes": 8192, "time": 2e-6}
    assert {name: record[name] for name in costs} == pytest.approx(costs, rel=1e-9)
    assert column([record], "topology", "ports") == [("switch", "all")]
    # 2 GB/s, and words of 8 bytes.
    assert re.search(r"link_t_w +4 ns", meshmul("platform", "show", "--platform", "calibrated.xml", "-p", 8).stdout)


def test_the_calibrated_machine_has_its_loaded_node_and_its_methods(meshmul, stored):
    def predicted(benchmark, ranks, *sizes):
        rows = "".join(f"{size} 10 1.00 1.00 1.00\n" for size in sizes)
        meshmul.write("imb.txt", f"# Benchmarking {benchmark}\n# #processes = {ranks}\n"
                                 f"#bytes #repetitions t_min[usec] t_max[usec] t_avg[usec]\n{rows}")
        return meshmul.json("calibrate", "--check", "imb.txt", "--platform", "calibrated.xml")["runs"][0]["rows"]

    assert predicted("Sendrecv", 4, 1_000_000)[0]["predicted"] == pytest.approx(401e-6, rel=1e-9)
    # One rule for each kind of limit: the bytes, the bytes of all members, and the members.
    assert column(predicted("Allreduce", 4, 10_000, 10_004), "method") == ["doubling", "ring"]
    assert column(predicted("Allgather", 4, 12_500, 12_501), "method") == ["doubling", "ring"]
    assert [predicted("Alltoall", ranks, 8)[0]["method"] for ranks in (64, 68)] == ["flat", "bruck"]


def test_a_recording_of_version_2_has_its_phases_and_its_uncounted_work(meshmul):
    record = meshmul.json("mpi", "--", meshmul.root / "tests/fixtures/v2/product.recording")
    # Both ranks multiply two matrices of 10×10 in numpy and loop in pure Python. Then one sends the other its product.
    assert record["stretches"] == pytest.approx({"multiply": 2000e-9, "send": 10e-6 + 100 * 10e-9}, rel=1e-9)
    assert column([record], "p", "compute", "flops", "words") == [(2, "counted", 4000, 100)]
    assert record["uncounted"] == [f"pure Python at line {line} of product.py" for line in (12, 13)]


@pytest.mark.parametrize("file, old, command", [
    ("machine.xml", 'version="1"', ["sweep", "experiment.json", "--out", "results"]),
    ("experiment.json", '"version": 1', ["sweep", "experiment.json", "--out", "results"]),
    ("results/.sweep/about.json", '"version":1', ["sweep", "experiment.json", "--out", "results"]),
    ("results/.sweep/about.json", '"version":1', ["report", "results"]),
    ("results/results.jsonl", '"version":1', ["report", "results"]),
    ("assignment/results/.sweep/marks.json", '"version":1', ["report", "assignment/results"]),
])
def test_a_newer_version_is_refused_by_name(meshmul, stored, file, old, command):
    path = meshmul.folder / file
    path.write_text(path.read_text().replace(old, old.replace("1", "27")))
    message = meshmul.refusal(*command)
    assert path.name in message and "version" in message and "27" in message
    assert column(records(meshmul, "results"), "wall_seconds") == column(stored, "wall_seconds")


@pytest.mark.parametrize("file, old, new, words", [
    ("results.jsonl", '"algorithm":"cannon"', '"algorithm":"mine"', "results.jsonl, line 1: unknown algorithm 'mine'"),
    ("results.jsonl", '"n":8', '"n":0', "results.jsonl, line 1: n is 0"),
    ("results.jsonl", '"n":8', '"n":"2*p"', "results.jsonl, line 1: n is not a number"),
    ("results.jsonl", '"p":4', '"p":null', "results.jsonl, line 1: p is missing"),
    ("results.jsonl", '"n":8', '"n":[8]', "results.jsonl, line 1: this is not what meshmul wrote"),
    (".sweep/about.json", '"title":""', '"title":1', "about.json: this is not what meshmul wrote"),
])
def test_a_stored_field_that_cannot_be_used_is_refused_with_its_place(meshmul, stored, file, old, new, words):
    path = meshmul.folder / "named/results" / file
    path.write_text(path.read_text().replace(old, new))
    assert words in meshmul.refusal("report", "named/results")
