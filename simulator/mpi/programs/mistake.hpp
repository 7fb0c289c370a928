#pragma once

#include <map>
#include <string>
#include <string_view>

#include "simulator/api/trace.hpp"

namespace simulator {

struct MistakeKind {
  /// As in the record.
  std::string_view name;
  std::string_view remedy;
  /// The run may then end before its messages have arrived.
  bool shortens_run = false;
};

/// What the checks found at one call of a program, on any number of ranks.
struct FoundMistake {
  /// Stands in the text for the call at `other_site`.
  static constexpr std::string_view other_call = "{other}";

  MistakeKind kind;
  int site = no_site, other_site = no_site;
  /// What is wrong on the lowest of the ranks.
  std::string text;
  /// When each rank first made it.
  std::map<Rank, double> times;
};

}  // namespace simulator
