#include <algorithm>

#include "experiments/formats/benchmark_output.hpp"
#include "experiments/formats/headed_table.hpp"
#include "experiments/formats/timing_file.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/text.hpp"

namespace formats {
namespace {

bool mentions_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  const std::string small = platforms::lower(text);
  return std::ranges::any_of(parts, [&](std::string_view part) { return small.find(part) != std::string::npos; });
}

class PingPongTable {
 public:
  explicit PingPongTable(const DataFile& file)
      : file_(file),
        table_(file, {{{"bytes", "size"}, true},
                      {{"time", "latency", "one_way", "round_trip", "round trip", "roundtrip", "rtt"}, true},
                      {{unit_headings.begin(), unit_headings.end()}},
                      {{"placement"}},
                      {{"benchmark"}}}) {}

  PingPong read(Placement wanted) {
    if (table_.header_line() == 0)
      throw platforms::InputError(
          "{}: this is not the output of osu_latency or IMB's PingPong, NetPIPE's np.out, or a table with the header "
          "bytes,time",
          file_.name);
    if (!table_.has(time)) refuse_other_measure();
    table_.check_header();
    if (const std::string_view given = table_.unit(bytes); !given.empty() && !platforms::lower(given).starts_with('b'))
      throw file_.error(table_.header_line(), "the sizes are in {}; give them in bytes", platforms::in_quotes(given));
    const bool round_trips = mentions_any(table_.headings()[table_.place(time)], {"trip", "rtt"});
    PingPong found{round_trips ? "a table of round trips, halved" : "a table of one-way times"};
    TimeColumn times(file_, table_, time, unit);
    int left_out = 0;
    while (table_.next()) {
      if (!is_ping_pong() || (table_.has(placement) && placement_of_row() != wanted)) {
        ++left_out;
        continue;
      }
      found.rows.push_back(
          {count_in(file_, table_, bytes, "bytes", 0, 0x1p50), times.seconds() / (round_trips ? 2 : 1)});
    }
    times.finish();
    const char* const which = wanted == Placement::within_node ? "within a node" : "between nodes";
    if (found.rows.empty()) throw file_.error(table_.header_line(), "no ping-pong {} follows the header", which);
    if (left_out > 0)
      found.notices.push_back(fmt::format("{}: took the {} of {} rows that are a ping-pong {}", file_.name,
                                          found.rows.size(), found.rows.size() + left_out, which));
    // Benchmarks print microseconds, and no network needs a tenth of a second.
    if (const double least = std::ranges::min(found.rows, {}, &MessageTiming::time).time;
        times.assumed_seconds() && least > 0.1)
      throw file_.error(
          table_.header_line(),
          "the fastest message would take {} seconds; head the column 'time (us)', or 'time (s)' if that is so", least);
    return found;
  }

 private:
  enum : std::size_t { bytes, time, unit, placement, benchmark };

  bool is_ping_pong() const {
    return !table_.has(benchmark) || mentions_any(table_.cell(benchmark), {"pong", "osu_latency", "netpipe"});
  }

  void refuse_other_measure() {
    for (const std::string_view heading : table_.headings())
      if (mentions_any(heading, {"bandwidth", "throughput", "b/s", "bps"}))
        throw not_a_ping_pong(file_, table_.header_line(), heading);
    if (table_.has(benchmark) && table_.next() && !is_ping_pong())
      throw not_a_ping_pong(file_, table_.line(), table_.cell(benchmark));
  }

  Placement placement_of_row() const {
    const std::string_view cell = table_.cell(placement);
    const bool within = mentions_any(cell, {"within", "same", "intra", "one"}),
               between = mentions_any(cell, {"between", "two", "inter"});
    if (within == between)
      throw file_.error(table_.line(), "the placement is {}; write within or between", platforms::in_quotes(cell));
    return within ? Placement::within_node : Placement::between_nodes;
  }

