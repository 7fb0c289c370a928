#include "simulator/core/event_sums.hpp"

namespace simulator {

[[gnu::noinline]] void EventSums::add(const Event& event) {
  if (event.is_pause() || (event.is_message() && !by_frame_)) return;
  const Key key{by_frame_ ? event.frame : 0, event.site, event.is_message(), event.from == 0};
  const auto [place, is_new] = places_.try_emplace(key, open_.size());
  if (is_new) return open_.push_back({.latest = event});
  auto& [sum, latest] = open_[place->second];
  if (!by_frame_ || event.start == latest.start) return latest.add(event);
  if (const auto part = part_of_(latest); sum && part && part == part_of_(*sum)) {
    sum->add(latest);
  } else {
    if (sum) closed_.push_back(*sum);
    sum = latest;
  }
  latest = event;
}

void EventSums::append_to(std::vector<Event>& events) const {
  events.insert(events.end(), closed_.begin(), closed_.end());
  for (const auto& [sum, latest] : open_) {
    if (sum) events.push_back(*sum);
    events.push_back(latest);
  }
}

}  // namespace simulator
