#include "experiments/formats/timing_file.hpp"
#include "platforms/base/errors.hpp"
#include "tests/support/testing.hpp"

namespace {

using formats::Benchmark;
using formats::Placement;

formats::BenchmarkFile benchmarks(const std::string& text, const formats::Headings& headings = {}) {
  return formats::read_benchmarks(testing::TemporaryFile(text).path(), headings);
}

std::vector<formats::ProductTiming> products(const std::string& text) {
  return formats::read_products(testing::TemporaryFile(text).path());
}

std::string imb_section(const std::string& name, const std::string& rows) {
  return "#-----\n# Benchmarking " + name +
         " \n# #processes = 2\n#-----\n  #bytes #repetitions  t[usec]  Mbytes/sec\n" + rows + "\n";
}

}  // namespace

TEST_CASE("a ping-pong reads the same from every benchmark") {
  const std::string imb = imb_section("PingPong", "8 1000 2.50 3.20\n1048576 40 100.00 10485.76\n");
  for (const std::string& text : std::vector<std::string>{
           "# OSU MPI Latency Test v5.6.2\n# Size  Latency (us)\n8  2.50\n1048576  100.00\n",
           // NOLINTNEXTLINE(bugprone-suspicious-missing-comma)
           "Loading mpi 4\r\n# OSU MPI-CUDA Latency Test v7.3\r\n# Datatype: MPI_CHAR.\r\n# Size  Avg Latency(us)  "
           "Validation\r\n"
           "8  2.50  Pass\r\n[n1:77] 3 more processes have sent help\r\n1048576  100.00  Pass\r\n",
           "# OSU MPI Bandwidth Test\n# Size Bandwidth (MB/s)\n8 60\n# OSU MPI Latency Test\n# Size Latency (us)\n8 "
           "2.5\n1048576 100\n",
           imb + "# All processes entering MPI_Finalize\n\nJob 17 used 12 s\n",
           imb_section("PingPing", "8 1000 9 1\n") + imb + imb_section("Exchange", "8 1000 9 1\n"),
           imb_section("PingPong",
                       "8 1000 2.50 3.20\n1048576 40 100.00 10485.76\n2097152 time-out.; Time limit 10 s\n"),
           "       8 24.414062   0.00000250\n 1048576 80000.000000   0.00010000\n",
           "8 0.026 0.020 0.030 2.50\n1048576 83.886 80.000 85.000 100.00\n",
           "bytes,time\n8,2.5e-6\n1048576,0.0001\n",
           "Latency (µs);Size (bytes)\n2,5;8\n100;1048576\n",
           "placement,bytes,round_trip_ms\nsame_node,8,0.001\ntwo_nodes,8,0.005\ntwo_nodes,1048576,0.2\n",
           "# Size Latency (us)\n8 2.50\n1048576 100.00",
           "# OSU MPI Latency Test\n# Size Latency (us)\n8 2.50\n1048576 100.00\n\nreal 0m7.8s\n",
           "[1,0]<stdout>:# OSU MPI Latency Test\n[1,0]<stdout>:# Size Latency (us)\n[1,0]<stdout>:8 "
           "2.5\n[1,0]<stdout>:1048576 100\n",
           " 0: # OSU MPI Latency Test\n 0: # Size Latency (us)\n 0: 8 2.5\n 1: done\n 0: 1048576 100\n",
           "# OSU MPI Latency Test\n# Size Avg Latency(us) Transmit Size\n32 2.5 8\n4194304 100 1048576\n",
           "# Benchmarking PingPong,,,\n#bytes,#repetitions,t[usec],Mbytes/sec\n8,9,2.5,3.2\n1048576,9,100,1e4\n",
           "# OSU results, typed in\nbytes,time\n8,2.5e-6\n1048576,0.0001\n",
       }) {
    CAPTURE(text);
    auto runs = benchmarks(text).runs;
    std::erase_if(runs, [](const formats::BenchmarkRun& run) {
      return run.benchmark != Benchmark::ping_pong || run.placement == Placement::within_node;
    });
    REQUIRE(runs.size() == 1);
    const auto& rows = runs[0].rows;
    REQUIRE(rows.size() == 2);
    CHECK((rows[0].bytes == 8 && rows[1].bytes == 1048576));
    CHECK((testing::close(rows[0].time, 2.5e-6) && testing::close(rows[1].time, 1e-4)));
  }
}

