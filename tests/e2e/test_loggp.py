"""A link's own rate, LogGP's o and g, a loaded node and methods by size, on cases that can be worked by hand."""

import pytest
from mpi_programs import record_of
from pytest import approx

US = 1e-6
SWITCH = dict(topology="switch", t_s="10us", t_w="10ns")
NODES = """<machine topology="switch" ranks_per_node="4" t_s="0" t_w="0" node_t_s="2us" node_t_w="0">
  <loaded_node ranks="4"><row bytes="0" time="8us"/><row bytes="1MiB" time="8us"/></loaded_node>
</machine>"""
CHOOSING = """<machine topology="full">
  <collectives>
    <allreduce method="doubling" max_bytes="800" max_ranks="8"/>
    <allreduce method="ring" max_total_bytes="12800"/>
    <allgather method="ring" max_bytes="80"/>
    <allgather method="bruck"/>
  </collectives>
</machine>"""


@pytest.fixture
def call(meshmul, built):
    def run(name, count, **settings):
        return record_of(meshmul, built("one_collective.c", "meshmul"), name, count, 0, 1, compute="free", **settings)
    return run


@pytest.mark.parametrize("ports", ["one", "all"])
@pytest.mark.parametrize("o, g, cause", [(3, 0, "overhead"), (3, 2, "overhead"), (2, 3, "gap")])
def test_a_flat_broadcast_takes_what_loggp_says(call, o, g, cause, ports):
    """Six sends of 100 words go before the last, each max(o, g) + 1 µs after the one before."""
    formula = "loggp=(p - 2)*(max(o, g) + 100*t_w) + t_s + 100*t_w"
    record = call("MPI_Bcast", 100, p=8, broadcast="flat", o=o * US, g=g * US, formula=formula, ports=ports, **SWITCH)
    assert record["time"] == approx(35 * US) and record["formulas"]["loggp"] == approx(35 * US)
    assert record["departures"] == approx({cause: 24 * US}) and record["path"]["startups"] == 1


def test_the_gap_holds_for_the_messages_that_enter_a_node_and_not_within_it(call):
    assert call("MPI_Gather", 0, p=8, distribution="flat", ports="all", g="3us", **SWITCH)["time"] == approx(28 * US)
    assert call("MPI_Gather", 0, p=8, distribution="flat", ports="all", g="3us", ranks_per_node=4,
                **SWITCH)["time"] == approx(19 * US)


def test_a_large_send_still_waits_for_its_message(call):
    assert call("MPI_Bcast", 2000, p=4, broadcast="flat", o="1us", **SWITCH)["time"] == approx(3 * 30 * US)


@pytest.mark.parametrize("link_t_w, word_time", [(None, 40), ("5ns", 20), ("1ns", 10), ("0", 10), ("20ns", 80)])
def test_four_messages_share_a_links_own_rate(call, link_t_w, word_time):
    """In the last round of the doubling, four ranks of a node send 4·1,000 words each. The others are free."""
    own = {} if link_t_w is None else dict(link_t_w=link_t_w)
    record = call("MPI_Allgather", 1000, p=8, ranks_per_node=4, node_t_s=0, node_t_w=0, **SWITCH | own)
    assert record["time"] == approx(10 * US + 4000 * word_time * 1e-9)


@pytest.mark.parametrize("p, network, microseconds", [(4, "contended", 8), (2, "contended", 4), (4, "ideal", 2)])
def test_a_node_is_as_slow_as_it_is_loaded(meshmul, p, network, microseconds):
    machine = meshmul.write("nodes.xml", NODES)
    record = record_of(meshmul, meshmul.root / "tests/predictions/ring_shift.c", 100, p=p, platform=machine,
                       network=network)
    assert record["time"] == approx(microseconds * US)


SHIFTS = r"""
#include <mpi.h>
#include <string.h>
static char one[1 << 16], other[1 << 16];
int main(int argc, char** argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int turn = 0; turn < 3; ++turn) {
    const int swaps = turn % 2 && strcmp(argv[1], "swaps") == 0;
    if (strcmp(argv[1], "computes") == 0) memset(one, turn, sizeof one);
    if (strcmp(argv[1], "receives-half") == 0 && turn == 0)
      MPI_Sendrecv(other, sizeof one / 2, MPI_BYTE, rank, 0, one, sizeof one, MPI_BYTE, rank, 0, MPI_COMM_WORLD,
                   MPI_STATUS_IGNORE);
    MPI_Sendrecv(swaps ? other : one, sizeof one, MPI_BYTE, (rank + 1) % 4, 0, swaps ? one : other, sizeof one,
                 MPI_BYTE, (rank + 3) % 4, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Finalize();
}
"""


