#include "algorithms/grid/line.hpp"

#include <bit>
#include <boost/container/small_vector.hpp>

namespace algorithms {
namespace {

using collectives::Method;
using collectives::Round;
using Blocks = std::vector<Block>;

Blocks split_into_packets(const Worker& self, const Block& block, int count) {
  const Partition words = self.plan().packets_of(block.words(), count);
  Blocks packets;
  for (int packet = 0; packet < count; ++packet)
    packets.push_back(Block::view(packets_of(block.tile(), words.packets(packet))));
  return packets;
}

TilePointer joined(const Blocks& packets) {
  return join_packets(tiles_of(packets, 0, static_cast<int>(packets.size())));
}

Partition pieces_along(const Line& line, const Block& block) {
  return line.self().plan().packets_of(block.tile()->rows.size * block.tile()->cols.size, line.size());
}

/// The usual method for a power of two, and otherwise Bruck's, which takes as few rounds for any size.
const Method& unless_bruck(const Line& line, const Method& usual, const Method& bruck) {
  return std::has_single_bit(static_cast<unsigned>(line.size())) ? usual : bruck;
}

const Method& all_gather_method(const Line& line) {
  return unless_bruck(line, collectives::all_gather_by_doubling, collectives::all_gather_by_bruck);
}

}  // namespace

collectives::Member Line::member(int root) const {
  return {position_, size_, root, self_.variant().packets, self_.variant().all_ports};
}

void Line::follow(const Method& method, std::span<Block> pieces, int root) const {
  struct OpenRound {
    simulator::Processor::Request *sending, *receiving;
    collectives::Part received;
    bool adds;
    Block came;
  };
  boost::container::small_vector<OpenRound, 1> open;
  const auto piece = [&](int number) -> Block& { return pieces[number % pieces.size()]; };
  const auto finish = [&] {
    for (OpenRound& round : open) {
      if (round.sending) self_.processor().wait(round.sending);
      if (round.receiving) round.came = self_.finish_receive(round.receiving);
    }
    for (auto& [sending, receiving, part, adds, came] : open) {
      if (!receiving) continue;
      if (adds)
        self_.add(piece(part.first), came);
      else if (part.count > 1)
        self_.unbundle(std::move(came), pieces, part.first);
      else if (!piece(part.first))
        piece(part.first) = std::move(came);
    }
    open.clear();
  };
  for (const Round& round : method.schedule(member(root))) {
    OpenRound& posted = open.emplace_back(
        OpenRound{nullptr, nullptr, round.receive, round.received != collectives::Received::replaces});
    if (const auto [to, first, count] = round.send; round.send)
      posted.sending = count == 1 ? self_.post_send(rank_at(to), piece(first))
                                  : self_.post_send(rank_at(to), bundled(pieces, first, count));
    if (round.receive) posted.receiving = self_.processor().post_receive(rank_at(round.receive.member));
    if (!round.goes_on) finish();
  }
  finish();
}

Block Line::broadcast(const Block& block, int root) const {
  const Method& method = *self_.variant().broadcast;
  const bool is_root = position_ == root;
  Block own = is_root ? Block::view(block.tile()) : Block();
  if (size_ == 1) return own;
  if (method.is_stream()) {
    std::vector<Rank> members(size_);
    for (int x = 0; x < size_; ++x) members[x] = rank_at(root + x);
    if (!is_root) return self_.hold(self_.processor().pipe(members, {}));
    self_.processor().pipe(members, {block.tile(), block.words()});
  } else if (const int count = method.pieces(member(root)); count == 1) {
    follow(method, {&own, 1}, root);
  } else {
    Blocks packets = is_root ? split_into_packets(self_, block, count) : Blocks(count);
    follow(method, packets, root);
    if (!is_root) return self_.hold_instead(joined(packets), packets);
  }
  return own;
}

Block Line::reduce(Block block, int root) const {
  const Method& method = *self_.variant().broadcast->reduction;
  if (const int count = method.pieces(member(root)); count == 1) {
    follow(method, {&block, 1}, root);
  } else {
    Blocks packets = split_into_packets(self_, block, count);
    follow(method, packets, root);
    block.tile() = joined(packets);
  }
  return position_ == root ? std::move(block) : Block();
}

std::vector<Block> Line::all_gather(Block block) const {
  Blocks blocks(size_);
  blocks[position_] = std::move(block);
  follow(all_gather_method(*this), blocks, 0);
  return blocks;
}

// These two keep all their pieces in one block, so that a round costs the host the same however many it moves.
Block Line::all_gather_pieces(Block piece) const {
  if (size_ == 1) return piece;
  const Partition pieces = pieces_along(*this, piece);
  for (const Round& round : all_gather_method(*this).schedule(member(0))) {
    const auto [to, first, count] = round.send;
    const Block mine = Block::view(
        count == piece.tile()->packets ? piece.tile() : packets_of(piece.tile(), pieces.packets(first, count)));
    std::array halves{std::move(piece), Shift(self_, mine, rank_at(to), rank_at(round.receive.member)).arrival()};
    if (round.receive.first < first) std::swap(halves[0], halves[1]);
    piece = self_.hold_instead(chain_packets(halves[0].tile(), halves[1].tile()), halves);
  }
  return self_.hold_instead(join_packets({piece.tile()}), {&piece, 1});
}

Block Line::reduce_scatter(Block block) const {
  const Method& method =
      unless_bruck(*this, collectives::reduce_scatter_by_halving, collectives::reduce_scatter_by_bruck);
  const Partition pieces = pieces_along(*this, block);
  const auto part = [&](int first, int count) { return packets_of(block.tile(), pieces.packets(first, count)); };
  int held = size_;
  for (const Round& round : method.schedule(member(0))) {
    const auto [from, first, count] = round.receive;
    Block sum = Block::view(part(first, count));
    const Block given = Block::view(part(round.send.first, round.send.count));
    self_.add(sum, Shift(self_, given, rank_at(round.send.member), rank_at(from)).arrival());
    held -= round.send.count;
    if (count < held) sum.tile() = chain_packets(sum.tile(), part(first + count, held - count));
    block = self_.hold_instead(sum.tile(), {&block, 1});
  }
  return block;
}

}  // namespace algorithms
