#include "simulator/networks/contended_network.hpp"

#include <unordered_map>

#include "simulator/core/pool.hpp"
#include "simulator/networks/fair_shares.hpp"

namespace simulator {
namespace {

class ContendedNetwork final : public Network {
 public:
  ContendedNetwork(const platforms::Machine& machine, int ranks) : machine_(machine), shares_(events.now()) {
    constexpr platforms::LinkId most_links_a_rank = 64;
    if (machine.link_ids() / most_links_a_rank <= ranks) pages_.resize(machine.link_ids() / page_size + 1);
  }

  void carry(Transfer& transfer) override {
    const platforms::RouteCost& cost = transfer.cost;
    const auto [wait, units, unit_time] = cost.flow(transfer.words);
    if (units * unit_time == 0) return on_arrival(transfer, {});
    Flow& flow = flows_.take();
    flow.network = this;
    flow.transfer = &transfer;
    flow.was_slowed = false;
    flow.units = units;
    flow.weight = machine_.sharing_weight(cost);
    ids_.clear();
    if (transfer.members)
      ids_ = machine_.pipe_links(*transfer.members);
    else
      machine_.append_links(transfer.from, transfer.to, ids_);
    if (cost.transfers > 1)
      flow.hops_left.assign(ids_.rbegin(), ids_.rend());
    else
      set_leg(flow, ids_, unit_time);
    const double first_wait = wait - (cost.transfers - 1) * machine_.costs().t_h;
    events.add({transfer.start + first_wait, transfer.stamp.drift}, flow);
  }

  bool run_due() override {
    ended_.clear();
    while (auto* flow = static_cast<Flow*>(shares_.take_ended(events.end_of_now()))) ended_.push_back(flow);
    const auto message_at = [this](std::size_t at) { return static_cast<const Message*>(ended_[at]->transfer); };
    in_pipeline(
        ended_.size(),
        [&](std::size_t at) {
          prefetch_ahead(ended_, at);
          prefetch(message_at(at));
        },
        [&](std::size_t at) { message_at(at)->prefetch_waiters(); },
        [&](std::size_t at) {
          Flow& flow = *ended_[at];
          flow.was_slowed = flow.was_slowed || flow.was_held;
          end_leg(flow);
        });
    return events.run_due() || !ended_.empty();
  }

  bool move_on(double limit) override {
    shares_.settle();
    shares_.look_ahead([](const FairShares::Flow& flow) {
      prefetch(flow.route.data(), 256);
      prefetch(static_cast<const Message*>(static_cast<const Flow&>(flow).transfer));
    });
    const Instant end = shares_.next_end(), next = events.next();
    return move_to(end.time < next.time ? end : next, limit);
  }

 private:
  /// A transfer's words, on one leg at a time: the whole route, or under store-and-forward each hop.
  struct Flow final : EventQueue::Event, FairShares::Flow {
    ContendedNetwork* network = nullptr;
    Transfer* transfer = nullptr;
    double units = 0, top_rate = 0;
    bool was_slowed = false;
    /// The hops that it has yet to begin, the next one last.
    std::vector<platforms::LinkId> hops_left;

    void happen() override { network->begin_leg(*this); }
    void warm_up() const override { prefetch_links(); }
    std::size_t bytes() const override { return sizeof *this; }
  };

  static constexpr std::size_t page_size = 16;
  using Page = std::array<FairShares::Link, page_size>;

  FairShares::Link& link(platforms::LinkId id) {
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

  void set_leg(Flow& flow, std::span<const platforms::LinkId> ids, double unit_time) {
    flow.top_rate = 1 / unit_time;
    if (ids.size() == 1) reset(flow.route);
    flow.route.resize(ids.size(), boost::container::default_init);
    auto step = flow.route.begin();
    for (const platforms::LinkId id : ids)
      if (FairShares::Link& crossed = link(id); crossed.capacity < HUGE_VAL) *step++ = {&crossed};
    flow.route.erase(step, flow.route.end());
  }

  void begin_leg(Flow& flow) {
    if (!flow.hops_left.empty()) {
      const platforms::LinkId hop = flow.hops_left.back();
      flow.hops_left.pop_back();
      const double word_time = std::max(machine_.link_word_time(hop), machine_.least_word_time());
      if (word_time == 0) return end_leg(flow);
      set_leg(flow, {&hop, 1}, word_time);
    }
    shares_.start(flow, flow.units, flow.top_rate);
  }

  void end_leg(Flow& flow) {
    const Instant& now = events.now();
    if (!flow.hops_left.empty()) return events.add({now.time + machine_.costs().t_h, now.drift}, flow);
    Transfer& transfer = *flow.transfer;
    Delay delay;
    if (flow.was_slowed) {
      const double end_alone = transfer.start + transfer.time_alone();
      if (now.time - end_alone > same_instant * end_alone) {
        delay.contention = now.time - end_alone;
        transfer.stamp.drift = now.drift;
      }
    }
    flows_.give_back(flow);
    on_arrival(transfer, delay);
  }

  const platforms::Machine& machine_;
  FairShares shares_;
  Pool<Flow> flows_;
  /// Links are made when first used: in pages, unless the machine has far more than its ranks can use.
  std::vector<std::unique_ptr<Page>> pages_;
  std::unordered_map<platforms::LinkId, FairShares::Link> scattered_;
  std::vector<platforms::LinkId> ids_;
  std::vector<Flow*> ended_;
};

}  // namespace

std::unique_ptr<Network> contended_network(const platforms::Machine& machine, int ranks) {
  return std::make_unique<ContendedNetwork>(machine, ranks);
}

}  // namespace simulator
