#pragma once

#include <cmath>

#include "platforms/input/quantity.hpp"
#include "simulator/s4u/flow_model.hpp"
#include "simulator/s4u/network.hpp"
#include "simulator/s4u/platform_machine.hpp"

namespace simulator {

/// The links of an ordinary SimGrid platform, shared as SimGrid does: a flow's weight is 1/latency.
class PlatformNetwork final : public Network {
 public:
  explicit PlatformNetwork(const PlatformMachine& machine)
      : machine_(machine), departures_([this](Transfer* transfer) { depart(*transfer); }) {}

  void carry(Transfer& transfer) override {
    if (transfer.words == 0) return arrive(transfer, 0);
    departures_.add(transfer.start, &transfer);
  }

 private:
  void depart(Transfer& transfer) {
    model_.start(machine_.host_of(transfer.from), machine_.host_of(transfer.to),
                 std::llround(transfer.words * platforms::bytes_per_word), transfer.time_alone(),
                 [this, &transfer] { arrive(transfer, time_lost_since(transfer.start + transfer.time_alone())); });
  }

  const PlatformMachine& machine_;
  FlowModel model_;
  Agenda<Transfer*> departures_;
};

}  // namespace simulator
