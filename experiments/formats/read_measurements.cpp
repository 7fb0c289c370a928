#include "experiments/formats/measurement_file.hpp"
#include "experiments/formats/time_column.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/text.hpp"

namespace formats {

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
