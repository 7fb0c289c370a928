#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "simulator/api/processor.hpp"

namespace simulator::mpi {

/// A vector clock that ticks only when a rank chooses between messages, as in a wildcard receive. In a program without
/// such choices it is empty, and costs nothing.
class History {
 public:
  History() = default;
  History(Rank rank, int choices) : counts_(std::make_shared<Counts>(Counts{{rank, choices}})) {}

  int choices_of(Rank rank) const {
    if (!counts_) return 0;
    const auto found = std::ranges::lower_bound(*counts_, std::pair(rank, 0));
    return found != counts_->end() && found->first == rank ? found->second : 0;
  }

  void include(const History& other) {
    if (!counts_) counts_ = other.counts_;
    if (!other.counts_ || counts_ == other.counts_) return;
    Counts both(counts_->size() + other.counts_->size());
    std::ranges::merge(*counts_, *other.counts_, both.begin());
    // Of two counts for one rank, the greater comes last.
    both.erase(both.begin(), std::unique(both.rbegin(), both.rend(), [](auto one, auto next) {
                               return one.first == next.first;
                             }).base());
    counts_ = std::make_shared<Counts>(std::move(both));
  }

 private:
  using Counts = std::vector<std::pair<Rank, int>>;

  std::shared_ptr<const Counts> counts_;
};

/// A rank's choice between messages, counted from 1.
struct Choice {
  int site = 0, number = 0;
};

}  // namespace simulator::mpi
