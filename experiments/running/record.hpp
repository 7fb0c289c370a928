#pragma once

#include "experiments/running/result.hpp"
#include "experiments/system/json.hpp"

namespace experiments {

/// The result as users store it. All records have the same first fields in the same order, with null for the unknown.
Json record_of(const Result& result);

/// Reads a record that `record_of` wrote, in this release or an earlier one.
Result result_from(const Json& record);

/// `json_line` of the record.
std::string record_line(const Result& result);

/// As bytes or JSON, to be sent from a child process.
std::string packed_result(const Result& result);
Result unpacked_result(const std::string& bytes);

}  // namespace experiments
