#include "experiments/sweeps/mark_files.hpp"

#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "experiments/marks/sheet_formats.hpp"
#include "experiments/running/columns.hpp"
#include "experiments/settings/experiment.hpp"
#include "experiments/system/content_key.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/folders.hpp"
#include "experiments/system/resources.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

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
