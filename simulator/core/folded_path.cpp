#include "simulator/core/folded_path.hpp"

#include <algorithm>
#include <memory>
#include <tuple>

#include "simulator/core/pool.hpp"

namespace simulator {
namespace {

constexpr int shortest_folded = 3, longest_folded = 12;

// Never destroyed, since timestamps may outlive it.
Pool<PathSegment>& all_segments() {
  static auto* const pool = new Pool<PathSegment>;
  return *pool;
}

bool has_room(const PathEnd& path) {
  return path.segment && path.count == path.segment->count && path.segment->length > 0 &&
         path.count < std::ssize(path.segment->events);
}

void add_event(PathEnd& path, Event&& event) {
  if (!has_room(path)) {
    PathSegment& segment = all_segments().take();
    segment.length = path.segment ? path.segment->length + 1 : 1;
    segment.folding_length = segment.length > 1 ? path.segment->folding_length : shortest_folded;
    segment.previous = std::exchange(path, {&segment, 0});
  }
  std::construct_at(&path.segment->events[path.count], std::move(event));  // its buffer is always null
  path.segment->count = ++path.count;
}

/// From the last back, for as long as their segments are wanted. Gives the rest of the path.
const PathEnd& list_events(const PathEnd& path, std::vector<const Event*>& events, const auto& is_wanted) {
  const PathEnd* part = &path;
  for (; part->segment && is_wanted(*part->segment); part = &part->segment->previous) {
    prefetch(part->segment.get());
    for (int at = part->count; at-- > 0;) events.push_back(&part->segment->events[at]);
  }
  return *part;
}

struct Folded {
  Event event;
  PartOfRun::result_type part;
};

// An explanation tells one sender or receiver from several, and then counts the others. So events of different ranks
// are folded only once the path shows that there are several of both.
Event* like_event(std::vector<Folded>& folded, const Event& event, const PartOfRun::result_type& part) {
  if (!part) return nullptr;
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
  static std::vector<const Event*> events;
  static std::vector<Folded> folded;
  events.clear();
  folded.clear();
  PathEnd closed = list_events(path, events, [](const PathSegment& segment) { return segment.length > 0; });
  std::for_each(events.rbegin(), events.rend(), [&](const Event* event) {
    const auto part = part_of(*event);
    if (Event* like = like_event(folded, *event, part))
      like->add(*event);
    else
      folded.push_back({*event, part});
  });
  path = std::move(closed);
  for (Folded& one : folded) add_event(path, std::move(one.event));
  PathSegment& last = *path.segment;
  if (last.length > longest_folded) last.length = 0;
  last.folding_length = 2 * last.length + shortest_folded;
}

}  // namespace

[[gnu::noinline]] void intrusive_ptr_add_ref(PathSegment* segment) { ++segment->holders; }

[[gnu::noinline]] void intrusive_ptr_release(PathSegment* segment) {
  for (; segment && --segment->holders == 0; segment = segment->previous.segment.detach())
    all_segments().give_back(*segment);
}

std::size_t bytes_of_paths() { return all_segments().in_use() * sizeof(PathSegment); }

void extend_path(PathEnd& path, Event&& event, const PartOfRun& part_of) {
  if (path.segment && path.segment->length >= path.segment->folding_length && !has_room(path)) fold(path, part_of);
  add_event(path, std::move(event));
}

int append_path(const PathEnd& path, int previous, std::vector<Event>& events, const PathEnd& since, double from) {
  std::vector<const Event*> backwards;
  const PathEnd& rest = list_events(path, backwards, [&](const PathSegment& segment) {
    return &segment != since.segment && (backwards.empty() || backwards.back()->start >= from * (1 - 2 * same_instant));
  });
  if (rest.segment) previous = no_event;
  const auto first = std::ssize(events);
  std::for_each(backwards.rbegin(), backwards.rend(), [&](const Event* event) { events.push_back(*event); });
  for (auto index = static_cast<int>(first); index < std::ssize(events); ++index) {
    events[index].previous = std::exchange(previous, index);
    events[index].is_only_on_path = true;
  }
  return previous;
}

}  // namespace simulator
