#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "experiments/formats/timing_file.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/names.hpp"
#include "platforms/base/quantity.hpp"
#include "platforms/base/text.hpp"

namespace formats {
namespace {

using platforms::in_quotes;
using Words = std::vector<std::string_view>;

bool mentions_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  const std::string small = platforms::lower(text);
  return std::ranges::any_of(parts, [&](std::string_view part) { return small.find(part) != std::string::npos; });
}

// Sizes that start again begin another run, which may have had another placement.
void add_timing(BenchmarkFile& found, const BenchmarkRun& like, int line, MessageTiming row) {
  auto run = std::find_if(found.runs.rbegin(), found.runs.rend(), [&](const BenchmarkRun& other) {
    return other.line >= like.line && other.placement == like.placement;
  });
  const bool is_first = run == found.runs.rend();
  if (is_first || (row.bytes <= run->rows.front().bytes && run->rows.front().bytes < run->rows.back().bytes)) {
    found.runs.push_back(like);
    run = found.runs.rbegin();
    if (!is_first || like.line == 0) run->line = line;
  }
  run->rows.push_back(row);
}

HeadedTable message_table(const DataFile& file, const Headings& headings) {
  return {file,
          {{{"bytes", "size"}, true},
           {{"time", "latency", "one_way"}, true},
           {{"round_trip", "round trip", "roundtrip", "rtt"}},
           {{"transmit_size"}},
           {{"validation"}},
           {{"placement"}},
           {{"benchmark"}}},
          headings};
}

Placement placement_in(const DataFile& file, const HeadedTable& table) {
  const std::string_view cell = table.cell("placement");
  const bool within = mentions_any(cell, {"within", "same", "intra", "one"});
  if (within == mentions_any(cell, {"between", "two", "inter"}))
    throw file.error(table.line(), "the placement is {}; write within or between", in_quotes(cell));
  return within ? Placement::within_node : Placement::between_nodes;
}

// In a stream the column `time` is a rate: of messages where that is printed, and otherwise of megabytes.
double seconds_in(const DataFile& file, HeadedTable& table, Benchmark benchmark, double bytes) {
  if (!table.has("time")) return table.seconds("round_trip") / 2;
  if (benchmark != Benchmark::stream) return table.seconds("time");
  const double seconds = (table.unit("time") == "MB/s" ? bytes / 1e6 : 1) / table.number("time");
  if (seconds > 0 && std::isfinite(seconds)) return seconds;
  throw file.error(table.line(), "the rate is {}, which gives no time", in_quotes(table.cell("time")));
}

/// Adds the table's rows as runs like `run`, and notes the first row of each other benchmark.
void read_message_table(const DataFile& file, HeadedTable table, BenchmarkRun run, BenchmarkFile& found) {
  const bool has_sizes = run.call != "MPI_Barrier";
  table.check_header(!has_sizes ? Supplied{"bytes"} : table.has("round_trip") ? Supplied{"time"} : Supplied{});
  if (has_sizes && !table.unit("bytes").empty() && !platforms::lower(table.unit("bytes")).starts_with('b'))
    throw file.error(table.header_line(), "the sizes are in {}; give them in bytes", in_quotes(table.unit("bytes")));
  double fastest = INFINITY;
  for (std::string_view other; table.next();) {
    if (table.has("benchmark") && !mentions_any(table.cell("benchmark"), {"pong", "osu_latency", "netpipe"})) {
      if (std::exchange(other, table.cell("benchmark")) != table.cell("benchmark"))
        found.notices.push_back(
            file.remark(table.line(), "{} is no ping-pong, as a table's rows must be", in_quotes(other)));
      continue;
    }
    if (table.has("validation") && platforms::lower(table.cell("validation")) != "pass")
      throw file.error(table.line(), "the validation failed, so the times are not those of a working MPI");
    // A collective with nothing to do may be faster than the digits show.
    if (run.benchmark == Benchmark::collective && cell_number(table.cell("time")) == 0) continue;
    if (table.has("placement")) run.placement = placement_in(file, table);
    const double bytes = has_sizes ? table.count(table.has("transmit_size") ? "transmit_size" : "bytes", 0, 0x1p50) : 0;
    const double seconds = seconds_in(file, table, run.benchmark, bytes);
    fastest = std::min(fastest, seconds);
    add_timing(found, run, table.line(), {bytes, seconds});
  }
  // Benchmarks print microseconds, and no network needs a tenth of a second.
  if (table.assumed_seconds() && fastest > 0.1)
    throw file.error(table.header_line(),
                     "the fastest message would take {} seconds; head the column 'time (us)', or 'time (s)' if so",
                     fastest);
}

struct KnownBenchmark {
  /// As in the title, without the suite and `Test`.
  std::string_view osu, imb;
  Benchmark benchmark = Benchmark::collective;
  std::string_view osu_heading = "Latency", imb_heading = "t_max";
};

constexpr auto known_benchmarks = std::to_array<KnownBenchmark>({
    {"Latency", "PingPong", Benchmark::ping_pong, "Latency", "t"},
    {"", "PingPongSpecificSource", Benchmark::ping_pong, "", "t"},
    {"", "PingPongAnySource", Benchmark::ping_pong, "", "t"},
    {"Bandwidth", "", Benchmark::stream, "Bandwidth"},
    {"Multiple Bandwidth / Message Rate", "", Benchmark::stream, "Messages/s"},
    {"", "Sendrecv", Benchmark::ring},
    {"All-to-All Personalized Exchange Latency", "Alltoall"},
    {"Allreduce Latency", "Allreduce"},
    {"Allgather Latency", "Allgather"},
    {"Broadcast Latency", "Bcast"},
    {"Reduce Latency", "Reduce"},
    {"Gather Latency", "Gather"},
    {"Scatter Latency", "Scatter"},
    {"Reduce_scatter Latency", "Reduce_scatter"},
    {"Barrier Latency", "Barrier"},
});

/// What OSU's or Intel's suite prints for one benchmark: a title, remarks, a header and rows.
class Section {
 public:
  /// `title` starts with OSU or IMB, and is otherwise unknown.
  Section(const DataFile& file, int line, std::string_view title)
      : run_{.title = std::string(title), .line = line}, table_(file.name, line, "") {
    const Words words = platforms::words_of(title);
    const bool osu = words.size() > 2 && words[0] == "OSU";
    for (const KnownBenchmark& known : known_benchmarks) {
      const bool collective = known.benchmark == Benchmark::collective;
      // Of MPI-CUDA's tests, only those of point-to-point go on to say whether their buffers are on a GPU.
      const std::string_view mpi = osu && !collective && words[1].starts_with("MPI-") ? words[1] : "MPI";
      if (!title.starts_with(fmt::format("OSU {} {} Test", mpi, known.osu)) &&
          title != fmt::format("IMB {}", known.imb))
        continue;
      time_heading_ = osu ? known.osu_heading : known.imb_heading;
      run_.benchmark = known.benchmark;
      run_.call = collective ? fmt::format("MPI_{}", known.imb) : "";
      run_.is_mean = osu && collective;
      run_.ranks = osu && !collective ? 2 : 0;
    }
  }

