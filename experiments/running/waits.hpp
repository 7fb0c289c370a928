#pragma once

#include <vector>

#include "simulator/api/trace.hpp"

namespace experiments {

/// A stretch in which a rank neither computes nor has a message on its way, and still has work to come.
struct Wait {
  simulator::Rank rank = 0;
  double start = 0, end = 0;
  /// The rank's own call for the message that ends it, if a message does.
  int site = simulator::no_site;
};

/// By rank, and then by time. The trace must have every event.
std::vector<Wait> waits_of(const simulator::Trace& trace, const std::vector<bool>& is_wanted_rank);

}  // namespace experiments
