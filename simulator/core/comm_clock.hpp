#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>

namespace simulator {

/// Adds up the time for which one rank is not computing and has a message in flight that it has posted.
/// Give it each computation as that begins, and each flight once the rank has reached its end.
class CommClock {
 public:
  void open_message() { ++open_; }
  /// It calls `counts(start, end)` for each part of the flight that it adds.
  void close_message(double start, double end, const auto& counts) {
    --open_;
    total_ += cover(start, end, counts);
    if (open_ == 0) gaps_.clear();
  }
  void compute(double start, double end) {
    cover(start, end, [](double, double) {});
  }

  double total() const { return total_; }

 private:
  struct Gap {
    double start, end;
  };

  /// Gives the part of the interval that nothing covered before.
  double cover(double start, double end, const auto& counts) {
    if (end <= start) return 0;
    double covered = gaps_.empty() ? 0 : cover_gaps(start, end, counts);
    if (end <= covered_until_) return covered;
    if (start > covered_until_ && open_ > 0) gaps_.push_back({covered_until_, start});
    covered += end - std::max(start, covered_until_);
    counts(std::max(start, covered_until_), end);
    covered_until_ = end;
    return covered;
  }

  [[gnu::noinline]] double cover_gaps(double start, double end, const auto& counts) {
    double covered = 0;
    for (auto at = std::ssize(gaps_) - 1; at >= 0 && gaps_[at].end > start; --at) {
      const Gap gap = gaps_[at];
      if (gap.start >= end) continue;
      covered += std::min(gap.end, end) - std::max(gap.start, start);
      counts(std::max(gap.start, start), std::min(gap.end, end));
      auto place = gaps_.erase(gaps_.begin() + at);
      if (end < gap.end) place = gaps_.insert(place, {end, gap.end});
      if (gap.start < start) gaps_.insert(place, {gap.start, start});
    }
    return covered;
  }

  int open_ = 0;
  double total_ = 0, covered_until_ = 0;
  /// Earlier idle intervals, in order. An open message may turn out to have been in flight then.
  boost::container::small_vector<Gap, 1> gaps_;
};

}  // namespace simulator