  bool has_header() const { return !marks_.empty(); }
  bool is_usable() const { return !time_heading_.empty(); }

  void add_remark(std::string_view text) {
    const std::string plain = blanked(text, "#[]:=,;\"");
    const Words words = platforms::words_of(plain);
    for (std::size_t at = 0; at + 1 < words.size() && !has_header(); ++at) {
      const double number = platforms::to_number(words[at + 1]).value_or(0);
      if (number < 1 || number > platforms::limits::processors) continue;
      if (words[at] == "processes") run_.ranks = static_cast<int>(number);
      if (words[at] == "pairs") run_.ranks = 2 * static_cast<int>(number);
      if (at > 0 && words[at - 1] == "window") run_.window = static_cast<int>(number);
    }
    if (mentions_any(text, {"buffer on device", "buffer on managed", "running simultaneous"}) ||
        (is_usable() && run_.benchmark == Benchmark::ping_pong && run_.ranks > 2)) {
      run_.title += fmt::format(", {}", platforms::trim(blanked(text, "#")));
      time_heading_ = "";
    }
  }

  // Blanks stand both between headings and within them, as in `Size  Avg Latency(us)  Transmit Size`.
  void add_header(int line, std::string_view text) {
    constexpr auto qualifiers =
        std::to_array<std::string_view>({"Min", "Max", "Transmit", "P50", "P90", "P99", "Tail"});
    marks_ = text.find(',') != std::string_view::npos ? ",\"" : ";\"";
    const std::string plain = blanked(text, "#,;\"");
    add_to_table(line, "");
    for (const std::string_view word : platforms::words_of(plain))
      if (word != "Avg") table_.text += fmt::format("{}{}", word, platforms::find_name(word, qualifiers) ? '_' : ' ');
  }

