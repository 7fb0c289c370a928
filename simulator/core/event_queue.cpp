#include "simulator/core/event_queue.hpp"

#include <algorithm>
#include <utility>

#include "platforms/base/random.hpp"

namespace simulator {

[[gnu::noinline]] void EventQueue::add(Instant instant, Event& event) {
  if (instant.time <= end_of_now()) instant = now_;
  event.next = nullptr;
  event.ahead = nullptr;
  if (in_latest_ > 0 && instant.time == latest_time_) {
    latest_[(in_latest_ - 1) % latest_.size()]->next = &event;
    if (in_latest_ >= latest_.size()) latest_[in_latest_ % latest_.size()]->ahead = &event;
  } else {
    buckets_.push({instant, buckets_made_++, &event});
    in_latest_ = 0;
  }
  latest_[in_latest_++ % latest_.size()] = &event;
  latest_time_ = instant.time;
}

bool EventQueue::run_due() {
  const auto is_due = [this] { return next().time <= end_of_now(); };
  if (!is_due()) return false;
  while (is_due()) {
    Event* event = buckets_.top().first;
    buckets_.pop();
    if (latest_time_ <= end_of_now()) in_latest_ = 0;
    const std::size_t usual_size = event->bytes();
    const Event* soon = event;
    for (std::size_t step = 0; soon && step < latest_.size() / 2; ++step) soon = soon->next;
    while (event) {
      if (event->ahead) prefetch(event->ahead, usual_size);
      if (soon) std::exchange(soon, soon->next)->warm_up();
      std::exchange(event, event->next)->happen();
    }
  }
  return true;
}

// Each time is taken to be rounded once more, up or down at random. A drift as large as the time itself says that
// nothing is known, and is capped there so that it cannot overflow.
void EventQueue::move_to(Instant instant) {
  const double rounding = (platforms::RandomStream(0, 0).uniform(moves_++) - 0.5) * 0x1p-52 * instant.time;
  now_ = {std::max(now_.time, instant.time), std::clamp(instant.drift + rounding, -instant.time, instant.time)};
}

}  // namespace simulator
