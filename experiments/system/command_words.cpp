#include "experiments/system/command_words.hpp"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <utility>

#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"

namespace experiments {

std::vector<std::string> command_words(std::string_view text) {
  constexpr std::string_view escaped_in_double_quotes = "\"\\$`";
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (!quote && std::isspace(static_cast<unsigned char>(letter))) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    const bool escapes =
        letter == '\\' && at + 1 < text.size() &&
        (!quote || (quote == '"' && escaped_in_double_quotes.find(text[at + 1]) != std::string_view::npos));
    if (escapes)
      words.back() += text[++at];
    else if (quote ? letter == quote : letter == '\'' || letter == '"')
      quote = quote ? '\0' : letter;
    else
      words.back() += letter;
  }
  if (quote)
    throw platforms::InputError("the command {} opens a quote with {} and never closes it", platforms::in_quotes(text),
                                quote);
  return words;
}

std::string shell_word(std::string_view text) {
  const auto plain = [](unsigned char c) { return std::isalnum(c) != 0 || std::strchr("_-./,:+", c) != nullptr; };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return word + "'";
}

std::string command_text(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : " ") + shell_word(word);
  return text;
}

}  // namespace experiments
