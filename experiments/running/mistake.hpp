#pragma once

#include <string>
#include <vector>

#include "simulator/api/trace.hpp"

namespace experiments {

constexpr std::string_view sanitizer_advice =
    "To find an index out of bounds or a use of freed memory, run it with --build-with=-fsanitize=address.";

/// Something that a user's program does wrong, on any number of ranks.
struct Mistake {
  std::string kind;
  /// A whole report, with the ranks and the lines.
  std::string message;
  std::string remedy;
  std::vector<int> ranks;
  /// Where it is made, and then any other call that has a part in it.
  std::vector<simulator::Site> calls;
};

}  // namespace experiments
