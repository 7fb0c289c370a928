#pragma once

#include <array>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>
#include <limits>

#include "simulator/api/job.hpp"

namespace simulator {

constexpr int most_phase_names = 8;

/// Times this close, relative to their size, differ only by rounding.
constexpr double same_instant = 1e-13;

struct SharedDeviations : platforms::Deviations,
                          boost::intrusive_ref_counter<SharedDeviations, boost::thread_unsafe_counter> {};

struct PathSegment;
void intrusive_ptr_add_ref(PathSegment* segment);
void intrusive_ptr_release(PathSegment* segment);

/// A path ends after so many of a segment's events.
struct PathEnd {
  boost::intrusive_ptr<PathSegment> segment;
  int count = 0;
};

/// A simulated time, with the cost of the path of events that led to it.
struct Timestamp {
  static constexpr int loses_ties = std::numeric_limits<int>::max(), wins_ties = std::numeric_limits<int>::min();

  double time = 0;
  /// How far rounding may have moved the time, to first order.
  double drift = 0;
  int last_event = no_event;
  /// Of two paths that end together, the one with the lower precedence counts.
  int precedence = loses_ties;
  /// What follows `last_event`, once the trace is full.
  PathEnd later_events;
  /// The split of `terms.other`. It is a pointer, since most paths have none and timestamps are often copied.
  boost::intrusive_ptr<const SharedDeviations> deviations;
  PathTerms terms;
  std::array<double, most_phase_names> phase_times{};

  /// Becomes `other` if that is later.
  void advance_to(const Timestamp& other, int other_precedence) {
    const double margin = same_instant * time;
    if (other.time < time - margin || (other.time <= time + margin && other_precedence >= precedence)) return;
    *this = other;
    precedence = other_precedence;
  }
};

}  // namespace simulator
