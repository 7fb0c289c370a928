#pragma once

#include <cstdint>
#include <functional>

#include "simulator/api/trace.hpp"
#include "simulator/core/timestamp.hpp"

// The paths of a run that has too many events to keep. Each path is a chain of steps that timestamps share, and that
// lives only as long as one of them does. Like events on a chain are folded into one, so a loop makes it no longer.
namespace simulator {

struct PathStep {
  Event event;
  PathStep* previous = nullptr;
  int holders = 0;
  /// The steps up to here that may still be folded, and how many there must be for that.
  int length = 0, folding_length = 0;
};

/// Events may be folded only if this gives the same for them.
using PartOfRun = std::function<std::int64_t(const Event&)>;

void extend_path(PathEnd& path, Event event, const PartOfRun& part_of);

/// Appends the path's events to the list, linked to each other and to `previous`. Gives the index of the last.
int append_path(const PathEnd& path, int previous, std::vector<Event>& events);

}  // namespace simulator
