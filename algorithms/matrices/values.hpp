#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "algorithms/matrices/semiring.hpp"

namespace algorithms {

/// The numbers of a block, worked out when they are first read.
/// Simulated time never depends on them, so a simulation only notes each operation. They are then done on all cores,
/// one result block at a time while it is in cache, and never on an actor's small stack.
class Values {
 public:
  /// Must write all elements.
  using Fill = std::function<void(double* elements)>;
  /// The product of `left`, which has `inner` columns, and `right`. Without `right` it is just `left`.
  struct Term {
    const Semiring* semiring;
    std::shared_ptr<Values> left, right;
    Index inner = 0;
  };

  Values(Index count, Fill fill) : count_(count), fill_(std::move(fill)) {}
  /// A view of other values. Reading it makes no lasting copy.
  static std::shared_ptr<Values> passing(Index count, Fill fill);

  /// Only the sole owner may add a term: to all others the values never change.
  void add(Term term) {
    terms_.push_back(std::move(term));
    is_passing_ = false;
    is_ready_.store(false, std::memory_order_relaxed);
  }

  Index count() const { return count_; }

  const double* read() {
    if (!is_ready_.load(std::memory_order_acquire)) work_out();
    return elements_.get();
  }

  void copy_to(double* out);

 private:
  void work_out();

  Index count_;
  std::unique_ptr<double[]> elements_;  // NOLINT(modernize-avoid-c-arrays): a vector would write each element twice
  std::atomic<bool> is_ready_ = false;
  bool is_passing_ = false;
  std::vector<Term> terms_;
  Fill fill_;
  std::mutex mutex_;
};

}  // namespace algorithms
