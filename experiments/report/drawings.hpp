#pragma once

#include "experiments/running/record.hpp"

// What the page draws of one run, each cut down to a size that a browser can show. See page/src/run/data.ts.
namespace experiments {

/// The events of all processors, or of the first few and then only the earliest.
Record timeline_of(const simulator::Trace& trace, int processors);

/// For groups of processors and slices of time, the shares spent computing and communicating.
Record activity_of(const simulator::Outcome& outcome, int processors);

/// What each link carried. For a SimGrid platform this starts SimGrid, in a child process.
Record link_loads_of(const Point& point, const Record& traffic);
/// `[from, to, words, messages, delay]` for each pair of ranks that talked.
Record traffic_of(const simulator::Trace& trace);

/// What the processors held, sent and multiplied in each frame; of a large grid, those in one corner.
Record steps_of(const simulator::Trace& trace, const algorithms::Plan& plan);

}  // namespace experiments
