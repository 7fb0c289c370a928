#include "algorithms/grid/program.hpp"

#include "algorithms/grid/line.hpp"

namespace algorithms {
namespace {

int inputs_of(const Plan& plan, Rank rank) {
  const Share share = share_of(plan, rank);
  return (share.a ? 1 : 0) + (share.b ? 1 : 0);
}

// One message for each block, in order of rank.
void scatter_flat(Worker& self, std::vector<Block>& blocks) {
  const Plan& plan = self.plan();
  if (self.rank() == 0) {
    std::size_t next = inputs_of(plan, 0);
    for (Rank rank = 1; rank < plan.processors(); ++rank)
      for (int block = inputs_of(plan, rank); block > 0; --block) self.send(rank, blocks[next++]);
    blocks.resize(inputs_of(plan, 0));
  } else {
    for (int block = inputs_of(plan, self.rank()); block > 0; --block) blocks.push_back(self.receive(0));
  }
}

void gather_flat(Worker& self, std::vector<Block>& blocks) {
  if (self.rank() == 0) {
    for (Rank rank = 1; rank < self.plan().processors(); ++rank)
      if (share_of(self.plan(), rank).c) blocks.push_back(self.receive(rank));
  } else {
    for (const Block& block : blocks) self.send(0, block);
    blocks.clear();
  }
}

/// Follows a scatter or a gather among the processors that have a share of the matrix. `blocks` are this one's own, and
/// then those of the next owners. Gives false if it is no owner.
bool move_among_owners(Worker& self, const collectives::Method& method, char matrix, std::vector<Block>& blocks) {
  const std::vector<Rank>& owners = (*self.plan().owners)[matrix - 'A'];
  const auto own = std::ranges::lower_bound(owners, self.rank());
  if (own == owners.end() || *own != self.rank()) return false;
  const auto x = static_cast<int>(own - owners.begin());
  for (const collectives::Round& round : method.schedule({x, static_cast<int>(owners.size())})) {
    const auto [other, first, count] = round.send ? round.send : round.receive;
    if (round.send) self.send(owners[other], bundled(blocks, first - x, count));
    blocks.resize(first - x + (round.send ? 0 : count));
    if (round.receive) self.unbundle(self.receive(owners[other]), blocks, first - x);
  }
  return true;
}

// A goes first, and then B.
void scatter_by_tree(Worker& self, std::vector<Block>& blocks) {
  std::array<std::vector<Block>, 2> inputs;
  for (Block& block : blocks) inputs[block.matrix() == "A" ? 0 : 1].push_back(std::move(block));
  blocks.clear();
  for (const char matrix : {'A', 'B'}) {
    std::vector<Block>& held = inputs[matrix - 'A'];
    if (move_among_owners(self, collectives::scatter_by_tree, matrix, held)) blocks.push_back(std::move(held[0]));
  }
}

void gather_by_tree(Worker& self, std::vector<Block>& blocks) {
  move_among_owners(self, collectives::gather_by_tree, 'C', blocks);
}

}  // namespace

void scatter_inputs(Worker& self, std::vector<Block>& blocks) {
  self.phase("scatter");
  (self.variant().distributes_by_tree ? scatter_by_tree : scatter_flat)(self, blocks);
  self.processor().barrier();
}

void gather_product(Worker& self, std::vector<Block>& blocks) {
  self.processor().barrier();
  self.phase("gather");
  (self.variant().distributes_by_tree ? gather_by_tree : gather_flat)(self, blocks);
}

}  // namespace algorithms
