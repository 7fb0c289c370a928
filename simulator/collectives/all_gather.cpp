// The all-gathers, and the reduce-scatters, most of which are an all-gather backwards.
#include "simulator/collectives/rounds.hpp"
#include "simulator/collectives/torus.hpp"

namespace simulator::collectives {
namespace {

enum class Way { gathering, reducing };

/// The number of the round that comes at this turn, both from 1.
template <Way way>
int round_at(int turn, int rounds) {
  return way == Way::gathering ? turn : rounds + 1 - turn;
}

/// Backwards, a member gives away the pieces that it would have got, and adds to those that it would have sent.
template <Way way>
Round going(Round round) {
  if (way == Way::gathering) return round;
  std::swap(round.send, round.receive);
  round.received = Received::is_left_operand;
  return round;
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

Schedule halving(Member self) {
  const Folding folding(self);
  if (folding.rests) {
    co_yield unless_empty(send({folding.mate, 0, self.size}));
    co_yield unless_empty(receive({folding.mate, self.me}));
    co_return;
  }
  if (folding.stands_in) co_yield unless_empty(receive({folding.mate, 0, self.size}, Received::is_left_operand));
  for (int half = folding.size / 2; half >= 1; half /= 2) {
    const auto pieces_from = [&](int folded) -> Part {
      return {folding.worker(folding.me ^ half), folding.first(folded),
              folding.first(folded + half) - folding.first(folded)};
    };
    const int ours = folding.me & -half;
    co_yield unless_empty({pieces_from(ours ^ half), pieces_from(ours), Received::is_left_operand});
  }
  if (folding.stands_in) co_yield unless_empty(send({folding.mate, folding.mate}));
}

template <Way way>
Schedule bruck(Member self) {
  const int rounds = std::countr_zero(static_cast<unsigned>(power_of_two_from(self.size)));
  for (int turn = 1; turn <= rounds; ++turn) {
    const int distance = 1 << (round_at<way>(turn, rounds) - 1), count = std::min(distance, self.size - distance);
    co_yield going<way>({{self.ahead(-distance), self.me, count}, {self.ahead(distance), self.me + distance, count}});
  }
}

Schedule ring_all_gather(Member self) {
  for (int piece = self.from_root() + self.size, round = 1; round < self.size; ++round, --piece)
    co_yield {{self.ahead(1), piece}, {self.ahead(-1), piece - 1}};
}

Schedule ring_reduce_scatter(Member self) {
  for (int round = 1; round < self.size; ++round)
    co_yield {{self.ahead(1), self.ahead(-round)}, {self.ahead(-1), self.ahead(-round - 1)}, Received::is_left_operand};
}

Schedule pairwise_all_gather(Member self) {
  for (int distance = 1; distance < self.size; ++distance)
    co_yield {{self.ahead(distance), self.me}, {self.ahead(-distance), self.ahead(-distance)}};
}

// Each piece goes half way round in both directions. The member straight opposite gets it from one side only.
template <Way way>
Schedule two_way(Member self) {
  for (int turn = 1; turn <= self.size / 2; ++turn) {
    const int far = round_at<way>(turn, self.size / 2);
    const bool goes_both_ways = 2 * far < self.size;
    co_yield going<way>({.send = {self.ahead(1), self.ahead(1 - far)},
                         .receive = {self.ahead(-1), self.ahead(-far)},
                         .goes_on = goes_both_ways});
    if (goes_both_ways) co_yield going<way>({{self.ahead(-1), self.ahead(far - 1)}, {self.ahead(1), self.ahead(far)}});
  }
}

// Breadth first: round r brings the pieces of the members r hops away, in one message over each link.
template <Way way>
Schedule all_axes(Member self) {
  const Torus& torus = *self.torus;
  for (int turn = 1; turn <= torus.diameter(); ++turn)
    for (int link = 0; link < torus.links(); ++link) {
      const int from = torus.moved(self.me, torus.step(link)), to = torus.moved(self.me, torus.step(link), -1);
      const auto& shares = torus.shares(round_at<way>(turn, torus.diameter()), link);
      for (const Torus::Share& share : shares)
        co_yield going<way>(
            {.send = {to, torus.moved(to, share.offset) * torus.links() + share.first, share.count},
             .receive = {from, torus.moved(self.me, share.offset) * torus.links() + share.first, share.count},
             .goes_on = link + 1 < torus.links(),
             .joins_next = &share != &shares.back()});
    }
}

Schedule reduce_then_scatter(Member self) {
  for (const Round& round : tree_reduce_of(self, self.size)) co_yield round;
  for (const Round& round : scatter_flat.schedule(self)) co_yield round;
}

std::string cost_of_halving(const CostSymbols& of) {
  return fmt::format("({}*t_s + {}*(t_w + t_flop)*{})", of.rounds(), of.others(), of.words);
}
std::string cost_of_two_way(const CostSymbols& of) {
  return of.all_ports ? fmt::format("floor({}/2)*{}", of.members, message_of(of.words)) : cost_of_each_in_turn(of);
}
std::string cost_of_all_axes(const CostSymbols& of) {
  if (of.all_ports) return fmt::format("(diameter*t_s + {}*t_w*{}/links)", of.others(), of.words);
  return fmt::format("(diameter*links*t_s + {}*t_w*{})", of.others(), of.words);
}
template <std::string (*moving)(const CostSymbols&)>
std::string with_sums(const CostSymbols& of) {
  return fmt::format("({} + {}*{}*t_flop)", moving(of), of.others(), of.words);
}
std::string cost_of_reduce_then_scatter(const CostSymbols& of) {
  return cost_of_tree_of_sums(of.with_words(of.members + "*" + of.words)) + " + " + cost_of_flat(of);
}

constexpr std::array all_gather_list{&all_gather_by_doubling, &all_gather_by_ring, &all_gather_by_bruck,
                                     &all_gather_pairwise,    &all_gather_two_way, &all_gather_on_all_axes,
                                     &all_gather_node_first};
constexpr std::array reduce_scatter_list{&reduce_scatter_by_halving, &reduce_scatter_by_ring,
                                         &reduce_scatter_by_bruck,   &reduce_scatter_in_order,
                                         &reduce_scatter_two_way,    &reduce_scatter_on_all_axes};

}  // namespace

constexpr Method all_gather_by_doubling{
    .name = "doubling",
    .title = "recursive doubling",
    .schedule = doubling_all_gather,
    .cost = cost_of_tree_of_pieces,
    .cuts = Cuts::for_each_member,
    .condition = Condition::power_of_two,
    .bundles = true,
};
constexpr Method all_gather_by_bruck{
    .name = "bruck",
    .title = "Bruck's",
    .schedule = bruck<Way::gathering>,
    .cost = cost_of_tree_of_pieces,
    .cuts = Cuts::for_each_member,
    .bundles = true,
};
constexpr Method all_gather_by_ring{"ring", "ring", ring_all_gather, cost_of_each_in_turn, Cuts::for_each_member};
constexpr Method all_gather_pairwise{"pairwise", "p − 1 shifts", pairwise_all_gather, cost_of_each_in_turn,
                                     Cuts::for_each_member};
constexpr Method all_gather_two_way{"two-way", "two-way ring", two_way<Way::gathering>, cost_of_two_way,
                                    Cuts::for_each_member};
constexpr Method all_gather_on_all_axes{
    .name = "all-axes",
    .title = "all axes at once",
    .schedule = all_axes<Way::gathering>,
    .cost = cost_of_all_axes,
    .cuts = Cuts::for_each_member,
    .condition = Condition::torus,
    .stand_in = &all_gather_two_way,
    .bundles = true,
};

constexpr Method reduce_scatter_by_halving{
    .name = "halving",
    .title = "recursive halving",
    .schedule = halving,
    .cost = cost_of_halving,
    .cuts = Cuts::for_each_member,
    .needs_commuting = true,
    .condition = Condition::power_of_two,
    .bundles = true,
};
constexpr Method reduce_scatter_by_bruck{
    .name = "bruck",
    .title = "Bruck's",
    .schedule = bruck<Way::reducing>,
    .cost = cost_of_halving,
    .cuts = Cuts::for_each_member,
    .needs_commuting = true,
    .bundles = true,
};
constexpr Method reduce_scatter_by_ring{
    .name = "ring",
    .title = "ring",
    .schedule = ring_reduce_scatter,
    .cost = [](const CostSymbols& of) { return of.others() + "*" + message_and_sum(of.words); },
    .cuts = Cuts::for_each_member,
    .needs_commuting = true,
};
constexpr Method reduce_scatter_in_order{
    .name = "tree",
    .title = "binomial reduce, then flat scatter",
    .schedule = reduce_then_scatter,
    .cost = cost_of_reduce_then_scatter,
    .cuts = Cuts::for_each_member,
    .bundles = true,
};
constexpr Method reduce_scatter_two_way{
    .name = "two-way",
    .title = "two-way ring",
    .schedule = two_way<Way::reducing>,
    .cost = with_sums<cost_of_two_way>,
    .cuts = Cuts::for_each_member,
    .needs_commuting = true,
};
constexpr Method reduce_scatter_on_all_axes{
    .name = "all-axes",
    .title = "all axes at once",
    .schedule = all_axes<Way::reducing>,
    .cost = with_sums<cost_of_all_axes>,
    .cuts = Cuts::for_each_member,
    .needs_commuting = true,
    .condition = Condition::torus,
    .stand_in = &reduce_scatter_two_way,
    .bundles = true,
};

constexpr Methods all_gathers = all_gather_list, reduce_scatters = reduce_scatter_list;

}  // namespace simulator::collectives
