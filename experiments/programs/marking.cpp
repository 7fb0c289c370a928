#include "experiments/programs/marking.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "experiments/programs/compiler.hpp"
#include "experiments/settings/placeholders.hpp"
#include "experiments/settings/program_file.hpp"
#include "experiments/system/command_words.hpp"
#include "experiments/system/folders.hpp"
#include "experiments/system/resources.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"
#include "simulator/mpi/recording/format.hpp"

namespace experiments {
namespace {

using Path = std::filesystem::path;

// Where a class shares a folder, bob.h belongs to bob.c.
void add_headers_beside(const Path& source, const std::set<Path>& own_stems, std::vector<Path>& files) {
  std::error_code unreadable;
  const std::vector<Path> beside = list_folder("." / source.parent_path());
  std::set<Path> others;
  for (const Path& file : beside)
    if (language_of(file) && !own_stems.contains(file.stem())) others.insert(file.stem());
  for (const Path& file : beside)
    if (is_header(file) && is_regular_file(symlink_status(file, unreadable)) && !others.contains(file.stem()))
      files.push_back(file);
}

using platforms::SettingReader;

// The record then names the very file, and a stored row depends on it.
std::string take_file(SettingReader& settings, std::string_view name) {
  const auto given = text_unless_parameter(settings, name);
  if (!given) return "";
  std::string file = with_settings_placed(*given, fmt::format("the name {}", platforms::in_quotes(*given)),
                                          [&](const Setting& setting) { return settings.take(setting.name); });
  settings.resolved(name, file);
  settings.depends_on(file);
  return file;
}

void take_size(SettingReader& settings, std::string_view name, double& bytes) {
  const auto text = text_unless_parameter(settings, name);
  if (text) bytes = platforms::to_bytes(*text).value_or(0);
  if (bytes <= 0)
    throw platforms::InputError("{} is {}; give a size above zero, such as 500MiB", name, platforms::in_quotes(*text));
}

double seconds_for_a_run(SettingReader& settings) {
  const std::string text = text_unless_parameter(settings, "time_limit").value_or("60");
  const double seconds = platforms::to_seconds(text, platforms::Per::event).value_or(0);
  if (seconds <= 0)
    throw platforms::InputError("time_limit is {}; give seconds above zero, such as 10", platforms::in_quotes(text));
  return seconds;
}

Comparison comparison_from(SettingReader& settings) {
  const bool is_strict = text_unless_parameter(settings, "strict") == "yes";
  return {is_strict && !settings.is_given("tolerance") ? std::nullopt : settings.number("tolerance"), is_strict};
}

void check_answer_is_apart(const Marking& marking, const std::filesystem::path& folder) {
  if (marking.answer && is_folder(folder) && is_listed_in(real_path(marking.answer->path()), real_path(folder)))
    throw platforms::InputError("the program could read its answer {}, since that lies in {}; move it out",
                                marking.answer->path().string(), folder.string());
}

void check_data(const Marking& marking) {
  if (!is_folder(marking.data))
    throw platforms::InputError("data is {}, which is no folder", platforms::in_quotes(marking.data.string()));
  entries_in(marking.data, Links::follow);
  check_answer_is_apart(marking, marking.data);
}

Sandbox sandbox_for(SettingReader& settings, const Point& point, const Marking& marking) {
  if (works_in_users_folder(point))
    throw platforms::InputError(
        "a marked program cannot work in your folder; give it its files with --data FOLDER, or add --no-sandbox");
  if (settings.is_given("record"))
    throw platforms::InputError(
        "a marked program cannot save a recording; record it without --expect, or add --no-sandbox");
  check_sandbox_is_offered();
  const std::filesystem::path file = program_file(*settings.text("program"));
  check_answer_is_apart(marking, file);
  return {own_files(file, command_words(settings.text("build_with").value_or(""))),
          {real_path(file).parent_path(), marking.answer ? real_path(marking.answer->path()).parent_path() : ""},
          is_folder(file) ? file : ""};
}

}  // namespace

std::vector<Path> own_files(const Path& file, const std::vector<std::string>& build_with) {
  std::vector<Path> files;
  // A student's link could lead to the reference, or to another's work.
  if (std::error_code absent; !is_folder(file) && !is_symlink(file, absent)) files.push_back(file);
  std::set<Path> own_stems{file.stem()};
  std::vector<Path> sources{file};
  for (const std::string& word : build_with) {
    const Path named = word.starts_with("-I") || word.starts_with("-L") ? word.substr(2) : word;
    // The folder that a class shares is no one's own.
    if (is_file(named) || (is_folder(named) && !lies_in(real_path(file), real_path(named)))) files.push_back(named);
    if (is_folder(named)) add_headers_beside(named / "", own_stems, files);
    own_stems.insert(named.stem());
    sources.push_back(named);
  }
  for (const Path& source : sources)
    if (language_of(source)) add_headers_beside(source, own_stems, files);
  return files;
}

Marking resolve_marking(SettingReader& settings, Point& point) {
  for (const Setting& setting : all_settings())
    if (is_parameter(setting)) settings.take(setting.name);
  Marking marking{take_file(settings, "input"), take_file(settings, "data")};
  if (!marking.input.empty() && access(marking.input.c_str(), R_OK) != 0)
    throw platforms::InputError("cannot read the input {}", platforms::in_quotes(marking.input.string()));
  const std::string answer = take_file(settings, "expect");
  if (!answer.empty()) settings.assume("sandbox", true);
  const bool is_sandboxed = settings.take("sandbox") == Value(true);
  if (is_sandboxed || !answer.empty() || !marking.data.empty()) settings.assume("own_folder", true);
  const bool has_own_folder = settings.take("own_folder") == Value(true);

  if (!answer.empty()) marking.answer.emplace(answer, comparison_from(settings));
  if (!marking.data.empty()) check_data(marking);
  if (!marking.data.empty() && !has_own_folder)
    throw platforms::InputError("data is copied into a run's own folder; leave out --no-own-folder");
  take_size(settings, "memory_limit", point.limits.memory_bytes);
  take_size(settings, "output_limit", point.limits.output_bytes);
  if (has_own_folder || marking.answer || is_sandboxed) {
    if (has_own_folder) settings.take("files_in");
    take_size(settings, "file_limit", point.limits.file_bytes);
    point.limits.processes += 8 * std::min(point.p, simulator::recording::most_ranks);
    point.is_supervised = true;
    marking.supervision = {.limits = point.limits, .seconds = seconds_for_a_run(settings)};
    if (is_sandboxed) marking.supervision->sandbox = sandbox_for(settings, point, marking);
  }
  settings.leave_out({"tolerance", "strict"}, "it applies to expect");
  settings.leave_out({"time_limit"}, "it applies to marking; --timeout stops any run");
  settings.leave_out({"file_limit", "files_in"}, "it applies to marking");
  return marking;
}

}  // namespace experiments
