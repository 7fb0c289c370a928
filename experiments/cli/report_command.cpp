#include <fmt/core.h>
#include <fmt/format.h>

#include "experiments/cli/options.hpp"
#include "experiments/report/page.hpp"
#include "experiments/sweeps/results_folder.hpp"
#include "experiments/system/terminal.hpp"

namespace experiments {
namespace {

int redraw_report(const Arguments& arguments) {
  const ResultsPaths paths{*arguments.get("DIR")};
  if (const auto table = handout_table(arguments)) {
    fmt::print("{}", table->text(paths.folder));
    return 0;
  }
  write_sweep_report(paths.folder);
  fmt::print("{}\n", printable(paths.report().string()));
  return 0;
}

}  // namespace

extern const Command report_command{
    .name = "report",
    .summary = "Write a sweep's report.html again from its results, or print their table",
    .example = "meshmul report results/first-look",
    .options = {{"DIR", "DIR", "the folder that holds results.jsonl", Use::none, true}, table_option, columns_option},
    .takes_settings = false,
    .run = redraw_report,
};

}  // namespace experiments
