#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>

namespace simulator {

/// Adds up the time for which a processor waited while one of its messages was in flight.
class CommClock {
 public:
  void waited(double from, double until) {
    if (until <= from) return;
    if (!waits_.empty() && waits_.back().end == from)
      waits_.back().end = until;
    else
      waits_.push_back({from, until});
  }
  void flew(double from, double until) { flights_.push_back({from, until}); }

  /// Call it when no message is open: until then, another flight may turn out to cover an earlier wait.
  void settle() {
    if (!std::ranges::is_sorted(flights_, {}, &Interval::begin)) std::ranges::sort(flights_, {}, &Interval::begin);
    double covered = 0;
    for (const Interval& flight : flights_) {
      for (const Interval& wait : waits_)
        total_ += std::max(0.0, std::min(flight.end, wait.end) - std::max({flight.begin, wait.begin, covered}));
      covered = std::max(covered, flight.end);
    }
    flights_.clear();
    waits_.clear();
  }

  double total() const { return total_; }

 private:
  struct Interval {
    double begin, end;
  };

  double total_ = 0;
  boost::container::small_vector<Interval, 1> waits_;
  boost::container::small_vector<Interval, 2> flights_;
};

}  // namespace simulator
