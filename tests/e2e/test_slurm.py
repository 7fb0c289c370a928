"""Sweeps on a real Slurm of one node, which these tests start on loopback and which nothing else uses."""
import contextlib
import getpass
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from marking import RIGHT, hand_in, points, program
from sweeping import ENDLESS, column, records, started, sweep, timeless, wait_until

SMALL = {"algorithm": "cannon", "n": 8, "p": 4}
CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1,max_array_tasks=3
MessageTimeout=2
MailProg=/bin/true
MaxArraySize=5
NodeName={host} NodeAddr=127.0.0.1 CPUs=3
PartitionName=main Nodes=ALL Default=YES State=UP
"""


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        return one.getsockname()[1], other.getsockname()[1]


class Cluster:
    def __init__(self, folder):
        self.env = {name: value for name, value in os.environ.items()
                    if not name.startswith(("SLURM", "SBATCH", "SQUEUE"))}
        self.env |= {"SLURM_CONF": f"{folder}/slurm.conf", "PATH": os.environ["PATH"] + ":/usr/sbin"}

    def __call__(self, *command):
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout.split()

    def jobs(self, states="all"):
        return set(self("squeue", "--noheader", f"--states={states}", "--format=%F"))

    def cancel_all(self):
        self("scancel", "--partition=main")
        wait_until(lambda: not self.jobs("pending,running,completing"))

    @contextlib.contextmanager
    def daemon(self, *command):
        with subprocess.Popen(command, env=self.env) as process:
            try:
                yield process
            finally:
                process.terminate()


@pytest.fixture(scope="module")
def cluster():
    # The path of a socket must be short, which pytest's own folders are not.
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as daemons:
        slurm = Cluster(folder)
        needed = ("munged", "slurmctld", "slurmd", "sbatch")
        missing = [name for name in needed if not shutil.which(name, path=slurm.env["PATH"])]
        if missing and "MESHMUL_REQUIRE_ALL" not in os.environ:
            pytest.skip(f"{missing[0]} is missing: install slurmctld, slurmd, slurm-client and munge")
        os.chmod(folder, 0o755)
        Path(folder, "slurm.conf").write_text(CONFIGURATION.format(
            host=socket.gethostname().split(".")[0], ports=free_ports(), user=getpass.getuser(), folder=folder))
        key = Path(folder, "munge.key")
        key.touch(0o600)
        key.write_bytes(os.urandom(128))
        daemons.enter_context(slurm.daemon(
            "munged", "--foreground", f"--key-file={key}", f"--socket={folder}/munge.socket",
            f"--pid-file={folder}/munge.pid", f"--seed-file={folder}/munge.seed"))
        wait_until(Path(folder, "munge.socket").exists)
        slurm.controller = daemons.enter_context(slurm.daemon("slurmctld", "-D"))
        daemons.enter_context(slurm.daemon("slurmd", "-D"))
        wait_until(lambda: slurm("sinfo", "--noheader", "--format=%T") == ["idle"])
        yield slurm
        slurm.cancel_all()


def test_slurm_gives_the_same_results_and_resumes(meshmul, cluster):
    awkward = "it's $(touch x) `touch x` 100%a \\ é"
    meshmul.write(f"{awkward}/a.csv", "1,2\n3,4\n")
    study = meshmul.write(f"{awkward}/e.json", {"algorithm": ["fox", "cannon"], "formulas": {"mine": "n*p"}, "cases": [
        {"p": [4, 16], "n": "4*sqrt(p)", "noise": 0.1}, {"p": 16, "n": 8, "shape": "2x2"},
        {"algorithm": "fox", "p": 4, "matrix_a": "a.csv", "matrix_b": "a.csv", "matrix_c": "c.csv"}]})
    earlier = cluster.jobs()
    rows = sweep(meshmul, study, "--slurm", "--sbatch=--comment='a b;touch x'", out=awkward, env=cluster.env)
    job, = cluster.jobs() - earlier
    assert cluster("squeue", "--noheader", "--states=all", "--format=%k", f"--jobs={job}") == ["a", "b;touch", "x"] * 3
    assert (study.parent / "c.csv").read_text() == "7,10\n15,22\n" and not list(meshmul.folder.rglob("x"))

    assert sweep(meshmul, study, "--slurm", out=awkward, env=cluster.env) == rows
    assert cluster.jobs() - earlier == {job}
    assert column(rows, "status").count("ok") == 5 and timeless(rows) == timeless(sweep(meshmul, study))


def test_a_class_is_marked_against_a_reference(meshmul, cluster):
    hand_in(meshmul, ann=RIGHT, bob=f'if (fopen("{meshmul.folder}/solution.c", "r")) {RIGHT}')
    meshmul.write("solution.c", program(RIGHT))
    sweep(meshmul, "--program", "class/*/", "--reference", "solution.c", "-p", 2, "--slurm", env=cluster.env, status=1)
    assert points(meshmul) == {"ann": 1, "bob": 0}


def test_an_interrupted_submitter_does_not_submit_twice(meshmul, cluster):
    command = ["sweep", "-a", "fox", "-n", "4,8", "-p", 4, "--slurm", "--sbatch=--hold", "--out", "out"]
    earlier = cluster.jobs()
    with started(meshmul, *command, env=cluster.env):
        job, = wait_until(lambda: cluster.jobs() - earlier)
    with started(meshmul, *command, env=cluster.env) as process:
        assert "submitted earlier" in process.stderr.readline()
        cluster("scontrol", "release", job)
        assert process.wait(120) == 0
    assert column(records(meshmul), "status") == ["ok", "ok"] and cluster.jobs() - earlier == {job}


def test_tasks_that_end_after_the_submitter_are_collected(meshmul, cluster):
    flags = ["-a", "fox", "-n", "4,8", "-p", 4, "--out", "out"]
    with started(meshmul, "sweep", *flags, "--slurm", "--sbatch=--hold", env=cluster.env) as process:
        job, = wait_until(lambda: cluster.jobs("pending"))
        process.send_signal(signal.SIGINT)
        process.wait(60)
    cluster("scontrol", "release", job)
    wait_until(lambda: not cluster.jobs("pending,running,completing"))
    assert "2 points: 2 reused" in meshmul("sweep", *flags, env=cluster.env).stdout


def test_a_cancelled_task_fails_only_the_points_it_had_left(meshmul, cluster):
    # Task 0 has the first point and the last.
    meshmul.write("e.json", {"cases": [{**SMALL, "seed": [1, 2, 3]}, ENDLESS]})
    with started(meshmul, "sweep", "e.json", "--slurm", "--out", "out", env=cluster.env) as process:
        wait_until(lambda: sum(bool(file.read_text()) for file in meshmul.folder.rglob("*.journal")) == 3)
        cluster.cancel_all()
        assert process.wait(120) == 1
    rows = records(meshmul)
    assert column(rows, "status") == ["ok", "ok", "ok", "failed"] and "CANCELLED" in rows[3]["reason"]

    rows = sweep(meshmul, "e.json", "--slurm", "--timeout", 0.1, status=1, env=cluster.env)
    assert "timed out" in rows[3]["reason"]


HELD = ["sweep", "-a", "fox", "-n", "4,8", "-p", 4, "--slurm", "--sbatch=--hold", "--out", "out"]


def with_commands(meshmul, cluster, **scripts):
    """The cluster's environment, with some of its commands wrapped. $real is the command itself."""
    for name, script in scripts.items():
        meshmul.write(f"bin/{name}", f"#!/bin/bash\nreal={shutil.which(name)}\n{script}\n").chmod(0o755)
    return cluster.env | {"PATH": f"{meshmul.folder}/bin:{cluster.env['PATH']}"}


