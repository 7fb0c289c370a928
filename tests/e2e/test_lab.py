"""The lab's server, on loopback. Its page is tested in experiments/report/page/tests."""
import contextlib
import csv
import gzip
import http.client
import json
import os
import re
import shlex
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

CANNON = {"algorithm": "cannon", "n": 64, "p": 16, "network": "ideal"}
# With q = 4 and m = 16: W = 32.768 µs, and 8 messages of 10 µs + 2.56 µs.
CANNON_TIME = 133.248e-6
# One message of n words takes 10 µs + n × 10 ns.
SEND = """#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char** argv) {
  int rank, n = atoi(argv[1]);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  double* words = calloc(n, sizeof(double));
  if (rank == 0) MPI_Send(words, n, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
  if (rank == 1) MPI_Recv(words, n, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank == 0) printf("sent %d\\n", n);
  return MPI_Finalize();
}
"""
MINUTES_LONG = {"algorithm": "summa", "n": 8192, "p": 4096, "panel": 1, "arithmetic": False}


class Lab:
    def __init__(self, process):
        self.process = process
        self.link = urlsplit(process.stdout.readline().split()[-1])

    def send(self, path, body=None, method="POST", **headers):
        connection = http.client.HTTPConnection(self.link.hostname, self.link.port, timeout=120)
        data = json.dumps(body) if isinstance(body, dict) else body
        connection.request(method, path, data, {name.replace("_", "-"): text for name, text in headers.items()})
        return connection

    def ask(self, body, path="/run", **options):
        """The status, and the last line of the answer."""
        response = self.send(path, body, **options).getresponse()
        return response.status, json.loads(response.read().splitlines()[-1])

    def view(self, **settings):
        return self.ask(settings, "/view")[1]

    def version(self):
        return json.load(self.send("/version", method="GET").getresponse())

    def descendants(self):
        found, parents = [], [self.process.pid]
        for parent in parents:
            with contextlib.suppress(OSError):
                for task in Path(f"/proc/{parent}/task").iterdir():
                    children = [int(pid) for pid in (task / "children").read_text().split()]
                    parents += children
                    found += children
        return found

    def running(self):
        """Waits for a request's process and its simulation."""
        return wait_for(lambda: len(found := self.descendants()) >= 2 and found)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def is_gone(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    return True


@pytest.fixture
def serve(meshmul):
    processes = []
    scratch = meshmul.folder / "scratch"
    scratch.mkdir()
    env = {**os.environ, "TMPDIR": str(scratch)}

    def start(*options):
        processes.append(subprocess.Popen([meshmul.program, "serve", "--port", "0", *options], cwd=meshmul.folder,
                                          stdout=subprocess.PIPE, text=True, env=env))
        return Lab(processes[-1])

    yield start
    for process in processes:
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    assert not list(scratch.iterdir())


def test_run_gives_the_record_of_the_command_line(serve, meshmul):
    status, record = serve().ask({**CANNON, "t_s": "10us", "overlap": False})
    assert status == 200 and record["time"] == pytest.approx(CANNON_TIME, rel=1e-12)
    assert {**record, "wall_seconds": 0} == {**meshmul.run(**CANNON), "wall_seconds": 0}


def test_bad_requests_get_their_reason(serve):
    lab = serve()
    for body, reason in [("[1]", "JSON object"), ("{", "JSON object"), (b'{"n": "\xff"}', "JSON object"),
                         ('{"n":' + "[" * 4000, "takes a number"), ({**CANNON, "pp": 1}, "did you mean"),
                         ({**CANNON, "N": 8}, "more than once"), ({**CANNON, "p": 0}, "p is"),
                         ({**CANNON, "p": "4,16"}, "one value"), ({**CANNON, "panel": 4}, "panel"), ({}, "algorithm")]:
        status, answer = lab.ask(body)
        assert status == 400 and reason in answer["error"], body
    assert lab.ask({}, "/other")[0] == 404
    assert lab.ask({}, method="PUT")[0] == 405


def test_a_visitor_can_name_no_file_program_or_launcher(serve, meshmul):
    machine = meshmul.write("own.xml", '<machine topology="ring" t_s="1ms"/>')
    study = meshmul.write("own.json", CANNON)
    meshmul.write("torus", '<machine topology="ring" t_s="1ms"/>')
    lab = serve()
    for named in [{"platform": str(machine)}, {"platform": "own.xml"}, {"platform": f"torus,{machine}"},
                  {"mapping": str(machine)}, {"matrix_a": str(machine)}, {"MATRIX_C": str(meshmul.folder / "c.csv")},
                  {"program": "true"}, {"launcher": "true"}, {"engine": "mpi"}, {"study": str(study)},
                  {"example": str(meshmul.write("own.c", SEND))}, {"example": "../examples/fox.c"}]:
        assert lab.ask({**CANNON, **named})[0] == 400, named
        assert set(lab.view(**{**CANNON, **named})) - {"setting"} == {"error"}, named
    assert not (meshmul.folder / "c.csv").exists()
    # The shipped machine, and not the file of that name beside the server.
    assert lab.ask({**CANNON, "platform": "torus"})[1]["topology"] == "torus2d"


def test_every_example_and_study_is_on_offer(serve, meshmul):
    lab = serve()
    page = lab.send("/", method="GET").getresponse().read().decode()
    data = json.loads(re.search(r'<script id="data" type="application/json">(.*?)</script>', page)[1])
    assert set(data["studies"]) == {file.stem for file in meshmul.root.glob("experiments/studies/*.json")}
    assert set(data["examples"]) == {file.stem for file in meshmul.root.glob("experiments/examples/*.c")}
    for name in data["examples"]:
        status, record = lab.ask({"example": name})
        assert status == 200 and record["sandbox"] and record["time"] > 0, record
    # Four rounds of a binomial tree, each of 10 µs + 100 × 10 ns.
    assert lab.ask({"example": "broadcast", "n": 100, "p": 16, "network": "ideal"})[1]["time"] == pytest.approx(44e-6)


def test_other_sites_cannot_drive_it(serve):
    lab = serve()
    assert lab.link.hostname == "127.0.0.1"
    assert lab.ask(CANNON, Origin=f"http://{lab.link.netloc}")[0] == 200
    assert lab.ask(CANNON, Host=f"localhost:{lab.link.port}")[0] == 200
    for headers in [{"Origin": "http://site.example"}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"},
                    {"Host": "site.example", "Origin": "http://site.example"}, {"Host": "localhost.site.example"}]:
        assert lab.ask(CANNON, **headers)[0] == 403, headers
    assert "frame-ancestors 'none'" in lab.send("/", method="GET").getresponse().headers["Content-Security-Policy"]


def test_with_a_host_every_request_needs_the_token(serve):
    lab, other = serve("--host", "127.0.0.1"), serve("--host", "127.0.0.1")
    [token], [others] = (parse_qs(one.link.query)["token"] for one in (lab, other))
    assert len(token) == 32 and token != others
    assert lab.send(f"/?token={token}", method="GET").getresponse().status == 200
    assert lab.ask(CANNON, Authorization=f"Bearer {token}", Host="lecturer.example")[0] == 200
    assert lab.ask(CANNON, f"/run?token={token}")[0] == 200
    assert lab.ask(CANNON, f"/run?token={token}", Origin="http://site.example")[0] == 403
    for query in ["", "?token=", f"?token={others}", f"?token={token[:-1]}"]:
        assert [lab.ask(CANNON, path + query)[0] for path in ("/run", "/view")] == [403, 403]
        assert lab.ask(None, "/" + query, method="GET")[0] == 403


def test_a_port_in_use_is_refused(serve, meshmul):
    assert "in use" in meshmul.refusal("serve", "--port", serve().link.port)


def test_a_request_is_limited_in_size_time_and_memory(serve):
    lab = serve("--memory", "1GiB")
    status, answer = lab.ask(json.dumps(CANNON) + " " * 8192, Content_Type="application/json")
    assert status == 413 and "8192 bytes" in answer["error"]
    assert lab.ask(None, Transfer_Encoding="chunked")[0] == 411
    assert lab.ask(gzip.compress(b"{}"), Content_Encoding="gzip")[0] == 415
    assert "limit is 500" in lab.ask({**CANNON, "n": "100..600:+1"}, "/view")[1]["error"]
    # Three matrices of this order take 3.2 GiB.
    status, answer = lab.ask({**CANNON, "n": 12000})
    assert status == 400 and "memory" in answer["error"]
    status, answer = serve("--timeout", "0.3").ask(MINUTES_LONG)
    assert status == 422 and "limit of 0.3 s" in answer["error"]


def test_thirty_visitors_all_get_their_own_answers(serve):
    lab = serve("--jobs", "2")
    with ThreadPoolExecutor(30) as pool:
        answers = list(pool.map(lambda more: lab.ask({**CANNON, "t_s": f"{10 + more}us"}), range(30)))
    assert [record["time"] for _, record in answers] == pytest.approx([CANNON_TIME + 8e-6 * more for more in range(30)])


@pytest.mark.parametrize("victim", [0, 1], ids=["request", "simulation"])
def test_a_crashed_run_harms_nobody_else(serve, victim):
    lab = serve("--jobs", "2")
    doomed = lab.send("/run", MINUTES_LONG)
    processes = lab.running()
    assert lab.ask(CANNON)[0] == 200
    os.kill(processes[victim], signal.SIGABRT)
    response = doomed.getresponse()
    assert response.status == 422 and "crashed" in json.load(response)["error"]
    wait_for(lambda: all(map(is_gone, processes)))
    assert lab.ask(CANNON)[0] == 200


def test_a_long_run_shows_progress_and_ends_when_its_visitor_leaves(serve):
    lab = serve("--jobs", "1")
    leaving = lab.send("/view", {**MINUTES_LONG, "n": 4096, "p": 1024}).getresponse()
    assert 0 < json.loads(leaving.readline())["progress"] < 1
    processes = lab.running()
    waiting = lab.send("/view", CANNON).getresponse()
    assert json.loads(waiting.readline()) == {"progress": None}
    leaving.close()
    assert json.loads(waiting.read().splitlines()[-1])["page"]["record"]["time"] == pytest.approx(CANNON_TIME)
    wait_for(lambda: all(map(is_gone, processes)))


def test_a_view_has_the_command_and_the_csv(serve, meshmul):
    lab = serve()
    view = lab.ask({**CANNON, "panel": "4", "n": "16*sqrt(p)"}, "/view")[1]
    assert "applies to summa" in view["unused"]["panel"]
    assert view["command"] == "meshmul run -a cannon -n '16*sqrt(p)' -p 16 --network=ideal"
    [row] = csv.DictReader(view["csv"].splitlines())
    assert float(row["time"]) == pytest.approx(CANNON_TIME)

    view = lab.ask({"study": "slow-node", "p": "16"}, "/view")[1]
    assert view["command"] == "meshmul sweep slow-node -p 16"
    meshmul(*view["command"].split()[1:], "--out", "out")
    own = csv.DictReader((meshmul.folder / "out/results.csv").read_text().splitlines())
    assert [row["time"] for row in csv.DictReader(view["csv"].splitlines())] == [row["time"] for row in own]


def test_a_client_that_leaves_run_holds_up_nobody(serve):
    lab = serve("--jobs", "1", "--timeout", "600")
    leaving = lab.send("/run", MINUTES_LONG)
    processes = lab.running()
    leaving.close()
    wait_for(lambda: all(map(is_gone, processes)))
    assert lab.ask(CANNON)[0] == 200


def test_a_view_has_no_empty_line_however_long_its_process_is_silent(serve):
    lab = serve()
    answer = lab.send("/view", {**MINUTES_LONG, "n": 4096, "p": 1024})
    processes = lab.running()
    os.kill(processes[0], signal.SIGSTOP)
    time.sleep(0.3)
    os.kill(processes[0], signal.SIGKILL)
    lines = [json.loads(line) for line in answer.getresponse().read().splitlines()]
    assert "crashed" in lines[-1]["error"]


def time_of(meshmul, command):
    words = shlex.split(command)[1:]
    return json.loads(meshmul(words[0], "--json", *words[1:]).stdout.splitlines()[-1])["time"]


@pytest.mark.parametrize("settings, unused", [
    ({**CANNON, "network": None, "t_s": "50us", "t_w": "1ns", "platform": "archer2"}, {"t_s", "t_w"}),
    ({**CANNON, "network": None, "t_flop": "3ns", "topology": "ring", "platform": "simgrid-torus"},
     {"t_flop", "topology"}),
    ({"algorithm": "cannon", "n": 64, "grid": "2x8"}, {"grid"}),
    ({"example": "jacobi", "overlapped": 1, "p": 16, "arithmetic": "yes"}, {"arithmetic"})])
def test_what_does_not_apply_is_left_out_and_the_command_gives_the_time_shown(serve, meshmul, settings, unused):
    view = serve().view(**settings)
    assert set(view["unused"]) & set(settings) == unused
    assert view["page"]["record"]["p"] == 16
    assert time_of(meshmul, view["command"]) == view["page"]["record"]["time"]


def test_what_would_not_apply_is_known_before_it_is_given(serve):
    lab = serve()
    plain, measured = (set(lab.view(**CANNON, platform=machine)["unused"]) for machine in (None, "archer2"))
    assert {"panel", "node_t_s", "tables"} <= plain and not {"t_s", "t_w", "overlap", "topology", "noise"} & plain
    assert {"t_s", "t_w"} <= measured and "tables" not in measured


def test_the_commands_of_sweeps_run_one_after_the_other(serve, meshmul):
    lab = serve()
    for settings in [{**CANNON, "p": "4,16"}, {**CANNON, "algorithm": "fox,dns", "n": "8,16", "p": 64},
                     {**CANNON, "network": None, "p": "4,16", "t_s": "1us", "platform": "archer2"},
                     {"example": "lu", "n": 32, "p": 4, "block": "1,2"}]:
        view = lab.view(**settings)
        words = shlex.split(view["command"])[1:]
        times = [json.loads(line)["time"] for line in meshmul(words[0], "--json", *words[1:]).stdout.splitlines()]
        assert times == [float(row["time"]) for row in csv.DictReader(view["csv"].splitlines())]


def test_the_lab_runs_the_program_that_it_was_started_with_and_follows_its_source(serve, meshmul):
    meshmul.write("send.c", '#include "times.h"\n' + SEND.replace("atoi(argv[1])", "TIMES * atoi(argv[1])"))
    meshmul.write("times.h", "#define TIMES 1\n")
    lab = serve("--t-s", "20us", "--", "send.c", "{n}")
    assert lab.ask({})[1]["time"] == pytest.approx(20e-6 + 64 * 10e-9)
    assert lab.ask({"n": 1000, "t_s": "1us"})[1]["time"] == pytest.approx(11e-6)
    assert lab.ask(CANNON)[1]["time"] == pytest.approx(CANNON_TIME)
    view = lab.view(n=100)
    assert (view["page"]["title"], view["output"]) == ("send.c 100, p = 4", "sent 100\n")
    assert time_of(meshmul, view["command"]) == view["page"]["record"]["time"] == pytest.approx(21e-6)

    before = lab.version()
    assert lab.version() == before
    meshmul.write("times.h", "#define TIMES 3\n")
    assert lab.version() != before
    assert lab.ask({"n": 100})[1]["time"] == pytest.approx(23e-6)
    meshmul.write("times.h", "#define TIMES no_such_name\n")
    assert "no_such_name" in lab.view()["error"]
    meshmul.write("times.h", "#define TIMES 1\n")
    assert lab.ask({"n": 100})[1]["time"] == pytest.approx(21e-6)


def test_a_folder_with_a_parameter_and_a_size_that_it_never_gets(serve, meshmul):
    (meshmul.folder / "work").mkdir()
    meshmul.write("work/main.c", SEND)
    lab = serve("--param", "words=100", "--", "work", "{words}")
    assert lab.ask({"words": 500})[1]["time"] == pytest.approx(15e-6)
    assert "{n}" in lab.view(n=8)["unused"]["n"]
    before = lab.version()
    meshmul.write("work/main.c", SEND.replace("words, n,", "words, n / 2,"))
    assert lab.version() != before
    assert lab.ask({})[1]["time"] == pytest.approx(10.5e-6)


def test_an_input_whose_name_has_a_placeholder_is_followed_too(serve, meshmul):
    meshmul.write("send.c", SEND)
    meshmul.write("in64.txt", "1")
    lab = serve("-n", "64", "--input", "in{n}.txt", "--", "send.c", "1")
    before = lab.version()
    meshmul.write("in64.txt", "2")
    assert lab.version() != before


def test_the_program_is_confined_and_a_visitor_cannot_change_that(serve, meshmul):
    notes = meshmul.write("notes.txt", "private")
    meshmul.write("nosy.c", SEND.replace("return MPI_Finalize", f"""
      if (rank == 0) puts(fopen("{notes}", "r") || fopen("{notes}", "w") ? "opened" : "denied");
      if (rank == 0) fclose(fopen("written.txt", "w"));
      return MPI_Finalize"""))
    lab = serve("--", "nosy.c", "1")
    before = set(meshmul.folder.iterdir())
    assert lab.view()["output"] == "sent 1\ndenied\n"
    for named in [{"sandbox": False}, {"program": "nosy.c 2"}, {"build_with": "-DX"}, {"input": str(notes)},
                  {"data": "."}, {"expect": str(notes)}, {"record": "r"}, {"memory_limit": "99GiB"}, {"region": "x"}]:
        status, answer = lab.ask(named)
        assert status == 400 and [answer["setting"]] == list(named)
    assert set(meshmul.folder.iterdir()) == before and notes.read_text() == "private"


def test_what_the_lab_could_never_run_is_refused_at_the_start(meshmul):
    meshmul.write("send.c", SEND)
    for words, reason in [(["--", "absent.c"], "no program absent.c"), (["-p", "4"], "for a program"),
                          (["--", "*.c"], "one program"), (["--record", "r", "--", "send.c"], "writes no files"),
                          (["--input", "absent", "--", "send.c"], "cannot read the input"),
                          (["--param", "study=1", "--", "send.c"], "the name study")]:
        assert reason in meshmul.refusal("serve", "--port", "0", *words)
