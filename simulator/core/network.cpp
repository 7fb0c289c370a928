#include "simulator/core/network.hpp"

namespace simulator {

Network::Network(const platforms::Machine& machine, int ranks, bool contended, EventQueue& agenda, Arrival arrive)
    : machine_(machine), contended_(contended), events_(agenda), arrive_(std::move(arrive)), shares_(agenda.now()) {
  constexpr platforms::LinkId most_links_a_rank = 64;
  if (contended && machine.link_ids() / most_links_a_rank <= ranks) pages_.resize(machine.link_ids() / page_size + 1);
}

void Network::carry(Transfer& transfer) {
  transfer.start = transfer.stamp.time;
  const platforms::RouteCost& cost = transfer.cost =
      transfer.members ? machine_.pipe_cost(*transfer.members, transfer.words)
                       : machine_.route_cost(transfer.from, transfer.to, transfer.words);
  if (!contended_ || transfer.words * cost.word_time == 0) return arrive_(transfer, 0);

  Passage& passage = passages_.take();
  passage.network = this;
  passage.transfer = &transfer;
  passage.has_begun = passage.was_slowed = false;
  const double first_wait = cost.latency - (cost.transfers - 1) * machine_.costs().t_h;
  events_.add({transfer.start + first_wait, transfer.stamp.drift}, passage);
}

FairShares::Link& Network::link(platforms::LinkId id) {
  FairShares::Link* found = nullptr;
  if (pages_.empty()) {
    found = &scattered_[id];
  } else {
    std::unique_ptr<Page>& page = pages_[id / page_size];
    if (!page) page = std::make_unique<Page>();
    found = &(*page)[id % page_size];
  }
  if (found->capacity == 0) found->capacity = 1 / machine_.link_word_time(id);
  return *found;
}

void Network::begin_leg(Passage& passage) {
  const Transfer& transfer = *passage.transfer;
  ids_.clear();
  if (!std::exchange(passage.has_begun, true)) {
    if (transfer.members)
      ids_ = machine_.pipe_links(*transfer.members);
    else
      machine_.append_links(transfer.from, transfer.to, ids_);
    if (transfer.cost.transfers > 1) passage.hops_left.assign(ids_.rbegin(), ids_.rend());
  }
  double word_time = transfer.cost.word_time;
  if (!passage.hops_left.empty()) {
    ids_ = {passage.hops_left.back()};
    passage.hops_left.pop_back();
    word_time = machine_.link_word_time(ids_.front());
    if (word_time == 0) return end_leg(passage);
  }
  passage.route.clear();
  for (const platforms::LinkId id : ids_)
    if (FairShares::Link& crossed = link(id); std::isfinite(crossed.capacity)) passage.route.push_back({&crossed});
  passage.weight = machine_.sharing_weight(transfer.cost);
  shares_.start(passage, transfer.words, 1 / word_time);
}

void Network::end_leg(Passage& passage) {
  const Instant& now = events_.now();
  if (!passage.hops_left.empty()) return events_.add({now.date + machine_.costs().t_h, now.drift}, passage);
  Transfer& transfer = *passage.transfer;
  double lost = 0;
  if (passage.was_slowed) {
    const double end_alone = transfer.start + transfer.time_alone();
    if (now.date - end_alone > same_instant * end_alone) {
      lost = now.date - end_alone;
      transfer.stamp.drift = now.drift;
    }
  }
  passages_.give_back(passage);
  arrive_(transfer, lost);
}

bool Network::run_due() {
  bool has_ended_any = false;
  while (FairShares::Flow* flow = shares_.take_ended(events_.end_of_now())) {
    auto& passage = static_cast<Passage&>(*flow);
    passage.was_slowed = passage.was_slowed || passage.was_held;
    end_leg(passage);
    has_ended_any = true;
  }
  return events_.run_due() || has_ended_any;
}

bool Network::move_on() {
  shares_.settle();
  const Instant end = shares_.next_end(), appointment = events_.next();
  const Instant& next = end.date < appointment.date ? end : appointment;
  if (std::isinf(next.date)) return false;
  events_.move_to(next);
  return true;
}

}  // namespace simulator
