#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <new>
#include <vector>

#include "simulator/core/prefetch.hpp"

namespace simulator {

/// Thousands of ranks are visited in turn, and on small pages each visit would miss the processor's table of pages.
template <class Item>
struct OnLargePages {
  using value_type = Item;
  static constexpr std::size_t page_bytes = 2 << 20;

  OnLargePages() = default;
  template <class Other>
  explicit OnLargePages(const OnLargePages<Other>& /*other*/) {}
  bool operator==(const OnLargePages&) const = default;

  Item* allocate(std::size_t count) {
    const std::size_t bytes = count * sizeof(Item);
    if (bytes < page_bytes / 2) return std::allocator<Item>().allocate(count);
    const std::size_t whole_pages = (bytes + page_bytes - 1) / page_bytes * page_bytes;
    void* const start = ::operator new(whole_pages, std::align_val_t{page_bytes});
    madvise(start, whole_pages, MADV_HUGEPAGE);
    return static_cast<Item*>(start);
  }
  void deallocate(Item* start, std::size_t count) {
    if (count * sizeof(Item) < page_bytes / 2) return std::allocator<Item>().deallocate(start, count);
    ::operator delete(start, std::align_val_t{page_bytes});
  }
};

template <class Item>
using LargeVector = std::vector<Item, OnLargePages<Item>>;

/// Objects at fixed addresses. The one given back last is handed out first, as it was left, while it is still cached.
template <class Item>
class Pool {
 public:
  Item& take() {
    if (spare_.empty()) return make();
    Item* item = spare_.back();
    spare_.pop_back();
    if (constexpr std::size_t ahead = 3; sizeof(Item) > 32 && spare_.size() > 64)
      prefetch(spare_[spare_.size() - ahead], std::min<std::size_t>(sizeof(Item), 640));
    return *item;
  }
  void give_back(Item& item) { spare_.push_back(&item); }
  std::size_t in_use() const { return made_ - spare_.size(); }

 private:
  [[gnu::noinline]] Item& make() {
    if (chunks_.empty() || chunks_.back().size() == chunks_.back().capacity()) {
      const std::size_t count = chunks_.empty() ? 64 : 8 * chunks_.back().size();
      chunks_.emplace_back().reserve(std::min(count, OnLargePages<Item>::page_bytes / sizeof(Item)));
    }
    ++made_;
    return chunks_.back().emplace_back();
  }

  std::vector<LargeVector<Item>> chunks_;
  std::vector<Item*> spare_;
  std::size_t made_ = 0;
};

}  // namespace simulator
