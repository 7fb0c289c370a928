// The reductions to a root and to all, and the scans.
#include "simulator/collectives/rounds.hpp"

namespace simulator::collectives {
namespace {

using enum Received;

Schedule tree_reduce(Member self) { return tree_reduce_of(self, 1); }

// Only a tree whose root is member 0 combines the members in order.
Schedule tree_reduce_in_order(Member self) {
  for (const Round& round : tree_reduce({self.me, self.size})) co_yield round;
  if (self.root > 0 && self.me == 0) co_yield unless_empty(send({self.root}));
  if (self.root > 0 && self.me == self.root) co_yield unless_empty(receive({0}));
}

Schedule flat_reduce(Member self) {
  if (self.me != self.root) co_yield send({self.root});
  for (int x = self.size - 1; self.me == self.root && x >= 1; --x)
    co_yield {.receive = {self.ahead(x)}, .received = is_right_operand, .goes_on = self.at_once};
}

Schedule ring_reduce(Member self) {
  const int x = self.from_root();
  for (int packet = 0; packet <= self.packets; ++packet)
    co_yield {packet > 0 && x > 0 ? Part{self.ahead(-1), packet - 1} : Part{},
              packet < self.packets && x + 1 < self.size ? Part{self.ahead(1), packet} : Part{}, is_right_operand};
}

Schedule doubling_all_reduce(Member self) {
  const Folding folding(self);
  if (folding.rests) {
    co_yield send({folding.mate});
    co_yield receive({folding.mate});
    co_return;
  }
  if (folding.stands_in) co_yield receive({folding.mate}, is_left_operand);
  for (int distance = 1; distance < folding.size; distance *= 2) {
    const int partner = folding.worker(folding.me ^ distance);
    co_yield {{partner}, {partner}, partner < self.me ? is_left_operand : is_right_operand};
  }
  if (folding.stands_in) co_yield send({folding.mate});
}

// Partners halve the data, the nearest first, which keeps the members in order. Then the halves go back together.
template <bool to_all>
Schedule rabenseifner(Member self) {
  const Folding folding(self, to_all ? -1 : self.root);
  const Part whole{folding.mate, 0, folding.size};
  if (folding.rests) {
    co_yield send(whole);
    if (to_all) co_yield receive(whole);
    co_return;
  }
  if (folding.stands_in) co_yield receive(whole, folding.mate < self.me ? is_left_operand : is_right_operand);
  int first = 0, count = folding.size;
  for (int distance = 1; distance < folding.size; distance *= 2) {
    const int partner = folding.worker(folding.me ^ distance);
    count /= 2;
    if (partner < self.me) first += count;
    co_yield {{partner, first ^ count, count},
              {partner, first, count},
              partner < self.me ? is_left_operand : is_right_operand};
  }
  for (int distance = folding.size / 2; distance >= 1; distance /= 2, first &= ~count, count *= 2) {
    const int partner = folding.worker(folding.me ^ distance);
    const Part ours{partner, first, count}, theirs{partner, first ^ count, count};
    if (!to_all && ((folding.me ^ folding.place_of(self.root)) & distance) != 0) {
      co_yield send(ours);
      co_return;
    }
    co_yield {to_all ? ours : Part{}, theirs};
  }
  if (to_all && folding.stands_in) co_yield send(whole);
}

template <const Method& first, const Method& second>
Schedule one_after_the_other(Member self) {
  for (const Round& round : first.schedule(self)) co_yield round;
  for (const Round& round : second.schedule(self)) co_yield round;
}

/// A scan's message from earlier members. Those that come later are from further back.
Round from_earlier(const Member& self, int distance) {
  if (distance > self.me) return {};
  return receive({self.me - distance, self.is_exclusive ? 1 : 0},
                 self.is_exclusive && distance == 1 ? replaces : is_left_operand);
}

Schedule doubling_scan(Member self) {
  for (int distance = 1; distance < self.size; distance *= 2) {
    Round round = from_earlier(self, distance);
    if (self.me + distance < self.size) round.send = {self.me + distance};
    round.also_precedes_first = self.is_exclusive && self.me + 2 * distance < self.size;
    if (round.send || round.receive) co_yield round;
  }
}

Schedule flat_scan(Member self) {
  for (int distance = 1; distance <= self.me; ++distance) {
    Round round = from_earlier(self, distance);
    round.goes_on = true;
    co_yield round;
  }
  for (int to = self.me + 1; to < self.size; ++to) co_yield {.send = {to}, .goes_on = true};
}

std::string cost_of_flat_reduce(const CostSymbols& of) {
  if (!of.all_ports) return of.others() + "*" + message_and_sum(of.words);
  return fmt::format("{} + {}*{}*t_flop", message_of(of.words), of.others(), of.words);
}

std::string cost_of_ring_reduce(const CostSymbols& of) {
  return fmt::format("({} - 2 + packets)*{}", of.members, message_and_sum(of.words + "/packets"));
}

/// The two logarithms differ by 1 if some members rest, and their data then travels there, and perhaps back.
std::string cost_of_folding(const CostSymbols& of, bool and_back) {
  return fmt::format("({} - floor(log2({})))*{}", of.rounds(), of.members,
                     and_back ? "(2*t_s + (2*t_w + t_flop)*" + of.words + ")" : message_and_sum(of.words));
}

std::string cost_of_doubling_all_reduce(const CostSymbols& of) {
  return fmt::format("floor(log2({}))*{} + {}", of.members, message_and_sum(of.words), cost_of_folding(of, true));
}

template <bool to_all>
std::string cost_of_rabenseifner(const CostSymbols& of) {
  return fmt::format("2*floor(log2({0}))*t_s + (2*t_w + t_flop)*{1}*(1 - 1/2^floor(log2({0}))) + {2}", of.members,
                     of.words, cost_of_folding(of, to_all));
}

template <const Method& reduce_scatter, const Method& all_gather>
constexpr Method in_pieces(std::string_view name, std::string_view title, Condition condition = Condition::none,
                           const Method* stand_in = nullptr) {
  return {
      .name = name,
      .title = title,
      .schedule = one_after_the_other<reduce_scatter, all_gather>,
      .cost =
          [](const CostSymbols& of) {
            return reduce_scatter.cost(of.of_a_piece()) + " + " + all_gather.cost(of.of_a_piece());
          },
      .cuts = Cuts::for_each_member,
      .needs_commuting = true,
      .condition = condition,
      .stand_in = stand_in,
  };
}

constexpr Method reduce_by_rabenseifner{"rabenseifner", "Rabenseifner's", rabenseifner<false>,
                                        cost_of_rabenseifner<false>, Cuts::for_a_power_of_two};
constexpr Method all_reduce_by_rabenseifner{"rabenseifner", "Rabenseifner's", rabenseifner<true>,
                                            cost_of_rabenseifner<true>, Cuts::for_a_power_of_two};
constexpr Method all_reduce_by_ring = in_pieces<reduce_scatter_by_ring, all_gather_by_ring>("ring", "ring");
constexpr Method all_reduce_two_way = in_pieces<reduce_scatter_two_way, all_gather_two_way>("two-way", "two-way ring");
constexpr Method all_reduce_on_all_axes = in_pieces<reduce_scatter_on_all_axes, all_gather_on_all_axes>(
    "all-axes", "all axes at once", Condition::torus, &all_reduce_two_way);
constexpr Method scan_by_doubling{"doubling", "recursive doubling", doubling_scan, cost_of_tree_of_sums};
constexpr Method scan_flat{"flat", "flat", flat_scan, cost_of_flat_reduce};

constexpr std::array reduce_list{&reduce_by_tree, &reduce_flat, &reduce_by_ring, &reduce_by_rabenseifner};
constexpr std::array all_reduce_list{&all_reduce_by_tree,         &all_reduce_by_doubling, &all_reduce_by_ring,
                                     &all_reduce_by_rabenseifner, &all_reduce_two_way,     &all_reduce_on_all_axes,
                                     &all_reduce_node_first,      &all_reduce_node_flat};
constexpr std::array scan_list{&scan_by_doubling, &scan_flat};

}  // namespace

Schedule tree_reduce_of(Member self, int pieces) {
  const Subtree tree(self);
  for (int distance = 1; distance < tree.held; distance *= 2)
    co_yield unless_empty(receive({self.ahead(distance), 0, pieces}, is_right_operand));
  if (tree.x > 0) co_yield unless_empty(send({self.ahead(-tree.span), 0, pieces}));
}

constexpr bool out_of_order = true;
constexpr Method reduce_by_tree{"tree",        "binomial tree", tree_reduce, cost_of_tree_of_sums,
                                Cuts::nothing, out_of_order};
constexpr Method reduce_in_order{"tree", "binomial tree", tree_reduce_in_order, cost_of_tree_of_sums};
constexpr Method reduce_flat{"flat", "flat", flat_reduce, cost_of_flat_reduce, Cuts::nothing, out_of_order};
constexpr Method reduce_by_ring{"ring", "ring", ring_reduce, cost_of_ring_reduce, Cuts::into_packets, out_of_order};
constexpr Method all_reduce_by_doubling{"doubling", "recursive doubling", doubling_all_reduce,
                                        cost_of_doubling_all_reduce};
constexpr Method all_reduce_by_tree{
    "tree", "binomial reduce, then broadcast", one_after_the_other<reduce_by_tree, broadcast_by_tree>,
    [](const CostSymbols& of) { return cost_of_tree_of_sums(of) + " + " + broadcast_by_tree.cost(of); }};

constexpr Methods reduces = reduce_list, all_reduces = all_reduce_list, scans = scan_list;

}  // namespace simulator::collectives
