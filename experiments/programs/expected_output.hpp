#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace experiments {

struct Comparison {
  /// By what share of an expected number with a point or an exponent a printed one may differ, or outright where that
  /// is zero. Without it, their texts must be equal.
  std::optional<double> tolerance;
  /// Whether other lines are forbidden, and blanks within a line count.
  bool is_strict = false;
  /// Whether other lines are forbidden all the same, as in a file.
  bool is_complete = false;
  /// A line with only a decimal number up to this may be a timing.
  double longest_timing = 0;
};

/// The first difference from the expected lines, or nothing. They must come in order. Other lines may stand among them,
/// but none with the form of an expected one: the same words, another verdict on the same numbers, or numbers alone
/// that are whole where its are. Blanks and empty lines count only where they draw a picture.
/// `{any}` stands for any number, and a line with no other numbers may be left out.
/// `name` is what the message calls the expected text, and `verb` is "prints" or "writes".
std::string first_difference(std::string_view expected, std::string_view output, const Comparison& comparison,
                             std::string_view name, std::string_view verb = "prints");

/// Whether some output could fail.
bool asks_something(std::string_view expected);

/// The expected lines that two runs of a right program give: with `{any}` where their numbers differ, and without the
/// lines whose words do. Nothing if they differ in the order or the number of their lines.
std::optional<std::string> what_both_print(std::string_view first, std::string_view second, double tolerance);

}  // namespace experiments
