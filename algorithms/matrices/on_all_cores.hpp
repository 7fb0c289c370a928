#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include "algorithms/matrices/matrix.hpp"

namespace algorithms {

/// Calls `work(0)` to `work(count − 1)` on up to `threads` threads, and passes on any exception.
template <class Work>
void on_all_cores(Index count, int threads, const Work& work) {
  std::atomic<Index> next = 0;
  const auto take_turns = [&] {
    for (Index item = next++; item < count; item = next++) work(item);
  };
  std::vector<std::future<void>> others;
  for (Index other = 1; other < std::min<Index>(threads, count); ++other)
    others.push_back(std::async(std::launch::async, take_turns));
  take_turns();
  for (auto& other : others) other.get();
}

}  // namespace algorithms
