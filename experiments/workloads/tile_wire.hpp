#pragma once

#include <algorithm>

#include "algorithms/grid/footprint.hpp"

namespace experiments {

/// SMPI counts a message's bytes in an int. This leaves a twentieth for the headers of tiles.
constexpr double most_message_words = 250e6;

inline simulator::WireFormat tile_wire(double longest) {
  return {static_cast<int>(std::min(longest, 1.05 * most_message_words)), [](std::span<const double> numbers) {
            const algorithms::TilePointer tile = algorithms::Tile::read(numbers);
            return simulator::Payload{tile, tile->words};
          }};
}

inline simulator::WireFormat tile_wire(const algorithms::Plan& plan, bool arithmetic) {
  const auto [words, tiles] = longest_message(plan);
  return tile_wire(tiles * algorithms::Tile::header_size + (arithmetic ? words : 0));
}

}  // namespace experiments
