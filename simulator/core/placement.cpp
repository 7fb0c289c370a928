#include "simulator/core/placement.hpp"

#include <utility>

namespace simulator {

collectives::Member Placement::member(const collectives::Method& method, int me, int root, int packets) {
  const auto size = static_cast<int>(ranks_.size());
  collectives::Member member{.me = me, .size = size, .root = root, .packets = packets, .at_once = true};
  if (method.condition == collectives::Condition::torus) {
    if (!std::exchange(has_sought_torus_, true)) {
      std::vector<std::vector<int>> coordinates;
      for (const platforms::Rank rank : ranks_) coordinates.push_back(machine_.coordinates(rank));
      torus_ = collectives::Torus::filled_by(coordinates);
    }
    member.torus = torus_ ? &*torus_ : nullptr;
  } else if (method.condition == collectives::Condition::nodes) {
    if (node_starts_.empty())
      for (int at = 0; at <= size; ++at)
        if (at == 0 || at == size || machine_.node_of(ranks_[at]) != machine_.node_of(ranks_[at - 1]))
          node_starts_.push_back(at);
    member.node_starts = node_starts_;
  }
  return member;
}

platforms::WordFloor floor_in(const platforms::Machine& machine, const collectives::Method& method,
                              const collectives::Member& member, double words, std::span<const collectives::Part> parts,
                              bool reduces) {
  int pieces = 0;
  for (const collectives::Part& part : parts) pieces += part.count;
  return machine.collective_floor(words * method.pieces(member) / pieces, method.passes_data_on(), reduces);
}

}  // namespace simulator
