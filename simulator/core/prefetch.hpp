#pragma once

#include <span>
#include <vector>

namespace simulator {

/// Starts to load memory that is about to be used. A large run spends most of its time on cache misses.
[[gnu::always_inline]] inline void prefetch(std::span<const std::byte> memory) {
  constexpr std::size_t cache_line = 64;
#pragma GCC unroll 8
  for (std::size_t at = 0; at < memory.size(); at += cache_line) __builtin_prefetch(&memory[at], 1, 2);
  asm volatile("");  // or GCC drops the calls of a function that does nothing else
}

[[gnu::always_inline]] inline void prefetch(const void* start, std::size_t bytes) {
  prefetch({static_cast<const std::byte*>(start), bytes});
}

template <class Item>
[[gnu::always_inline]] inline void prefetch(const Item* item) {
  prefetch(item, sizeof(Item));
}

/// Calls `work` for each index, and some indices earlier `early` and then `late`, which prefetch for it.
[[gnu::always_inline]] inline void in_pipeline(std::size_t count, const auto& early, const auto& late,
                                               const auto& work) {
  constexpr std::size_t lead = 5;
  for (std::size_t at = 0; at < count + 2 * lead; ++at) {
    if (at < count) early(at);
    if (at - lead < count) late(at - lead);
    if (at - 2 * lead < count) work(at - 2 * lead);
  }
}

/// For a loop over pointers that is at that place.
template <class Item>
[[gnu::always_inline]] inline void prefetch_ahead(const std::vector<Item*>& items, std::size_t at) {
  constexpr std::size_t distance = 12;
  if (at + distance < items.size()) prefetch(items[at + distance]);
}

}  // namespace simulator
