#include "simulator/core/port_arbiter.hpp"

#include <queue>
#include <utility>

namespace simulator {

void PortArbiter::take_turn(Message& message) {
  message.turn = unfinished_[message.from].size();
  unfinished_[message.from].push_back(true);
}

void PortArbiter::enqueue(Message& message) {
  message.ticket = tickets_++;
  Queue& queue = queues_[{message.from, in_port(message)}];
  const auto place = queue.insert(&message).first;
  if (place != queue.begin()) return;
  if (queue.size() > 1) hide(*std::next(place));
  show(&message);
  mark_changed(out_[message.from]);
}

void PortArbiter::release(const Message& message) {
  std::vector<bool>& unfinished = unfinished_[message.from];
  unfinished[message.turn] = false;
  while (!unfinished.empty() && !unfinished.back()) unfinished.pop_back();
  if (message.from == message.to) return;
  for (Port* port : {&out_[message.from], in_port(message)}) {
    if (!port) continue;
    port->is_busy = false;
    port->last_end = message.stamp;
    mark_changed(*port);
  }
}

// Only a port that has changed can have a message that could not leave before. Their queues are merged by turn.
bool PortArbiter::dispatch(const std::function<void(Message&)>& depart) {
  using Cursor = std::pair<Message*, Port*>;
  const auto is_later = [](const Cursor& a, const Cursor& b) { return InTurn{}(b.first, a.first); };
  std::priority_queue<Cursor, std::vector<Cursor>, decltype(is_later)> cursors;
  for (Port* port : changed_) {
    port->has_changed = false;
    if (!port->waiting.empty()) cursors.emplace(*port->waiting.begin(), port);
  }
  changed_.clear();

  std::vector<Message*> leaving;
  while (!cursors.empty()) {
    const auto [message, port] = cursors.top();
    cursors.pop();
    if (port->is_busy) continue;
    if (const Port* in = in_port(*message); !out_[message->from].is_busy && !(in && in->is_busy)) {
      take_ports(message);
      leaving.push_back(message);
    } else if (const auto next = port->waiting.upper_bound(message); next != port->waiting.end()) {
      cursors.emplace(*next, port);
    }
  }
  for (Message* message : leaving) depart(*message);
  return !leaving.empty();
}

void PortArbiter::take_ports(Message* message) {
  Port* const in = in_port(*message);
  for (const auto& [port, trigger] : {std::pair{&out_[message->from], senders_port}, {in, receivers_port}}) {
    if (!port) continue;
    port->is_busy = true;
    message->stamp.advance_to(port->last_end, trigger);
  }
  hide(message);
  const auto queue = queues_.find({message->from, in});
  queue->second.erase(message);
  if (queue->second.empty())
    queues_.erase(queue);
  else
    show(*queue->second.begin());
}

void PortArbiter::mark_changed(Port& port) {
  if (!std::exchange(port.has_changed, true)) changed_.push_back(&port);
}

void PortArbiter::show(Message* message) {
  out_[message->from].waiting.insert(message);
  if (Port* in = in_port(*message)) in->waiting.insert(message);
}

void PortArbiter::hide(Message* message) {
  out_[message->from].waiting.erase(message);
  if (Port* in = in_port(*message)) in->waiting.erase(message);
}

}  // namespace simulator
