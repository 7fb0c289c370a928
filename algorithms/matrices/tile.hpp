#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "algorithms/matrices/semiring.hpp"
#include "algorithms/matrices/values.hpp"
#include "simulator/api/processor.hpp"

namespace algorithms {

/// A run of rows or columns. These are whole numbers, except in the idealised run that has even blocks at any size.
struct Extent {
  double begin = 0, size = 0;

  double end() const { return begin + size; }
  /// What it has in common with another. The size is not positive if that is nothing.
  Extent within(Extent other) const {
    const double first = std::max(begin, other.begin);
    return {first, std::min(end(), other.end()) - first};
  }
};

/// Which block of which matrix, such as A(2,3).
struct BlockName {
  /// As `col`: the whole row of blocks, written A(2,:).
  static constexpr int all = -1;

  char matrix = 'C';
  int row = 0, col = 0;
};

/// Some successive packets of a rectangle, whose words are read row by row. After the last comes the first again.
struct Packets {
  int first = 0, count = 1, in_all = 1;
  Extent words;
};

struct Tile;
using TilePointer = std::shared_ptr<const Tile>;

/// What processors hold and send: a rectangle of a matrix, packets of one, or a bundle of these.
/// Without arithmetic it has no values, and is otherwise the same.
struct Tile final : simulator::Buffer {
  /// Of the rectangle, the packet or the whole bundle.
  double words = 0;
  Extent rows, cols;
  BlockName name;
  /// Unless it is the whole rectangle: it has so many packets from this one on, which begin at that word.
  int packet = -1, packets = 1, packets_in_all = 1;
  double first_word = 0;
  /// Of C: how many terms of the inner dimension have been added up in it.
  double summed = 0;
  std::shared_ptr<Values> values;
  std::vector<TilePointer> parts;

  /// Such as `A(2,3)`, or `A(2,3)#1` for a packet and `A(2,3)#1-2` for two.
  std::string label() const override;

  void write(std::vector<double>& out) const override;
  /// Takes what `write` wrote off the front of `in`.
  static TilePointer read(std::span<const double>& in);
  /// How many numbers `write` adds to a tile's values.
  static constexpr int header_size = 15;
};

/// Elements beyond the edge of `source`, or all of them without one, are the semiring's zero.
TilePointer cut_tile(BlockName name, Extent rows, Extent cols, const MatrixSource* source, const Semiring* semiring,
                     const std::optional<Packets>& only = {});
TilePointer sub_tile(const TilePointer& tile, Extent rows, Extent cols);
/// From the whole rectangle, or from packets that include these.
TilePointer packets_of(const TilePointer& tile, const Packets& wanted);
/// The packets of `first`, and then those of `second`, which follow them.
TilePointer chain_packets(const TilePointer& first, const TilePointer& second);
/// The rectangle, from all its packets in order, beginning with any.
TilePointer join_packets(const std::vector<TilePointer>& packets);
/// Parts that lie side by side can be multiplied as the rectangle `rows`×`cols` that they make up.
TilePointer bundle_of(std::vector<TilePointer> parts, Extent rows = {}, Extent cols = {});

/// These replace `c`, and reuse its storage when nobody else can see it. Shapes that do not fit are a RunFailure.
void multiply_add(TilePointer& c, const TilePointer& a, const TilePointer& b, const Semiring& semiring);
void add(TilePointer& c, const Tile& x, const Semiring& semiring);

/// The tile's elements that lie inside `matrix`.
void copy_into(Matrix& matrix, const Tile& tile);

}  // namespace algorithms
