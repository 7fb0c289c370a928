#pragma once

#include <algorithm>
#include <string>

#include "experiments/system/command_words.hpp"
#include "experiments/system/folders.hpp"
#include "experiments/system/resources.hpp"

namespace experiments {

/// Such as `python3`, and no file or folder.
inline bool is_command(const std::string& name) { return !is_file(name) && !is_folder(name) && is_on_path(name); }

/// The word that names a program's own file or folder: the first, or else the script of a command.
inline std::vector<std::string>::const_iterator program_file_in(const std::vector<std::string>& words) {
  const auto script = is_command(words.at(0)) ? std::ranges::find_if(words, is_file) : words.end();
  return script == words.end() ? words.begin() : script;
}

inline std::string program_file(std::string_view command) {
  const std::vector<std::string> words = command_words(command);
  return *program_file_in(words);
}

}  // namespace experiments
