#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "algorithms/matrices/tile.hpp"

namespace algorithms {

class Block;

/// What one processor holds.
struct Memory {
  double words = 0, peak_words = 0;
  /// Kept only while the run is being drawn.
  std::vector<const Block*>* blocks = nullptr;

  [[gnu::noinline]] void enrol(const Block* block) const { blocks->push_back(block); }
  [[gnu::noinline]] void withdraw(const Block* block) const { std::erase(*blocks, block); }
};

/// A tile in a processor's memory, or nothing. Its words count against that memory for as long as it lives.
class Block {
 public:
  Block() = default;
  Block(TilePointer tile, Memory& memory) : tile_(std::move(tile)), memory_(&memory), words_(tile_->words) {
    memory.peak_words = std::max(memory.peak_words, memory.words += words_);
    enrol();
  }
  /// A look at words that another block already holds.
  static Block view(TilePointer tile) {
    Block block;
    block.tile_ = std::move(tile);
    return block;
  }

  Block(Block&& other) noexcept { *this = std::move(other); }
  Block& operator=(Block&& other) noexcept {
    if (this == &other) return *this;
    release();
    other.withdraw();
    tile_ = std::move(other.tile_);
    memory_ = std::exchange(other.memory_, nullptr);
    words_ = other.words_;
    enrol();
    return *this;
  }
  ~Block() { release(); }

  explicit operator bool() const { return tile_ != nullptr; }
  const TilePointer& tile() const { return tile_; }
  TilePointer& tile() { return tile_; }
  double words() const { return tile_->words; }

  /// "A", "B" or "C".
  std::string_view matrix() const { return std::string_view("ABC").substr(tile_->name.matrix - 'A', 1); }
  Extent rows() const { return tile_->rows; }

  /// Views of a run of the matrix's rows or columns.
  Block rows(Extent rows) const { return view(sub_tile(tile_, rows, tile_->cols)); }
  Block cols(Extent cols) const { return view(sub_tile(tile_, tile_->rows, cols)); }

 private:
  void enrol() {
    if (memory_ && memory_->blocks) memory_->enrol(this);
  }
  void withdraw() {
    if (memory_ && memory_->blocks) memory_->withdraw(this);
  }
  void release() {
    withdraw();
    if (memory_) memory_->words -= words_;
  }

  TilePointer tile_;
  Memory* memory_ = nullptr;
  double words_ = 0;
};

/// Of so many blocks from `first` on, counted around the ends.
inline std::vector<TilePointer> tiles_of(std::span<const Block> blocks, int first, int count) {
  std::vector<TilePointer> tiles;
  for (int at = first; at < first + count; ++at) tiles.push_back(blocks[at % blocks.size()].tile());
  return tiles;
}

/// The same as one message.
inline Block bundled(std::span<const Block> blocks, int first, int count) {
  return Block::view(bundle_of(tiles_of(blocks, first, count)));
}

}  // namespace algorithms
