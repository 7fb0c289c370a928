#include "simulator/networks/fair_shares.hpp"

#include <algorithm>
#include <utility>

namespace simulator {
namespace {

/// Levels and loads this close differ by rounding alone. Ties must not pass flows to and fro.
constexpr double tied = 1 + 2e-14, overfull = 1 + 4e-14;

/// In a shorter queue, visiting every flow costs less than finding out which need it.
constexpr int long_queue = 16;
/// A link with fewer flows costs less to examine than to keep waiting.
constexpr std::size_t busy_link = 12;

}  // namespace

void FairShares::start(Flow& flow, double words, double top_rate) {
  flow.top = top_rate / flow.weight;
  flow.booked = 0;
  flow.was_held = flow.is_pinned = false;
  Queue* lowest = nullptr;  // a first guess, which spares the repair most of its work
  for (int step = 0; step < std::ssize(flow.route); ++step) {
    pass(flow, step);
    Queue* queue = flow.route[step].link->queue;
    if (queue && !queue->flows.empty() && queue->level < (lowest ? lowest->level : flow.top)) lowest = queue;
  }
  const Rest rest{words / flow.weight, 0};
  if (!lowest) return run_free(flow, rest);
  hold(flow, *lowest, rest);
  book(flow, lowest->level);
  set_timer(*lowest);
  mark(*lowest->link);
}

[[gnu::flatten]] FairShares::Flow* FairShares::take_ended(double time) {
  if (std::min(free_.first_key(), timers_.first_key()) > time) return nullptr;
  Flow& flow = free_.first_key() <= time ? free_.first() : timers_.first().flows.first();
  // Flows that end together come from the back of the heap.
  if (const auto& all = free_.entries(); all.size() > 24 && all.back().key <= time) {
    prefetch(all[all.size() - 24].item);
    all[all.size() - 12].item->prefetch_links();
  }
  take_out(flow);
  for (Flow::Step& step : flow.route) {
    stop_passing(step);
    Link& link = *step.link;
    link.load = link.passing.empty() && !link.queue ? 0 : link.load - flow.booked * flow.weight;
    if (link.queue) mark(link);
    if (flow.route.size() == 1 && link.passing.empty()) reset(link.passing);
  }
  return &flow;
}

Instant FairShares::next_end() const {
  if (timers_.first_key() < free_.first_key()) {
    const Queue& queue = timers_.first();
    return {timers_.first_key(), (queue.flows.first().lag + queue.lag) / queue.level};
  }
  return {free_.first_key(), free_.empty() ? 0 : free_.first().lag / free_.first().top};
}

// Any order of repairs ends in the same shares. The lowest level first, as filling all links from nothing would take
// them, needs the fewest.
void FairShares::settle() {
  while (!marked_.empty() || !suspects_.empty() || !changing_.empty()) {
    examine_marked();
    for (bool has_found = false; !has_found && !suspects_.empty();) {
      Queue& suspect = *suspects_.back().second;
      suspects_.pop_back();
      has_found = examine(suspect);
    }
    if (!marked_.empty() || changing_.empty()) continue;
    Queue& queue = changing_.first();
    changing_.remove(queue);
    take_level(queue);
  }
}

// A flow that speeds up overfills much of its route, and slowing it for the fullest link relieves most of the others.
// So links that hold nothing wait, the fullest on top.
void FairShares::examine_marked() {
  const auto earlier = std::ssize(suspects_);
  while (!marked_.empty()) {
    Queue& queue = *marked_.back();
    marked_.pop_back();
    const Link& link = *queue.link;
    if (queue.flows.empty() && link.load > link.capacity * overfull && link.passing.size() >= busy_link) {
      if (queue.change_place != nowhere) changing_.remove(queue);
      suspects_.emplace_back(link.load / link.capacity, &queue);
    } else {
      examine(queue);
    }
  }
  std::ranges::sort(suspects_.begin() + earlier, suspects_.end(), {}, &Suspect::first);
}

FairShares::Rest FairShares::take_out(Flow& flow) {
  if (!flow.holder) {
    const Rest rest{(free_.key_of(flow) - now_.time) * flow.top, flow.lag - flow.top * now_.drift};
    free_.remove(flow);
    return rest;
  }
  Queue& queue = *flow.holder;
  const Rest rest{queue.flows.key_of(flow) - served_by_now(queue), flow.lag + queue.lag - queue.level * now_.drift};
  const bool was_first = flow.place == 0;
  queue.flows.remove(flow);
  if (flow.exact_place != nowhere) unlist_as_exact(flow);
  flow.holder = nullptr;
  for (int step = 0; step < std::ssize(flow.route); ++step)
    if (flow.route[step].link == queue.link) {
      pass(flow, step);
      queue.weight -= flow.weight;
    }
  mark(*queue.link);
  if (queue.flows.empty()) {
    timers_.remove(queue);
    queue.weight = 0;
  } else if (was_first) {
    set_timer(queue);
  }
  return rest;
}

void FairShares::run_free(Flow& flow, Rest rest) {
  flow.lag = rest.lag + flow.top * now_.drift;
  free_.put(flow, now_.time + rest.words / flow.top);
  book(flow, flow.top);
}

void FairShares::hold(Flow& flow, Queue& queue, Rest rest) {
  flow.holder = &queue;
  flow.was_held = true;
  flow.lag = rest.lag + queue.level * now_.drift - queue.lag;
  queue.flows.put(flow, served_by_now(queue) + rest.words);
  list_as_exact(flow);
  for (Flow::Step& step : flow.route)
    if (step.link == queue.link) {
      stop_passing(step);
      queue.weight += flow.weight;
    }
}

void FairShares::set_timer(Queue& queue) {
  timers_.put(queue, queue.since + (queue.flows.first_key() - queue.served) / queue.level);
}

inline void FairShares::pass(Flow& flow, int step) {
  auto& passing = flow.route[step].link->passing;
  flow.route[step].place = static_cast<int>(passing.size());
  passing.push_back({&flow, step});
}

inline void FairShares::stop_passing(Flow::Step& step) {
  auto& passing = step.link->passing;
  const Link::Crossing last = passing[step.place] = passing.back();
  last.flow->route[last.step].place = step.place;
  passing.pop_back();
}

void FairShares::list_as_exact(Flow& flow) {
  flow.exact_place = static_cast<int>(flow.holder->exact.size());
  flow.holder->exact.push_back(&flow);
}

void FairShares::unlist_as_exact(Flow& flow) {
  std::vector<Flow*>& exact = flow.holder->exact;
  (exact[flow.exact_place] = exact.back())->exact_place = flow.exact_place;
  exact.pop_back();
  flow.exact_place = nowhere;
}

// A link that holds nothing back and is not overfull needs no second look.
[[gnu::flatten]] void FairShares::book(Flow& flow, double level) {
  if (level == flow.booked) return;
  const double more = (level - flow.booked) * flow.weight;
  flow.booked = level;
  const Link* holder = flow.holder ? flow.holder->link : nullptr;
  for (const Flow::Step& step : flow.route) {
    Link& link = *step.link;
    link.load += more;
    if (!link.queue && link.load <= link.capacity * overfull) [[likely]]
      continue;
    if (&link != holder && !(link.queue && link.queue->is_marked)) mark(link);
  }
}

void FairShares::pin(Flow& flow) {
  flow.is_pinned = true;
  if (!flow.holder || flow.exact_place != nowhere) return;
  list_as_exact(flow);
  book(flow, flow.holder->level);
}

void FairShares::mark(Link& link) {
  if (!link.queue) {
    link.queue = &queues_.take();
    link.queue->link = &link;
  }
  if (!std::exchange(link.queue->is_marked, true)) marked_.push_back(link.queue);
}

[[gnu::flatten]] bool FairShares::examine(Queue& queue) {
  Link& link = *queue.link;
  const bool holds = !queue.flows.empty();
  const auto leave_as_it_is = [&] {
    if (queue.change_place != nowhere) changing_.remove(queue);
    if (!holds) queues_.give_back(*std::exchange(link.queue, nullptr));
    return queue.is_marked = false;
  };
  if (!holds && link.load <= link.capacity * overfull) return leave_as_it_is();

  double passing_load = 0, highest = 0;
  for (const auto& [flow, step] : link.passing) {
    if (!flow->is_pinned) pin(*flow);
    passing_load += flow->booked * flow->weight;
    highest = std::max(highest, flow->booked);
  }
  if (!holds) link.load = passing_load;  // sheds its rounding
  if (!holds && link.load <= link.capacity * overfull) return leave_as_it_is();

  double level = holds ? (link.capacity - passing_load) / static_cast<double>(queue.weight) : 0;
  if (level * tied < highest) level = filling_level(queue, highest);
  const bool takes_flows = level * tied < highest;
  if (!takes_flows && (!holds || (level <= queue.level * tied && queue.level <= level * tied))) return leave_as_it_is();
  queue.next_level = level;
  changing_.put(queue, holds ? std::min(level, queue.level) : level);
  queue.is_marked = false;
  return true;
}

// The load is concave in the level, so Newton's steps come from below after the first, and end exactly.
double FairShares::filling_level(const Queue& queue, double highest) {
  const auto if_it_held_those_from = [&](double level) {
    double room = queue.link->capacity;
    auto weight = static_cast<double>(queue.weight);
    for (const auto& [flow, step] : queue.link->passing) {
      const bool is_held = flow->booked >= level;
      weight += is_held ? flow->weight : 0;
      room -= is_held ? 0 : flow->booked * flow->weight;
    }
    return room / weight;
  };
  double level = if_it_held_those_from(highest);
  while (level < highest) {
    const double next = if_it_held_those_from(level);
    if (next <= level) break;
    level = next;
  }
  return level;
}

void FairShares::take_level(Queue& queue) {
  const Link& link = *queue.link;
  if (queue.flows.empty()) queue.level = queue.served = queue.lag = queue.ceiling = 0;
  queue.served = served_by_now(queue);
  queue.since = now_.time;
  queue.lag += (queue.next_level - queue.level) * now_.drift;
  queue.level = queue.next_level;
  for (std::size_t at = 0; at < link.passing.size();) {
    Flow& flow = *link.passing[at].flow;
    if (flow.booked > queue.level * tied)
      hold(flow, queue, take_out(flow));
    else
      ++at;
  }
  set_timer(queue);
  rebook(queue);
}

void FairShares::rebook(Queue& queue) {
  const double level = queue.level;
  if (level >= queue.ceiling || level < queue.ceiling / 4) {
    queue.ceiling = 2 * level;
    for (const auto& [key, flow] : queue.flows.entries()) {
      queue.ceiling = std::min(queue.ceiling, flow->top);
      if (flow->exact_place == nowhere) list_as_exact(*flow);
    }
  }
  const bool has_headroom = queue.flows.size() >= long_queue && level < queue.ceiling;
  for (std::size_t at = queue.exact.size(); at-- > 0;) {
    Flow& flow = *queue.exact[at];
    if (flow.top <= level) {
      run_free(flow, take_out(flow));
    } else if (has_headroom && !flow.is_pinned && flow.top >= queue.ceiling) {
      unlist_as_exact(flow);
      book(flow, queue.ceiling);
    } else {
      book(flow, level);
    }
  }
}

}  // namespace simulator
