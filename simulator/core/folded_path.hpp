#pragma once

#include <array>
#include <functional>
#include <optional>

#include "simulator/api/trace.hpp"
#include "simulator/core/prefetch.hpp"
#include "simulator/core/timestamp.hpp"

// The paths of a run that has too many events to keep. Each is a chain of segments that timestamps share, and that
// lives only as long as one of them does. Like events on a chain are folded into one, so a loop makes it no longer.
namespace simulator {

struct alignas(64) PathSegment {
  int holders = 0, count = 0;
  /// The segments up to here that may still be folded, and how many there must be for that.
  int length = 0, folding_length = 0;
  PathEnd previous;
  /// The first path to go on from the last one adds its event here. Any other begins a new segment.
  std::array<Event, 6> events;
};

/// Events may be folded only if this gives the same for them, and not nothing.
using PartOfRun = std::function<std::optional<std::array<int, 4>>(const Event&)>;

void extend_path(PathEnd& path, Event&& event, const PartOfRun& part_of);
std::size_t bytes_of_paths();
inline Event& last_event_of(const PathEnd& path) { return path.segment->events[path.count - 1]; }

inline void prefetch_end(const PathEnd& path) {
  if (!path.segment) return;
  prefetch(path.segment.get(), 1);
  prefetch(path.segment->events.data() + path.count - 1, 2 * sizeof(Event));
}

/// Nothing that comes later is folded with what the path has so far.
inline void close_path(const PathEnd& path) {
  if (path.segment) path.segment->length = 0;
}

/// Appends the path's events to the list, linked to each other and to `previous`, and gives the index of the last.
/// It goes back no further than the closed path `since`, or than it needs to reach the time `from`.
int append_path(const PathEnd& path, int previous, std::vector<Event>& events, const PathEnd& since = {},
                double from = 0);

}  // namespace simulator
