#include "simulator/core/port_arbiter.hpp"

#include <queue>
#include <utility>

namespace simulator {

[[gnu::noinline]] void PortArbiter::take_turn(Message& message) {
  message.turn = unfinished_[message.from].size();
  unfinished_[message.from].push_back(true);
}

[[gnu::noinline]] void PortArbiter::enqueue(Message& message) {
  message.ticket = tickets_++;
  fresh_.push_back(&message);
  are_in_turn_ = are_in_turn_ && message.turn >= last_turn_;
  last_turn_ = message.turn;
}

void PortArbiter::join_queue(Message* message) {
  Queue& queue = queues_[{message->from, in_port(*message)}];
  const auto place = queue.insert(message).first;
  if (place != queue.begin()) return;
  if (queue.size() > 1) hide(*std::next(place));
  show(message);
}

[[gnu::noinline]] void PortArbiter::release(const Message& message) {
  auto& unfinished = unfinished_[message.from];
  unfinished[message.turn] = false;
  while (!unfinished.empty() && !unfinished.back()) unfinished.pop_back();
  if (message.from == message.to) return;
  for (Port* port : {&out_[message.from], in_port(message)}) {
    if (!port) continue;
    port->is_busy = false;
    port->last_end = message.stamp;
    if (!port->waiting.empty() && !std::exchange(port->has_changed, true)) changed_.push_back(port);
  }
}

// Of the waiting messages, only one at a port that has changed can leave. Those queues and the fresh messages are
// merged by turn.
bool PortArbiter::dispatch(const std::function<void(Message&)>& depart) {
  using Cursor = std::pair<Message*, Port*>;
  const auto is_later = [](const Cursor& a, const Cursor& b) { return InTurn{}(b.first, a.first); };
  std::priority_queue<Cursor, std::vector<Cursor>, decltype(is_later)> cursors;
  for (Port* port : changed_) {
    port->has_changed = false;
    if (!port->waiting.empty()) cursors.emplace(*port->waiting.begin(), port);
  }
  changed_.clear();

  if (!std::exchange(are_in_turn_, true)) std::ranges::sort(fresh_, InTurn{});
  last_turn_ = 0;
  leaving_.clear();
  std::size_t next = 0, held = 0;
  while (next < fresh_.size() || !cursors.empty()) {
    if (cursors.empty() || (next < fresh_.size() && InTurn{}(fresh_[next], cursors.top().first))) {
      prefetch_ahead(fresh_, next);
      if (next + 6 < fresh_.size()) prefetch_ports(*fresh_[next + 6]);
      if (Message* message = fresh_[next++]; !take_ports(*message)) fresh_[held++] = message;
      continue;
    }
    const auto [message, port] = cursors.top();
    cursors.pop();
    if (port->is_busy) continue;
    if (take_ports(*message))
      leave_queue(message);
    else if (const auto later = port->waiting.upper_bound(message); later != port->waiting.end())
      cursors.emplace(*later, port);
  }
  for (Message* message : std::span(fresh_).first(held)) join_queue(message);
  fresh_.clear();
  for (std::size_t at = 0; at < leaving_.size(); ++at) prefetch_ahead(leaving_, at), depart(*leaving_[at]);
  return !leaving_.empty();
}

bool PortArbiter::take_ports(Message& message) {
  Port* const in = in_port(message);
  if (out_[message.from].is_busy || (in && in->is_busy)) return false;
  for (const auto& [port, trigger] : {std::pair{&out_[message.from], senders_port}, {in, receivers_port}}) {
    if (!port) continue;
    port->is_busy = true;
    message.stamp.advance_to(port->last_end, trigger);
  }
  leaving_.push_back(&message);
  return true;
}

void PortArbiter::leave_queue(Message* message) {
  hide(message);
  const auto queue = queues_.find({message->from, in_port(*message)});
  queue->second.erase(message);
  if (queue->second.empty())
    queues_.erase(queue);
  else
    show(*queue->second.begin());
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
