#pragma once

#include <coroutine>
#include <iterator>
#include <optional>
#include <span>
#include <utility>

// A collective as rounds of messages. It cuts its data into numbered pieces, and knows nothing else of them.
namespace simulator::collectives {

class Torus;

/// One member's view of a collective.
struct Member {
  int me = 0, size = 1, root = 0;
  /// Of a method that cuts its data into packets.
  int packets = 1;
  /// Whether the root of a flat method posts all its messages at once, and not one after the other.
  bool at_once = false;
  /// Of a scan: whether the result leaves out the member's own operand.
  bool is_exclusive = false;
  /// Of an all-to-all: whether it is enough to know how many pieces a message has, and not which.
  bool needs_only_sizes = false;
  /// Null unless the members fill one and the method asks for it.
  const Torus* torus = nullptr;
  /// The first of each run of members that share a node, and then `size`. Empty unless the method asks for it.
  std::span<const int> node_starts;

  /// The member so many places further on, round the end. A negative distance goes back.
  int ahead(int distance) const { return (me + distance + size) % size; }
  /// This member's number when the root is 0.
  int from_root() const { return ahead(-root); }
};

/// A message: the member at its other end, and its pieces, counted round the end.
struct Part {
  int member = -1, first = 0, count = 1;

  explicit operator bool() const { return member >= 0; }
};

/// What becomes of the pieces that arrive. The order of the operands matters if an operation does not commute.
enum class Received { replaces, is_left_operand, is_right_operand };

/// A send, a receive or both, posted together.
struct Round {
  Part send, receive;
  Received received = Received::replaces;
  /// The next round is posted without waiting for this one.
  bool goes_on = false;
  /// Its pieces travel in the messages of the next round, whose flags count for both.
  bool joins_next = false;
  /// What arrives is also the left operand of piece 0.
  bool also_precedes_first = false;
  /// MPI would use a blocking send.
  bool is_blocking = false;
  /// MPI leaves out a message of no bytes.
  bool skips_empty = false;
};

/// One member's rounds. It is a generator, so a long schedule takes no more memory than a short one.
class Schedule {
 public:
  struct promise_type {
    Schedule get_return_object() { return Schedule(Frame::from_promise(*this)); }
    static std::suspend_never initial_suspend() { return {}; }
    static std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(const Round& next) {
      round = next;
      return {};
    }
    static void return_void() {}
    static void unhandled_exception() { throw; }

    Round round;
  };
  using Frame = std::coroutine_handle<promise_type>;

  /// It runs one round ahead, and so frees the generator before its last round is waited for. Thousands of processors
  /// that each came back to theirs would miss the cache.
  struct Iterator {
    Frame& frame;
    std::optional<Round> round;

    const Round& operator*() const { return *round; }
    bool operator==(std::default_sentinel_t /*end*/) const { return !round; }
    Iterator& operator++() {
      round.reset();
      if (!frame || frame.done()) return *this;
      round = frame.promise().round;
      frame.resume();
      if (frame.done()) std::exchange(frame, {}).destroy();
      return *this;
    }
  };

  Schedule(Schedule&& other) noexcept : frame_(std::exchange(other.frame_, {})) {}
  ~Schedule() {
    if (frame_) frame_.destroy();
  }

  Iterator begin() { return ++Iterator{frame_}; }
  static std::default_sentinel_t end() { return {}; }

 private:
  explicit Schedule(Frame frame) : frame_(frame) {}

  Frame frame_;
};

}  // namespace simulator::collectives
