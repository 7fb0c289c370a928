#pragma once

#include <boost/container/small_vector.hpp>
#include <functional>
#include <map>
#include <set>
#include <vector>

#include "simulator/core/message.hpp"
#include "simulator/core/pool.hpp"

namespace simulator {

/// Chooses among ready messages that want the same port. The lowest turn goes first, and then the message that was
/// ready first. A send's turn is one after that of its sender's last unfinished send, or 0.
class PortArbiter {
 public:
  explicit PortArbiter(int ranks) : out_(ranks), in_(ranks), unfinished_(ranks) {}

  void take_turn(Message& message);
  void enqueue(Message& message);
  /// Gives ports to all messages that can have them now, and says whether there were any.
  bool dispatch(const std::function<void(Message&)>& depart);
  /// Ends the message's turn, and frees its ports.
  void release(const Message& message);
  void prefetch_turns(Rank rank) const { prefetch(&unfinished_[rank]); }
  void prefetch_ports(const Message& message) const {
    prefetch_turns(message.from);
    for (const Port* port : {&out_[message.from], &in_[message.to]}) prefetch(port);
  }

 private:
  struct InTurn {
    bool operator()(const Message* a, const Message* b) const {
      return a->turn != b->turn ? a->turn < b->turn : a->ticket < b->ticket;
    }
  };
  using Queue = std::set<Message*, InTurn>;
  struct alignas(64) Port {
    bool is_busy = false, has_changed = false;
    /// Only the first message for each partner, so that a long queue for a busy partner is passed in one step.
    Queue waiting;
    Timestamp last_end;
  };

  /// An eager message takes no port at its receiver.
  Port* in_port(const Message& message) { return message.is_eager ? nullptr : &in_[message.to]; }
  void show(Message* message);
  void hide(Message* message);
  bool take_ports(Message& message);
  void join_queue(Message* message);
  void leave_queue(Message* message);

  LargeVector<Port> out_, in_;
  /// Those that have become ready since the last dispatch. Most leave then, and never join a queue.
  std::vector<Message*> fresh_, leaving_;
  std::map<std::pair<Rank, const Port*>, Queue> queues_;
  std::vector<Port*> changed_;
  std::vector<boost::container::small_vector<bool, 8>> unfinished_;
  std::size_t tickets_ = 0, last_turn_ = 0;
  bool are_in_turn_ = true;
};

}  // namespace simulator