TEST_CASE("each benchmark of a file is a run of its own") {
  const auto imb = [](const std::string& name, int ranks, const std::string& table) {
    return "# Benchmarking " + name + "\n# #processes = " + std::to_string(ranks) + "\n" + table;
  };
  const std::string times = "#repetitions t_min[usec] t_max[usec] t_avg[usec]";
  const auto [runs, notices] = benchmarks(
      imb("Sendrecv", 4, "#bytes " + times + " Mbytes/sec\n8 1000 1.00 3.00 2.00 5.33\n") +
      imb("Bcast", 4,
          "# ( 4 additional processes waiting in MPI_Barrier)\n#bytes " + times + "\n0 9 0 0 0\n8 9 1 5 2\n") +
      imb("Bcast", 8, "#bytes " + times + "\n8 1000 1 7 2\n") + imb("Barrier", 8, times + "\n1000 1 9 2\n") +
      imb("Allgatherv", 8, "#bytes " + times + "\n8 1000 1 7 2\n") +
      "# OSU MPI Bandwidth Test v5.6.2\n# Size Bandwidth (MB/s)\n1000 250.00\n"
      "# OSU MPI Multiple Bandwidth / Message Rate Test v7.4\n# [ pairs: 3 ] [ window size: 32 ]\n"
      "# Size MB/s Messages/s\n1 0.13 125000.00\n"
      "# OSU MPI All-to-All Personalized Exchange Latency Test v7.5\n"
      "# Size Avg Latency(us) Min Latency(us) Max Latency(us) Iterations P50 Tail Lat(us)\n4 6.00 1.00 9.00 100 5.00\n"
      "# OSU MPI Barrier Latency Test v5.8\n# Avg Latency(us)\n   2.00\n");
  struct Expected {
    Benchmark benchmark;
    std::string call;
    int line, ranks, window;
    bool is_mean;
    double bytes, microseconds;
  };
  const std::vector<Expected> expected{{Benchmark::ring, "", 1, 4, 64, false, 8, 3},
                                       {Benchmark::collective, "MPI_Bcast", 5, 4, 64, false, 8, 5},
                                       {Benchmark::collective, "MPI_Bcast", 11, 8, 64, false, 8, 7},
                                       {Benchmark::collective, "MPI_Barrier", 15, 8, 64, false, 0, 9},
                                       {Benchmark::stream, "", 23, 2, 64, false, 1000, 4},
                                       {Benchmark::stream, "", 26, 6, 32, false, 1, 8},
                                       {Benchmark::collective, "MPI_Alltoall", 30, 0, 64, true, 4, 6},
                                       {Benchmark::collective, "MPI_Barrier", 33, 0, 64, true, 0, 2}};
  REQUIRE(runs.size() == expected.size());
  for (std::size_t at = 0; at < runs.size(); ++at) {
    CAPTURE(at);
    const formats::BenchmarkRun& run = runs[at];
    const Expected& want = expected[at];
    CHECK((run.benchmark == want.benchmark && run.call == want.call && run.is_mean == want.is_mean));
    CHECK(std::array{run.line, run.ranks, run.window} == std::array{want.line, want.ranks, want.window});
    REQUIRE(run.rows.size() == 1);
    CHECK((run.rows[0].bytes == want.bytes && testing::close(run.rows[0].time, want.microseconds * 1e-6)));
  }
  REQUIRE(notices.size() == 1);
  CHECK_MENTIONS(notices[0], "line 19: 'IMB Allgatherv' is no ping-pong");
}

TEST_CASE("a table has a run for each placement, and for each time that its sizes start again") {
  const auto placed = benchmarks("placement,bytes,time\nwithin,8,1e-6\nbetween,8,5e-6\nwithin,9,2e-6\n").runs;
  REQUIRE(placed.size() == 2);
  CHECK((placed[0].placement == Placement::within_node && placed[0].rows.at(1).time == 2e-6));
  CHECK((placed[1].placement == Placement::between_nodes && placed[1].line == 3));
  const auto joined = benchmarks("bytes,time_us\n8,1\n8,1\n64,2\nbytes,time_us\n8,5\n64,6\n").runs;
  REQUIRE(joined.size() == 2);
  CHECK((joined[0].rows.size() == 3 && joined[1].line == 6));
  CHECK(benchmarks("len,ms\n8,4\n", {{"bytes", "len"}, {"round_trip", "ms"}}).runs.at(0).rows.at(0).time == 0.002);
}

