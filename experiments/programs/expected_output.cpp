#include "experiments/programs/expected_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>
#include <set>
#include <unordered_set>
#include <utility>
#include <vector>

#include "platforms/base/text.hpp"

namespace experiments {
namespace {

constexpr std::string_view any_number = "{any}";

struct PrintedNumber {
  std::string_view text;
  double value;
  bool touches_letter = false;

  bool is_written_whole() const { return text.find_first_not_of("-0123456789") == std::string_view::npos; }
  /// A time that is too short for its digits reads 0.000000.
  bool is_whole() const { return is_written_whole() || (value == std::round(value) && value != 0); }
  /// A double holds only the first 15 of them.
  std::string_view digits() const { return text.substr(std::min(text.find_first_not_of("-0"), text.size())); }
  /// Such as the bits 0011, or 7e1 within a checksum.
  bool is_code() const {
    return is_written_whole() ? text.size() > 1 && text[0] == '0'
                              : touches_letter && text.find_first_of(".+-") == std::string_view::npos;
  }

  bool accepts(const PrintedNumber& printed, std::optional<double> tolerance) const {
    if (text == any_number) return true;
    if (!tolerance || is_code()) return text == printed.text;
    if (!std::isfinite(value))
      return value == printed.value || (std::isnan(value) && std::isnan(printed.value) && printed.text != any_number);
    if (is_written_whole())
      return value == printed.value && (!printed.is_written_whole() || digits() == printed.digits());
    return std::abs(printed.value - value) <= *tolerance * (value == 0 ? 1 : std::abs(value));
  }
};

bool is_a_letter(unsigned char letter) { return std::isalpha(letter) != 0; }

struct PrintedLine {
  std::string_view text;
  /// With a NUL for each number.
  std::string words;
  std::vector<PrintedNumber> numbers;

  PrintedLine(std::string_view line, bool keeps_blanks) : text(line.substr(0, line.find_last_not_of(" \t") + 1)) {
    for (const char* at = text.begin(); at != text.end();) {
      double number = 0;
      const auto [end, error] = std::from_chars(at, text.end(), number);
      // A word such as "info" is no infinity.
      const bool is_in_word = (at != text.begin() && is_a_letter(at[-1])) || (end != text.end() && is_a_letter(*end));
      if (error == std::errc{} && (std::isfinite(number) || !is_in_word)) {
        // The full stop of a sentence is no decimal point.
        numbers.push_back({{at, end[-1] == '.' ? end - 1 : end}, number, is_in_word});
        words += '\0';
        at = keeps_blanks ? numbers.back().text.end() : end;
      } else if (std::string_view(at, text.end()).starts_with(any_number)) {
        numbers.push_back({{at, any_number.size()}, NAN});
        words += '\0';
        at += any_number.size();
      } else if (const char letter = *at++; keeps_blanks || std::isspace(static_cast<unsigned char>(letter)) == 0) {
        words += letter == '\0' ? '?' : letter;
      }
    }
  }

  bool accepts(const PrintedLine& printed, std::optional<double> tolerance) const {
    return words == printed.words &&
           std::ranges::equal(numbers, printed.numbers,
                              [&](const auto& own, const auto& other) { return own.accepts(other, tolerance); });
  }

  /// An empty line does not, nor one whose numbers may all be any.
  bool asks_something() const {
    return numbers.empty() ? !words.empty()
                           : std::ranges::any_of(numbers, [](const auto& number) { return number.text != any_number; });
  }

  bool has_only_numbers() const { return !numbers.empty() && words.size() == numbers.size(); }

