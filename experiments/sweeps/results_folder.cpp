#include "experiments/sweeps/results_folder.hpp"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "experiments/settings/experiment.hpp"
#include "experiments/system/files.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

using platforms::InputError;

InputError foreign_error(const std::string& place) {
  return InputError("{}: this is not what meshmul wrote; run the sweep again with --overwrite", place);
}

/// Gives the place to what `read` finds wrong, be it a field's type or its value.
Json parse_stored(std::string_view text, const std::string& place, const std::function<void(const Json&)>& read) {
  const auto within_nesting = [&](int depth, Json::parse_event_t, Json&) {
    if (depth > platforms::limits::nesting)
      throw InputError("{}: brackets are nested deeper than the limit of {}", place, platforms::limits::nesting);
    return true;
  };
  Json stored = Json::parse(text, within_nesting, false);
  if (!stored.is_object() || !stored["version"].is_number_integer()) throw foreign_error(place);
  if (stored["version"] > format_version)
    throw InputError("{}: format version {} is newer than version {}, which this program reads; update meshmul", place,
                     stored["version"].dump(), format_version);
  try {
    read(stored);
  } catch (const Json::exception&) {
    throw foreign_error(place);
  } catch (const InputError& error) {
    throw InputError("{}: {}", place, error.what());
  }
  return stored;
}

void check_types_of_about(const Json& about) {
  for (const char* name : {"title", "description", "first_chart", "file"}) std::ignore = about.value(name, "");
  for (const char* name : {"command", "formulas"}) std::ignore = about.value(name, std::vector<std::string>());
  std::ignore = about.value("values", std::map<std::string, std::vector<std::string>>());
}

void check_types_of_marks(const Json& marks) { std::ignore = marks.value("written", std::vector<std::uint64_t>()); }

}  // namespace

Json read_about(const ResultsPaths& paths) {
  if (!std::filesystem::exists(paths.about())) return nullptr;
  return parse_stored(platforms::read_text_file(paths.about(), "results", platforms::limits::settings_file_bytes),
                      paths.about().string(), check_types_of_about);
}

Json read_marks(const ResultsPaths& paths) {
  return exists(paths.marks()) ? parse_stored(read_bytes(paths.marks()), paths.marks().string(), check_types_of_marks)
                               : Json();
}

ResultsFolder::ResultsFolder(const std::filesystem::path& folder) : paths_{folder}, first_chart_(chart_names[0]) {
  Json about = read_about(paths_);
  if (!std::filesystem::is_regular_file(paths_.records()))
    throw InputError("{} does not exist; {}", paths_.records().string(),
                     about.is_null() ? "name the folder that a sweep wrote" : "run the sweep again to finish it");
  if (about.is_null()) return;
  title_ = about.value("title", title_);
  description_ = about.value("description", description_);
  first_chart_ = about.value("first_chart", first_chart_);
  command_ = about.value("command", command_);
  user_formulas_ = about.value("formulas", user_formulas_);
}

void ResultsFolder::for_each_record(const std::function<void(const Json&)>& visit) const {
  const std::string name = paths_.records().string();
  std::ifstream file(name);
  if (!file) throw InputError("{} cannot be read; check its permissions", name);
  std::string line;
  for (std::size_t number = 1; std::getline(file, line); ++number)
    if (!platforms::trim(line).empty()) parse_stored(line, fmt::format("{}, line {}", name, number), visit);
}

std::optional<Column> ResultsFolder::for_each_sorted(const std::optional<std::string>& sort,
                                                     const std::function<void(const Json&)>& visit) const {
  if (!sort) {
    for_each_record(visit);
    return std::nullopt;
  }
  constexpr std::string_view descending = ":desc";
  const bool descends = sort->ends_with(descending);
  Columns columns;
  for_each_record([&](const Json& record) { columns.add(record); });
  const Column& column = columns.named(sort->substr(0, sort->size() - (descends ? descending.size() : 0)));
  std::vector<std::pair<Json, std::string>> records;
  for_each_record([&](const Json& record) { records.emplace_back(column.cell(record), packed(record)); });
  std::ranges::stable_sort(records, [&](const auto& one, const auto& other) {
    if (one.first.is_null() || other.first.is_null()) return !one.first.is_null();
    return descends ? other.first < one.first : one.first < other.first;
  });
  for (const auto& [cell, bytes] : records) visit(unpacked(bytes));
  return column;
}

}  // namespace experiments
