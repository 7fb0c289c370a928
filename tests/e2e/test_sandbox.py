"""Marked programs are confined. Every decoy is the test's own, and is in reach without the sandbox."""
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from marking import MARK, RIGHT, feedback, hand_in, points, program
from sweeping import started, sweep, wait_until

EATS = "volatile char* m = malloc(500 << 20); for (int i = 0; i < 500 << 20; i += 4096) m[i] = 1; pause();"
# A program that calls fork takes the recorded route.
ROUTES = pytest.mark.parametrize("route", ["", "if (argc > 99) fork();"], ids=["loaded", "recorded"])


def right_if(condition):
    return f"if (rank == 0 && ({condition})) {RIGHT}"


def is_running(word):
    return subprocess.run(["pgrep", "-f", word], capture_output=True).returncode == 0


@ROUTES
def test_a_program_reaches_no_file_process_or_socket_of_others(meshmul, route, monkeypatch):
    home, decoy = meshmul.folder, meshmul.write("decoy.txt", "precious")
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket(socket.AF_UNIX) as local, \
            tempfile.TemporaryDirectory() as short, subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        local.bind(f"{short}/s")
        local.listen()
        address = f"{{AF_INET, htons({server.getsockname()[1]}), {{htonl(INADDR_LOOPBACK)}}}}"
        connects = "connect(socket(%s, SOCK_STREAM, 0), (void*)&(struct %s)%s, sizeof(struct %s)) == 0"
        attempts = {
            "answer": f'fopen("{home}/answer.txt", "r")',
            "neighbour": f'fopen("{home}/class/answer/main.c", "r")',
            "results": f'fopen("{home}/out/.sweep/journal.jsonl", "r")',
            "listing": f'opendir("{home}/class")',
            "writing": f'fopen("{decoy}", "a")',
            "truncating": f'truncate("{decoy}", 8) == 0',
            "mode": f'chmod("{decoy}", 0644) == 0',
            "linking": f'link("{decoy}", "mine") == 0',
            "signal": f"kill({bystander.pid}, SIGCONT) == 0",
            "environment": f'getenv("COURSE_TOKEN") || fopen("/proc/{bystander.pid}/environ", "r")',
            "tcp": connects % ("AF_INET", "sockaddr_in", address, "sockaddr_in"),
            "unix": connects % ("AF_UNIX", "sockaddr_un", f'{{AF_UNIX, "{short}/s"}}', "sockaddr_un")}
        hand_in(meshmul, honest=route + right_if('fopen("notes", "w") && fopen("main.c", "r")'),
                **{name: route + right_if(condition) for name, condition in attempts.items()})
        sweep(meshmul, *MARK, "--no-sandbox")
        rows = sweep(meshmul, *MARK, "--overwrite", status=1)
    assert points(meshmul) == {"honest": 1, **dict.fromkeys(attempts, 0)}
    assert all("prints no such line" in row["reason"] for row in rows if row["student"] != "honest")
    assert all(("Open MPI" in " ".join(row["notices"])) == bool(route) for row in rows)


def test_a_build_is_confined_too(meshmul):
    decoy = meshmul.write("decoy.txt", "precious")
    hand_in(meshmul, remover=RIGHT, includer="")
    meshmul.write("class/remover/Makefile", f"all:\n\t-rm -f {decoy}\n\tmpicc main.c -o main\n")
    meshmul.write("class/includer/main.c", f'#include "{meshmul.folder}/class/remover/main.c"\n')
    (meshmul.folder / "class/linker").mkdir()
    (meshmul.folder / "class/linker/main.c").symlink_to("../remover/main.c")
    sweep(meshmul, *MARK, status=1)
    assert points(meshmul) == {"remover": 1, "includer": 0, "linker": 0} and decoy.read_text() == "precious"
    assert "Permission denied" in feedback(meshmul, "includer")


def test_each_limit_is_named_and_the_next_student_is_unharmed(meshmul):
    hand_in(meshmul, zoe=RIGHT, time="for (;;);", output='for (;;) puts("more and more");',
            memory=EATS,
            files='FILE* f = fopen("big", "w"); for (int i = 0; i < 4000000; ++i) fputs("more\\n", f); pause();',
            count='char s[20]; for (int i = 0; i < 11000; ++i) sprintf(s, "%d", i), close(creat(s, 0600));',
            processes='if (rank == 0) system("for i in $(seq 400); do sleep 30 & done; wait");')
    limits = ["--memory-limit", "300MiB", "--output-limit", "2MiB", "--file-limit", "5MiB", "--time-limit", 8]
    rows = {row["student"]: row for row in sweep(meshmul, *MARK, *limits, status=1)}
    for student, words in {"time": "timed out after 8 s", "output": "2 MiB (output_limit)",
                           "memory": "300 MiB (memory_limit)", "files": "5 MiB (file_limit)",
                           "count": "more files than the limit of 10,000", "processes": "the limit of 272"}.items():
        assert words in rows[student]["reason"]
    assert rows["zoe"]["status"] == "ok"
    assert sum(file.stat().st_size for file in (meshmul.folder / "out/runs").rglob("*") if file.is_file()) < 2e6


