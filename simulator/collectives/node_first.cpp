// The methods that collect within each node, go on among the nodes' first members, and broadcast within each node.
#include "simulator/collectives/rounds.hpp"

namespace simulator::collectives {
namespace {

/// A member among those of its node, and its node among the others.
struct Levels {
  explicit Levels(const Member& self)
      : starts(self.node_starts),
        among_nodes{static_cast<int>(std::ranges::upper_bound(starts, self.me) - starts.begin()) - 1,
                    static_cast<int>(starts.size()) - 1},
        first(starts[among_nodes.me]),
        within{.me = self.me - first, .size = starts[among_nodes.me + 1] - first, .at_once = self.at_once} {}

  /// The first member of a node, counted round the end.
  int start_of(int node) const { return node / among_nodes.size * starts.back() + starts[node % among_nodes.size]; }

  std::span<const int> starts;
  Member among_nodes;
  int first;
  Member within;
};

/// Of a round within the node, among the nodes, or that brings all pieces to the node's members.
enum class Stage { collecting, exchanging, spreading };

Round renumbered(Round round, Stage stage, const Levels& levels, bool has_pieces) {
  for (Part* part : {&round.send, &round.receive}) {
    if (!*part) continue;
    const auto [member, first, count] = *part;
    part->member = stage == Stage::exchanging ? levels.start_of(member) : levels.first + member;
    if (!has_pieces) continue;
    if (stage == Stage::collecting) part->first += levels.first;
    if (stage == Stage::exchanging)
      *part = {part->member, levels.start_of(first), levels.start_of(first + count) - levels.start_of(first)};
    if (stage == Stage::spreading) part->count = levels.starts.back();
  }
  return round;
}

Schedule node_first(Member self, const Method& collecting, const Method& exchanging) {
  const Levels levels(self);
  const bool has_pieces = exchanging.cuts == Cuts::for_each_member;
  for (const Round& round : collecting.schedule(levels.within))
    co_yield renumbered(round, Stage::collecting, levels, has_pieces);
  co_yield {};  // waits for all that a flat method has posted
  if (levels.within.me == 0)
    for (const Round& round : exchanging.schedule(levels.among_nodes))
      co_yield renumbered(round, Stage::exchanging, levels, has_pieces);
  for (const Round& round : broadcast_by_tree.schedule(levels.within))
    co_yield renumbered(round, Stage::spreading, levels, has_pieces);
}

template <const Method& collecting, const Method& exchanging>
std::string cost_of_node_first(const CostSymbols& of) {
  const CostSymbols within{of.words, "(" + of.members + "/nodes)", 1, of.all_ports}, among_nodes{of.words, "nodes"};
  const auto held_by = [&](const std::string& members) {
    return exchanging.cuts == Cuts::for_each_member ? of.words + "*" + members : of.words;
  };
  return fmt::format("{} + {} + {}", collecting.cost(within),
                     exchanging.cost(among_nodes.with_words(held_by(within.members))),
                     broadcast_by_tree.cost(within.with_words(held_by(of.members))));
}

}  // namespace

constexpr Method all_reduce_node_first{
    .name = "node-first",
    .title = "within each node, then recursive doubling",
    .schedule = [](Member self) { return node_first(self, reduce_by_tree, all_reduce_by_doubling); },
    .cost = cost_of_node_first<reduce_by_tree, all_reduce_by_doubling>,
    .condition = Condition::nodes,
    .stand_in = &all_reduce_by_doubling,
};
constexpr Method all_reduce_node_flat{
    .name = "node-flat",
    .title = "flat within each node, then recursive doubling",
    .schedule = [](Member self) { return node_first(self, reduce_flat, all_reduce_by_doubling); },
    .cost = cost_of_node_first<reduce_flat, all_reduce_by_doubling>,
    .needs_commuting = true,
    .condition = Condition::nodes,
    .stand_in = &all_reduce_by_doubling,
};
constexpr Method all_gather_node_first{
    .name = "node-first",
    .title = "within each node, then Bruck's",
    .schedule = [](Member self) { return node_first(self, gather_by_tree, all_gather_by_bruck); },
    .cost = cost_of_node_first<gather_by_tree, all_gather_by_bruck>,
    .cuts = Cuts::for_each_member,
    .condition = Condition::nodes,
    .stand_in = &all_gather_by_bruck,
    .bundles = true,
};

}  // namespace simulator::collectives
