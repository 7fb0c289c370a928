#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "platforms/model/machine.hpp"

namespace simulator {

using platforms::Rank;

/// What a message carries. It never changes, so a simulated message hands over a reference.
class Buffer {
 public:
  virtual ~Buffer() = default;
  /// Appends it to `out`, for engines whose processors share no memory.
  virtual void write(std::vector<double>& out) const = 0;
  /// For a trace.
  virtual std::string label() const { return ""; }
};

struct Payload {
  std::shared_ptr<const Buffer> buffer;
  /// What the message is charged for.
  double words = 0;
};

/// What a receiver must know of the buffers, on an engine whose processors share no memory.
struct WireFormat {
  /// The most numbers that `Buffer::write` gives in this run.
  int longest = 0;
  /// The reverse of `Buffer::write`.
  std::function<Payload(std::span<const double>)> read;
};

/// A stretch of the algorithm that every processor enters, in the same order. The texts must outlive the run.
struct Phase {
  /// Time is reported under this name, such as "shift".
  std::string_view name;
  /// What it acts on, such as "A".
  std::string_view subject;
  /// From 0; negative outside the algorithm's loop.
  int step = -1;
};

/// Why a drawing of the run should show a buffer at a processor.
enum class Role { held, operand };

/// One processor of the machine, as its program sees it.
class Processor {
 public:
  /// A posted send or receive. Each must be waited for exactly once.
  struct Request {};

  virtual ~Processor() = default;

  virtual Rank rank() const = 0;

  virtual Request* post_send(Rank to, Payload payload) = 0;
  virtual Request* post_receive(Rank from) = 0;
  /// Gives what a receive got, and nothing for a send.
  virtual Payload wait(Request* request) = 0;
  /// Streams the first member's payload through all the others at once.
  virtual Payload pipe(const std::vector<Rank>& members, Payload payload) = 0;

  /// The program may communicate until `finish_computing`.
  virtual void start_computing(const platforms::Work& work) = 0;
  void start_computing(double flops) { start_computing(platforms::Work{flops}); }
  virtual void finish_computing() = 0;
  /// Whether the arithmetic may be done after the run. It may not if it is timed, or if messages are copies, since all
  /// the copies would have to be kept.
  virtual bool defers_arithmetic() const { return true; }

  /// Waits for all processors, and costs nothing itself.
  virtual void barrier() = 0;
  virtual void begin(const Phase& phase) = 0;

  /// Whether `show` is recorded.
  virtual bool is_watched() const { return false; }
  virtual void show(Role /*role*/, const std::shared_ptr<const Buffer>& /*buffer*/) {}
};

}  // namespace simulator
