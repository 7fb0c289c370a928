#pragma once

#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <functional>

#include "simulator/api/trace.hpp"
#include "simulator/core/timestamp.hpp"

// The paths of a run that has too many events to keep. Each is a chain of segments that timestamps share, and that
// lives only as long as one of them does. Like events on a chain are folded into one, so a loop makes it no longer.
namespace simulator {

struct alignas(64) PathSegment {
  int holders = 0;
  /// The segments up to here that may still be folded, and how many there must be for that.
  int length = 0, folding_length = 0;
  PathEnd previous;
  /// The first path to go on from the last one adds its event here. Any other begins a new segment.
  boost::container::static_vector<Event, 6> events;
};

/// Events may be folded only if this gives the same for them.
using PartOfRun = std::function<std::int64_t(const Event&)>;

void extend_path(PathEnd& path, Event&& event, const PartOfRun& part_of);
inline Event& last_event_of(const PathEnd& path) { return path.segment->events[path.count - 1]; }

/// Appends the path's events to the list, linked to each other and to `previous`. Gives the index of the last.
int append_path(const PathEnd& path, int previous, std::vector<Event>& events);

}  // namespace simulator
