#pragma once

#include <string>

#include <map>
#include "algorithms/grid/algorithm.hpp"
#include "algorithms/grid/plan.hpp"

namespace algorithms {

using collectives::CostSymbols;
using collectives::message_of;

/// The symbols for the numbers of blocks, as in Plan.
struct Cuts {
  std::string block_rows = "q", block_cols = "q", a_cols = block_cols, b_rows = block_rows;
};

/// The pieces that `exact` formulas are written from, as text that suits the plan's sizes and variant.
class CostTerms {
 public:
  explicit CostTerms(const Plan& plan, Cuts cuts = {}) : plan_(plan), cuts_(std::move(cuts)) {}

  /// Of a block of matrix 'A', 'B' or 'C'.
  std::string height(char matrix) const;
  std::string width(char matrix) const;
  std::string words(char matrix) const;
  /// The most of the inner dimension that a block of 'A' or 'B' has.
  std::string longest_inner(char matrix) const;

  /// One block product.
  std::string product() const;
  /// One message of a block.
  std::string message(char matrix) const { return message_of(words(matrix)); }
  /// A block of A and one of B, one after the other.
  std::string both_messages() const { return sum(message('A'), message('B')); }
  /// So many steps of a product and this shift, of which the last is left out unless `last_shift` is set.
  std::string multiplying_and_shifting(const std::string& steps, const std::string& shift) const;
  /// Cannon's two alignments, and so many of his steps.
  std::string aligning_and_stepping(const std::string& steps) const;

  /// A block of the matrix among `members` processors, which `count` says how many are.
  CostSymbols among(char matrix, std::string members, int count) const {
    return among(words(matrix), std::move(members), count);
  }
  CostSymbols among(std::string words, std::string members, int count) const;
  /// Rounded down to equal pieces. A collective of uneven ones takes no less.
  static CostSymbols in_smallest_pieces(const CostSymbols& of);
  std::string broadcast(const CostSymbols& to) const;
  /// How long a broadcast keeps every member busy at least, however far some run ahead.
  std::string least_broadcast(const CostSymbols& to) const;
  std::string reduction(const CostSymbols& to) const;
  /// How long a reduction keeps its root busy at least.
  std::string least_reduction(const CostSymbols& to) const;
  std::string all_gather(const CostSymbols& to) const;
  /// Of a block that is in pieces before, or after.
  std::string all_gather_pieces(const CostSymbols& to) const { return all_gather(to.of_a_piece()); }
  std::string reduce_scatter(const CostSymbols& to) const;

  // Why the text of a collective is not exact for so many words; empty when it is.
  std::string broadcast_flaw(double words, int members) const;
  std::string reduction_flaw(double words, int members) const;
  std::string pieces_flaw(char matrix, int members) const;
  /// The flaw of a schedule in which some processors run ahead, unless `lockstep` holds them back.
  std::string needs_lockstep(bool runs_ahead) const;

  /// The formula `exact` for this time of the algorithm itself, with `scatter` and `gather` added. The first flaw that
  /// is not empty is why it does not hold. `at_least` is needed where a flaw can make a run faster than `time`.
  Formula exact(const std::string& time, std::initializer_list<std::string> flaws = {},
                const std::string& at_least = "") const;

  /// Terms that are "0" are left out, and two that are equal are doubled.
  static std::string sum(const std::string& first, const std::string& second);
  static std::string total(std::initializer_list<std::string> terms);

 private:
  std::string side(const char* length, Index size, const std::string& parts_symbol, int parts,
                   bool is_longest = false) const;
  std::string distribution(bool in_smallest_shares) const;

  const Plan& plan_;
  Cuts cuts_;
};

/// A symbol of the formulas that is not a setting.
struct Symbol {
  std::string_view name, meaning;
  /// In terms of settings and of the symbols before it. Empty for one that a plan gives.
  std::string_view definition;
};

std::span<const Symbol> derived_symbols();

/// The symbols without a definition, the variant's numbers, and `p` and `n` as formulas mean them: the processors in
/// use, and the order of square matrices with as much work.
std::map<std::string, double> symbol_values(const Plan& plan);

}  // namespace algorithms
