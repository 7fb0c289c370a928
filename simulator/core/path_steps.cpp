#include "simulator/core/path_steps.hpp"

#include <algorithm>
#include <tuple>

#include "simulator/core/pool.hpp"

namespace simulator {
namespace {

constexpr int shortest_folded = 8, longest_folded = 64;

// Never destroyed, since timestamps may outlive it.
Pool<PathStep>& all_steps() {
  static auto* const pool = new Pool<PathStep>;
  return *pool;
}

void add_step(PathEnd& path, Event event) {
  PathStep& step = all_steps().take();
  step.event = std::move(event);
  step.holders = 0;
  step.length = path ? path->length + 1 : 1;
  step.folding_length = path ? path->folding_length : shortest_folded;
  step.previous = path.detach();
  path = &step;
}

struct Folded {
  Event event;
  std::int64_t part;
};

// An explanation tells one sender or receiver from several, and then counts the others. So events of different ranks
// are folded only once the path shows that there are several of both.
Event* like_event(std::vector<Folded>& folded, const Event& event, std::int64_t part) {
  const auto kind_of = [](const Event& one) {
    return std::tuple(one.site, one.receiver_site, one.is_message(), one.cause, one.transfers);
  };
  const Event* first = nullptr;
  bool has_senders = false, has_receivers = false;
  for (auto& [other, its_part] : folded) {
    if (its_part != part || kind_of(other) != kind_of(event)) continue;
    if (!first) first = &other;
    has_senders = has_senders || other.from != first->from;
    has_receivers = has_receivers || other.to != first->to;
    if ((other.from == event.from && other.to == event.to) || (has_senders && has_receivers)) return &other;
  }
  return nullptr;
}

// A chain that stays long is closed, so that no later folding goes through it again.
void fold(PathEnd& path, const PartOfRun& part_of) {
  static std::vector<const PathStep*> steps;
  static std::vector<Folded> folded;
  steps.clear();
  folded.clear();
  PathStep* closed = path.get();
  for (; closed && closed->length > 0; closed = closed->previous) steps.push_back(closed);
  std::for_each(steps.rbegin(), steps.rend(), [&](const PathStep* step) {
    const std::int64_t part = part_of(step->event);
    if (Event* like = like_event(folded, step->event, part))
      like->add(step->event);
    else
      folded.push_back({step->event, part});
  });
  path = closed;
  for (Folded& one : folded) add_step(path, std::move(one.event));
  if (path->length > longest_folded) path->length = 0;
  path->folding_length = 2 * path->length + shortest_folded;
}

}  // namespace

void intrusive_ptr_add_ref(PathStep* step) { ++step->holders; }

void intrusive_ptr_release(PathStep* step) {
  for (; step && --step->holders == 0; step = step->previous) all_steps().give_back(*step);
}

void extend_path(PathEnd& path, Event event, const PartOfRun& part_of) {
  if (path && path->length >= path->folding_length) fold(path, part_of);
  add_step(path, std::move(event));
}

int append_path(const PathEnd& path, int previous, std::vector<Event>& events) {
  const auto first = std::ssize(events);
  for (const PathStep* step = path.get(); step; step = step->previous) events.push_back(step->event);
  std::reverse(events.begin() + first, events.end());
  for (auto index = static_cast<int>(first); index < std::ssize(events); ++index) {
    events[index].previous = std::exchange(previous, index);
    events[index].is_only_on_path = true;
  }
  return previous;
}

}  // namespace simulator
