#include "experiments/running/point.hpp"
#include "experiments/settings/placeholders.hpp"
#include "experiments/settings/program_file.hpp"

namespace experiments {

std::vector<std::string> program_words(const Point& point) {
  std::vector<std::string> words = command_words(value_text(point.settings.at("program")));
  const bool is_there = is_file(words[0]) || is_folder(words[0]);  // a student's name for it may have braces
  for (std::string& word : std::span(words).subspan(is_there ? 1 : 0))
    word = with_settings_placed(word, "the program's arguments", point.settings);
  return words;
}

std::filesystem::path file_of_argument(const Point& point, const std::filesystem::path& argument) {
  const auto folder = point.settings.find("files_in");
  return folder == point.settings.end() ? argument : value_text(folder->second) / argument;
}

}  // namespace experiments
