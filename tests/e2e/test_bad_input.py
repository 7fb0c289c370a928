"""Bad settings and experiment files get a short message that names the cause, exit 2, and leave no file."""

import resource
import shlex

import pytest


def within_a_gibibyte():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


@pytest.mark.parametrize("words, cause", [
    ("-n 8 -p 4", "algorithm is missing"),
    ("-a fox -p 4", "size is missing"),
    ("-a fox -n 8", "p is missing"),
    ("-a canon -n 8 -p 4", "did you mean 'cannon'"),
    ("-a fox -n 8 -p 4 --t-s -1us", "cannot be negative"),
    ("-a fox -n 8 -p 4 --t-w 10parsec", "t_w: unknown unit"),
    ("-a fox -n 8 -p 4 --t-s 2,5us", "without a unit"),
    ("-a fox -n 8 -p 4 --t-s nan", "t_s"),
    ("-a fox -n 8 -p 4 --t_s 1us", "did you mean '--t-s'"),
    ("-a fox -n 1,024 -p 4", "after a comma"),
    ("-a fox -n 8.5 -p 4", "whole number"),
    ("-a fox -n 0 -p 4", "at least 1"),
    ("-a fox -n 8 -p 4,16", "meshmul sweep"),
    ("-a fox -n 8 -p 4 -p 9", "--p"),
    ("-a fox -n 8 -p 4 --lockstep --no-lockstep", "more than once"),
    ("-a fox -n 8 -p 4 extra", "unexpected 'extra'"),
    ("-a fox -n 2*p -p n", "itself"),
    ("-a fox -n 8 -p 64 --shape 4x4", "too small"),
    ("-a fox -n 8 -p 4 --shape 2x2x2", "does not suit"),
    ("-a fox -n 8 -p 4 --platform tors", "did you mean 'torus'"),
    ("-a fox -n 8 -p 4 --platform slow-node", "node 5"),
    ("-a fox -n 8 -p 4 --mapping grey", "did you mean 'gray'"),
    ("-a fox -n 8 -p 4 --mapping gray", "hypercube"),
    ("-a cannon -n 8 -p 4 --broadcast ring", "not to cannon"),
    ("-a dns -n 8 -p 8 --overlap", "not to dns"),
    ("-a fox -n 8 -p 4 --packets 2", "ring"),
    ("-a fox -n 8 -p 4 --copies 2", "2.5d"),
    ("-a fox -n 8 -p 4 --repetitions 3", "engine mpi"),
    ("-a fox -n 8 -p 4 --broadcast pipe --switching store-and-forward", "pipe"),
    ("-a fox -n 8 -p 4 --no-arithmetic", "matrix_c needs arithmetic"),
    ("-a fox -p 4 --matrix-b b.txt", "without matrix_a"),
    ("-a fox -p 4 --matrix-a absent.txt", "absent.txt"),
    ("-a fox -n 8 -p 4 --formula 'x=t_s*log(p)'", "log2 or ln"),
    ("-a fox -n 8 -p 4 --formula 'x=ts*p'", "did you mean 't_s'"),
    ("-a fox -n 8 -p 4 --formula 'x=p=3'", "unexpected '=3'"),
    ("-a fox -n 8 -p 4 --formula 'x=1,5*p'", "comma"),
    ("-a fox -n 8 -p 4 --formula 'x=(1,5)*p'", "formula 'x'"),
    ("-a fox -n 8 -p 4 --formula 'x=2n'", "with *"),
    ("-a fox -n 8 -p 4 --formula 'x=(p'", "parenthesis"),
    ("-a fox -n 8 -p 4 --formula 'exact=p'", "built in"),
])
def test_bad_settings(meshmul, words, cause):
    assert cause in meshmul.refusal("run", *shlex.split(words), "--matrix-c", "c.csv")
    assert list(meshmul.folder.iterdir()) == []


