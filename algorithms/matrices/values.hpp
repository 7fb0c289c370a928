#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "algorithms/matrices/matrix.hpp"

namespace algorithms {

/// The numbers of a block, worked out when they are first read.
/// Simulated time never depends on them, so a simulation only notes each operation. They are then done on all cores,
/// one result block at a time while it is in cache, and never on an actor's small stack.
class Values {
 public:
  using Operation = std::function<void(double* elements)>;

  /// `fill` must write all `count` elements.
  Values(Index count, Operation fill) : count_(count) { then(std::move(fill)); }

  /// Only the sole owner may add an operation: to all others the values never change.
  void then(Operation operation) { pending_.push_back(std::move(operation)); }

  Index count() const { return count_; }

  const double* read() {
    const std::scoped_lock lock(mutex_);
    if (!elements_) elements_.reset(new double[count_]);
    for (Operation& operation : pending_) std::exchange(operation, nullptr)(elements_.get());  // frees its inputs
    pending_ = std::vector<Operation>();
    return elements_.get();
  }

 private:
  Index count_;
  std::unique_ptr<double[]> elements_;  // NOLINT(modernize-avoid-c-arrays): a vector would write each element twice
  std::vector<Operation> pending_;
  std::mutex mutex_;
};

}  // namespace algorithms