  std::string quoted() const { return platforms::in_quotes(text); }
};

/// They may end in LF, CR or both. Empty ones at the end are left out.
std::vector<std::string_view> lines_of_output(std::string_view text) {
  std::vector<std::string_view> lines;
  for (text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1); !text.empty();) {
    lines.push_back(text.substr(0, text.find_first_of("\r\n")));
    text.remove_prefix(lines.back().size());
    text.remove_prefix(std::min<std::size_t>(text.starts_with("\r\n") ? 2 : 1, text.size()));
  }
  return lines;
}

/// For a line that ends in a verdict, such as `91 is not prime`: hashes of it, whole and without each word of the
/// verdict. Two lines share one if they say the same but for one word.
std::vector<std::size_t> verdict_hashes(const PrintedLine& line) {
  constexpr std::size_t most_words = 8;
  const char* const start = line.numbers.empty() ? line.text.begin() : line.numbers.back().text.end();
  std::string subject(line.text.begin(), start), verdict = platforms::lower({start, line.text.end()});
  std::erase(subject, ' ');
  std::ranges::replace_if(verdict, std::not_fn(is_a_letter), ' ');
  const std::vector<std::string_view> words = platforms::words_of(verdict);
  static const std::set<std::string_view> units_of_time{"s", "ms", "us", "ns", "sec", "secs", "seconds"};
  const bool is_heading = line.text.ends_with(':');
  if (words.empty() || words.size() > most_words || is_heading || units_of_time.contains(words[0])) return {};
  std::vector<std::size_t> hashes;
  for (std::size_t left_out = 0; left_out <= words.size(); ++left_out) {
    std::string rest = subject;
    for (std::size_t at = 0; at < words.size(); ++at)
      if (at != left_out) rest.append(" ").append(words[at]);
    hashes.push_back(std::hash<std::string>()(rest));
  }
  return hashes;
}

bool is_row_of_picture(std::string_view line) {
  static const std::string ink = "#*@XxOo█", frame = " .|+-";
  return line.find_first_of(ink) != std::string_view::npos &&
         line.find_first_not_of(ink + frame) == std::string_view::npos;
}

/// Single blanks may just part its cells.
bool draws_with_blanks(std::string_view line) {
  return is_row_of_picture(line) && line.find("  ") < line.find_last_not_of(' ');
}

class ExpectedForms {
 public:
  explicit ExpectedForms(double longest_timing) : longest_timing_(longest_timing) {}

  void add(const PrintedLine& line) {
    if (line.has_only_numbers() && std::ranges::all_of(line.numbers, &PrintedNumber::is_written_whole))
      has_whole_numbers_ = true;
    else
      words_.insert(line.words);
    for (const std::size_t hash : verdict_hashes(line)) verdicts_.insert(hash);
  }

  bool has_form_of(const PrintedLine& line) const {
    if (!line.has_only_numbers())
      return words_.contains(line.words) ||
             std::ranges::any_of(verdict_hashes(line), [&](std::size_t hash) { return verdicts_.contains(hash); });
    const bool is_whole = std::ranges::all_of(line.numbers, &PrintedNumber::is_whole);
    const double first = line.numbers[0].value;
    const bool may_be_timing = !is_whole && line.numbers.size() == 1 && first >= 0 && first <= longest_timing_;
    return (is_whole && has_whole_numbers_) || (!may_be_timing && words_.contains(line.words));
  }

 private:
  double longest_timing_;
  std::set<std::string> words_;
  std::unordered_set<std::size_t> verdicts_;
  /// In rows of any length, since the last row of a list is shorter.
  bool has_whole_numbers_ = false;
};

/// Names the first wrong number of a long line, which the message would cut off.
std::string first_other_number(const PrintedLine& expected, const PrintedLine& printed,
                               std::optional<double> tolerance) {
  if (expected.words != printed.words || expected.numbers.size() < 4) return "";
  const auto [own, other] = std::ranges::mismatch(
      expected.numbers, printed.numbers, [&](const auto& one, const auto& two) { return one.accepts(two, tolerance); });
  return fmt::format(": number {} there is {:.40}, and should be {:.40}", own - expected.numbers.begin() + 1,
                     other->text, own->text);
}

}  // namespace

bool asks_something(std::string_view expected) {
  return std::ranges::any_of(lines_of_output(expected),
                             [](std::string_view line) { return PrintedLine(line, false).asks_something(); });
}

