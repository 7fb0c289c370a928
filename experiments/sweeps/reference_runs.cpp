#include "experiments/sweeps/reference_runs.hpp"

#include <unordered_set>

#include "experiments/programs/marking.hpp"
#include "experiments/running/results.hpp"
#include "experiments/settings/placeholders.hpp"
#include "experiments/sweeps/run_folder.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/folders.hpp"
#include "experiments/system/resources.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

using platforms::InputError;

Row reference_row(const Experiment& experiment, std::size_t index, Row::Role role) {
  const Row row{.index = index, .role = role};
  const Point point = point_of(experiment, row);
  point.workload->prepare(point);
  return row_for(point, row);
}

std::string the_reference_at(const Experiment& experiment, const Row& row) {
  const std::string test = experiment.case_at(row.index).test.text("name");
  return fmt::format("the reference, at p = {}{},", point_of(experiment, row).p,
                     test.empty() ? "" : " in the test " + platforms::in_quotes(test));
}

Result checked_result(const Experiment& experiment, const Row& row, const Journal& journal,
                      const std::filesystem::path& results) {
  Result result = row_result(experiment, row, journal, results);
  if (!result.is_ok()) throw InputError("{} fails: {}", the_reference_at(experiment, row), result.reason);
  if (result.measured.empty() && value_text(result.settings.at("region")) != "all")
    throw InputError("{} does not have the region that is to be measured", the_reference_at(experiment, row));
  return result;
}

// Output that changes on another machine, such as a printed time, is left out of the answer.
std::string reproducible_part(const std::filesystem::path& file, const std::filesystem::path& elsewhere,
                              const std::string& who) {
  constexpr double tolerance = 1e-9;
  std::string bytes = read_bytes(file);
  const std::string other = is_file(elsewhere) ? read_bytes(elsewhere) : "";
  if (bytes == other) return bytes;
  const auto common =
      std::ranges::any_of(bytes, is_binary_byte) ? std::nullopt : what_both_print(bytes, other, tolerance);
  if (!common)
    throw InputError(
        "{} gives no fixed answer: the order or the length of its {} changes with the machine. Let one "
        "rank print, or give expect",
        who, file.filename() == standard_output_file ? "output" : "file " + file.filename().string());
  return *common;
}

std::filesystem::path write_answer(const std::filesystem::path& run, const std::filesystem::path& elsewhere,
                                   const std::string& who) {
  const std::filesystem::path answer = run / "answer";
  remove_all(answer);
  create_directories(answer);
  const std::string printed = reproducible_part(run / standard_output_file, elsewhere / standard_output_file, who);
  write_bytes(answer / standard_output_file, printed);
  bool writes_files = false;
  if (is_folder(run / "files"))
    for (const auto& name : entries_in(run / "files", Links::only_within)) {
      if (is_folder(run / "files" / name) || name == standard_output_file) continue;
      const std::string text = reproducible_part(run / "files" / name, elsewhere / "files" / name, who);
      if (!asks_something(text) && file_size(run / "files" / name) > 0) continue;  // such as a log of times
      create_directories((answer / name).parent_path());
      write_bytes(answer / name, text);
      writes_files = true;
    }
  if (!writes_files && !asks_something(printed)) throw InputError("{} prints no answer, and writes no file", who);
  return answer;
}

}  // namespace

BaselineRuns::BaselineRuns(const Experiment& experiment, const std::vector<Row>& rows, const Journal& journal)
    : experiment_(experiment), journal_(journal) {
  std::unordered_set<Key> known;
  for (const Row& row : rows) known.insert(row.key);
  for (const Row& row : rows) {
    if (!row.is_program || !journal.has_result(row.key)) continue;
    const Result result = journal.attempt(row.key).result;
    if (!needs_run_alone(result, point_of(experiment, row))) continue;
    try {
      Row baseline{.index = row.index, .is_baseline = true, .role = row.role};
      const Point point = point_of(experiment, baseline);
      point.workload->prepare(point);
      baseline = row_for(point, baseline);
      baseline_keys_[row.index] = baseline.key;
      if (known.insert(baseline.key).second) unlisted_.push_back(baseline);
      longest_run_ = std::max(longest_run_, result.wall_seconds.value_or(0));
    } catch (const platforms::InputError&) {
      continue;  // such as a recording, which has one p
    }
  }
}

double BaselineRuns::time_limit() const {
  constexpr double least_seconds = 10, times_as_long = 20;
  return std::ceil(least_seconds + times_as_long * longest_run_);
}

void BaselineRuns::set_speedup(Result& result, const Row& row) const {
  const auto key = baseline_keys_.find(row.index);
  if (key == baseline_keys_.end()) return;
  const Result alone = journal_.attempt(key->second).result;
  experiments::set_speedup(result, point_of(experiment_, row), &alone);
  if (result.speedup) return;
  result.notices.push_back("the run at p = 1 is no baseline for speedups, since " +
                           (!alone.is_ok() ? "it failed: " + alone.reason.substr(0, alone.reason.find('\n'))
                            : why_no_speedup(alone).empty() ? "it does only a small part of the work"
                                                            : why_no_speedup(alone)));
}

ReferenceRuns::ReferenceRuns(Experiment& experiment, const Journal& journal, const std::filesystem::path& results,
                             const RunRows& run, Notices& notices) {
  if (experiment.reference.empty()) return;
  std::vector<Row> rows, all;
  std::unordered_map<Key, Row> elsewhere;
  for (std::size_t index = 0; index < experiment.point_count(); ++index) try {
      const Row row = reference_row(experiment, index, Row::Role::reference);
      keys_[index] = row.key;
      if (!results_.try_emplace(row.key).second) continue;
      rows.push_back(row);
      all.push_back(row);
      if (!experiment.case_at(index).lists.contains("expect"))
        all.push_back(elsewhere[row.key] = reference_row(experiment, index, Row::Role::reference_elsewhere));
    } catch (const platforms::UnsupportedSetting&) {
      continue;  // the students' points are skipped too
    }
  run(all, std::nullopt);
  for (const Row& row : all) results_[row.key] = checked_result(experiment, row, journal, results);
  const BaselineRuns baselines(experiment, rows, journal);
  run(baselines.unlisted(), baselines.time_limit());

  const auto folder_of = [&](const Row& row) { return (results / results_.at(row.key).output).parent_path(); };
  std::unordered_map<Key, std::string> answers;
  for (const Row& row : rows) {
    Result& result = results_[row.key];
    result.notices.clear();
    baselines.set_speedup(result, row);
    for (const std::string& notice : result.notices) notices.add("of the reference, " + notice);
    if (elsewhere.contains(row.key))
      answers[row.key] = write_answer(folder_of(row), folder_of(elsewhere[row.key]), the_reference_at(experiment, row));
  }
  for (const auto& [index, key] : keys_)
    if (answers.contains(key)) experiment.answers[index] = answers[key];
}

const Result* ReferenceRuns::at(std::size_t index) const {
  const auto key = keys_.find(index);
  return key == keys_.end() ? nullptr : &results_.at(key->second);
}

}  // namespace experiments
