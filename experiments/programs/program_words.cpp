#include "experiments/programs/program_words.hpp"

#include "experiments/settings/placeholders.hpp"
#include "experiments/system/command_words.hpp"

namespace experiments {

std::vector<std::string> program_words(const Point& point) {
  std::vector<std::string> words = command_words(value_text(point.settings.at("program")));
  for (std::string& word : words) word = with_settings_placed(word, "the program's arguments", point.settings);
  return words;
}

}  // namespace experiments
