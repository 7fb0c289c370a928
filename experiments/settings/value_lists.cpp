// Lists and ranges of values.

#include <algorithm>
#include <cmath>

#include "experiments/settings/given.hpp"
#include "experiments/system/folders.hpp"
#include "experiments/system/resources.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

using platforms::in_quotes;
using platforms::InputError;

void check_list_length(const Setting& setting, double length) {
  if (length > platforms::limits::sweep_points)
    throw InputError("{} has {} values, past the limit of {} points in a sweep", setting.name,
                     platforms::format_count(length), platforms::format_count(platforms::limits::sweep_points));
}

std::vector<std::string_view> items_outside_brackets(std::string_view text) {
  std::vector<std::string_view> items;
  std::size_t begin = 0;
  int depth = 0;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    if (at < text.size()) depth += (text[at] == '(') - (text[at] == ')');
    if (at < text.size() && (text[at] != ',' || depth > 0)) continue;
    items.push_back(platforms::trim(text.substr(begin, at - begin)));
    begin = at + 1;
  }
  return items;
}

// `1,024` and `2,5us` are lists to the letter, and hardly what was meant.
void check_comma(const Setting& setting, std::string_view before, std::string_view after) {
  if (after.size() > 1 && after[0] == '0' && after[1] >= '0' && after[1] <= '9')
    throw InputError("{} has {} after a comma, which separates values; write numbers like 1024 or 0.05", setting.name,
                     in_quotes(after));
  if (setting.kind == Kind::cost && platforms::to_number(before).value_or(0) >= 1 && !platforms::to_number(after))
    throw InputError("{} has {} without a unit before {}; give each value its unit, and write decimals like 2.5us",
                     setting.name, in_quotes(before), in_quotes(after));
}

Range parse_range(const Setting& setting, std::string_view text) {
  const auto dots = text.find(".."), colon = text.find(':', dots);
  Range range{std::string(text.substr(0, dots)), std::string(text.substr(dots + 2, colon - dots - 2)), "1"};
  if (colon == std::string_view::npos && setting.kind == Kind::count) return range;
  const std::string_view step = colon == std::string_view::npos ? "" : platforms::trim(text.substr(colon + 1));
  if (step.find_first_of("+xX*") != 0)
    throw InputError("{} is {}; write a range like 256..4096:x2 or 100..500:+100", setting.name, in_quotes(text));
  range.by = step.substr(1);
  range.multiplies = step[0] != '+';
  return range;
}

double number_in_range(const Setting& setting, const std::string& text) {
  const Value value = parse_value(setting, text);
  if (const auto number = nominal_number(value)) return *number;
  throw InputError("a range of {} takes plain numbers, not {}", setting.name, in_quotes(text));
}

}  // namespace

std::vector<Value> values_in(const Setting& setting, const Range& range) {
  if (!setting.is_numeric()) throw InputError("{} is no number, so it takes a list and not a range", setting.name);
  const double from = number_in_range(setting, range.from), to = number_in_range(setting, range.to);
  const double by = range.multiplies ? platforms::to_number(range.by).value_or(0) : number_in_range(setting, range.by);
  if (from > to) throw InputError("the range of {} goes from {} down to {}; swap its ends", setting.name, from, to);
  if (range.multiplies ? from == 0 || by <= 1 : by == 0)
    throw InputError("the range of {} never reaches its end; {}", setting.name,
                     range.multiplies ? "start above 0 and multiply by more than 1" : "add more than 0");

  const double steps = std::floor((range.multiplies ? std::log(to / from) / std::log(by) : (to - from) / by) + 1e-9);
  check_list_length(setting, steps + 1);
  const bool of_rates = platforms::to_byte_rate(range.from) || platforms::to_byte_rate(range.to);
  std::vector<Value> values;
  for (int step = 0; step <= steps; ++step) {
    const double raw = std::min(to, range.multiplies ? from * std::pow(by, step) : from + step * by);
    // 3 × 0.1 should be the 0.3 that a user types.
    const auto tidy = [](double number) { return *platforms::to_number(fmt::format("{:.15g}", number)); };
    const Value value = setting.kind == Kind::count ? Value(std::round(raw))
                        : of_rates && raw > 0       ? Value(platforms::ByteRate{tidy(platforms::bytes_per_word / raw)})
                                                    : Value(tidy(raw));
    if (values.empty() || values.back() != value) values.push_back(value);
  }
  return values;
}

std::vector<Value> parse_values(const Setting& setting, std::string_view text, const std::filesystem::path& folder) {
  const bool names_files = setting.kind == Kind::file || setting.kind == Kind::name_or_file;
  if (setting.kind == Kind::command || setting.name == "matrix_c" ||
      (names_files && (is_file(folder / text) || is_folder(folder / text))))
    return {parse_value(setting, text, folder)};

  std::vector<Value> values;
  std::string_view previous;
  for (const std::string_view item : items_outside_brackets(text)) {
    if (setting.is_numeric() && !previous.empty()) check_comma(setting, previous, item);
    previous = item;
    if (setting.is_numeric() && item.find("..") != std::string_view::npos)
      std::ranges::move(values_in(setting, parse_range(setting, item)), std::back_inserter(values));
    else
      values.push_back(parse_value(setting, item, folder));
    check_list_length(setting, static_cast<double>(values.size()));
  }
  return values;
}

}  // namespace experiments
