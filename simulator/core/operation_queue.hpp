#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <new>

#include "simulator/core/prefetch.hpp"

namespace simulator {

/// One thing that a processor does, as far as time is concerned.
struct Operation {
  enum class Kind : std::uint8_t { nothing, send, receive, wait, pipe, compute, finish_computing, barrier };

  Kind kind{};
  /// Its details are those of the last one of its kind, and do not follow it.
  bool repeats = false;
  /// The phases that the processor has begun since the operation before.
  std::uint8_t new_frames = 0;
  /// It is followed by so many waits for the oldest open request; or if it computes, by its own finish.
  std::uint8_t sequels = 0;
  /// The partner of a send or a receive. For a wait, the place of its request among the open ones, oldest first.
  int argument = 0;
};

/// The operations that one processor has done and that are not yet timed, each followed by its details.
class OperationQueue {
  static constexpr std::uint16_t capacity = 1216, longest_entry = 40;

 public:
  using Room = std::array<std::byte, capacity>;

  OperationQueue() = default;
  explicit OperationQueue(Room& room) : bytes_(room.data()) {}

  bool empty() const { return first_ == end_; }
  bool is_low() const { return end_ - first_ <= capacity / 4; }
  bool is_full() const { return end_ + longest_entry > capacity; }

  /// Gives where it lies, until the room is reclaimed.
  template <class Part>
  Part* push(const Part& part) {
    static_assert(sizeof(Operation) + sizeof part <= longest_entry && sizeof part % alignof(double) == 0);
    end_ += sizeof part;
    return new (&bytes_[end_ - sizeof part]) Part(part);
  }

  template <class Part>
  Part pop() {
    Part part;
    std::memcpy(&part, &bytes_[first_], sizeof part);
    first_ += sizeof part;
    return part;
  }

  void reclaim_room() {
    std::memmove(bytes_, &bytes_[first_], end_ - first_);
    end_ -= first_;
    first_ = 0;
  }

  /// Of the first message among the next two operations, or else rank 0.
  int next_partner() const {
    for (std::size_t at = first_; at < std::min<std::size_t>(end_, first_ + 2 * sizeof(Operation));
         at += sizeof(Operation)) {
      const auto& next = *std::launder(reinterpret_cast<const Operation*>(&bytes_[at]));
      if (next.kind == Operation::Kind::send || next.kind == Operation::Kind::receive) return next.argument;
      if (!next.repeats) break;
    }
    return 0;
  }
  void prefetch_front() const { prefetch(&bytes_[first_], 128); }
  void prefetch_room() const { prefetch(bytes_, capacity); }

 private:
  std::byte* bytes_ = nullptr;
  std::uint16_t first_ = 0, end_ = 0;
};

}  // namespace simulator
