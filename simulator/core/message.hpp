#pragma once

#include <vector>

#include "simulator/core/event_queue.hpp"
#include "simulator/core/folded_path.hpp"

namespace simulator {

/// Where in its program a message or a computation comes from.
struct Origin {
  /// Index into `Trace::frames`.
  int frame = 0;
  int site = no_site;
};

/// A message as the network and the ledger see it.
struct Transfer {
  Rank from = 0, to = 0;
  Origin origin;
  double words = 0, start = 0;
  platforms::RouteCost cost;
  /// Whether its sender does not wait for it to arrive.
  bool is_detached = false;
  /// Of a pipe: all its members, from `from` to `to`.
  const std::vector<Rank>* members = nullptr;
  std::shared_ptr<const Buffer> buffer;
  /// Its start, and once it has arrived its end.
  Timestamp stamp;

  double time_alone() const { return cost.time(words); }
};

/// What a message may have waited for last, in order of precedence on a tie.
enum Trigger { send_posted, senders_port, receive_posted, receivers_port };

struct Message;
class Run;

/// The part of a message that is cleared when its memory is used again.
struct MessageState {
  /// Its halves that are not yet posted, and the messages that it is queued behind.
  int blockers = 0;
  /// The ranks that have yet to release it.
  int holders = 0;
  bool has_ended = false;
  /// Its sender does nothing until it ends.
  bool is_blocking = false;
  /// An eager message is two: the transfer, which only the sender posts, and its receipt, which takes no time.
  /// With an overhead it is three, as the sender's part ends before the transfer.
  bool is_eager = false, is_receipt = false;
  /// Its index in the trace.
  int event = no_event;
  Message* receipt = nullptr;
  /// When its receive was posted, and when its last word came.
  double expected = 0, arrived = 0;
  /// The messages queued behind it on the sender's and the receiver's port.
  Message *next_send = nullptr, *next_receive = nullptr;
  /// The next message that the same rank has posted and the other end has not.
  Message* next_unmatched = nullptr;
  /// These happen when it ends.
  EventQueue::Event *first_waiter = nullptr, *last_waiter = nullptr;
};

/// As an event, it is its own end.
struct Message final : EventQueue::Event, MessageState, Transfer {
  void happen() override;
  void warm_up() const override;
  std::size_t bytes() const override { return sizeof *this; }
  /// What its end will use, once it is itself in the cache.
  void prefetch_waiters(std::size_t bytes = 1) const {
    prefetch_end(stamp.later_events);
    for (const EventQueue::Event* waiter : {first_waiter, last_waiter})
      if (waiter) prefetch(waiter, bytes);
  }

  Run* run = nullptr;
  /// Its priority in `PortArbiter`.
  std::size_t turn = 0, ticket = 0;
  platforms::WordFloor floor;
};

}  // namespace simulator
