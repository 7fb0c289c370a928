#include "experiments/formats/timing_file.hpp"
#include "platforms/base/errors.hpp"
#include "tests/support/testing.hpp"

namespace {

std::vector<formats::Measurement> measured(const std::string& text, const formats::Headings& headings = {},
                                           const formats::Supplied& supplied = {}) {
  return formats::read_measurements(testing::TemporaryFile(text).path(), headings, supplied);
}

}  // namespace

TEST_CASE("measurements read the same however they were saved") {
  for (const std::string text : {
           "n,p,time\n1000,4,0.25\n",
           "Time;P;N\r\n0,25;4;1e3\r\n",
           "Runs of 3 May, time in seconds\n\nn\tp\ttime\tnote\n1000\t4\t0.25\tsecond try\n",
           "n  p  time (ms)\n1000  4  250\n",
           "n p time\n1000 4 250 ms\n",
           "n,p,time [µs]\n1000,4,250000\n",
           "n,p,time_ms,compute_time\n1000,4,250,1\n",
           "n,p,Time (seconds)\n1000,4,0.25\n",
           "\"n\",\"p\",\"time/s\"\n\"1000\",\"4\",\"0,25\"\n",
           "ranks,order,elapsed\n4,1000,0.25\n",
           "n,p,time,ranks,elapsed\n1000,4,0.25,8,9\n",
           "# Results\n\n| n | p | time (ms) |\n|--:|:-:|---|\n| 1000 | 4 | 250 |\n",
           "```csv\nn,p,time\n1000,4,0.25\n```\n",
           "n | p | time\n--- | --- | ---\n1000 | 4 | 0.25\n",
           "n p time (ms)\n1000 4 250\nn p time (ms)\n",
           "n,p,time,unit\n1000,4,250,ms\n",
           "n p time units\n1000 4 250000 usec\n",
           "n,p,time in milliseconds\n1000,4,250\n",
           "# MS-MPI, t_s = 10 us\nn,p (ranks),time\n1000,4,0.25\n#NOTE\n#2000,4,1\n",
           "n,p,time (s)\n1000,4,250ms\nn,p,time (s)\n",
       }) {
    CAPTURE(text);
    const auto rows = measured(text);
    REQUIRE(rows.size() == 1);
    CHECK_FALSE(rows[0].cells.contains("algorithm"));
    CHECK(std::array{*rows[0].n, *rows[0].p, rows[0].time} == std::array{1000.0, 4.0, 0.25});
  }
}

TEST_CASE("of a sweep's results, only the runs that succeeded count") {
  const auto rows = measured(
      "algorithm,n,p,status,reason,time,formulas.exact\n"
      "fox,8,3,skipped,\"one, two\nand \"\"three\"\"\",,\n"
      "Cannon,8,4,ok,,0.5,\n");
  REQUIRE(rows.size() == 1);
  CHECK(rows[0].line == 4);
  CHECK(rows[0].cells.at("algorithm") == "cannon");
  CHECK(rows[0].time == 0.5);
  CHECK(rows[0].cells.at("status") == "ok");
  CHECK_FALSE(rows[0].cells.contains("reason"));
}

TEST_CASE("a heading that the user gives comes before any that is known") {
  const auto row = measured("n,size,ms,method\n4,1000,250,Fox\n",
                            {{"p", "n"}, {"n", "size"}, {"time", "ms"}, {"algorithm", "method"}})
                       .at(0);
  CHECK(std::array{*row.n, *row.p, row.time} == std::array{1000.0, 4.0, 0.25});
  CHECK(row.cells.at("algorithm") == "fox");
  CHECK_MENTIONS(testing::error_of<platforms::InputError>([] {
                   measured("n,p,time\n8,4,1\n", {{"time", "wall"}});
                 }),
                 "no column 'wall' is left for time");
}

TEST_CASE("what is supplied needs no column, unless another column could hold it") {
  CHECK_FALSE(measured("n,time\n8,0.5\n", {}, {"p"}).at(0).p);
  CHECK_FALSE(measured("p,time\n4,0.5\n", {}, {"n"}).at(0).n);
  const std::string text = "n,cores,time\n8,4,0.5\n";
  CHECK_MENTIONS(testing::error_of<platforms::InputError>([&] { measured(text, {}, {"p"}); }),
                 "no column is named p, and 'cores' holds numbers");
  CHECK_FALSE(measured(text, {{"p", ""}}, {"p"}).at(0).p);
}

TEST_CASE("three sides stand in for n") {
  CHECK_FALSE(measured("n,rows,inner,cols,p,time\n,8,4,2,4,0.5\n").at(0).n);
  CHECK(measured("rows,inner,cols,p,time\n8,4,2,4,0.5\n").at(0).cells.at("inner") == "4");
}

TEST_CASE("bad measurements are refused with their line") {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"64,4,0.5\n", "no line names the columns; start the table with n,p,time"},
           {"n,p,time,uncounted\n64,4,0.5,\n64,9,0.5,a loop\n", "line 3: this time is only a lower bound"},
           {"n,p,tme\n64,4,0.5\n", "line 1: no column is named time; the headings are 'n', 'p', 'tme'"},
           {"Total time\na,b,c\n64,4,0.5\n",
            "line 2: no column is named n or p or time; the headings are 'a', 'b', 'c'. Say which is which with "
            "--headings n=HEADING,p=HEADING,time=HEADING"},
           {"size,p,time\n64,4,0.5\n", "no column is named n"},
           {"n,ranks,procs,time\n64,4,8,0.5\n", "line 1: the column p is repeated"},
           {"n,p,time,Time\n64,4,0.5,1\n", "line 1: the column time is repeated"},
           {"n,p,time (min)\n64,4,0.5\n", "line 1: unknown unit 'min'"},
           {"n,p,time\n", "line 1: no measurement follows"},
           {"n,p,time\n64,4,0,5\n", "line 2: the row has 4 cells, but the header on line 1 has 3"},
           {"n p time run\n64 0.5 1\n", "line 2: the row has 3 cells"},
           {"n,p,time\n64,4\n", "line 2: the row has no time"},
           {"n,p,time\n64,4,NaN\n", "line 2: time is 'NaN'"},
           {"n,p,time\n64,4,0\n", "line 2: time is '0', but must be above zero"},
           {"n,p,time\n64,2.5,1\n", "line 2: p is '2.5', but must be a whole number"},
           {"n,p,time\n64,1e12,1\n", "from 1 to 16,777,216"},
           {"n;p;time\n64;4;1\n#NV;4;1\n", "line 3: '#NV' is a spreadsheet's error"},
           {"# times in ms\nn,p,time\n64,4,1\n", "line 1: the line mentions ms"},
           {"Runtime [µs]\nn,p,time\n64,4,1\n", "line 1: the line mentions µs"},
           {"n,p,time,unit\n64,4,1,min\n", "line 2: unknown unit 'min'"},
           {"n,p,time,unit\n64,4,1,\n", "line 2: the row has no unit"},
           {"n,p,time (s),unit\n64,4,1,ms\n", "line 2: the time is in s and in ms"},
           {"n (x1000),p,time\n64,4,1\n", "line 1: n is in 'x1000'"},
           {"n;p;time\n1.000;4;1\n", "line 2: n is '1.000', which could have decimals or thousands"},
       }) {
    CAPTURE(text);
    CHECK_MENTIONS(testing::error_of<platforms::InputError>([&text = text] { measured(text); }), message);
  }
}
