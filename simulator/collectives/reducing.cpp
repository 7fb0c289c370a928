// The collectives that combine the members' data.
#include <fmt/core.h>

#include "simulator/collectives/rounds.hpp"

namespace simulator::collectives {
namespace {

using enum Received;

Round unless_empty(Round round) {
  round.skips_empty = true;
  return round;
}

Schedule tree_reduce_of(Member self, int pieces) {
  const Subtree tree(self);
  for (int distance = 1; distance < tree.held; distance *= 2)
    co_yield unless_empty(receive({self.ahead(distance), 0, pieces}, is_right_operand));
  if (tree.x > 0) co_yield unless_empty(send({self.ahead(-tree.span), 0, pieces}));
}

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

/// Leaves a power of two of members: each of the first few even ones rests, and the next stands in for it.
struct Folding {
  explicit Folding(const Member& self)
      : size(static_cast<int>(std::bit_floor(static_cast<unsigned>(self.size)))),
        pairs(self.size - size),
        me(self.me < 2 * pairs ? self.me / 2 : self.me - pairs),
        rests(self.me < 2 * pairs && self.me % 2 == 0),
        stands_in(self.me < 2 * pairs && !rests) {}

  /// The first member that `folded` works for, and the one that does the work.
  int first(int folded) const { return folded + std::min(folded, pairs); }
  int worker(int folded) const { return first(folded + 1) - 1; }