  const DataFile& file_;
  HeadedTable table_;
};

}  // namespace

PingPong read_ping_pong(const std::filesystem::path& path, Placement placement) {
  const DataFile file(path, "file of message times");
  if (auto suite = read_osu_or_imb(file)) return std::move(*suite);
  if (auto netpipe = read_netpipe(file)) return std::move(*netpipe);
  return PingPongTable(file).read(placement);
}

std::vector<ProductTiming> read_products(const std::filesystem::path& path) {
  const DataFile file(path, "file of product times");
  enum : std::size_t { n, time, unit, p, status, rows, inner, cols, panel };
  HeadedTable table(file, {{{"n"}, true},
                           {{"time"}, true},
                           {{unit_headings.begin(), unit_headings.end()}},
                           {{"p"}},
                           {{"status"}},
                           {{"rows"}},
                           {{"inner"}},
                           {{"cols"}},
                           {{"panel"}}});
  if (table.has(rows) && table.has(inner) && table.has(cols)) table.excuse(n);
  table.check_header();
  const auto side = [&](std::size_t column, std::string_view name) {
    const bool own = !table.cell_if_any(column).empty() || !table.has(n);
    return count_in(file, table, own ? column : n, own ? name : "n", 1, platforms::limits::matrix_side);
  };
  TimeColumn times(file, table, time, unit);
  std::vector<ProductTiming> products;
  while (table.next()) {
    if (table.has(status) && platforms::lower(table.cell(status)) != "ok") continue;
    if (table.has(p) && count_in(file, table, p, "p", 1, platforms::limits::processors) != 1) continue;
    products.push_back({side(rows, "rows"), side(inner, "inner"), side(cols, "cols"), times.seconds()});
    // A run in panels is so many narrow products.
    if (ProductTiming& product = products.back(); !table.cell_if_any(panel).empty()) {
      const double width = std::min(side(panel, "panel"), product.inner);
      product.time *= width / product.inner;
      product.inner = width;
    }
  }
  times.finish();
  if (products.empty())
    throw file.error(table.header_line(), "no product{} follows the header",
                     table.has(p) ? " on one process, with p = 1," : "");
  return products;
}

std::vector<Measurement> read_measurements(const std::filesystem::path& path) {
  const DataFile file(path, "measurement file");
  enum : std::size_t { n, p, time, unit, algorithm, status, rows, inner, cols, uncounted };
  HeadedTable table(file, {{{"n"}, true},
                           {{"p"}, true},
                           {{"time"}, true},
                           {{unit_headings.begin(), unit_headings.end()}},
                           {{"algorithm"}},
                           {{"status"}},
                           {{"rows"}},
                           {{"inner"}},
                           {{"cols"}},
                           {{"uncounted"}}});
  const bool has_sides = table.has(rows) && table.has(inner) && table.has(cols);
  if (has_sides) table.excuse(n);
  table.check_header();

  TimeColumn times(file, table, time, unit);
  std::vector<Measurement> measurements;
  while (table.next()) {
    if (table.has(status) && platforms::lower(table.cell(status)) != "ok") continue;
    if (!table.cell_if_any(uncounted).empty())
      throw file.error(table.line(), "this time is only a lower bound, as its column uncounted says; take the row out");
    Measurement& row = measurements.emplace_back(
        Measurement{table.line(), table.has(algorithm) ? platforms::lower(table.cell(algorithm)) : ""});
    if (!has_sides || !table.cell_if_any(n).empty())
      row.n = count_in(file, table, n, "n", 1, platforms::limits::matrix_side);
    row.p = count_in(file, table, p, "p", 1, platforms::limits::processors);
    row.time = times.seconds();
    row.cells = table.filled_cells();
  }
  times.finish();
  if (measurements.empty())
    throw file.error(table.header_line(), "no measurement{} follows the header",
                     table.has(status) ? " with status ok" : "");
  return measurements;
}

}  // namespace formats
