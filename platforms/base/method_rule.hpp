#pragma once

#include <array>
#include <cmath>
#include <string>
#include <utility>

namespace platforms {

/// The calls of a collective that a method is for.
struct CallLimits {
  /// The bytes that the call's count stands for, the same times the members, and the members.
  double bytes = HUGE_VAL, total_bytes = HUGE_VAL, ranks = HUGE_VAL;

  bool admit(double call_bytes, int members) const {
    return call_bytes <= bytes && call_bytes * members <= total_bytes && members <= ranks;
  }
  bool include(const CallLimits& other) const {
    return other.bytes <= bytes && other.total_bytes <= total_bytes && other.ranks <= ranks;
  }
};
constexpr std::array<std::pair<const char*, double CallLimits::*>, 3> call_limit_names{
    {{"max_bytes", &CallLimits::bytes},
     {"max_total_bytes", &CallLimits::total_bytes},
     {"max_ranks", &CallLimits::ranks}}};

/// A machine's choice of a method. Of a collective's rules, the first that admits a call counts.
struct MethodRule {
  /// As a setting and its value.
  std::string collective, method;
  CallLimits limits;
};

}  // namespace platforms