def test_a_product_that_cannot_be_written_is_refused_before_the_run(meshmul):
    assert "folder does not exist" in meshmul.refusal("run", "-a", "fox", "-n", 8, "-p", 4, "--matrix-c", "no/c.csv")


def test_sizes_must_agree_with_the_files(meshmul):
    meshmul.write("a.txt", "1 2\n3 4\n")
    message = meshmul.refusal("run", *meshmul.flags(algorithm="fox", n=3, p=4, matrix_a="a.txt", matrix_b="a.txt"))
    assert "2×2" in message


@pytest.mark.parametrize("words, cause", [(["rnu"], "did you mean 'run'"), (["analyze"], "crossover")])
def test_bad_commands(meshmul, words, cause):
    assert cause in meshmul.refusal(*words)


POINT = '"algorithm": "fox", "n": 8, "p": 4'


@pytest.mark.parametrize("text, cause", [
    ("", "malformed JSON"),
    ('{\n"algorithm": "fox"\n"n": 8}', "line 3"),
    ("[1, 2]", "must be an object"),
    ("{" + POINT + ', "topolgy": "ring"}', "did you mean 'topology'"),
    ("{" + POINT + ', "n": 16}', "repeated"),
    ("{" + POINT + ', "N": 16}', "repeated"),
    ("{" + POINT + ', "cases": [{}, {"p": 9, "p": 16}]}', "repeated"),
    ("{" + POINT + ', "cases": [{}, {"title": "x"}]}', "case 2"),
    ("{" + POINT + ', "cases": []}', "list of objects"),
    ("{" + POINT + ', "t_s": []}', "empty list"),
    ("{" + POINT + ', "t_s": [[1]]}', "single value"),
    ("{" + POINT + ', "t_s": 1e999}', "1e999"),
    ("{" + POINT + ', "seed": {"from": 1, "to": 4}}', "times or step"),
    ("{" + POINT + ', "seed": {"from": 1, "to": 4, "times": 1}}', "never reaches"),
    ("{" + POINT + ', "seed": {"from": 4, "to": 1, "step": 1}}', "swap"),
    ("{" + POINT + ', "lockstep": "maybe"}', "yes or no"),
    ("{" + POINT + ', "formulas": {"mine": "2*z"}}', "unknown symbol 'z'"),
    ("{" + POINT + ', "version": 2, "newer": 1}', "version 2"),
])
def test_bad_experiment_files(meshmul, text, cause):
    file = meshmul.write("e.json", text)
    message = meshmul.refusal("sweep", file.name)
    assert "e.json" in message and cause in message
    assert list(meshmul.folder.iterdir()) == [file]


@pytest.mark.parametrize("words, cause", [
    (["run", "-n", 8, "-p", "1e12"], "limit"),
    (["run", "-n", "1e19", "-p", 4], "limit"),
    (["sweep", "-n", "1..1e9:+1", "-p", 4], "limit"),
    (["sweep", "-n", "1..1e8:+1", "-p", 4], "limit"),
    (["sweep", "-n", "1..1000", "-p", "1..1000"], "limit"),
    (["run", "-n", 8, "-p", 4, "--formula", "(" * 100 + "p" + ")" * 100], "limit"),
    (["run", "-n", 8, "-p", 4, "--formula", "p+" * 5000 + "p"], "limit"),
    (["sweep", "nested.json"], "limit"),
    (["run", "-n", 100_000, "-p", 4], "--no-arithmetic"),
    (["run", "-n", 4096, "-p", 4096**2, "--no-arithmetic"], "fewer processors"),
])
def test_input_past_a_limit_is_refused_in_little_memory(meshmul, words, cause):
    meshmul.write("nested.json", "[" * 100_000 + "]" * 100_000)
    assert cause in meshmul.refusal(*words, "-a", "fox", preexec_fn=within_a_gibibyte)


def test_a_program_without_a_name_is_refused_before_it_is_marked(meshmul):
    meshmul.write("solution.c", "")
    assert "name is empty" in meshmul.refusal("sweep", "-p", 1, "--reference", "solution.c", "--", "")
