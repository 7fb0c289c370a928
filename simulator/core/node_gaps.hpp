#pragma once

#include <array>
#include <functional>
#include <unordered_map>
#include <vector>

#include "simulator/core/ledger.hpp"

namespace simulator {

/// Keeps LogGP's gap between the messages that leave a node, and between those that enter it. They pass in the order
/// in which they come, and those of one instant in the order of their senders and then of their receivers.
class NodeGaps {
 public:
  enum Way { out, in };

  NodeGaps(const platforms::Machine& machine, Ledger& ledger) : machine_(machine), ledger_(ledger) {}

  /// Call it when the run has reached the message's timestamp.
  void enqueue(Message& message, Way way) { waiting_[way].push_back(&message); }
  /// Moves the timestamps of those that wait one way on to their turns, and says whether there were any.
  bool dispatch(const std::function<void(Message&, Way)>& pass);

 private:
  /// Of the last message that passed.
  struct Passage {
    Timestamp stamp;
    double gap = 0;
  };

  const platforms::Machine& machine_;
  Ledger& ledger_;
  std::array<std::vector<Message*>, 2> waiting_;
  std::array<std::unordered_map<platforms::Node, Passage>, 2> last_;
};

}  // namespace simulator
