#include "simulator/simgrid/backend.hpp"

#include <unordered_map>

#include "simulator/core/pool.hpp"
#include "simulator/simgrid/kernel.hpp"
#include "simulator/simgrid/platform_machine.hpp"

namespace simulator {
namespace {

using simgrid::kernel::routing::NetPoint;
using simgrid::kernel::timer::Timer;

/// Runs in step with SimGrid: between two instants the actors pause, and SimGrid's clock moves.
class SimGridNetwork : public Network {
 public:
  /// One second on SimGrid's clock stands for `unit` seconds. In a plain model only sharing can delay a message.
  SimGridNetwork(SimGridActors& actors, double word_bytes, double unit, bool is_plain)
      : unit_(unit), word_bytes_(word_bytes), is_plain_(is_plain), actors_(actors) {
    sg::Comm::on_completion_cb([this](const auto& /*comm*/) {
      if (is_paused_) actors_.resume();
    });
  }

  void carry(Transfer& transfer) override {
    // Nothing can delay it. Reported now, as by the other networks, it keeps its place among simultaneous arrivals.
    if (is_plain_ && bytes_of(transfer) == 0) return on_arrival(transfer, {});
    Flow& flow = flows_.take();
    flow.network = this;
    flow.transfer = &transfer;
    events.add({transfer.start}, flow);
  }

  bool run_due() override {
    const bool was_paused = std::exchange(is_paused_, false);
    if (was_paused) take_arrivals();
    return events.run_due() || was_paused;
  }

  bool move_on(double /*limit*/) override {
    const double clock = sg::Engine::get_clock(), next = events.next().time;
    if (in_flight_.empty() && std::isinf(next)) return false;
    if (clock > 2 * precise_at_) set_precision(clock);
    if (!std::isinf(next))
      timer_ = Timer::set(std::max(next / unit_, clock), [this] {
        timer_ = nullptr;
        actors_.resume();
      });
    is_paused_ = true;
    actors_.pause();
    return true;
  }

 protected:
  /// Gives the communication its hosts, which starts it unless it is empty.
  virtual void connect(sg::Comm& comm, const Transfer& transfer) = 0;

  double bytes_of(const Transfer& transfer) const {
    const auto [wait, units, unit_time] = transfer.cost.flow(transfer.words);
    return unit_time > 0 ? std::round(units * word_bytes_) : 0;
  }
  /// Of all its bytes, alone.
  static double flowing_time(const Transfer& transfer) {
    const auto [wait, units, unit_time] = transfer.cost.flow(transfer.words);
    return units * unit_time;
  }

  const double unit_;

 private:
  struct Flow final : EventQueue::Event {
    SimGridNetwork* network = nullptr;
    /// Null once it has been reported.
    Transfer* transfer = nullptr;
    sg::CommPtr comm;

    void happen() override { network->start(*this); }
  };

  // SimGrid's precision is absolute, and a program's length is not known beforehand, so it follows the clock.
  void set_precision(double clock) {
    precise_at_ = clock;
    sg::Engine::set_config(time_precision_option, same_instant * clock);
  }

  void start(Flow& flow) {
    flow.comm = sg::Comm::sendto_init()->set_payload_size(static_cast<std::uint64_t>(bytes_of(*flow.transfer)));
    connect(*flow.comm, *flow.transfer);
    if (flow.comm->get_state() != sg::Activity::State::STARTED) flow.comm->start();
    in_flight_.push_back(&flow);
  }

  // A message that only rounding keeps from ending counts as arrived, so that ties break as on the other networks.
  bool is_all_but_ended(const Flow& flow) const {
    const double share = flow.comm->get_remaining() / bytes_of(*flow.transfer);
    return share < 1 && share * flowing_time(*flow.transfer) <= same_instant * events.now().time;
  }

  void take_arrivals() {
    if (timer_) std::exchange(timer_, nullptr)->remove();
    events.move_to({sg::Engine::get_clock() * unit_});
    std::erase_if(in_flight_, [&](Flow* flow) {
      const bool has_ended = flow->comm->get_state() == sg::Activity::State::FINISHED;
      if (flow->transfer && (has_ended || is_all_but_ended(*flow))) {
        Transfer& transfer = *std::exchange(flow->transfer, nullptr);
        on_arrival(transfer, delay_of(transfer));
      }
      if (has_ended) flows_.give_back(*flow);
      return has_ended;
    });
  }

  Delay delay_of(const Transfer& transfer) const {
    const double end = events.now().time, late = end - (transfer.start + transfer.time_alone());
    if (std::abs(late) <= 10 * same_instant * end) return {};
    return is_plain_ && late > 0 ? Delay{.contention = late} : Delay{.model = late};
  }

