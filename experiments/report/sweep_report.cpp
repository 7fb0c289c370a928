#include "experiments/report/sweep_report.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "experiments/report/page.hpp"
#include "experiments/report/record_columns.hpp"
#include "experiments/report/vocabulary.hpp"
#include "experiments/sweeps/results_folder.hpp"
#include "experiments/system/command_words.hpp"

namespace experiments {
namespace {

// The page leaves out a file's folder, which may be all that tells students apart.
std::string program_by_student(const Json& record) {
  std::vector<std::string> words = command_words(record.value("program", ""));
  if (!words.empty()) words[0] = record.value("student", "");
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace

Json sweep_page(const std::filesystem::path& folder, const std::function<void(Json&)>& amend) {
  const ResultsFolder results(folder);
  RecordColumns columns;
  results.for_each_record([&](Json record) {
    record["symbols"] = plan_symbols_of(record);
    if (record.contains("student")) record["program"] = program_by_student(record);
    amend(record);
    columns.add(record);
  });
  return {{"kind", "sweep"},
          {"title", results.title().empty() ? "A sweep" : results.title()},
          {"description", results.description()},
          {"command", results.command()},
          {"user_formulas", results.user_formulas()},
          {"settings", settings_for_page()},
          {"symbols", symbols_for_page()},
          {"marks", read_marks({folder})},
          {"records", columns.as_json()}};
}

void write_sweep_report(const std::filesystem::path& folder) {
  write_page(ResultsPaths{folder}.report(), sweep_page(folder));
}

}  // namespace experiments
