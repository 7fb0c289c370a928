#pragma once

#include <cstdint>
#include <memory>
#include <utility>

namespace simulator {

/// A queue from which any item can be taken, at a cost in proportion to the number before it.
template <class Item>
class Fifo {
 public:
  std::uint32_t size() const { return end_ - first_; }
  /// From the oldest on.
  Item& operator[](std::uint32_t place) { return ring_[(first_ + place) & (capacity_ - 1)]; }

  void push(Item item) {
    if (size() == capacity_) grow();
    ring_[end_++ & (capacity_ - 1)] = std::move(item);
  }

  Item take(std::uint32_t place) {
    Item item = std::move((*this)[place]);
    for (; place > 0; --place) (*this)[place] = std::move((*this)[place - 1]);
    ++first_;
    return item;
  }

 private:
  using Ring = Item[];  // NOLINT(modernize-avoid-c-arrays)

  [[gnu::noinline]] void grow() {
    const std::uint32_t capacity = capacity_ == 0 ? 2 : 2 * capacity_;
    auto ring = std::make_unique<Ring>(capacity);
    for (std::uint32_t place = 0; place < capacity_; ++place) ring[place] = std::move((*this)[place]);
    ring_ = std::move(ring);
    first_ = 0;
    end_ = std::exchange(capacity_, capacity);
  }

  std::unique_ptr<Ring> ring_;
  std::uint32_t first_ = 0, end_ = 0, capacity_ = 0;
};

}  // namespace simulator
