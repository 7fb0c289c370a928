#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <utility>

namespace simulator {

/// A queue from which any item can be taken, at a cost in proportion to the number before it. It holds two in itself.
template <class Item>
class Fifo {
 public:
  std::uint32_t size() const { return end_ - first_; }
  /// From the oldest on.
  Item& operator[](std::uint32_t place) {
    return (larger_ ? larger_.get() : own_.data())[(first_ + place) & (capacity_ - 1)];
  }

  void push(Item item) {
    if (size() == capacity_) grow();
    (*this)[end_++ - first_] = item;
  }

  Item take(std::uint32_t place) {
    const Item item = (*this)[place];
    for (; place > 0; --place) (*this)[place] = (*this)[place - 1];
    ++first_;
    return item;
  }

 private:
  using Ring = Item[];  // NOLINT(modernize-avoid-c-arrays)

  [[gnu::noinline]] void grow() {
    auto ring = std::make_unique<Ring>(2 * std::size_t{capacity_});
    for (std::uint32_t place = 0; place < capacity_; ++place) ring[place] = (*this)[place];
    larger_ = std::move(ring);
    first_ = 0;
    end_ = std::exchange(capacity_, 2 * capacity_);
  }

  std::uint32_t first_ = 0, end_ = 0, capacity_ = 2;
  std::unique_ptr<Ring> larger_;
  std::array<Item, 2> own_{};
};

}  // namespace simulator
