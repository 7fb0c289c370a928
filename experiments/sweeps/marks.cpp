#include "experiments/sweeps/marks.hpp"

#include <nlohmann/json.hpp>

#include <set>
#include <sstream>

#include "experiments/marks/sheet_formats.hpp"
#include "experiments/running/columns.hpp"
#include "experiments/settings/experiment.hpp"
#include "experiments/sweeps/point_labels.hpp"
#include "experiments/system/content_key.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/folders.hpp"
#include "experiments/system/resources.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

// An answer goes with its input, and a test's name stands for its files.
std::string label_of_run(const PointLabels& labels, const Point& point, const Case& group) {
  Given shown = point.settings;
  shown.erase("program");
  const bool is_test = group.test.is_given();
  if (is_test || !group.lists.contains("expect") || labels.varies("input") || labels.varies("data"))
    shown.erase("expect");
  if (is_test) shown.erase("data");
  if (is_test && shown.contains("input"))
    shown["input"] = std::filesystem::path(value_text(shown["input"])).filename().string();
  const std::string label = labels.varied_part(shown);
  return label.empty() ? fmt::format("p {}", point.p) : label;
}

constexpr std::string_view sheet_file = "marks.csv", feedback_folder = "feedback";

std::filesystem::path feedback_file(const std::string& student) {
  return std::filesystem::path(feedback_folder) / (student + ".txt");
}

/// The hashes of the files that a sweep wrote last.
std::set<Key> keys_of_written_files(const ResultsPaths& paths) {
  const Json marks = read_marks(paths);
  return marks.is_null() ? std::set<Key>() : marks.value("written", std::set<Key>());
}

bool is_among(const std::set<Key>& written, const std::filesystem::path& file) {
  return is_file(file) && written.contains(key_of_text(read_bytes(file)));
}

}  // namespace

bool gives_marks(const Experiment& experiment, const Students& students) {
  return !experiment.reference.empty() || std::ranges::any_of(experiment.cases(), &TestRules::is_given, &Case::test) ||
         (experiment.gives("expect") && (experiment.is_class || students.names().size() > 1));
}

MarkedPoints::MarkedPoints(const Experiment& experiment, const Students& students, const ReferenceRuns& references)
    : experiment_(experiment), students_(students) {
  const PointLabels labels(experiment);
  std::map<std::tuple<const Case*, const Result*, Key>, std::shared_ptr<const SpeedRules>> known;
  for (std::size_t index = 0; index < experiment.point_count(); ++index) {
    const Case& group = experiment.case_at(index);
    std::optional<Point> point;
    try {
      point = point_of(experiment, {.index = index});
    } catch (const platforms::UnsupportedSetting&) {
      if (!group.test.is_given()) continue;
      throw;  // else every student would have the test's points without this run
    }
    if (!point->settings.contains("expect")) continue;
    Given shared = point->settings;
    shared.erase("program");
    const Result* reference = references.at(index);
    auto& speed = known[{&group, reference, settings_key(shared)}];
    try {
      if (!speed) speed = std::make_shared<SpeedRules>(group.test, *point, reference);
    } catch (const platforms::InputError& error) {
      throw platforms::InputError("the test {}: {}", platforms::in_quotes(group.test.text("name")), error.what());
    }
    entries_.push_back({row_for(*point, {.index = index}), students.position_of(point->settings),
                        label_of_run(labels, *point, group), speed});
  }
  if (entries_.empty()) throw platforms::InputError("no point that has an answer can be run; --dry-run says why");
}

MarkSheet MarkedPoints::sheet(const Journal& journal, const std::filesystem::path& results) const {
  MarkSheet sheet(students_.names());
  for (const auto& [row, student, label, speed] : entries_) {
    const TestRules& rules = experiment_.case_at(row.index).test;
    MarkedRun run{label, row_result(experiment_, row, journal, results), journal.attempt(row.key).sentences};
    if (run.result.is_ok()) {
      run.is_comparable = run.result.uncounted.empty() && speed->why_not_comparable(run.result).empty();
      if (rules.judges_speed()) run.speed = speed->judge(run.result);
    }
    sheet.add(student, {rules.is_given() ? rules.text("name") : label, rules}, std::move(run));
  }
  sheet.add_up();
  return sheet;
}

void check_may_write_marks(const ResultsPaths& paths, const std::vector<std::string>& students) {
  const std::set<Key> written = keys_of_written_files(paths);
  std::vector<std::filesystem::path> files{sheet_file};
  std::ranges::transform(students, std::back_inserter(files), feedback_file);
  for (const auto& name : files)
    if (const auto file = paths.folder / name; exists(file) && !is_among(written, file))
      throw platforms::InputError(
          "{} is not as a sweep left it, and would be replaced; move it, or choose another folder with --out",
          file.string());
}

void check_keeps_class(const ResultsPaths& paths, const std::vector<std::string>& students,
                       const std::vector<std::string>& command) {
  const auto program_flag = [](const std::vector<std::string>& words) {
    const auto found = std::ranges::find_if(words, [](const auto& word) { return word.starts_with("--program="); });
    return found == words.end() ? "" : *found;
  };
  const Json marks = read_marks(paths), about = read_about(paths);
  const Json& earlier = field_in(marks, "students");
  if (earlier.size() < 2 || about.is_null() || program_flag(about.value("command", command)) == program_flag(command))
    return;
  if (std::ranges::any_of(earlier,
                          [&](const Json& one) { return std::ranges::count(students, one.value("name", "")) == 0; }))
    throw platforms::InputError(
        "{} holds the marks of {} students, which these would replace; choose another folder with --out, or add "
        "--overwrite",
        paths.folder.string(), earlier.size());
}

void remove_marks(const ResultsPaths& paths) {
  const std::set<Key> written = keys_of_written_files(paths);
  if (written.empty()) return;
  std::vector<std::filesystem::path> files = list_folder(paths.folder / feedback_folder);
  files.push_back(paths.folder / sheet_file);
  for (const auto& file : files)
    if (is_among(written, file)) remove(file);
  std::error_code not_empty;
  remove(paths.folder / feedback_folder, not_empty);
  remove(paths.marks());
}

void write_marks(const ResultsPaths& paths, const MarkSheet& sheet) {
  std::vector<std::string> names;
  std::vector<Json> rows;
  std::map<std::filesystem::path, std::string> texts;
  for (const StudentMarks& student : sheet.students()) {
    names.push_back(student.name);
    rows.push_back(sheet_record(sheet, student));
    texts[feedback_file(student.name)] = feedback_text(sheet, student);
  }
  texts[sheet_file] = csv_of(rows);
  check_may_write_marks(paths, names);
  remove_marks(paths);
  Json stored = sheet_for_page(sheet, paths.folder);
  stored["version"] = format_version;
  for (const auto& [name, text] : texts) stored["written"].push_back(key_of_text(text));
  write_whole_file(paths.marks(), [&](std::ostream& out) { out << json_line(stored) << '\n'; });
  create_directories(paths.folder / feedback_folder);
  for (const auto& entry : texts)
    write_whole_file(paths.folder / entry.first, [&](std::ostream& out) { out << entry.second; });
}

}  // namespace experiments
