#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>

#include "platforms/base/names.hpp"
#include "platforms/base/quantity.hpp"

namespace platforms {

enum class Kind {
  choice,
  yes_no,
  count,
  cost,
  real,
  shape,
  file,
  /// One of `choices`, the name of a shipped machine, or else a file.
  name_or_file,
  /// Words as a shell would split them. Nothing in them is expanded.
  command
};

/// One row of the table that drives flags, JSON keys, CSV columns, help, the schema and the page.
struct Setting {
  std::string_view name;
  Kind kind;
  std::string_view help;
  /// As a user would write it. Empty where there is none, or where it depends on other settings.
  std::string_view default_text;
  Names choices;
  /// The range of a count or a real number.
  std::int64_t least = 0, most = 0;
  Per per = Per::event;
  /// Whether its default, like "one packet" or "no noise", is true even of a run that has no such setting.
  bool default_asks_nothing = false;
  /// Whether it names a file that the run writes.
  bool is_output = false;
  char short_flag = 0;
  /// The heading that it stands under in help. The table fills it in.
  std::string_view group;

  bool is_numeric() const { return kind == Kind::count || kind == Kind::cost || kind == Kind::real; }
  /// Such as `--t-s`.
  std::string flag() const;
};

/// A number that depends on other settings, such as `64*sqrt(p)`.
struct Expression {
  std::string text;
  bool operator==(const Expression&) const = default;
};

/// The time for a word, written as a rate such as `100MB/s`. It becomes a number once word_bytes is known.
struct ByteRate {
  double bytes_per_second;
  double word_time(double word_bytes = bytes_per_word) const { return word_bytes / bytes_per_second; }
  bool operator==(const ByteRate&) const = default;
};

/// Valid for its setting, and in one spelling: counts and costs are numbers, and names are as in the table.
using Value = std::variant<bool, double, std::string, Expression, ByteRate>;

/// One value for each setting that was given, by the setting's name.
using Given = std::map<std::string, Value, std::less<>>;

/// An InputError when it is outside what a numeric setting takes.
double checked_number(const Setting& setting, double number);

/// A choice, yes or no, or a number with its unit. Nothing for other text, such as an expression or a file's name.
std::optional<Value> plain_value(const Setting& setting, std::string_view text);

/// A number, or a rate's time for a word of 8 bytes. It orders and labels values before their machine is known.
std::optional<double> nominal_number(const Value& value);

/// Text that parses back to the same value.
std::string value_text(const Value& value);

}  // namespace platforms
