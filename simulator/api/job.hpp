#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <array>
#include <string_view>
#include "simulator/api/processor.hpp"
#include "simulator/api/trace.hpp"

namespace simulator {

/// Counters that another thread or process may watch while the run goes on.
struct Progress {
  std::atomic<double> messages{0}, flops{0};
  /// The shares of the processors that have begun and ended their programs.
  std::atomic<double> begun{0}, ended{0};

  /// The part of the host's work that is done, in a run of so many flops in so many steps. It never falls, and is 1
  /// only at the end. Beginning and ending each cost about as much as a step.
  double fraction(double all_flops, double steps) const {
    return (begun + ended + steps * std::min(1.0, flops / all_flops)) / (2 + steps);
  }
};

/// One program for each processor, and the rules that it runs under.
struct Job {
  int processors = 1;
  std::function<void(Processor&)> program;
  platforms::NetworkKind network = platforms::NetworkKind::contended;
  bool all_ports = false;
  /// Relative standard deviation of compute times.
  double noise = 0;
  std::uint64_t seed = 1;
  TraceLevel trace_level = TraceLevel::nothing;
  Progress* progress = nullptr;
  /// Beyond so many, the trace has only sums of events, and the critical path with like events folded into one.
  std::size_t most_events = SIZE_MAX;
  /// Whether the outcome may be cut to a part of the run.
  bool may_have_region = false;
};

/// time = startups·t_s + hops·t_h + words·t_w + flops·t_flop + contention + other
struct PathTerms {
  double startups = 0, hops = 0, words = 0, flops = 0, contention = 0, other = 0;
};

/// What an engine measured. What it cannot know is left empty.
struct Outcome {
  double time = 0;
  std::optional<PathTerms> path;
  /// Time on the critical path, in order of first appearance.
  std::vector<std::pair<std::string, double>> phases;
  /// Means over the processors: computing, and not computing with a message in flight.
  std::optional<double> compute_time, comm_time;
  double messages = 0, words = 0;
  /// Whether every message and flop cost what the machine's four costs say, contention aside.
  bool uniform = true;
  Trace trace;
  /// The split of `path->other`.
  platforms::Deviations deviations;
  /// How far rounding may have moved the times, relative to `time`: about 1e-15 unless crowded links magnify it.
  /// It is a first-order estimate, and at most 1.
  double rounding = 0;
};

// The choices that a user makes for an MPI program.

enum class Compute { declared, timed, free, counted };
constexpr std::array<std::string_view, 4> compute_names{"declared", "timed", "free", "counted"};

enum class Checks { on, warn, off };
constexpr std::array<std::string_view, 3> checks_names{"on", "warn", "off"};

}  // namespace simulator