TEST_CASE("another benchmark is refused by name, and a damaged one with its line") {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"# OSU MPI Bi-Directional Bandwidth Test v7\n# Size Bandwidth (MB/s)\n8 60\n",
            "line 1: 'OSU MPI Bi-Directional Bandwidth Test v7' is no ping-pong"},
           {"# Size Bandwidth (MB/s)\n8 60\n", "line 1: the title is missing"},
           {"# Size Avg Latency(us)\n8 60\n", "line 1: the title is missing"},
           {"#bytes,#repetitions,t[usec],Mbytes/sec\n8,1000,2.00,4.00\n", "line 1: the title is missing"},
           {"# OMB Python MPI Latency Test\n# Size (B) Latency (us)\n8 6\n", "'OMB Python MPI Latency Test' is no"},
           {"# OSU MPI-CUDA Reduce Latency Test\n# Size Avg Latency(us)\n8 6\n", "Reduce Latency Test' is no"},
           {"# OSU MPI-CUDA Latency Test\n# Send Buffer on DEVICE (D)\n# Size Latency (us)\n8 6\n",
            "on DEVICE (D)' is no"},
           {"# Benchmarking PingPong\n# #processes = 8\n#bytes t[usec]\n8 6\n", "'IMB PingPong, processes = 8' is no"},
           {imb_section("Multi-PingPong", "8 1000 2.5 3.2\n"), "'IMB Multi-PingPong' is no"},
           {"# OSU MPI Latency Test\n# Size Avg Latency(us) Validation\n1 3.0 Pass\n2 0.9 Fail\n",
            "line 4: the validation failed"},
           {"# Size Latency (us)\n8 2.50\n16 2", "line 3: the file ends in '2'"},
           {"  0:   1 bytes   900 times -->   0.38 Mbps in   20.00 usec\n", "give its file np.out"},
           {"# OSU MPI_Put Latency Test\n# Size Latency (us)\n8 6\n", "MPI_Put Latency Test' is no ping-pong"},
           {imb_section("PingPing", "8 1000 2.5 3.2\n"), "line 2: 'IMB PingPing' is no ping-pong"},
           {"benchmark,bytes,time_us\nSendrecv,8,2\n", "line 2: 'Sendrecv' is no ping-pong"},
           {"bytes,bandwidth\n8,60\n", "no column is named time; the headings are 'bytes', 'bandwidth'"},
           {imb_section("PingPong", ""), "IMB PingPong has no rows"},
           {imb_section("PingPong", "8 1000 2.5 3.2\n16 1000 2"),
            "line 7: the row has 3 cells, but the header on line 5 has 4"},
           {"# Size Latency (us)\n8 2.5\n16 2.x\n", "line 3: time is '2.x'"},
           {"# Size Latency (us)\n8 0.00\n", "line 2: time is '0.00', but must be above zero"},
           {"8 1000 2.5\n", "line 1: the rate does not follow"},
           {"1048576 167.772 160.000 170.000 100.00\n", "for one pair of processes"},
           {"8 2.5\n16 2.6\n", "or a table with the header bytes,time"},
           {"bytes,time\n8,2.5\n", "the fastest message would take 2.5 seconds"},
           {"size (words),time\n8,1e-6\n", "give them in bytes"},
           {"placement,bytes,time\nrack,8,1e-6\n", "line 2: the placement is 'rack'"},
       }) {
    CAPTURE(text);
    CHECK_MENTIONS(testing::error_of<platforms::InputError>([&text = text] { benchmarks(text); }), message);
  }
}

TEST_CASE("products are those of one process, square or narrow") {
  const auto only = [](const std::string& text) {
    const auto rows = products(text);
    REQUIRE(rows.size() == 1);
    return std::array{rows[0].rows, rows[0].inner, rows[0].cols, rows[0].time};
  };
  CHECK(only("n,time (ms)\n64,500\n") == std::array{64.0, 64.0, 64.0, 0.5});
  CHECK(only("n,p,time\n64,4,9\n64,1,0.5\n") == std::array{64.0, 64.0, 64.0, 0.5});
  CHECK(only("rows,inner,cols,time\n64,8,32,0.5\n") == std::array{64.0, 8.0, 32.0, 0.5});
  CHECK(only("n,panel,time\n64,8,4\n") == std::array{64.0, 8.0, 64.0, 0.5});
  CHECK_MENTIONS(testing::error_of<platforms::InputError>([] { products("n,p,time\n64,4,9\n"); }), "with p = 1");
}
