#pragma once

#include "simulator/simgrid/backend.hpp"
#include "tests/simulator/in_child.hpp"
#include "tests/support/testing.hpp"

namespace testing {

using enum platforms::NetworkKind;
using simulator::Processor;
using Program = std::function<void(Processor&)>;

inline void send(Processor& self, int to, double words) { self.wait(self.post_send(to, {nullptr, words})); }
inline void receive(Processor& self, int from) { self.wait(self.post_receive(from)); }
inline void compute(Processor& self, double flops) {
  self.start_computing(flops);
  self.finish_computing();
}

struct Delivery {
  int from, to;
  double words;
};

/// Everybody posts their part of all the deliveries at once, in order, and then waits for them.
inline Program deliver(const std::vector<Delivery>& deliveries) {
  return [deliveries](Processor& self) {
    std::vector<Processor::Request*> requests;
    for (const Delivery& delivery : deliveries) {
      if (delivery.from == self.rank()) requests.push_back(self.post_send(delivery.to, {nullptr, delivery.words}));
      if (delivery.to == self.rank()) requests.push_back(self.post_receive(delivery.from));
    }
    for (auto* const request : requests) self.wait(request);
  };
}

inline Program in_one_phase(const Program& program) {
  return [program](Processor& self) {
    self.begin({"test"});
    program(self);
  };
}

/// Processors in a row without wrap-around, and costs that keep the terms of a time apart.
struct Row {
  int processors = 4;
  platforms::Costs costs{.t_s = 1000, .t_w = 1, .t_h = 0, .t_flop = 1};
  platforms::Switching switching = platforms::Switching::cut_through;
  platforms::SlowParts slow;
  simulator::Job job;

  platforms::RegularMachine machine() const {
    return {platforms::Topology("mesh2d", {1, processors}), costs, switching, slow,
            platforms::linear_mapping(processors)};
  }
  simulator::Outcome run_here(const Program& program) const {
    simulator::Job whole = job;
    whole.processors = processors;
    whole.program = in_one_phase(program);
    return simulate(machine(), whole);
  }
  Figures run(const Program& program) const {
    return in_child([&] { return Figures(run_here(program)); });
  }
  std::string failure(const Program& program) const {
    return error_of<std::runtime_error>([&] { run(program); });
  }
};

}  // namespace testing
