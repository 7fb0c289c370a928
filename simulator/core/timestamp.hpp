#pragma once

#include <array>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>
#include <limits>

#include "simulator/api/job.hpp"

namespace simulator {

constexpr int most_phase_names = 8;

/// Times this close, relative to their size, differ by rounding alone.
constexpr double same_instant = 1e-13;

struct SharedDeviations : platforms::Deviations,
                          boost::intrusive_ref_counter<SharedDeviations, boost::thread_unsafe_counter> {};

/// A moment, and the counts along the chain of events that led to it.
struct Timestamp {
  double time = 0;
  /// How far rounding may have moved the time, to first order.
  double drift = 0;
  int last_event = no_event;
  /// Decides between chains that end together: the lower wins.
  int precedence = std::numeric_limits<int>::max();
  PathTerms terms;
  std::array<double, most_phase_names> phase_times{};
  /// The split of `terms.other`, if there is any. Kept apart, since most chains have none and all are often copied.
  boost::intrusive_ptr<const SharedDeviations> deviations;

  void continue_from_later(const Timestamp& other, int other_precedence) {
    const double margin = same_instant * time;
    if (other.time < time - margin || (other.time <= time + margin && other_precedence >= precedence)) return;
    *this = other;
    precedence = other_precedence;
  }
};

}  // namespace simulator
