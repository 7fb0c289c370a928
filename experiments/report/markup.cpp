#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "experiments/report/handout_table.hpp"

namespace experiments {
namespace {

/// Cells are padded so that the source can be read too, but one long cell does not widen its column past this.
constexpr std::size_t widest_padding = 40;

std::string latex_text(std::string_view raw) {
  // A [ or * that follows the \\ of the row before would be taken as its argument, and -- is a dash.
  static constexpr auto spellings =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"\\", "\\textbackslash{}"},
                                                                    {"^", "\\textasciicircum{}"},
                                                                    {"~", "\\textasciitilde{}"},
                                                                    {"<", "\\textless{}"},
                                                                    {">", "\\textgreater{}"},
                                                                    {"|", "\\textbar{}"},
                                                                    {"`", "\\textasciigrave{}"},
                                                                    {"\"", "\\texttt{\\char34}"},
                                                                    {"[", "{[}"},
                                                                    {"*", "{*}"},
                                                                    {"µ", "$\\mu$"},
                                                                    {"×", "$\\times$"},
                                                                    {"→", "$\\to$"}});
  const std::string line = printable(raw);
  std::string text;
  for (std::string_view rest = line; !rest.empty();) {
    const auto* found = std::ranges::find_if(spellings, [&](const auto& pair) { return rest.starts_with(pair.first); });
    if (found != spellings.end()) {
      text += found->second;
      rest.remove_prefix(found->first.size());
      continue;
    }
    if (std::string_view("#$%&_{}").find(rest[0]) != std::string_view::npos) text += '\\';
    text += rest.starts_with("--") ? "-{}" : rest.substr(0, 1);
    rest.remove_prefix(1);
  }
  return text;
}

std::string markdown_text(std::string_view raw) {
  const std::string line = printable(raw);
  const auto is_in_word = [&](std::size_t at) {
    return at < line.size() && std::isalnum(static_cast<unsigned char>(line[at])) != 0;
  };
  std::string text;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const bool is_harmless = line[at] == '_' && is_in_word(at - 1) && is_in_word(at + 1);
    if (!is_harmless && std::string_view("\\`*_[]<>|&~$^@").find(line[at]) != std::string_view::npos) text += '\\';
    text += line[at];
  }
  return text;
}

}  // namespace

std::string latex_table(const Table& table) {
  std::string text = "\\begin{tabular}{" + table.alignment() + "}\n\\hline\n";
  const std::vector<std::string> lines = table.lines(latex_text, " & ", widest_padding);
  for (const std::string& line : lines)
    text += fmt::format("{} \\\\\n{}", line, &line == lines.data() ? "\\hline\n" : "");
  return text + "\\hline\n\\end{tabular}\n";
}

std::string markdown_table(const Table& table) {
  std::string rule = "|", text;
  for (const char side : table.alignment()) rule += side == 'r' ? "---:|" : ":---|";
  const std::vector<std::string> lines = table.lines(markdown_text, " | ", widest_padding);
  for (const std::string& line : lines)
    text += fmt::format("| {} |\n{}", line, &line == lines.data() ? rule + '\n' : "");
  return text;
}

}  // namespace experiments
