// The collectives that only move data.
#include <fmt/core.h>

#include "simulator/collectives/rounds.hpp"

namespace simulator::collectives {
namespace {

Schedule dissemination(Member self) {
  for (int distance = 1; distance < self.size; distance *= 2)
    co_yield {{self.ahead(distance)}, {self.ahead(-distance)}};
}

Schedule tree_broadcast(Member self) {
  const Subtree tree(self);
  if (tree.x > 0) co_yield receive({self.ahead(-tree.span)});
  for (int distance = tree.span / 2; distance >= 1; distance /= 2)
    if (distance < tree.held) co_yield send({self.ahead(distance)});
}

Schedule flat_broadcast(Member self) {
  if (self.me != self.root) co_yield receive({self.root});
  for (int x = 1; self.me == self.root && x < self.size; ++x)
    co_yield {.send = {self.ahead(x)}, .goes_on = self.at_once};
}

// A member passes each packet on while the next one comes in.
Schedule ring_broadcast(Member self) {
  const int x = self.from_root();
  for (int packet = 0; packet <= self.packets; ++packet)
    co_yield {packet > 0 && x + 1 < self.size ? Part{self.ahead(1), packet - 1} : Part{},
              packet < self.packets && x > 0 ? Part{self.ahead(-1), packet} : Part{}};
}

Schedule tree_scatter(Member self) {
  const Subtree tree(self);
  if (tree.x > 0) co_yield receive({self.ahead(-tree.span), tree.x, tree.held});
  for (int distance = tree.span / 2; distance >= 1; distance /= 2)
    if (distance < tree.held)
      co_yield send({self.ahead(distance), tree.x + distance, std::min(distance, tree.held - distance)});
}

Schedule flat_scatter(Member self) {
  if (self.me != self.root) co_yield receive({self.root, self.from_root()});
  for (int x = 1; self.me == self.root && x < self.size; ++x) co_yield {.send = {self.ahead(x), x}, .goes_on = true};
}

Schedule tree_gather(Member self) {
  const Subtree tree(self);
  for (int distance = 1; distance < tree.held; distance *= 2)
    co_yield receive({self.ahead(distance), tree.x + distance, std::min(distance, tree.held - distance)});
  if (tree.x > 0) co_yield send({self.ahead(-tree.span), tree.x, tree.held});
}

Schedule doubling_all_gather(Member self) {
  for (int half = 1; half < self.size; half *= 2) {
    const int partner = self.me ^ half, ours = self.me & -half, theirs = partner & -half;
    const int others = std::min(half, self.size - theirs);
    if (partner < self.size) co_yield {{partner, ours, std::min(half, self.size - ours)}, {partner, theirs, others}};
    // Where the other half is short of members, those who had a partner pass on what they got.
    for (int distance = half / 2; others > 0 && others < half && distance >= 1; distance /= 2) {
      const int place = self.me % (2 * distance), opposite = place ^ distance;
      if (place < others && opposite >= others) co_yield send({self.me ^ distance, theirs, others});
      if (place >= others && opposite < others) co_yield receive({self.me ^ distance, theirs, others});
    }
  }
}

Schedule bruck_all_gather(Member self) {
  for (int distance = 1; distance < self.size; distance *= 2) {
    const int count = std::min(distance, self.size - distance);
    co_yield {{self.ahead(-distance), self.me, count}, {self.ahead(distance), self.me + distance, count}};
  }
}

Schedule ring_all_gather(Member self) {
  for (int piece = self.from_root() + self.size, round = 1; round < self.size; ++round, --piece)
    co_yield {{self.ahead(1), piece}, {self.ahead(-1), piece - 1}};
}

Schedule scatter_broadcast(Member self) {
  for (const Round& round : tree_scatter(self)) co_yield round;
  for (const Round& round : ring_all_gather(self)) co_yield round;
}

Schedule shifts(Member self) {
  for (int distance = 1; distance < self.size; ++distance) {
    const int to = self.ahead(distance), from = self.ahead(-distance);
    co_yield {{to, to}, {from, from}};
  }
}

Schedule pairs(Member self) {
  for (int bits = 1; bits < self.size; ++bits) {
    const Part swapped{self.me ^ bits, self.me ^ bits};
    co_yield {swapped, swapped};
  }
}

std::string cost_of_each_in_turn(const CostSymbols& of) { return of.others() + "*" + message_of(of.words); }
std::string cost_of_flat(const CostSymbols& of) {
  return of.all_ports ? message_of(of.words) : cost_of_each_in_turn(of);
}
std::string cost_of_tree_of_pieces(const CostSymbols& of) {
  return fmt::format("({}*t_s + {}*t_w*{})", of.rounds(), of.others(), of.words);
}
std::string cost_of_doubling(const CostSymbols& of) {
  return fmt::format("({}*t_s + t_w*{}*(1 - 1/{}))", of.rounds(), of.words, of.members);
}

constexpr Method broadcast_flat{
    .name = "flat",
    .title = "flat",
    .schedule = flat_broadcast,
    .cost = cost_of_flat,
    .summary = "from the root to each processor",
    .reduction = &reduce_flat,
    .serves_in_turn = [](bool all_ports) { return !all_ports; },
};

constexpr Method broadcast_by_ring{
    .name = "ring",
    .title = "ring",
    .schedule = ring_broadcast,
    .cost =
        [](const CostSymbols& of) {
          return fmt::format("({} - 2 + packets)*{}", of.members, message_of(of.words + "/packets"));
        },
    .cuts = Cuts::into_packets,
    .summary = "from neighbour to neighbour",
    .reduction = &reduce_by_ring,
    .serves_in_turn = [](bool /*all_ports*/) { return true; },
};

constexpr Method broadcast_by_pipe{
    .name = "pipe",
    .cost = [](const CostSymbols& of) { return fmt::format("({}*t_s + t_w*{})", of.others(), of.words); },
    .summary = "as one stream through all the processors",
    .reduction = &reduce_by_tree,
};

constexpr Method broadcast_by_scatter{
    .name = "scatter",
    .title = "scatter, then ring",
    .schedule = scatter_broadcast,
    .cost =
        [](const CostSymbols& of) {
          return fmt::format("(({0} + {1} - 1)*t_s + 2*t_w*{2}*({1} - 1)/{1})", of.rounds(), of.members, of.words);
        },
    .cuts = Cuts::for_each_member,
    .summary = "in pieces, which are scattered and then go round the ring",
    .reduction = &reduce_by_tree,
};

}  // namespace

constexpr Method broadcast_by_tree{
    .name = "tree",
    .title = "binomial tree",
    .schedule = tree_broadcast,
    .cost = [](const CostSymbols& of) { return of.rounds() + "*" + message_of(of.words); },
    .summary = "down a binomial tree",
    .reduction = &reduce_by_tree,
};

using enum Cuts;
constexpr Method barrier_by_dissemination{"dissemination", "dissemination", dissemination,
                                          [](const CostSymbols& of) { return of.rounds() + "*t_s"; }};
constexpr Method scatter_by_tree{"tree", "binomial tree", tree_scatter, cost_of_tree_of_pieces, for_each_member};
constexpr Method scatter_flat{"flat", "flat", flat_scatter, cost_of_flat, for_each_member};
constexpr Method gather_by_tree{"tree", "binomial tree", tree_gather, cost_of_tree_of_pieces, for_each_member};
constexpr Method all_gather_by_doubling{"doubling", "recursive doubling", doubling_all_gather, cost_of_doubling,
                                        for_each_member};
constexpr Method all_gather_by_bruck{"bruck", "Bruck's", bruck_all_gather, cost_of_doubling, for_each_member};
constexpr Method all_gather_by_ring{"ring", "ring", ring_all_gather,
                                    [](const CostSymbols& of) {
                                      return cost_of_each_in_turn({of.words + "/" + of.members, of.members});
                                    },
                                    for_each_member};
constexpr Method all_to_all_by_shifts{"shifts", "p − 1 shifts", shifts, cost_of_each_in_turn, for_each_member};
constexpr Method all_to_all_in_pairs{"pairs", "p − 1 exchanges", pairs, cost_of_each_in_turn, for_each_member};

constexpr std::array<const Method*, 5> broadcasts{&broadcast_by_tree, &broadcast_flat, &broadcast_by_ring,
                                                  &broadcast_by_pipe, &broadcast_by_scatter};
constexpr std::array<const Method*, 3> all_gathers{&all_gather_by_doubling, &all_gather_by_ring, &all_gather_by_bruck};
constexpr std::array<std::string_view, 5> broadcast_names = names_of(broadcasts);
constexpr std::array<std::string_view, 3> all_gather_names = names_of(all_gathers);

}  // namespace simulator::collectives