  int size, pairs, me;
  bool rests, stands_in;
};

Schedule tree_all_reduce(Member self) {
  for (const Round& round : tree_reduce(self)) co_yield round;
  for (const Round& round : broadcast_by_tree.schedule(self)) co_yield round;
}

Schedule doubling_all_reduce(Member self) {
  const Folding folding(self);
  if (folding.rests) {
    co_yield send({self.me + 1});
    co_yield receive({self.me + 1});
    co_return;
  }
  if (folding.stands_in) co_yield receive({self.me - 1}, is_left_operand);
  for (int distance = 1; distance < folding.size; distance *= 2) {
    const int partner = folding.worker(folding.me ^ distance);
    co_yield {{partner}, {partner}, partner < self.me ? is_left_operand : is_right_operand};
  }
  if (folding.stands_in) co_yield send({self.me - 1});
}

Schedule ring_all_reduce(Member self) {
  for (int round = 1; round < self.size; ++round)
    co_yield {{self.ahead(1), self.ahead(-round)}, {self.ahead(-1), self.ahead(-round - 1)}, is_left_operand};
  for (const Round& round : all_gather_by_ring.schedule(self)) co_yield round;
}

Schedule halving(Member self) {
  const Folding folding(self);
  if (folding.rests) {
    co_yield unless_empty(send({self.me + 1, 0, self.size}));
    co_yield unless_empty(receive({self.me + 1, self.me}));
    co_return;
  }
  if (folding.stands_in) co_yield unless_empty(receive({self.me - 1, 0, self.size}, is_left_operand));
  for (int half = folding.size / 2; half >= 1; half /= 2) {
    const auto pieces_from = [&](int folded) -> Part {
      return {folding.worker(folding.me ^ half), folding.first(folded),
              folding.first(folded + half) - folding.first(folded)};
    };
    const int ours = folding.me & -half;
    co_yield unless_empty({pieces_from(ours ^ half), pieces_from(ours), is_left_operand});
  }
  if (folding.stands_in) co_yield unless_empty(send({self.me - 1, self.me - 1}));
}

// Bruck's all-gather backwards: a member gives away the pieces that it would have got.
Schedule bruck_reduce_scatter(Member self) {
  for (int distance = power_of_two_from(self.size) / 2; distance >= 1; distance /= 2) {
    const int count = std::min(distance, self.size - distance);
    co_yield {
        {self.ahead(distance), self.me + distance, count}, {self.ahead(-distance), self.me, count}, is_left_operand};
  }
}

Schedule reduce_then_scatter(Member self) {
  for (const Round& round : tree_reduce_of(self, self.size)) co_yield round;
  for (const Round& round : scatter_flat.schedule(self)) co_yield round;
}

Schedule flat_scan(Member self) {
  for (int from = 0; from < self.me; ++from)
    co_yield {.receive = {from, 1}, .received = from == 0 ? replaces : is_right_operand, .goes_on = true};
  for (int to = self.me + 1; to < self.size; ++to) co_yield {.send = {to}, .goes_on = true};
}

std::string message_and_sum(const std::string& words) { return "(t_s + (t_w + t_flop)*" + words + ")"; }
std::string cost_of_tree(const CostSymbols& of) { return of.rounds() + "*" + message_and_sum(of.words); }
std::string cost_of_halving(const CostSymbols& of) {
  return fmt::format("({}*t_s + (t_w + t_flop)*{}*(1 - 1/{}))", of.rounds(), of.words, of.members);
}
std::string cost_of_flat_reduce(const CostSymbols& of) {
  if (!of.all_ports) return of.others() + "*" + message_and_sum(of.words);
  return fmt::format("{} + {}*{}*t_flop", message_of(of.words), of.others(), of.words);
}
std::string cost_of_ring_reduce(const CostSymbols& of) {
  return fmt::format("({} - 2 + packets)*{}", of.members, message_and_sum(of.words + "/packets"));
}
std::string cost_of_tree_all_reduce(const CostSymbols& of) {
  return cost_of_tree(of) + " + " + broadcast_by_tree.cost(of);
}
std::string cost_of_ring_all_reduce(const CostSymbols& of) {
  return fmt::format("{}*{} + {}", of.others(), message_and_sum(of.words + "/" + of.members),
                     all_gather_by_ring.cost(of));
}
std::string cost_of_reduce_then_scatter(const CostSymbols& of) {
  return cost_of_tree(of) + " + " +
         scatter_flat.cost({of.words + "/" + of.members, of.members, of.count, of.all_ports});
}
std::string cost_of_flat_scan(const CostSymbols& of) {
  return fmt::format("{} + ({} - 2)*{}*t_flop", scatter_flat.cost(of), of.members, of.words);
}

using enum Cuts;
constexpr bool out_of_order = true;
constexpr Method all_reduce_by_doubling{"doubling", "recursive doubling", doubling_all_reduce, cost_of_tree};
constexpr Method all_reduce_by_ring{"ring",          "ring",      ring_all_reduce, cost_of_ring_all_reduce,
                                    for_each_member, out_of_order};

}  // namespace

constexpr Method reduce_by_tree{"tree", "binomial tree", tree_reduce, cost_of_tree, nothing, out_of_order};
constexpr Method reduce_in_order{"tree", "binomial tree", tree_reduce_in_order, cost_of_tree};
constexpr Method reduce_flat{"flat", "flat", flat_reduce, cost_of_flat_reduce, nothing, out_of_order};
constexpr Method reduce_by_ring{"ring", "ring", ring_reduce, cost_of_ring_reduce, into_packets, out_of_order};
constexpr Method all_reduce_by_tree{"tree", "binomial reduce, then broadcast", tree_all_reduce,
                                    cost_of_tree_all_reduce};
constexpr Method reduce_scatter_by_halving{"halving",       "recursive halving", halving,
                                           cost_of_halving, for_each_member,     out_of_order};
constexpr Method reduce_scatter_by_bruck{"bruck",         "Bruck's",       bruck_reduce_scatter,
                                         cost_of_halving, for_each_member, out_of_order};
constexpr Method reduce_scatter_in_order{"tree", "binomial reduce, then flat scatter", reduce_then_scatter,
                                         cost_of_reduce_then_scatter, for_each_member};
constexpr Method scan_flat{"flat", "flat", flat_scan, cost_of_flat_scan};

constexpr std::array<const Method*, 3> all_reduces{&all_reduce_by_tree, &all_reduce_by_doubling, &all_reduce_by_ring};
constexpr std::array<std::string_view, 3> all_reduce_names = names_of(all_reduces);

}  // namespace simulator::collectives
