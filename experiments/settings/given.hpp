#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "experiments/settings/table.hpp"
#include "experiments/system/files.hpp"

namespace experiments {

/// A file is taken relative to `folder`.
Value parse_value(const Setting& setting, std::string_view text, const std::filesystem::path& folder = {});

/// From a list such as `16,64,256`, whose items may be ranges such as `256..4096:x2` or `100..500:+100`.
std::vector<Value> parse_values(const Setting& setting, std::string_view text,
                                const std::filesystem::path& folder = {});

/// Each value is the one before it plus `by`, or times `by`.
struct Range {
  std::string from, to, by;
  bool multiplies = false;
};
std::vector<Value> values_in(const Setting& setting, const Range& range);

/// The same, with a number in place of every expression. Where a count had to be rounded, a notice is added.
Given with_expressions_evaluated(Given given, std::vector<std::string>& notices);

/// An Expression in the numeric settings and the grid side q, or its value if it has no symbol.
Value parse_expression(const Setting& setting, std::string_view text);

/// The files that a name with placeholders may stand for, while their values are not known.
std::vector<std::string> files_named_like(const std::string& name);

/// Notes the files that the value names, if any, as read or as written.
void add_file_of(const Setting& setting, const Value& value, FilesInUse& files);

}  // namespace experiments