  const double word_bytes_;
  const bool is_plain_;
  SimGridActors& actors_;
  Pool<Flow> flows_;
  std::vector<Flow*> in_flight_;
  Timer* timer_ = nullptr;
  bool is_paused_ = false;
  double precise_at_ = 0;
};

class PlatformNetwork final : public SimGridNetwork {
 public:
  PlatformNetwork(const PlatformMachine& machine, SimGridActors& actors)
      : SimGridNetwork(actors, machine.costs().word_bytes, 1, machine.has_plain_model()), machine_(machine) {}

 private:
  void connect(sg::Comm& comm, const Transfer& transfer) override {
    comm.set_source(machine_.host(transfer.from))->set_destination(machine_.host(transfer.to));
  }

  const PlatformMachine& machine_;
};

/// One of meshmul's machines as a SimGrid zone, with a host for each rank. Hosts and links are made when first used.
/// SimGrid shares a link in inverse proportion to the routes' latencies, so each route has a latency of 1.
class MachineZone final : public SimGridZone {
 public:
  MachineZone(const platforms::Machine& machine, double unit)
      : SimGridZone("meshmul's machine"), machine_(machine), unit_(unit) {}

  sg::Host* host(Rank rank) {
    sg::Host*& host = hosts_[rank];
    if (!host) host = simulator::add_host(*this, std::to_string(rank))->seal();
    return host;
  }

  void get_local_route(const NetPoint* from, const NetPoint* to, simgrid::kernel::routing::Route* route,
                       double* latency) override {
    const Rank sender = std::stoi(from->get_name()), receiver = std::stoi(to->get_name());
    std::vector<platforms::LinkId> ids;
    machine_.append_links(sender, receiver, ids);
    for (const platforms::LinkId id : ids)
      if (const double word_time = machine_.link_word_time(id); word_time > 0)
        route->link_list_.push_back(link(links_[id], word_time));
    if (own_word_time > 0) route->link_list_.push_back(link(own_links_[own_word_time], own_word_time, true));
    if (latency) *latency += 1;
  }

  /// The least time of a word in the next message, where no link of the machine sets it; otherwise 0.
  double own_word_time = 0;

 private:
  /// Each flow gets the whole bandwidth of a link that is its own.
  simgrid::kernel::resource::StandardLinkImpl* link(sg::Link*& link, double word_time, bool is_own = false) {
    if (!link) {
      link = simulator::add_link(*this, std::to_string(links_made_++), machine_.costs().word_bytes * unit_ / word_time);
      if (is_own) link->set_sharing_policy(sg::Link::SharingPolicy::FATPIPE);
      link->seal();
    }
    return link->get_impl();
  }

  const platforms::Machine& machine_;
  const double unit_;
  std::unordered_map<Rank, sg::Host*> hosts_;
  std::unordered_map<platforms::LinkId, sg::Link*> links_;
  std::unordered_map<double, sg::Link*> own_links_;
  int links_made_ = 0;
};

/// SimGrid's solver has absolute tolerances, so the unit of time is a power of two near t_w.
class MachineNetwork final : public SimGridNetwork {
 public:
  MachineNetwork(const platforms::Machine& machine, SimGridActors& actors)
      : SimGridNetwork(actors, machine.costs().word_bytes,
                       machine.costs().t_w > 0 ? std::exp2(std::logb(machine.costs().t_w)) : 1, true),
        machine_(machine),
        zone_(new_zone<MachineZone>(machine, unit_)) {
    set_latency_factor(zone_, [this](auto&&...) { return std::exchange(latency_factor_, 1); });
  }

 private:
  // The latency factor turns the route's 1 into the message's own latency.
  void connect(sg::Comm& comm, const Transfer& transfer) override {
    latency_factor_ = transfer.cost.flow(transfer.words).wait / unit_;
    const platforms::RouteCost& cost = transfer.cost;
    zone_.own_word_time = cost.load > 0    ? flowing_time(transfer) * machine_.costs().word_bytes / bytes_of(transfer)
                          : cost.hops == 0 ? cost.word_time
                                           : machine_.least_word_time();
    comm.set_source(zone_.host(transfer.from))->set_destination(zone_.host(transfer.to));
  }

  const platforms::Machine& machine_;
  MachineZone& zone_;
  double latency_factor_ = 1;
};

}  // namespace

std::unique_ptr<Network> simgrid_network(const platforms::Machine& machine, SimGridActors& actors) {
  if (const auto* platform = dynamic_cast<const PlatformMachine*>(&machine))
    return std::make_unique<PlatformNetwork>(*platform, actors);
  start_simgrid(for_timing(platforms::plain_simgrid_model()));
  return std::make_unique<MachineNetwork>(machine, actors);
}

}  // namespace simulator
