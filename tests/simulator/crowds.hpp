#pragma once

#include <algorithm>
#include <deque>
#include <random>
#include <vector>

#include "simulator/networks/contended_network.hpp"

namespace testing {

/// Flows over links, in small whole numbers, so that ties abound. Flow i goes from rank 2i to rank 2i + 1.
struct Crowd {
  struct Flow {
    int start, words;
    /// Its weight is the inverse, as on a SimGrid platform.
    int latency;
    /// It never goes faster, though its links may allow it.
    int own_word_time;
    std::vector<int> links;
  };
  std::vector<int> word_times;
  std::vector<Flow> flows;

  int word_time_alone(const Flow& flow) const {
    int slowest = flow.own_word_time;
    for (const int link : flow.links) slowest = std::max(slowest, word_times[link]);
    return slowest;
  }
};

/// By turns: few flows on few links, many on a backbone, and many with longer routes. A route may repeat a link.
inline Crowd random_crowd(unsigned seed) {
  std::mt19937 generator(seed);
  const auto from = [&](int least, int most) { return least + static_cast<int>(generator() % (most - least + 1)); };
  const bool is_small = seed % 3 == 0, has_backbone = seed % 3 == 1;
  const int flows = is_small ? from(2, 12) : from(25, 60);
  const int links = is_small ? from(1, 5) : has_backbone ? from(4, 80) : from(4, 16);
  const int slowest = from(1, 4), longest_latency = from(0, 1) == 0 ? 1 : 7, latest = from(0, 30);
  Crowd crowd;
  for (int link = 0; link < links; ++link) crowd.word_times.push_back(from(1, slowest));
  for (int count = 0; count < flows; ++count) {
    Crowd::Flow flow{from(0, latest), from(1, 6), from(1, longest_latency), from(0, 5) == 0 ? from(1, 30) : 0};
    if (has_backbone && from(0, 9) > 0) flow.links.push_back(0);
    for (int hops = from(1, has_backbone ? 2 : 4); hops > 0; --hops) flow.links.push_back(from(0, links - 1));
    crowd.flows.push_back(flow);
  }
  return crowd;
}

/// When each flow arrives on the contended network, where the machine routes rank 2i to rank 2i + 1.
inline std::vector<double> arrivals_on(const platforms::Machine& machine, const Crowd& crowd, double unit = 1) {
  std::vector<double> arrivals(crowd.flows.size());
  const auto network = simulator::contended_network(machine, 2 * static_cast<int>(crowd.flows.size()));
  network->on_arrival = [&](simulator::Transfer& transfer, simulator::Network::Delay delay) {
    arrivals[transfer.from / 2] = transfer.start + transfer.time_alone() + delay.contention;
  };
  std::deque<simulator::Transfer> transfers;
  for (const Crowd::Flow& flow : crowd.flows) {
    const int from = 2 * static_cast<int>(transfers.size());
    transfers.push_back({.from = from,
                         .to = from + 1,
                         .words = 1.0 * flow.words,
                         .start = unit * flow.start,
                         .cost = machine.route_cost(from, from + 1, flow.words)});
    network->carry(transfers.back());
  }
  while (network->run_due() || network->move_on(HUGE_VAL)) continue;
  return arrivals;
}

}  // namespace testing