@pytest.mark.parametrize("mode, microseconds", [
    ("resends", 3 * 40), ("swaps", 40 + 2 * 128), ("computes", 40 + 2 * 128), ("receives-half", 64 + 2 * 40)])
def test_fresh_data_loads_the_node_as_4_kib_do(meshmul, mode, microseconds):
    """A message takes 40 µs alone, and sixteen of 4 KiB take 128 µs on the loaded node."""
    machine = meshmul.write("nodes.xml", NODES.replace('node_t_s="2us"', 'node_t_s="40us"'))
    record = record_of(meshmul, meshmul.write("shifts.c", SHIFTS), mode, p=4, platform=machine, compute="free")
    assert record["time"] == approx(microseconds * US)


@pytest.mark.parametrize("flags, words", [
    (["--o=3us"], "The senders' overhead adds"), (["--g=3us", "--ports=all"], "The gap between messages adds"),
    (["--platform=nodes.xml"], "the memory of node"), (["--link-t-w=40ns"], "A slow link adds")])
def test_explain_names_each_rule(meshmul, flags, words):
    meshmul.write("nodes.xml", NODES)
    assert words in meshmul("explain", "-a", "summa", "-n", 16, "-p", 16, "--broadcast=flat", *flags).stdout


@pytest.mark.parametrize("name, count, settings, title", [
    ("MPI_Allreduce", 100, dict(p=8), "recursive doubling"),
    ("MPI_Allreduce", 101, dict(p=8), "ring"),
    ("MPI_Allreduce", 100, dict(p=16), "ring"),
    ("MPI_Allreduce", 101, dict(p=16), "binomial reduce, then broadcast"),
    ("MPI_Allreduce", 100, dict(p=8, allreduce="rabenseifner"), "Rabenseifner's"),
    ("MPI_Allgatherv", 10, dict(p=5), "ring"),
    ("MPI_Allgatherv", 11, dict(p=5), "Bruck's"),
], ids=str)
def test_a_machine_file_chooses_by_size_unless_a_setting_does(meshmul, call, name, count, settings, title):
    record = call(name, count, platform=meshmul.write("choosing.xml", CHOOSING), **settings)
    assert record["collectives"] == {name: title} and record["allreduce"] == settings.get("allreduce")


@pytest.mark.parametrize("rule, cause", [
    ('<allreduce method="dubling"/>', "did you mean 'doubling'"),
    ('<allredus method="ring"/>', "did you mean 'allreduce'"),
    ('<broadcast method="pipe"/>', "MPI_Bcast has no method pipe"),
    ('<scan method="flat"/><scan method="doubling" max_bytes="8"/>', "never gets to doubling"),
    ('<scan method="flat" max_bytes="much"/>', "line 1: max_bytes is 'much'")])
def test_a_bad_choice_is_refused(meshmul, rule, cause):
    machine = meshmul.write("bad.xml", f"<machine><collectives>{rule}</collectives></machine>")
    assert cause in meshmul.refusal("run", "-a", "fox", "-n", 8, "-p", 4, "--platform", machine)


def test_a_loaded_node_refuses_the_pipe_and_a_table_that_ends_early(meshmul):
    run = ["run", "-a", "fox", "-n", 8, "-p", 4, "--platform"]
    assert "cannot time it" in meshmul.refusal(*run, "archer2", "--broadcast", "pipe")
    assert "ends too soon" in meshmul.refusal(*run, meshmul.write("short.xml", NODES.replace("1MiB", "8")))


def test_o_needs_eager_sends(meshmul):
    assert "eager_bytes is 0" in meshmul.refusal("run", "-a", "fox", "-n", 8, "-p", 4, "--o=1us", "--eager-bytes=0")


def test_a_parameter_may_still_be_called_g(meshmul):
    record = record_of(meshmul, meshmul.root / "tests/predictions/ring_shift.c", "{g}", p=2, param="g=800", **SWITCH)
    assert record["time"] == approx(11 * US) and record["parameters"] == {"g": 800}
