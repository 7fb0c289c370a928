#pragma once

#include <array>
#include <functional>
#include <memory>
#include <unordered_map>
#include <vector>

#include "simulator/core/fair_shares.hpp"
#include "simulator/core/transfer.hpp"

namespace simulator {

/// Decides how much time a transfer loses to others, and moves the run's clock.
class Network {
 public:
  using Arrival = std::function<void(Transfer&, double contention)>;

  Network(const platforms::Machine& machine, int ranks, bool contended, EventQueue& agenda, Arrival arrive);
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;

  /// It leaves at its chain's time, which may be after the run's. Its arrival is reported once: at once on the
  /// ideal network, and otherwise perhaps only when the run gets there.
  void carry(Transfer& transfer);

  /// Lets all happen that is due now, on the links and in the agenda, and says whether there was anything.
  bool run_due();
  /// Goes on to the next instant, if there is one.
  bool move_on();

 private:
  /// A transfer's way, one leg at a time: the whole route, or under store-and-forward each hop.
  struct Passage final : FairShares::Flow, EventQueue::Item {
    Network* network = nullptr;
    Transfer* transfer = nullptr;
    bool has_begun = false, was_slowed = false;
    /// The hops that it has yet to begin, the next one last.
    std::vector<platforms::LinkId> hops_left;

    void happen() override { network->begin_leg(*this); }
  };

  static constexpr std::size_t page_size = 16;
  using Page = std::array<FairShares::Link, page_size>;

  FairShares::Link& link(platforms::LinkId id);
  void begin_leg(Passage& passage);
  void end_leg(Passage& passage);

  const platforms::Machine& machine_;
  const bool contended_;
  EventQueue& events_;
  Arrival arrive_;
  FairShares shares_;
  Pool<Passage> passages_;
  /// Links are made when first used: side by side, unless the machine has far more than its ranks can use.
  std::vector<std::unique_ptr<Page>> pages_;
  std::unordered_map<platforms::LinkId, FairShares::Link> scattered_;
  std::vector<platforms::LinkId> ids_;
};

}  // namespace simulator
