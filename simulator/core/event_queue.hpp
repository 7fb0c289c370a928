#pragma once

#include <cmath>
#include <cstdint>
#include <queue>
#include <vector>

#include "simulator/core/timestamp.hpp"

namespace simulator {

/// A date, and how far rounding may have moved it.
struct Instant {
  double date = 0, drift = 0;
};

/// The run's own clock, and what is to happen at later dates. Dates that differ by rounding alone are one instant.
class EventQueue {
 public:
  /// It can be in the agenda once at a time.
  class Item {
   public:
    virtual ~Item() = default;
    virtual void happen() = 0;

   private:
    friend EventQueue;
    Item* next_ = nullptr;
  };

  const Instant& now() const { return now_; }
  /// The last date that counts as now.
  double end_of_now() const { return now_.date * (1 + same_instant); }
  /// Infinitely late when there is nothing to come.
  Instant next() const { return days_.empty() ? Instant{HUGE_VAL} : days_.top().instant; }

  /// Items of one date happen in the order added.
  void add(Instant instant, Item& item);
  /// Lets all happen that is due now, and says whether there was anything.
  bool run_due();
  void move_to(Instant instant);

 private:
  /// Items that were added one after the other for one date, as most are on a quiet network.
  struct Day {
    Instant instant;
    std::uint64_t number;
    Item* first;

    bool operator<(const Day& other) const {
      return instant.date != other.instant.date ? instant.date > other.instant.date : number > other.number;
    }
  };

  Instant now_;
  std::priority_queue<Day> days_;
  Item* latest_ = nullptr;
  double latest_date_ = 0;
  std::uint64_t days_made_ = 0, moves_ = 0;
};

}  // namespace simulator
