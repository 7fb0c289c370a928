#include <nlohmann/json.hpp>

#include "experiments/report/handout_table.hpp"
#include "experiments/report/page.hpp"
#include "experiments/sweeps/folder_lock.hpp"
#include "experiments/sweeps/journal.hpp"
#include "experiments/sweeps/marks.hpp"
#include "experiments/sweeps/results_folder.hpp"
#include "targets.hpp"

void fuzz_results(unsigned choice, std::string_view text) {
  constexpr std::array names{"results.jsonl", ".sweep/about.json", ".sweep/marks.json"};
  for (std::size_t at = 0; at < names.size(); ++at)
    in_scratch(names[at], at == choice % names.size() ? text : R"({"version":1})");
  const experiments::ResultsPaths paths{in_scratch("")};
  const experiments::Json about = experiments::read_about(paths);
  experiments::is_same_experiment(about, {{"file", "a.json"}, {"title", ""}});
  experiments::experiment_name(about);
  experiments::check_may_write_marks(paths, {"ann"});
  experiments::json_line(experiments::sweep_page(paths.folder));
  require(!experiments::HandoutTable("latex", std::nullopt, "time").text(paths.folder).empty());
}

// The checksum keeps out any damage, so the text gets the right one, as a line of another release would have.
void fuzz_journals(unsigned, std::string_view text) {
  const std::string line = fmt::format(R"({},"checksum":{}}})", text, experiments::key_of_text(text));
  require(!experiments::Attempt::from_line(line + ' '));
  if (!experiments::Json::accept(line)) return;
  if (const auto attempt = experiments::Attempt::from_line(line))
    require(experiments::Attempt::from_line(attempt->line()).has_value());
}
