#include "experiments/settings/given.hpp"

#include <cmath>

#include "experiments/settings/placeholders.hpp"
#include "experiments/system/command_words.hpp"
#include "experiments/system/folders.hpp"
#include "experiments/system/resources.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"
#include "platforms/model/topology.hpp"

namespace experiments {
namespace {

using platforms::in_quotes;
using platforms::InputError;

std::string path_from(const std::filesystem::path& folder, std::string_view text) { return (folder / text).string(); }

// A word that names a file in the folder is given its path, so that the command works from any other.
std::vector<std::string> with_files_from(const std::filesystem::path& folder, std::vector<std::string> words) {
  for (std::string& word : words) {
    const std::size_t start = word.starts_with("-I") || word.starts_with("-L") ? 2 : 0;
    if (const std::string path = path_from(folder, word.substr(start)); start > 0 ? word.size() > 2 : is_file(path))
      word.replace(start, std::string::npos, path);
  }
  return words;
}

std::string command_from(const Setting& setting, std::string_view text, const std::filesystem::path& folder) {
  if (setting.name != "program" && setting.name != "build_with") return std::string(text);
  std::vector<std::string> words = command_words(text);
  if (setting.name == "program" && (words.empty() || words[0].empty()))
    throw InputError("the program's name is empty; give its file or its folder");
  if (setting.name == "build_with" ||
      (!words.empty() && is_on_path(words[0]) && !is_file(folder / words[0]) && !is_folder(folder / words[0])))
    words = with_files_from(folder, std::move(words));
  else if (!words.empty())
    words[0] = path_from(folder, words[0]);
  return command_text(words);
}

std::string parse_name_or_file(const Setting& setting, std::string_view text, const std::filesystem::path& folder) {
  std::string file = path_from(folder, text);
  if (is_file(file)) return file;
  if (setting.choices.empty()) return shipped_name(text, "machines", "machine");
  throw InputError("{} {} is neither a file nor a name; {}", setting.name, in_quotes(text),
                   platforms::name_hint(text, setting.choices));
}

}  // namespace

std::vector<std::string> files_named_like(const std::string& name) {
  const std::string pattern = with_settings_placed(
      name, "", [](const Setting& setting) { return Value(std::string(setting.is_numeric() ? "[-0-9]*" : "*")); });
  return pattern == name ? std::vector{name} : paths_matching(pattern);
}

Value parse_value(const Setting& setting, std::string_view text, const std::filesystem::path& folder) {
  text = platforms::trim(text);
  if (text.empty()) throw InputError("{} has an empty value", setting.name);
  if (auto plain = plain_value(setting, text)) return std::move(*plain);
  switch (setting.kind) {
    case Kind::shape: return platforms::format_shape(platforms::parse_shape(text, setting.name));
    case Kind::file: return path_from(folder, text);
    case Kind::name_or_file: return parse_name_or_file(setting, text, folder);
    case Kind::command: return command_from(setting, text, folder);
    default: return parse_expression(setting, text);
  }
}

void add_file_of(const Setting& setting, const Value& value, FilesInUse& files) {
  const std::string text = value_text(value), what(setting.name);
  if (setting.is_output) return files.writes(text, what);
  if (setting.kind == Kind::file)
    for (const std::string& file : files_named_like(text)) files.reads(file, what);
  if (setting.kind == Kind::name_or_file && !platforms::find_name(text, setting.choices))
    files.reads(file_or_shipped(text, "machines", "machine"), what);
  // A program may read any file that its arguments name.
  if (setting.kind == Kind::command)
    for (const std::string& word : command_words(text))
      if (is_file(word)) files.reads(word, "part of " + what);
}

}  // namespace experiments