std::optional<std::string> what_both_print(std::string_view first, std::string_view second, double tolerance) {
  const std::vector<std::string_view> ones = lines_of_output(first), others = lines_of_output(second);
  if (ones.size() != others.size()) return std::nullopt;
  std::set<std::string_view> changed, changed_to;
  std::string common;
  for (std::size_t at = 0; at < ones.size(); ++at) {
    const PrintedLine one(ones[at], false), other(others[at], false);
    if (!one.accepts(other, tolerance)) {
      changed.insert(one.text);
      changed_to.insert(other.text);
    }
    if (one.words != other.words) continue;
    const char* copied = one.text.begin();
    for (std::size_t number = 0; number < one.numbers.size(); ++number)
      if (const PrintedNumber& own = one.numbers[number]; !own.accepts(other.numbers[number], tolerance))
        common.append(std::exchange(copied, own.text.end()), own.text.begin()).append(any_number);
    common.append(copied, one.text.end()) += '\n';
  }
  const bool is_reordered =
      std::ranges::any_of(changed, [&](std::string_view line) { return changed_to.contains(line); });
  return is_reordered ? std::nullopt : std::optional(std::move(common));
}

std::string first_difference(std::string_view expected, std::string_view output, const Comparison& comparison,
                             std::string_view name, std::string_view verb) {
  const std::optional<double> tolerance = comparison.tolerance;
  const std::vector<std::string_view> wanted = lines_of_output(expected), printed = lines_of_output(output);
  ExpectedForms forms(comparison.longest_timing);
  for (const std::string_view text : wanted)
    if (const PrintedLine line(text, false); line.asks_something()) forms.add(line);
  const bool has_picture = std::ranges::any_of(wanted, draws_with_blanks);
  const auto is_exact = [&](std::string_view line) {
    return comparison.is_strict || (has_picture && (platforms::trim(line).empty() || is_row_of_picture(line)));
  };
  const auto parsed = [&](std::string_view line) { return PrintedLine(line, is_exact(line)); };
  const auto is_forbidden = [&](const PrintedLine& line) {
    return is_exact(line.text) || forms.has_form_of(line) || (comparison.is_complete && !line.words.empty());
  };

  auto next = printed.begin();
  for (std::size_t number = 1; number <= wanted.size(); ++number) {
    const PrintedLine line = parsed(wanted[number - 1]);
    const auto other = std::find_if(next, printed.end(), [](auto text) { return !platforms::trim(text).empty(); });
    if (!line.asks_something() && !is_exact(line.text)) {
      const auto is_printed = [&](std::size_t at) {
        return at < wanted.size() && other != printed.end() &&
               PrintedLine(wanted[at], false).accepts(PrintedLine(*other, false), tolerance);
      };
      if (is_printed(number - 1) && !is_printed(number)) next = other + 1;
      continue;
    }
    // The line that is wrong, or else one that is at least alike.
    std::optional<PrintedLine> instead;
    bool is_found = false;
    while (next != printed.end()) {
      const PrintedLine own = parsed(*next++);
      is_found = line.accepts(own, tolerance);
      const bool decides = is_found || is_forbidden(own);
      if (decides || (!instead && own.words == line.words)) instead = own;
      if (decides) break;
    }
    if (is_found) continue;
    const std::string missing =
        "no such line" + (other == printed.end() ? "" : ", but " + platforms::in_quotes(*other));
    return fmt::format("line {} of {} is {}, and the program {} {}", number, name, line.quoted(), verb,
                       instead ? instead->quoted() + first_other_number(line, *instead, tolerance) : missing);
  }
  for (; next != printed.end(); ++next)
    if (const PrintedLine extra = parsed(*next); is_forbidden(extra) && (comparison.is_strict || !extra.text.empty()))
      return fmt::format("after the last line of {}, the program also {} {}", name, verb, extra.quoted());
  return "";
}

}  // namespace experiments
