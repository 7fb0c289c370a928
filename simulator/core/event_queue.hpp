#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <queue>
#include <utility>
#include <vector>

#include "simulator/core/prefetch.hpp"
#include "simulator/core/timestamp.hpp"

namespace simulator {

/// A simulated time, and how far rounding may have moved it.
struct Instant {
  double time = 0, drift = 0;
};

/// The run's clock and its future events. Times that differ only by rounding are one instant.
class EventQueue {
 public:
  /// It can be in only one list at a time.
  class Event {
   public:
    virtual ~Event() = default;
    virtual void happen() = 0;
    /// Called shortly before, to prefetch what that will use.
    virtual void warm_up() const {}
    virtual std::size_t bytes() const { return 64; }

    Event* next = nullptr;
    /// One that happens a little later, and is prefetched.
    const Event* ahead = nullptr;
  };

  const Instant& now() const { return now_; }
  /// The latest time that counts as now.
  double end_of_now() const { return now_.time * (1 + same_instant); }
  /// Infinitely late when the queue is empty.
  Instant next() const { return buckets_.empty() ? Instant{HUGE_VAL} : buckets_.top().instant; }

  /// Whether an event for that time would be due now, and the only one.
  bool would_be_first(double time) const { return time <= end_of_now() && next().time > end_of_now(); }

  /// Events of one time happen in the order added.
  void add(Instant instant, Event& event);
  /// Runs the events that are due now, and says whether there were any.
  bool run_due();
  void move_to(Instant instant);

 private:
  /// Events that were added one after the other for the same time, as most are on a quiet network.
  struct Bucket {
    Instant instant;
    std::uint64_t number;
    Event* first;

    bool operator<(const Bucket& other) const {
      return instant.time != other.instant.time ? instant.time > other.instant.time : number > other.number;
    }
  };

  Instant now_;
  std::priority_queue<Bucket> buckets_;
  /// The last few of the latest bucket, in a ring, and how many that has.
  std::array<Event*, 16> latest_{};
  std::size_t in_latest_ = 0;
  double latest_time_ = 0;
  std::uint64_t buckets_made_ = 0, moves_ = 0;
};

}  // namespace simulator
