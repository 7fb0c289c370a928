// The all-to-alls. A piece that leaves makes room for one that comes, under the same number.
#include "simulator/collectives/rounds.hpp"

namespace simulator::collectives {
namespace {

template <bool at_once>
Schedule shifts(Member self) {
  for (int distance = 1; distance < self.size; ++distance)
    co_yield {
        .send = {self.ahead(distance), distance}, .receive = {self.ahead(-distance), distance}, .goes_on = at_once};
}

Schedule pairs(Member self) {
  for (int bits = 1; bits < self.size; ++bits) co_yield {{self.me ^ bits, bits}, {self.me ^ bits, bits}};
}

// A piece travels once for each bit of its number, along with all others that have that bit.
template <bool pairs_by_bits>
Schedule bit_by_bit(Member self) {
  for (int bit = 1; bit < self.size; bit *= 2) {
    const int to = pairs_by_bits ? self.me ^ bit : self.ahead(bit), from = pairs_by_bits ? to : self.ahead(-bit);
    if (self.needs_only_sizes) {
      const int count = self.size / (2 * bit) * bit + std::max(0, self.size % (2 * bit) - bit);
      co_yield {.send = {to, 0, count}, .receive = {from, 0, count}};
      continue;
    }
    for (int first = bit; first < self.size; first += 2 * bit) {
      const int count = std::min(bit, self.size - first);
      co_yield {.send = {to, first, count}, .receive = {from, first, count}, .joins_next = first + 2 * bit < self.size};
    }
  }
}

std::string cost_of_bit_by_bit(const CostSymbols& of) {
  return fmt::format("log2({})*{}", of.members, message_of(of.words + "*" + of.members + "/2"));
}

constexpr Method all_to_all_by_bruck{
    .name = "bruck",
    .title = "Bruck's",
    .schedule = bit_by_bit<false>,
    .cost = cost_of_bit_by_bit,
    .cuts = Cuts::for_each_member,
    .condition = Condition::power_of_two,
    .bundles = true,
};
constexpr Method all_to_all_on_hypercube{
    .name = "hypercube",
    .title = "hypercube, a dimension at a time",
    .schedule = bit_by_bit<true>,
    .cost = cost_of_bit_by_bit,
    .cuts = Cuts::for_each_member,
    .condition = Condition::power_of_two,
    .stand_in = &all_to_all_by_bruck,
    .bundles = true,
    .pairs_by_bits = true,
};
constexpr Method all_to_all_flat{"flat", "flat", shifts<true>, cost_of_flat, Cuts::for_each_member};

constexpr std::array all_to_all_list{&all_to_all_by_shifts, &all_to_all_by_bruck, &all_to_all_on_hypercube,
                                     &all_to_all_flat};

}  // namespace

constexpr Method all_to_all_by_shifts{"pairwise", "p − 1 shifts", shifts<false>, cost_of_each_in_turn,
                                      Cuts::for_each_member};
constexpr Method all_to_all_in_pairs{
    .name = "pairwise",
    .title = "p − 1 exchanges",
    .schedule = pairs,
    .cost = cost_of_each_in_turn,
    .cuts = Cuts::for_each_member,
    .condition = Condition::power_of_two,
    .stand_in = &all_to_all_by_shifts,
    .pairs_by_bits = true,
};

constexpr Methods all_to_alls = all_to_all_list;

}  // namespace simulator::collectives