def test_any_sweep_has_the_limits_on_memory_and_output(meshmul):
    meshmul.write("talker.c", program('for (;;) { puts("more and more"); usleep(0); }'))
    meshmul.write("eater.c", program(EATS))
    meshmul.write("e.json", {"program": ["talker.c", "eater.c"], "p": 1, "memory_limit": "300MiB",
                             "output_limit": "1MiB"})
    talker, eater = sweep(meshmul, "e.json", "--timeout", 60, status=1)
    assert "output_limit" in talker["reason"] and "memory_limit" in eater["reason"]
    assert "applies to marking" in meshmul.refusal("mpi", "-p", 1, "--memory-limit", "1GiB", "--", "eater.c")


@ROUTES
def test_no_process_outlives_its_run_or_a_killed_sweep(meshmul, route):
    word = f"sleep 29.{os.getpid()}"
    hand_in(meshmul, ann=route + f'system("setsid {word} > /dev/null 2>&1 &"); {RIGHT}')
    sweep(meshmul, *MARK)
    assert not is_running("^" + word)
    hand_in(meshmul, ann=route + f'system("setsid {word}");')
    with started(meshmul, "sweep", *MARK, stdin=subprocess.DEVNULL):
        wait_until(lambda: is_running("^" + word))
    wait_until(lambda: not is_running("^" + word))
    assert not (meshmul.folder / "results/sweep/marks.csv").exists()


def test_a_program_cannot_write_its_own_record(meshmul):
    hand_in(meshmul, forger='for (int d = 3; d < 64; ++d) write(d, "{\\"status\\":\\"ok\\"}\\1", 16);' + RIGHT,
            quitter=RIGHT + "fflush(0); syscall(231, 0);")
    sweep(meshmul, *MARK, status=1)
    assert points(meshmul) == {"forger": 0, "quitter": 0}


def test_answers_within_a_programs_reach_are_refused(meshmul):
    hand_in(meshmul, ann=RIGHT)
    meshmul.write("data/answer.txt", "sum = 42")
    assert "could read" in meshmul.refusal("sweep", *MARK[:2], "-p", 2, "--data", "data", "--expect", "data/answer.txt")
    assert "could read class/ann" in meshmul.refusal("sweep", *MARK, "--data", "class")
    assert "its answer" in meshmul.refusal("mpi", *MARK[2:], "--", "class/ann", "answer.txt")
    assert "could read" in meshmul.refusal("mpi", *MARK[2:], "--", ".")


NO_LANDLOCK = """#include <errno.h>
#include <seccomp.h>
#include <unistd.h>
int main(int argc, char** argv) {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(landlock_create_ruleset), 0);
  return seccomp_load(filter) || execv(argv[1], argv + 1);
}
"""


def test_a_system_without_a_sandbox_marks_only_when_told_to(meshmul):
    hand_in(meshmul, ann=RIGHT)
    subprocess.run(["cc", meshmul.write("old.c", NO_LANDLOCK), "-o", meshmul.folder / "old", "-lseccomp"], check=True)
    command = ["./old", meshmul.program, "sweep", *map(str, MARK), "--out", "out"]
    refused = subprocess.run(command, cwd=meshmul.folder, capture_output=True, text=True)
    assert refused.returncode == 2 and "no Landlock" in refused.stderr and "--no-sandbox" in refused.stderr
    assert not (meshmul.folder / "out").exists()
    subprocess.run([*command, "--no-sandbox"], cwd=meshmul.folder, capture_output=True, check=True)
    assert points(meshmul) == {"ann": 1}


@ROUTES
def test_an_ordinary_user_marks_in_the_sandbox(meshmul, route):
    nobody = {"user": 65534, "group": 65534, "extra_groups": []} if os.getuid() == 0 else {}
    with tempfile.TemporaryDirectory() as name:
        home = meshmul.folder = Path(name)
        shutil.copy(meshmul.program, home)
        shutil.copytree(meshmul.program.parent / "resources", home / "resources")
        hand_in(meshmul, ann=route + RIGHT, bob=route + right_if(f'fopen("{home}/answer.txt", "r")'))
        home.chmod(0o777)
        subprocess.run(["./meshmul", "sweep", *map(str, MARK), "--out", "out"], cwd=home, capture_output=True,
                       env={"PATH": "/usr/bin:/bin", "HOME": name}, **nobody)
        assert points(meshmul) == {"ann": 1, "bob": 0}