  // A job's output also holds what the launcher and the batch system have to say.
  void add_line(int line, std::string_view text, bool is_ended, BenchmarkFile& found) {
    const std::string plain = blanked(text, marks_);
    const Words words = platforms::words_of(plain);
    if (!is_usable() || !has_header() || words.empty() || !cell_number(words[0])) return;
    if (mentions_any(text, {"time-out", "out-of-mem", "int-overflow"}))
      return found.notices.push_back(table_.remark(line, "{} has no time", in_quotes(text)));
    if (2 * std::ranges::count_if(words, resembles_number) < std::ssize(words)) return;
    const std::size_t decimals = words.back().size() - std::min(words.back().find_first_of(".,"), words.back().size());
    if (decimals < std::exchange(decimals_, decimals) && !is_ended)
      throw table_.error(line, "the file ends in {}, with fewer decimals than the row above; is it cut short?",
                         in_quotes(words.back()));
    add_to_table(line, plain);
  }

  void read_into(BenchmarkFile& found) const {
    if (!is_usable())
      return found.notices.push_back(table_.remark(
          run_.line, "{} is no ping-pong, stream, ring or collective that meshmul can use", in_quotes(run_.title)));
    if (has_header())
      read_message_table(table_, message_table(table_, {{"time", std::string(time_heading_)}}), run_, found);
    if (found.runs.empty() || found.runs.back().line < run_.line)
      found.notices.push_back(table_.remark(run_.line, "{} has no rows; did it run to its end?", run_.title));
  }

 private:
  void add_to_table(int line, std::string_view text) {
    table_.text.append(line - std::exchange(last_line_, line), '\n').append(text);
  }