def release_when_waited_for(meshmul, cluster, process):
    wait_until(lambda: (meshmul.folder / "asked").exists() and len((meshmul.folder / "asked").read_text()) > 1)
    cluster("scontrol", "release", *cluster.jobs("pending"))
    assert process.wait(120) == 0, process.stderr.read()
    assert column(records(meshmul), "status") == ["ok", "ok"]


def test_the_users_filters_do_not_hide_the_job(meshmul, cluster):
    env = with_commands(meshmul, cluster, squeue='echo >> asked; exec $real "$@"')
    with started(meshmul, *HELD, env=env | {"SQUEUE_PARTITION": "other", "SQUEUE_ACCOUNT": "other"}) as process:
        release_when_waited_for(meshmul, cluster, process)


def test_a_job_on_another_cluster_is_looked_for_there(meshmul, cluster):
    # Several real clusters need an accounting database, so the one cluster answers only to another name.
    env = with_commands(meshmul, cluster, sbatch='echo "$($real "$@");far"', squeue="""
        [ "${!#}" = --clusters=far ] || exit 0
        echo >> asked; echo 'CLUSTER: far'; exec $real "${@:1:$#-1}\"""")
    with started(meshmul, *HELD, env=env) as process:
        assert "scancel --clusters=far " in process.stderr.readline()
        release_when_waited_for(meshmul, cluster, process)


