#include "experiments/cli/calibrate_check.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "experiments/analysis/calibration_check.hpp"
#include "experiments/report/page.hpp"
#include "experiments/system/json.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/quantity.hpp"

namespace experiments {
namespace {

constexpr int bar_cells = 12;

// On a scale of factors, so that half and double are equally long.
std::string error_bar(const CheckedRow& row) {
  constexpr double cells_a_doubling = bar_cells / 2.0;
  const double cells = std::round(cells_a_doubling * std::log2(row.predicted / row.measured));
  std::string bar;
  for (int cell = -bar_cells; cell <= bar_cells; ++cell) {
    const bool is_reached = cell < 0 ? cell >= cells : cell <= cells;
    const bool is_passed = std::abs(cell) == bar_cells && is_reached && cell != cells;
    bar += cell == 0 ? "│" : !is_reached ? " " : !is_passed ? "█" : cell < 0 ? "◀" : "▶";
  }
  return bar;
}

std::string heading_of(const CheckedRun& run) {
  return fmt::format("{}: {} on {}, the time of the {} rank", run.title, count_of(run.ranks, "rank"),
                     count_of(run.nodes, "node"), run.is_mean ? "mean" : "slowest");
}

std::string verdict_on(const CheckedRun& run) {
  const CheckedRow worst =
      std::ranges::max(run.rows, {}, [](const CheckedRow& row) { return std::abs(std::log1p(row.error())); });
  return fmt::format("The median error is {:.0f}%, and the worst {:+.0f}% at {}.", 100 * run.median_error(),
                     100 * worst.error(), platforms::format_bytes(worst.bytes));
}

void print_checked(const CheckedRun& run) {
  Table table("rlrrrl");
  table.add({"size", run.rows[0].method.empty() ? "" : "method", "measured", "predicted", "error",
             "¼     ½     1     2     4"});
  for (const CheckedRow& row : run.rows)
    table.add({platforms::format_bytes(row.bytes), row.method, platforms::format_seconds(row.measured, 3),
               platforms::format_seconds(row.predicted, 3), fmt::format("{:+.0f}%", 100 * row.error()),
               error_bar(row)});
  fmt::print("{}\n{}  {}\n\n", printable(heading_of(run)), table.text("  "), verdict_on(run));
}

/// See report/page/src/check.ts.
Json record_of_check(const std::vector<CheckedRun>& runs, const std::string& platform) {
  Json record{{"version", format_version}, {"platform", platform}};
  for (const CheckedRun& run : runs) {
    Json rows = Json::array();
    for (const CheckedRow& row : run.rows)
      rows.push_back({{"bytes", count_as_json(row.bytes)},
                      {"method", row.method.empty() ? Json() : Json(row.method)},
                      {"measured", row.measured},
                      {"predicted", row.predicted},
                      {"error", row.error()}});
    record["runs"].push_back({{"title", run.title},
                              {"p", run.ranks},
                              {"nodes", run.nodes},
                              {"time_of", run.is_mean ? "mean" : "slowest"},
                              {"median_error", run.median_error()},
                              {"rows", rows}});
  }
  return record;
}

}  // namespace

int check_a_machine(const Arguments& arguments, Given settings) {
  if (!settings.contains("platform") && !std::filesystem::exists(usual_machine_file))
    throw platforms::InputError("--check needs a machine, and there is no {}; give --platform", usual_machine_file);
  const std::string platform = value_text(settings.emplace("platform", usual_machine_file).first->second);
  std::vector<std::string> notices;
  const std::vector<CheckedRun> runs = check_against(*arguments.get("--check"), settings, notices);
  Json record = record_of_check(runs, platform);
  const auto report = arguments.get("--report");
  if (arguments.has("--json")) {
    fmt::print("{}\n", json_line(record));
  } else {
    for (const CheckedRun& run : runs) print_checked(run);
    fmt::print(
        "An error is predicted/measured − 1 on {}, so a bar to the left means that the real machine is slower.\n{}\n",
        printable(platform),
        report ? "Wrote " + printable(*report) : "For a page with charts, add --report check.html");
  }
  if (report) {
    record.update(Json{{"kind", "check"}, {"title", "How well " + platform + " predicts"}});
    write_page(*report, std::move(record));
  }
  for (const std::string& notice : notices) print_notice(notice);
  return 0;
}

}  // namespace experiments
