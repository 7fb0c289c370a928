#include "simulator/core/event_queue.hpp"

#include <algorithm>
#include <utility>

#include "platforms/base/random.hpp"

namespace simulator {

void EventQueue::add(Instant instant, Item& item) {
  if (instant.date <= end_of_now()) instant = now_;
  item.next_ = nullptr;
  if (latest_ && instant.date == latest_date_)
    latest_->next_ = &item;
  else
    days_.push({instant, days_made_++, &item});
  latest_ = &item;
  latest_date_ = instant.date;
}

bool EventQueue::run_due() {
  const auto is_due = [this] { return next().date <= end_of_now(); };
  if (!is_due()) return false;
  while (is_due()) {
    Item* item = days_.top().first;
    days_.pop();
    if (latest_date_ <= end_of_now()) latest_ = nullptr;
    while (item) std::exchange(item, item->next_)->happen();
  }
  return true;
}

// Each date is taken to be rounded once more, up or down at random. A drift as large as the date says all there is to
// say, and is kept from overflowing.
void EventQueue::move_to(Instant instant) {
  const double rounding = (platforms::RandomStream(0, 0).uniform(moves_++) - 0.5) * 0x1p-52 * instant.date;
  now_ = {std::max(now_.date, instant.date), std::clamp(instant.drift + rounding, -instant.date, instant.date)};
}

}  // namespace simulator
