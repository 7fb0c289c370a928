#include "platforms/base/quantity.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "platforms/base/errors.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/text.hpp"

namespace platforms {
namespace {

bool in_textbook_units = false;

struct Unit {
  std::string_view name;
  double size;
};

// How many of each make a second. Both the micro sign and the Greek mu are typed.
constexpr auto time_units = std::to_array<Unit>({{"s", 1},
                                                 {"ms", 1e3},
                                                 {"µs", 1e6},
                                                 {"ns", 1e9},
                                                 {"ps", 1e12},
                                                 {"us", 1e6},
                                                 {"μs", 1e6},
                                                 {"sec", 1},
                                                 {"seconds", 1},
                                                 {"", 1}});
constexpr auto prefixes = std::to_array<Unit>({{"", 1},
                                               {"k", 1e3},
                                               {"m", 1e6},
                                               {"g", 1e9},
                                               {"t", 1e12},
                                               {"p", 1e15},
                                               {"ki", 0x1p10},
                                               {"mi", 0x1p20},
                                               {"gi", 0x1p30},
                                               {"ti", 0x1p40}});
constexpr auto word_rates = std::to_array<Unit>({{"b/s", 1 / bytes_per_word},
                                                 {"bps", 1 / bytes_per_word},
                                                 {"byte/s", 1 / bytes_per_word},
                                                 {"bit/s", 1 / (8 * bytes_per_word)},
                                                 {"word/s", 1},
                                                 {"words/s", 1}});
constexpr auto flop_rates = std::to_array<Unit>({{"flop/s", 1}, {"flops", 1}, {"flops/s", 1}, {"f", 1}});

template <class Units>
std::optional<double> unit_size(std::string_view unit, const Units& units) {
  for (const Unit& prefix : prefixes)
    for (const Unit& base : units)
      if (unit.starts_with(prefix.name) && unit.substr(prefix.name.size()) == base.name) return prefix.size * base.size;
  return std::nullopt;
}

std::optional<double> words_per_second(std::string_view unit) {
  const auto words = unit_size(lower(unit), word_rates);
  const bool in_bits = unit.ends_with("b/s") || unit.ends_with("bps");
  if (!words || !in_bits) return words;
  if (unit.size() > 3 && unit == lower(unit))
    throw InputError("the unit {} could mean bits or bytes; write it like MB/s or Mbit/s", in_quotes(unit));
  return *words / 8;
}

bool could_be_unit(std::string_view text) {
  return text.find_first_of("0123456789+-*^(),_. ") == std::string_view::npos && !text.starts_with('/');
}

struct Quantity {
  double number;
  std::string_view unit;
};

std::optional<Quantity> to_quantity(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  std::string_view unit = trim({end, text.end()});
  if (unit.starts_with("\u00a0")) unit.remove_prefix(2);  // word processors join a number and its unit so
  if (error != std::errc{} || !std::isfinite(number) || !could_be_unit(unit)) return std::nullopt;
  return Quantity{number, unit};
}

}  // namespace

std::optional<double> to_byte_rate(std::string_view text) {
  const auto quantity = to_quantity(text);
  if (!quantity || lower(quantity->unit).find("word") != std::string::npos) return std::nullopt;
  const auto words = words_per_second(quantity->unit);
  return words ? std::optional(quantity->number * *words * bytes_per_word) : std::nullopt;
}

std::optional<double> to_bytes(std::string_view text) {
  constexpr auto bytes = std::to_array<Unit>({{"b", 1}, {"byte", 1}, {"bytes", 1}});
  const auto quantity = to_quantity(text);
  if (!quantity) return std::nullopt;
  const auto size = quantity->unit.empty() ? 1 : unit_size(lower(quantity->unit), bytes);
  return size ? std::optional(quantity->number * *size) : std::nullopt;
}

std::optional<double> to_seconds(std::string_view text, Per per) {
  const auto quantity = to_quantity(text);
  if (!quantity) return std::nullopt;
  const auto [number, unit] = *quantity;
  const std::string small = lower(unit);
  if (const auto* found = std::ranges::find(time_units, small, &Unit::name); found != time_units.end())
    return number / found->size;
  if (const auto rate = per == Per::word   ? words_per_second(unit)
                        : per == Per::flop ? unit_size(small, flop_rates)
                                           : std::nullopt) {
    if (number <= 0) throw InputError("the rate {} must be above zero", in_quotes(text));
    return 1 / (number * *rate);
  }
  throw InputError("unknown unit {} in {}; use s, ms, us, ns or ps{}", in_quotes(unit), in_quotes(text),
                   per == Per::word   ? ", or a rate such as 100MB/s"
                   : per == Per::flop ? ", or a rate such as 2Gflop/s"
                                      : "");
}

double parse_cost(std::string_view text, Per per, std::string_view name) {
  const auto seconds = to_seconds(text, per);
  if (!seconds) throw InputError("{} is {}, which is no time; write it like 1e-5 or 2.5us", name, in_quotes(text));
  return checked_cost(*seconds, name);
}

double checked_cost(double seconds, std::string_view name) {
  if (seconds == 0) return 0;
  if (seconds < 0) throw InputError("{} is {:g} s, but a cost cannot be negative", name, seconds);
  if (seconds >= limits::smallest_cost && seconds <= limits::largest_cost) return seconds;
  throw InputError("{} is {:g} s, past the limit; use 0, or {:g} to {:g} s", name, seconds, limits::smallest_cost,
                   limits::largest_cost);
}

std::int64_t parse_count(std::string_view text, std::int64_t least, std::int64_t most, std::string_view name) {
  const auto number = to_number(text);
  if (!number) throw InputError("{} is {}, but must be a whole number", name, in_quotes(text));
  return checked_count(*number, least, most, name);
}

std::int64_t checked_count(double value, std::int64_t least, std::int64_t most, std::string_view name) {
  if (value > static_cast<double>(most))
    throw InputError("{} is {:.15g}, past the limit of {}", name, value, format_count(static_cast<double>(most)));
  if (value != std::floor(value)) throw InputError("{} is {}, but must be a whole number", name, value);
  if (value < static_cast<double>(least)) throw InputError("{} is {}, but must be at least {}", name, value, least);
  return static_cast<std::int64_t>(value);
}

void note_cost(double seconds) { in_textbook_units = in_textbook_units || seconds >= textbook_cost; }

std::string format_seconds(double seconds, int digits) {
  if (seconds == 0) return "0 s";
  const double rounding = 1 - 0.5 * std::pow(10.0, -digits);
  std::size_t unit = 0;
  while (time_units[unit].name != "ps" && std::abs(seconds) * time_units[unit].size < rounding) ++unit;
  if (in_textbook_units && time_units[unit].name == "ms") unit = 0;
  const double value = seconds * time_units[unit].size;
  int whole_digits = 1;  // 260, not 2.6e+02
  while (whole_digits < 15 && std::abs(value) >= std::pow(10.0, whole_digits) - 0.5) ++whole_digits;
  return fmt::format("{:.{}g} {}", value, std::max(digits, whole_digits), time_units[unit].name);
}

std::string format_bytes(double bytes) {
  constexpr std::array names{"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < names.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.3g} {}", bytes, names[unit]);
}

std::string format_count(double count) {
  if (count != std::floor(count) || std::abs(count) >= 1e18) return fmt::format("{:.7g}", count);
  std::string digits = fmt::format("{:.0f}", count);
  for (auto at = std::ssize(digits) - 3; at > (count < 0 ? 1 : 0); at -= 3) digits.insert(at, ",");
  return digits;
}

}  // namespace platforms
