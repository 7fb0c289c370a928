#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

namespace experiments {

/// Only for data that leaves a process.
using Json = nlohmann::ordered_json;

/// On one line. Bytes that are not UTF-8 are replaced.
std::string json_line(const Json& json);

/// A whole number is written without a point.
Json count_as_json(double count);
Json number_or_null(std::optional<double> number);
/// Null where it is absent.
const Json& field_in(const Json& object, std::string_view name);

/// As a child process answers. Unlike `json_line`, this keeps every byte.
std::string packed(const Json& json);
Json unpacked(const std::string& bytes);

}  // namespace experiments
