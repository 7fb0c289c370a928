"""The build's promises. These tests configure a folder of their own, and compile nothing."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT


def output(*words, **options):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def configure(build, *words, **options):
    output("cmake", "--preset", "release", "-B", build, *words, cwd=ROOT, **options)


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/bash\n{text}\n")
    path.chmod(0o755)


def test_packages_that_come_later_rebuild_nothing(tmp_path):
    build, tools = tmp_path / "build", tmp_path / "tools"
    hidden = tmp_path / "hidden"
    script(tools / "pkg-config", f'[[ -e {hidden} && $* == *ompi-c* ]] && exit 1; {shutil.which("pkg-config")} "$@"')
    script(tools / "gcc", f'[[ -e {hidden} && $1 == -print-libgcc* ]] && printf /absent; {shutil.which("gcc")} "$@"')
    environment = {**os.environ, "PATH": f"{tools}:{os.environ['PATH']}"}

    def commands_and_dates_of_inputs():
        commands = output("ninja", "-C", build, "-t", "commands", "all").splitlines()
        inputs = [build / name for name in output("ninja", "-C", build, "-t", "inputs", "all").splitlines()]
        return {*commands, *((file, file.stat().st_mtime_ns) for file in inputs if file.is_file())}

    hidden.touch()
    configure(build, "-DCMAKE_DISABLE_FIND_PACKAGE_doctest=ON", env=environment)
    before = commands_and_dates_of_inputs()
    hidden.unlink()
    configure(build, "-DCMAKE_DISABLE_FIND_PACKAGE_doctest=OFF", env=environment)
    after = commands_and_dates_of_inputs()

    assert before - after == set()
    for part in "mpi-worker", "libmeshmul-recorder.so", "libmeshmul-gcc.so":
        assert part not in str(before) and part in str(after)
    assert (build / "tests" / "CTestTestfile.cmake").exists()


def test_a_layer_sees_only_the_layers_that_it_names(tmp_path):
    configure(tmp_path)
    entries = json.loads((tmp_path / "compile_commands.json").read_text())

    def sees(layer, header):
        command = next(entry["command"] for entry in entries if f"/{layer}.dir/" in entry["command"])
        folders = [Path(word[2:]) for word in shlex.split(command) if word.startswith("-I")]
        assert (ROOT / header).exists()
        return any((folder / header).exists() for folder in folders)

    assert sees("simulator_mpi_calls", "simulator/mpi/library/world.hpp")
    assert sees("experiments_programs", "simulator/mpi/programs/hosted_program.hpp")
    assert not sees("simulator_mpi_library", "simulator/mpi/calls/entry.hpp")
    assert not sees("simulator_mpi", "simulator/mpi/library/world.hpp")
    assert not sees("simulator_mpi_recording", "simulator/mpi/recording/replay/replay.hpp")
    assert not sees("experiments_programs", "simulator/mpi/library/world.hpp")
    assert not sees("experiments_workers", "experiments/cli/command.hpp")
    assert not sees("platforms_model", "simulator/api/processor.hpp")


@pytest.fixture
def targets_for(tmp_path):
    """What ./meshmul asks the build for, in a checkout whose build and program do nothing."""
    shutil.copy(ROOT / "meshmul", tmp_path)
    (tmp_path / "experiments").symlink_to(ROOT / "experiments")
    script(tmp_path / ".setup",
           'root=$PWD; unless_done() { :; }; build() { echo "$@"; }')
    script(tmp_path / "build" / "meshmul", "")
    (tmp_path / "plain").write_text('{"Program": "a.c"}')
    (tmp_path / "real.json").write_text('{"engine": "s4u, mpi"}')
    return lambda words: output("bash", "-c", f"./meshmul {words}", cwd=tmp_path).strip()


@pytest.mark.parametrize("words", [
    "mpi -p 4 -- a.c", "cc a.c", "c++ a.cpp", "calibrate", "serve", "analyze formula -p 4 -- a.c", "run --program=a.c",
    "run --engine MPI", "sweep --engine='s4u, mpi'", "sweep experiments/examples/homework.json", "sweep plain",
    "sweep real.json", "sweep <(cat real.json)"])
def test_a_command_that_runs_mpi_gets_everything(targets_for, words):
    assert targets_for(words) == "all"


@pytest.mark.parametrize("words", ["", "sweep experiments/studies/first-look.json", "run -a fox --engine smpi"])
def test_other_commands_leave_mpi_out_until_it_has_been_built(targets_for, tmp_path, words):
    assert targets_for(words) == "meshmul report_page"
    (tmp_path / "build" / "resources" / "mpi").mkdir(parents=True)
    (tmp_path / "build" / "resources" / "mpi" / "libmeshmul.so").touch()
    assert targets_for(words) == "all"


@pytest.fixture
def wsl(tmp_path):
    """The environment of WSL with two drives, whose folders are first on the PATH. `cd` only begins like a drive."""
    windows = [tmp_path / "c" / "Program Files" / "nodejs", tmp_path / "my drives" / "d"]
    for folder, program in zip(windows, ("npm", "node")):
        script(folder / program, "exit 1")
    tools = tmp_path / "cd"
    script(tools / "wslpath", "")
    (tmp_path / "mounts").write_text(f"/dev/sdc / ext4 rw 0 0\n/dev/sdd {tools} ext4 rw 0 0\n"
                                     f"C:\\134 {tmp_path}/c 9p rw,aname=drvfs;path=C:\\134 0 0\n"
                                     f"drvfs {tmp_path}/my\\040drives/d virtiofs rw 0 0\n")
    script(tools / "findmnt", f'exec {shutil.which("findmnt")} --tab-file {tmp_path}/mounts "$@"')
    return {**os.environ, "PATH": f"{windows[0]}/:{tools}:{windows[1]}:{os.environ['PATH']}"}


def after_setup(command, environment):
    return output("bash", "-euc", f". ./.setup; {command}", cwd=ROOT, env=environment).strip()


def test_the_folders_of_windows_leave_the_path_under_wsl(wsl, tmp_path):
    assert after_setup('echo "$PATH"', wsl) == f"{tmp_path}/cd:{after_setup('echo $PATH', os.environ)}"


def test_a_program_that_only_windows_has_is_installed(wsl, tmp_path):
    script(tmp_path / "c" / "Program Files" / "nodejs" / "windows-only", "")
    script(tmp_path / "cd" / "apt-get", f'echo "$@" >>{tmp_path}/asked')
    script(tmp_path / "cd" / "sudo", '"$@"')
    after_setup("provide bash:command:bash its-package:command:windows-only", wsl)
    assert (tmp_path / "asked").read_text().endswith("=0 its-package\n")


@pytest.mark.skipif(shutil.which("wslpath"), reason="this is WSL")
def test_the_shared_folders_of_another_virtual_machine_stay_on_the_path(wsl, tmp_path):
    (tmp_path / "cd" / "wslpath").unlink()
    assert after_setup('echo "$PATH"', wsl) == wsl["PATH"]


def test_the_build_takes_nothing_from_windows_even_if_it_once_did(wsl, tmp_path):
    # CMake also looks for a library beside each folder of the PATH.
    (tmp_path / "my drives" / "d" / "fmt-config.cmake").write_text('message(FATAL_ERROR "this is for Windows")')
    configure(tmp_path / "build", f"-DNPM={tmp_path}/c/Program Files/nodejs/npm", env=wsl)
    commands = output("ninja", "-C", tmp_path / "build", "-t", "commands", "report_page")
    assert "/npm ci" in commands and "/node bundle.js" in commands
    assert "Program Files" not in commands and "my drives" not in commands
