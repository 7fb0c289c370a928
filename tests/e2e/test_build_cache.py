"""Built programs are kept between commands. Builds are counted by a `gcc` that notes each link."""
import os
import shutil
import subprocess

import pytest
from sweeping import wait_until

# It declares MPI's calls itself, since the headers would take most of each build's time.
SOURCE = """#include <answer.h>
int MPI_Init(int*, char***), MPI_Finalize(void), printf(const char*, ...);
int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  printf("answer %d\\n", ANSWER);
  return MPI_Finalize();
}
"""


class Bench:
    def __init__(self, meshmul):
        self.meshmul, self.cache = meshmul, meshmul.folder / "cache" / "meshmul"
        self.log = meshmul.write("links", "")
        self.compiler("")
        self.env = os.environ | {"PATH": f"{meshmul.folder}/tools:/usr/bin:/bin", "CPATH": "early:late",
                                 "XDG_CACHE_HOME": str(self.cache.parent)}
        meshmul.write("main.c", SOURCE)
        meshmul.write("late/answer.h", "#define ANSWER 1\n")

    def compiler(self, afterwards):
        self.meshmul.write("tools/gcc", f"""#!/bin/sh
{shutil.which("gcc")} "$@" || exit
case "$*" in *-shared*) echo >>{self.log}; {afterwards}
esac
""").chmod(0o755)

    def __call__(self, *options, program="main.c", **variables):
        """What the program answers, and whether it was built."""
        before = self.log.stat().st_size
        said = self.meshmul("mpi", "-p", 1, *options, "--", program, env=self.env | variables).stdout
        return int(said.split("answer ")[1].split()[0]), self.log.stat().st_size > before

    def entries(self):
        return sorted(self.cache.glob("*.program"))


@pytest.fixture
def run(meshmul):
    return Bench(meshmul)


def test_a_program_is_built_again_only_when_something_that_went_into_it_changes(meshmul, run):
    assert [run(), run(OLDPWD="/")] == [(1, True), (1, False)]
    assert run.cache.stat().st_mode & 0o077 == 0
    header = meshmul.folder / "late/answer.h"
    header.touch()
    assert run() == (1, False)
    before = header.stat()
    header.write_text("#define ANSWER 2\n")
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert run() == (2, True)
    meshmul.write("early/answer.h", "#ifndef ANSWER\n#define ANSWER 3\n#endif\n")
    assert run() == (3, True)
    run.compiler(":")
    assert run() == (3, True)
    assert run("--build-with=-DANSWER=4") == (4, True)
    assert run(CPATH="late") == (2, True)


def test_libraries_and_links_to_headers_go_into_it(meshmul, run):
    def library(folder, value):
        source = meshmul.write(f"{folder}/part.c", f"int part(void) {{ return {value}; }}")
        subprocess.run("gcc -fPIC -c part.c && ar rc libpart.a part.o", shell=True, check=True, cwd=source.parent)

    for name, factor in ("a", 1), ("b", 10):
        meshmul.write(f"{name}.h", f"int part(void);\n#define ANSWER {factor} * part()\n")
    (link := meshmul.folder / "late/answer.h").unlink()
    link.symlink_to("../a.h")
    library("second", 1)
    flags = "--build-with=-Lfirst -Lsecond -lpart"
    assert [run(flags), run(flags)] == [(1, True), (1, False)]
    library("first", 2)
    assert run(flags) == (2, True)
    link.unlink()
    link.symlink_to("../b.h")
    assert run(flags) == (20, True)


def test_a_folder_is_kept_unless_it_has_a_build_file(meshmul, run):
    meshmul.write("work/main.c", SOURCE)
    meshmul.write("work/answer.h", "#define ANSWER 5\n")
    assert [run(program="work"), run(program="work")] == [(5, True), (5, False)]
    meshmul.write("work/Makefile", "main:\n\tmpicc -I. main.c -o main\n")
    shutil.rmtree(run.cache)
    assert run(program="work") == (5, True) and run.entries() == []


def test_a_build_that_may_not_repeat_is_not_kept(meshmul, run):
    meshmul.write("late/answer.h", "#define ANSWER (int)sizeof __TIME__\n")
    assert run() == (9, True) and run.entries() == []
    meshmul.write("late/answer.h", "#define ANSWER 1\n")
    run.compiler("echo '#define ANSWER 2' >late/answer.h")  # as by an editor, during the build
    assert run() == (1, True) and run.entries() == []


def test_a_damaged_entry_is_replaced_and_the_least_recently_used_go(run):
    run()
    [entry] = run.entries()
    damaged = bytearray(entry.read_bytes())
    damaged[-100] ^= 1
    entry.write_bytes(damaged)
    # The cache holds 128 MiB, so the new entry leaves room for only one of these.
    for name, used in ("older", 1), ("newer", 2):
        with open(other := run.cache / f"{name}.program", "wb") as file:
            file.truncate(64 << 20)
        os.utime(other, (used, used))
    assert run() == (1, True) and run.entries() == sorted([entry, run.cache / "newer.program"])
    os.utime(entry, (0, 0))
    assert run() == (1, False) and entry.stat().st_mtime > 2


def test_a_cache_that_is_not_the_users_alone_is_passed_over(run):
    run.cache.mkdir(parents=True)
    run.cache.chmod(0o777)
    assert run() == (1, True) and run.entries() == []
    assert run.meshmul("mpi", "-p", 1, "--", "main.c", env=run.env | {"XDG_CACHE_HOME": "/dev/null"}).stderr == ""


def test_commands_may_build_at_once_and_be_killed(meshmul, run):
    def start():
        return subprocess.Popen([meshmul.program, "mpi", "-p", "1", "--", "main.c"], cwd=meshmul.folder, text=True,
                                stdout=subprocess.PIPE, env=run.env | {"TMPDIR": str(temporary)})

    (temporary := meshmul.folder / "tmp").mkdir()
    run.compiler("exec sleep 60")
    with start() as killed:
        wait_until(run.log.read_text)
        killed.kill()
    wait_until(lambda: not any(temporary.iterdir()))
    assert run.entries() == []
    run.compiler("")
    assert all("answer 1" in command.communicate()[0] for command in [start(), start()])
    assert len(list(run.cache.iterdir())) == 1


def test_a_confined_program_has_nothing_to_do_with_the_cache(meshmul, run):
    run.env["XDG_CACHE_HOME"] = str(tools := meshmul.folder / "tools")  # on the PATH, which the sandbox may read
    run.cache = tools / "meshmul"
    run()
    [entry] = run.entries()
    (tools / "gcc").unlink()
    meshmul.write("own/answer.h", f'int open(const char*, int, ...);\n#define ANSWER (open("{entry}", 0) >= 0)\n')
    meshmul.write("own/main.c", SOURCE.replace("<answer.h>", '"answer.h"'))
    assert run("--sandbox", program="own/main.c")[0] == 0 and run.entries() == [entry]
