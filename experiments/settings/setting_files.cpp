#include "experiments/settings/setting_files.hpp"

#include "experiments/settings/placeholders.hpp"
#include "experiments/system/command_words.hpp"
#include "experiments/system/folders.hpp"
#include "experiments/system/resources.hpp"

namespace experiments {
namespace {

/// The files that a name with placeholders may stand for, while their values are not known.
std::vector<std::string> files_named_like(const std::string& name) {
  const std::string pattern = with_settings_placed(
      name, "", [](const Setting& setting) { return Value(std::string(setting.is_numeric() ? "[-0-9]*" : "*")); });
  return pattern == name ? std::vector{name} : paths_matching(pattern);
}

}  // namespace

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
