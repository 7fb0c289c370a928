#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace experiments {

/// The words of a command, with quotes and backslashes read as a shell does. Nothing is expanded.
/// A quote that is not closed is an InputError.
std::vector<std::string> command_words(std::string_view text);

/// The text as one word of a shell command, quoted where it has to be.
std::string shell_word(std::string_view text);

/// The text that `command_words` splits into these.
std::string command_text(const std::vector<std::string>& words);

}  // namespace experiments
