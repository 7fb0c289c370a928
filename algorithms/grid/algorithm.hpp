#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "algorithms/grid/plan.hpp"

namespace algorithms {

class Block;
class Worker;

/// A processor's position in the grid, axis by axis.
using Place = std::array<int, 3>;

/// A block, or one of the pieces that its words are cut into.
struct BlockPart {
  char matrix = 'C';
  int row = 0, col = 0;
  int piece = 0, pieces = 1;
};

/// What a processor starts with of A and B, and what it ends with of C.
struct Share {
  std::optional<BlockPart> a, b, c;

  const std::optional<BlockPart>& of(char matrix) const { return matrix == 'A' ? a : matrix == 'B' ? b : c; }
};

/// A time in the symbols of the machine model. No engine ever reads one.
struct Formula {
  std::string name, text;
  /// Where it comes from, and what it assumes or leaves out.
  std::string note;
  /// For `exact`: why it is not the time of this schedule on the ideal network. Empty when it is.
  std::string fails_because;
  /// For `exact`: a time that no run beats if its blocks are as large as the formula takes them to be.
  std::string at_least;
};

struct Algorithm {
  std::string_view name, summary;
  /// Its own settings, and the shared ones that it uses.
  std::vector<const platforms::Setting*> settings;

  /// Sets the plan's grid and blocks, and fills in those of its own settings that were not given.
  void (*arrange)(Plan& plan, int processors);
  Share (*share)(const Plan& plan, const Place& place);
  /// One processor's part. It gets its share of A and B, and gives back its share of C.
  Block (*multiply)(Worker& self, Block a, Block b);
  /// `exact` first.
  std::vector<Formula> (*formulas)(const Plan& plan);
  /// Block products on one processor, from which the memory of a run is estimated.
  double (*steps)(const Plan& plan);
  /// Who sends what to whom in a phase, as a sentence. Empty where the phase's name says it all.
  std::string (*rule)(const Plan& plan, const simulator::Phase& phase) = nullptr;
  /// In words, if it broadcasts.
  double (*smallest_broadcast)(const Plan& plan) = nullptr;
  /// Values of its own settings that a search should try. Each includes those that are `fixed`.
  std::vector<platforms::Given> (*arrangements)(const Sizes& sizes, int processors,
                                                const platforms::Given& fixed) = nullptr;
  /// Of a 3D grid: the axis along which C is summed.
  int layer_axis = 0;
  /// Whether a processor holds a whole block row of A and block column of B at once.
  bool collects = false;

  bool has(std::string_view setting) const;
};

Place place_of(const Plan& plan, simulator::Rank rank);
Share share_of(const Plan& plan, simulator::Rank rank);

/// Whether, for square matrices, everyone ends with the part of C that it began with of A and of B.
bool keeps_layout(const Plan& plan);

/// Processor (i,j) has the blocks (i,j).
Share share_by_position(const Plan& plan, const Place& place);

/// One step for each row of blocks.
double a_step_for_each_block_row(const Plan& plan);
double smallest_of_all_blocks(const Plan& plan);

}  // namespace algorithms
