#pragma once

#include <deque>
#include <map>

#include "simulator/core/fifo.hpp"
#include "simulator/core/operation_queue.hpp"
#include "simulator/core/run.hpp"

namespace simulator {

/// Times the operations of an algorithm's processors, outside their actors. What an algorithm does never depends on the
/// time, so an actor can queue many operations at one go, and need not be woken for each message.
class Timekeeper {
 public:
  /// The details of a pipe.
  struct Pipe {
    Rank head = 0, tail = 0;
    int size = 0;
    /// Only the head gives these two.
    double words = 0;
    const std::vector<Rank>* members = nullptr;
  };

  /// It calls `on_low` once when a queue that was `filled` runs low; or with `only_when_empty`, once all of it is done.
  Timekeeper(const platforms::Machine& machine, const Job& job, Run& run, bool only_when_empty,
             std::function<void(Rank)> on_low);

  OperationQueue& queue_of(Rank rank) { return ranks_[rank].queue; }
  /// For the trace: what the rank's next send or pipe carries.
  [[gnu::noinline]] void note_contents(Rank rank, std::shared_ptr<const Buffer> buffer) {
    contents_.emplace(rank, std::move(buffer));
  }
  /// The rank's actor has stopped for now, or for good if it `has_returned`.
  void filled(Rank rank, bool has_returned);

  /// Times all that can be timed before the run's clock moves. Says whether a rank has run out of operations.
  bool go_on();

  /// Nothing if the rank is not waiting.
  std::optional<std::string> describe_wait(Rank rank, const Trace& trace) const;

 private:
  /// As an event, it is the end of the message that the rank waits for.
  struct RankState final : EventQueue::Event {
    void happen() override { keeper->wake(*this); }
    void warm_up() const override;

    Timekeeper* keeper = nullptr;
    Rank rank = 0;
    int frame = -1;
    Message* awaited = nullptr;
    /// Posted here and not yet by the other end, oldest first.
    Message *unmatched = nullptr, *last_unmatched = nullptr;
    Fifo<Message*> open;
    OperationQueue queue;
    /// When the running computation ends.
    Timestamp* computation = nullptr;
    /// The details of its last send and its last computation.
    double words = 0;
    platforms::Work work;
    std::uint8_t waits_to_come = 0;
    bool is_at_barrier = false, is_low = false, has_returned = false;
  };

  static std::int64_t turn_of(const RankState& state);
  RankState& state_at(std::size_t turn) { return ranks_[static_cast<Rank>(going_on_[turn])]; }
  void wake(RankState& state);
  void prefetch_for_later_turns();
  /// Until the rank must wait or has finished. Gives false if it runs out of operations before that.
  bool follow(RankState& state);
  void carry_out(RankState& state, Operation operation);
  Message& match(RankState& state, Rank from, Rank to, Rank partner);
  void fill_in(const RankState& state, Message& message);
  Message& join(const RankState& state, const Pipe& pipe);
  void arrive_at_barrier(RankState& state);

  const Job& job_;
  Run& run_;
  /// Nearly every block that an algorithm sends is one that it has received or written.
  const platforms::WordFloor floor_;
  const bool only_when_empty_;
  /// Whether the others wait for a rank that has run out. Then the size of a queue cannot change how shares are
  /// rounded.
  const bool keeps_order_;
  const std::function<void(Rank)> on_low_;
  std::vector<OperationQueue::Room> rooms_;
  LargeVector<RankState> ranks_;
  /// The lower half of each number is the rank.
  std::vector<std::int64_t> woken_, going_on_, starved_;
  std::size_t next_ = 0;
  std::vector<RankState*> at_once_;
  Pool<Timestamp> computations_;
  std::multimap<Rank, std::shared_ptr<const Buffer>> contents_;
  /// Those that some members have joined, by their ends.
  std::map<std::pair<Rank, Rank>, Message*> open_pipes_;
  /// The latest arrival at the present barrier.
  Timestamp barrier_;
  int at_barrier_ = 0;
};

}  // namespace simulator