  BenchmarkRun run_;
  std::string_view time_heading_, marks_;
  /// The header and the rows alone, each on its line of the file.
  DataFile table_;
  int last_line_ = table_.first_line;
  std::size_t decimals_ = 0;
};

/// Whether the file is the output of OSU's or Intel's benchmarks.
bool read_suites(const DataFile& file, BenchmarkFile& found) {
  std::vector<Section> sections;
  // What a launcher puts before each line, such as `[1,0]<stdout>:`.
  std::string_view tag;
  for (CellReader reader(file, Separator::tab); reader.next_row_or_comment();) {
    const std::string_view rest(reader.text().begin(), std::string_view(file.text).end());
    const std::size_t end = rest.find_first_of("\r\n");
    std::string_view text = platforms::trim(rest.substr(0, end));
    const auto title = std::min({text.find("# OSU "), text.find("# OMB "), text.find("# Benchmarking ")});
    if (title != std::string_view::npos) tag = platforms::trim(text.substr(0, title));
    if (text.starts_with(tag)) text = platforms::trim(text.substr(tag.size()));
    const std::string plain = blanked(text, "#,;\"");
    const Words words = platforms::words_of(plain);
    if (words.empty()) continue;
    const bool is_remark = reader.is_comment() || text.starts_with('#');
    if (title != std::string_view::npos && words.size() > 1) {
      sections.emplace_back(
          file, reader.line(),
          words[0] == "Benchmarking" ? fmt::format("IMB {}", words[1]) : fmt::format("{}", fmt::join(words, " ")));
    } else if (is_remark && mentions_any(words[0], {"size", "avg", "bytes", "repetitions"}) &&
               mentions_any(text, {"(us)", "b/s", "[usec]"})) {
      // Every other header is shared by several benchmarks.
      if (sections.empty() && words != Words{"Size", "Latency", "(us)"})
        throw file.error(reader.line(),
                         "the title is missing above this header, which several benchmarks share; "
                         "put it back, such as '# Benchmarking PingPong' or '# OSU MPI Latency Test'");
      if (sections.empty()) sections.emplace_back(file, reader.line(), "OSU MPI Latency Test");
      sections.back().add_header(reader.line(), text);
    } else if (!sections.empty() && is_remark) {
      sections.back().add_remark(text);
    } else if (!sections.empty()) {
      sections.back().add_line(reader.line(), text.substr(0, text.find('#')), end != std::string_view::npos, found);
    }
  }
  if (std::ranges::none_of(sections, &Section::has_header) && message_table(file, {}).has("bytes")) return false;
  for (const Section& section : sections) section.read_into(found);
  return !sections.empty();
}

// Version 3 writes bytes, Mbit/s and seconds; version 5 bytes, three rates in Gbit/s, and microseconds.
bool read_netpipe(const DataFile& file, BenchmarkFile& found) {
  if (mentions_any(file.text, {" times --> "}))
    throw platforms::InputError("{}: this is what NetPIPE prints on the screen; give its file np.out", file.name);
  CellReader reader(file, Separator::blanks);
  const bool has_numbers = reader.next() && std::ranges::all_of(reader.cells(), resembles_number);
  const bool is_old = reader.cells().size() == 3;
  if (!has_numbers || (!is_old && reader.cells().size() != 5)) return false;
  const DataFile headed = reader.under_header(is_old ? "bytes rate time_s" : "bytes rate min max time_us");
  for (HeadedTable table(headed, {{{"bytes"}, true}, {{"rate"}, true}, {{"time"}, true}}, {}); table.next();) {
    const MessageTiming row{table.count("bytes", 0, 0x1p50), table.seconds("time")};
    const double rate = 8 * row.bytes / row.time / (is_old ? 0x1p20 : 1e9);
    // Both round the time to 10 ns, and the rate to 0.001 or finer.
    if (std::abs(table.number("rate") - rate) > (0.06 + 1e-8 / row.time) * rate + 0.001)
      throw file.error(table.line(),
                       "the rate does not follow from the bytes and the time, as it does in NetPIPE's np.out for one "
                       "pair of processes; give a table the header bytes,time");
    add_timing(found, {Benchmark::ping_pong, is_old ? "NetPIPE 3" : "NetPIPE 5"}, table.line(), row);
  }
  return true;
}

}  // namespace

BenchmarkFile read_benchmarks(const std::filesystem::path& path, const Headings& headings, bool or_none) {
  const DataFile file(path, "file of message times");
  BenchmarkFile found;
  if (!read_suites(file, found) && !read_netpipe(file, found)) {
    const HeadedTable table = message_table(file, headings);
    if (table.header_line() == 0)
      throw platforms::InputError(
          "{}: this is not the output of OSU's or Intel's benchmarks, NetPIPE's np.out, or a table with the header "
          "bytes,time",
          file.name);
    const char* const title = table.has("time") ? "a table of one-way times" : "a table of round trips, halved";
    read_message_table(file, table, {Benchmark::ping_pong, title}, found);
    if (found.runs.empty() && found.notices.empty()) throw file.error(table.header_line(), "no row follows the header");
  }
  if (found.runs.empty() && !or_none) throw platforms::InputError("{}", found.notices.front());
  for (std::string& notice : found.notices) notice += "; skipped";
  return found;
}

}  // namespace formats
