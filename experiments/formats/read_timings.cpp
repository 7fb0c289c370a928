#include <algorithm>

#include "experiments/formats/timing_file.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/text.hpp"

namespace formats {
namespace {

using platforms::limits::matrix_side;
using platforms::limits::processors;

bool has_sides(const HeadedTable& table) { return table.has("rows") && table.has("inner") && table.has("cols"); }

// `size` is no synonym: in MPI it is the number of ranks as often as that of the matrix.
HeadedTable table_of_runs(const DataFile& file, const Headings& headings, Supplied supplied) {
  std::vector<Column> columns{
      {{"n", "order", "matrix_size", "matrix size", "dimension"}, true},
      {{"p", "ranks", "processes", "processors", "procs", "nprocs", "np"}, true},
      {{"time", "elapsed", "elapsed_time", "elapsed time", "runtime", "walltime", "wall_time", "seconds"}, true}};
  for (const char* name : {"algorithm", "status", "rows", "inner", "cols", "panel", "uncounted"})
    columns.push_back({{name}});
  HeadedTable table(file, std::move(columns), headings);
  if (has_sides(table)) supplied.emplace_back("n");
  table.check_header(supplied);
  return table;
}

bool next_good_run(const DataFile& file, HeadedTable& table) {
  while (table.next()) {
    if (table.has("status") && platforms::lower(table.cell("status")) != "ok") continue;
    if (table.cell_if_any("uncounted").empty()) return true;
    throw file.error(table.line(), "this time is only a lower bound, as its column uncounted says; take the row out");
  }
  return false;
}

}  // namespace

std::vector<ProductTiming> read_products(const std::filesystem::path& path, const Headings& headings) {
  const DataFile file(path, "file of product times");
  HeadedTable table = table_of_runs(file, headings, {"p"});
  const auto side = [&](std::string_view name) {
    return table.count(!table.cell_if_any(name).empty() || !table.has("n") ? name : "n", 1, matrix_side);
  };
  std::vector<ProductTiming> products;
  while (next_good_run(file, table)) {
    if (table.has("p") && table.count("p", 1, processors) != 1) continue;
    const double inner = side("inner");
    // A run in panels is so many narrow products.
    const double width = table.cell_if_any("panel").empty() ? inner : std::min(side("panel"), inner);
    products.push_back({side("rows"), width, side("cols"), table.seconds("time") * (width / inner)});
  }
  if (products.empty())
    throw file.error(table.header_line(), "no product{} follows the header",
                     table.has("p") ? " on one process, with p = 1," : "");
  return products;
}

std::vector<Measurement> read_measurements(const std::filesystem::path& path, const Headings& headings,
                                           const Supplied& supplied) {
  const DataFile file(path, "measurement file");
  HeadedTable table = table_of_runs(file, headings, supplied);
  std::vector<Measurement> measurements;
  while (next_good_run(file, table)) {
    if (!has_sides(table)) table.check_absent("n");
    table.check_absent("p");
    Measurement& row = measurements.emplace_back(Measurement{table.line()});
    if (has_sides(table) ? !table.cell_if_any("n").empty() : table.has("n")) row.n = table.count("n", 1, matrix_side);
    if (table.has("p")) row.p = table.count("p", 1, processors);
    row.time = table.seconds("time");
    row.cells = table.filled_cells();
    if (table.has("algorithm")) row.cells["algorithm"] = platforms::lower(table.cell("algorithm"));
  }
  if (measurements.empty())
    throw file.error(table.header_line(), "no measurement{} follows the header",
                     table.has("status") ? " with status ok" : "");
  return measurements;
}

}  // namespace formats
