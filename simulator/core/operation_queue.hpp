#pragma once

#include <array>
#include <cstdint>
#include <cstring>

namespace simulator {

/// One thing that a processor does, as far as time is concerned.
struct Operation {
  enum class Kind : std::uint8_t { nothing, send, receive, wait, pipe, compute, finish_computing, barrier };

  Kind kind{};
  /// The phases that the processor has begun since the operation before.
  std::uint16_t new_frames = 0;
  /// The partner of a send or a receive. For a wait, the place of its request among the open ones, oldest first.
  int argument = 0;
};

/// The operations that one processor has done and that are not yet timed, each followed by its details.
class OperationQueue {
  static constexpr std::uint32_t capacity = 1984, longest_entry = 48;

 public:
  using Room = std::array<std::byte, capacity>;

  OperationQueue() = default;
  explicit OperationQueue(Room& room) : bytes_(room.data()) {}

  bool empty() const { return first_ == end_; }
  bool is_low() const { return end_ - first_ <= capacity / 4; }
  bool is_full() const { return end_ + longest_entry > capacity; }

  template <class Part>
  void push(const Part& part) {
    static_assert(sizeof(Operation) + sizeof part <= longest_entry);
    std::memcpy(&bytes_[end_], &part, sizeof part);
    end_ += sizeof part;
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

  const std::byte* front() const { return &bytes_[first_]; }

 private:
  std::uint32_t first_ = 0, end_ = 0;
  std::byte* bytes_ = nullptr;
};

}  // namespace simulator
