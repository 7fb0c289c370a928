#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "experiments/running/run.hpp"

// What the page draws of one run, each cut down to a size that a browser can show. See page/src/run/data.ts.
namespace experiments {

/// The events of all processors, or of the first few and those that are named. A long run keeps its start, and the
/// events around each moment that is named.
Json timeline_of(const Run& run, int processors);

/// The ranks that the run's reason, notices and explanation speak of, in that order. Many are cut down to a few.
std::vector<platforms::Rank> named_ranks(const Run& run, int processors);

/// A program's sites, each with its time on the critical path and its mistakes.
Json sites_of(const simulator::Trace& trace);

/// Adds the text of the main file, and of those of `own` that have sites. Each site gets its file in place of its path.
void add_sources(Json& timeline, const std::vector<SourceFile>& own);

/// For groups of processors and slices of time, the shares spent computing and communicating.
Json activity_of(const simulator::Outcome& outcome, int processors);

struct Load {
  double words = 0, messages = 0;
  /// What the messages lost to shared links, anywhere on their way.
  double delay = 0;

  void add(const Load& more) {
    words += more.words;
    messages += more.messages;
    delay += more.delay;
  }
};
/// From one rank to another, for each pair that talked.
using Traffic = std::map<std::pair<platforms::Rank, platforms::Rank>, Load>;
Traffic traffic_of(const simulator::Trace& trace);

/// Who sent how much to whom. Many ranks are taken in groups.
Json senders_and_receivers(const Traffic& traffic, int processors);

/// What each link carried, and what the critical path lost on it.
Json link_loads_of(const MachineSetup& setup, const Run& run, const Traffic& traffic);

/// An InputError for more events than a trace takes, or than there is memory for.
void check_can_trace(double events, bool has_memory = true);

/// In Chrome's trace format, which Perfetto opens.
void write_chrome_trace(const std::filesystem::path& file, const simulator::Trace& trace, int processors);

}  // namespace experiments