def test_a_job_that_is_not_listed_is_kept_until_slurm_has_forgotten_it(meshmul, cluster):
    earlier = cluster.jobs()
    done = meshmul(*HELD, status=1, env=with_commands(meshmul, cluster, squeue="exit 0"))
    assert "does not list" in done.stderr
    job, = cluster.jobs() - earlier
    cluster("scontrol", "release", job)
    wait_until(lambda: not cluster.jobs("pending,running,completing"))
    next(meshmul.folder.rglob("job.id")).write_text("999999\n")
    assert "2 points: 2 reused" in meshmul(*HELD, env=cluster.env).stdout
    assert not list(meshmul.folder.rglob("job.sh"))


def test_the_wait_outlasts_a_silent_controller(meshmul, cluster):
    with started(meshmul, *HELD, env=cluster.env) as process:
        assert "submitted" in process.stderr.readline()
        cluster.controller.send_signal(signal.SIGSTOP)
        try:
            assert "tried again" in process.stderr.readline()
        finally:
            cluster.controller.send_signal(signal.SIGCONT)
        cluster("scontrol", "release", *wait_until(lambda: cluster.jobs("pending")))
        assert process.wait(120) == 0


def test_the_user_can_cap_the_array(meshmul, cluster):
    earlier = cluster.jobs()
    rows = sweep(meshmul, *meshmul.flags(**SMALL), "--seed", "1..5:+1", "--slurm", "--tasks", 2, env=cluster.env)
    job, = cluster.jobs() - earlier
    assert sorted(cluster("squeue", "--noheader", "--states=all", "--format=%K", f"--jobs={job}")) == ["0", "1"]
    assert column(rows, "status") == ["ok"] * 5


def test_srun_launches_a_real_run_or_says_what_it_lacks(meshmul, cluster):
    run = ["run", "-a", "summa", "-n", 16, "-p", 2, "--engine", "mpi", "--repetitions", 1, "--launcher"]
    assert meshmul.json(*run, "srun --mpi=pmix --ntasks={p}", env=cluster.env)["verified"]
    assert "--mpi=pmix" in meshmul(*run, "srun --ntasks={p}", status=1, env=cluster.env).stderr


def test_a_refused_job_is_reported_in_slurms_words(meshmul, cluster):
    flags = ["sweep", *meshmul.flags(**SMALL), "--slurm"]
    assert "nowhere" in meshmul.refusal(*flags, "--sbatch=--partition=nowhere", env=cluster.env)


def test_without_slurm_the_missing_command_is_named(meshmul):
    assert "not on the PATH" in meshmul.refusal("sweep", *meshmul.flags(**SMALL), "--slurm", env={"PATH": "/absent"})
