#include "simulator/core/node_gaps.hpp"

#include <algorithm>
#include <utility>

namespace simulator {

// Those that leave go first, since they may enter another node at the same instant.
bool NodeGaps::dispatch(const std::function<void(Message&, Way)>& pass) {
  const Way way = waiting_[out].empty() ? in : out;
  if (waiting_[way].empty()) return false;
  std::vector<Message*> messages = std::exchange(waiting_[way], {});
  std::ranges::stable_sort(messages, {}, [](const Message* message) { return std::pair(message->from, message->to); });
  for (Message* message : messages) {
    Passage& last = last_[way][machine_.node_of(way == out ? message->from : message->to)];
    if (last.stamp.time + last.gap > message->stamp.time * (1 + same_instant)) {
      message->stamp = last.stamp;
      ledger_.spend(message->stamp, message->from, last.gap, platforms::Deviation::gap, message->origin);
    }
    last = {message->stamp, machine_.costs().g + (message->is_eager ? message->words * machine_.cable_word_time() : 0)};
    pass(*message, way);
  }
  return true;
}

}  // namespace simulator
