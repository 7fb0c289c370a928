#include "algorithms/grid/cost_terms.hpp"

#include <fmt/core.h>

namespace algorithms {
namespace {

std::string times(const std::string& first, const std::string& second) {
  return first + (first == second ? "^2" : "*" + second);
}

}  // namespace

std::string CostTerms::side(const char* length, Index size, const std::string& parts_symbol, int parts,
                            bool is_longest) const {
  if (plan_.sizes.is_square()) length = "n";
  if (parts_symbol == "1") return length;
  const std::string share = fmt::format("{}/{}", length, parts_symbol);
  if (plan_.variant.partitioning == Partitioning::smallest) return (is_longest ? "ceil(" : "floor(") + share + ")";
  if (plan_.variant.partitioning == Partitioning::pad && size % parts != 0) return "ceil(" + share + ")";
  return share == "n/q" ? "m" : "(" + share + ")";
}

std::string CostTerms::height(char matrix) const {
  return matrix == 'B' ? side("inner", plan_.sizes.inner, cuts_.b_rows, plan_.b_rows)
                       : side("rows", plan_.sizes.rows, cuts_.block_rows, plan_.block_rows);
}

std::string CostTerms::width(char matrix) const {
  return matrix == 'A' ? side("inner", plan_.sizes.inner, cuts_.a_cols, plan_.a_cols)
                       : side("cols", plan_.sizes.cols, cuts_.block_cols, plan_.block_cols);
}

std::string CostTerms::words(char matrix) const { return times(height(matrix), width(matrix)); }

std::string CostTerms::longest_inner(char matrix) const {
  return matrix == 'A' ? side("inner", plan_.sizes.inner, cuts_.a_cols, plan_.a_cols, true)
                       : side("inner", plan_.sizes.inner, cuts_.b_rows, plan_.b_rows, true);
}

std::string CostTerms::product() const {
  const bool is_cube = height('A') == width('A') && width('A') == width('B');
  return fmt::format("2*{}*t_flop", is_cube ? height('A') + "^3" : words('A') + "*" + width('B'));
}

std::string CostTerms::sum(const std::string& first, const std::string& second) {
  if (first == "0" || second == "0") return first == "0" ? second : first;
  return first == second ? "2*" + first : "(" + first + " + " + second + ")";
}

std::string CostTerms::total(std::initializer_list<std::string> terms) {
  std::string text;
  for (const std::string& term : terms)
    if (term != "0") text += (text.empty() ? "" : " + ") + term;
  return text.empty() ? "0" : text;
}

std::string CostTerms::multiplying_and_shifting(const std::string& steps, const std::string& shift) const {
  const Variant& variant = plan_.variant;
  const std::string shifts = variant.last_shift ? steps : "(" + steps + " - 1)";
  if (!variant.overlap) return fmt::format("{}*{} + {}*{}", steps, product(), shifts, shift);
  return fmt::format("{}*max({}, {}){}", shifts, product(), shift, variant.last_shift ? "" : " + " + product());
}

std::string CostTerms::aligning_and_stepping(const std::string& steps) const {
  const std::string a = message('A'), b = message('B'), longer = a == b ? a : fmt::format("max({}, {})", a, b);
  return total({both_messages(), multiplying_and_shifting(steps, plan_.variant.all_ports ? longer : both_messages())});
}

CostSymbols CostTerms::among(std::string words, std::string members, int count) const {
  return {std::move(words), std::move(members), count, plan_.variant.all_ports};
}

CostSymbols CostTerms::in_smallest_pieces(const CostSymbols& of) {
  return of.with_words(fmt::format("{0}*floor({1}/{0})", of.members, of.words));
}

std::string CostTerms::broadcast(const CostSymbols& to) const {
  return to.count == 1 ? "0" : plan_.variant.broadcast->cost(to);
}

std::string CostTerms::least_broadcast(const CostSymbols& to) const {
  if (to.count == 1 || plan_.variant.lockstep || !plan_.variant.serves_in_turn()) return broadcast(to);
  return fmt::format("({}*t_s + t_w*{})", plan_.variant.parts_of_a_broadcast(to.count), to.words);
}

std::string CostTerms::reduction(const CostSymbols& to) const {
  return to.count == 1 ? "0" : plan_.variant.reduction().cost(to);
}

// Only in a ring is the root not part of every round.
std::string CostTerms::least_reduction(const CostSymbols& to) const {
  if (to.count == 1 || plan_.variant.reduction().cuts != collectives::Cuts::into_packets) return reduction(to);
  return fmt::format("({}*t_s + (t_w + t_flop)*{})", plan_.variant.packets, to.words);
}

std::string CostTerms::all_gather(const CostSymbols& to) const {
  return to.count == 1 ? "0" : plan_.variant.method_among(collectives::Kind::all_gather, to.count).cost(to);
}

std::string CostTerms::reduce_scatter(const CostSymbols& to) const {
  if (to.count == 1) return "0";
  return plan_.variant.method_among(collectives::Kind::reduce_scatter, to.count).cost(to.of_a_piece());
}

std::string CostTerms::broadcast_flaw(double words, int members) const {
  if (plan_.packets_of(words, plan_.variant.parts_of_a_broadcast(members)).is_even()) return "";
  return plan_.variant.broadcast->cuts == collectives::Cuts::into_packets ? "the packets are uneven"
                                                                          : "the scattered pieces are uneven";
}

std::string CostTerms::reduction_flaw(double words, int members) const {
  const collectives::Method& method = plan_.variant.reduction();
  const int pieces = method.pieces({.size = members, .packets = plan_.variant.packets});
  if (members == 1 || plan_.packets_of(words, pieces).is_even()) return "";
  return method.cuts == collectives::Cuts::into_packets ? "the packets are uneven" : "the pieces of C are uneven";
}

std::string CostTerms::pieces_flaw(char matrix, int members) const {
  if (plan_.packets_of(plan_.largest_block(matrix), members).is_even()) return "";
  return fmt::format("the pieces of {} are uneven", matrix);
}

std::string CostTerms::needs_lockstep(bool runs_ahead) const {
  return runs_ahead && !plan_.variant.lockstep ? "steps overlap without lockstep" : "";
}

std::string CostTerms::distribution(bool in_smallest_shares) const {
  // The owners of a matrix, and the words of each. Unless each has one block, all processors have equal shares.
  const auto shares_of = [&](char matrix) -> CostSymbols {
    const BlockPart part = *share_of(plan_, 0).of(matrix);
    const std::string blocks =
        times(matrix == 'B' ? cuts_.b_rows : cuts_.block_rows, matrix == 'A' ? cuts_.a_cols : cuts_.block_cols);
    if (part.pieces == 1 && part.col != BlockName::all) return {words(matrix), blocks};
    const std::string mean = fmt::format("{}*{}/p", words(matrix), blocks);
    return {in_smallest_shares ? "floor(" + mean + ")" : mean, "p"};
  };
  const auto moving =
      (plan_.variant.distributes_by_tree ? collectives::scatter_by_tree : collectives::scatter_flat).cost;
  const CostSymbols a = shares_of('A'), b = shares_of('B');
  const std::string inputs = !plan_.variant.distributes_by_tree && a.members == b.members
                                 ? a.others() + "*" + sum(message_of(a.words), message_of(b.words))
                                 : sum(moving(a), moving(b));
  return total({plan_.variant.scatter ? inputs : "0", plan_.variant.gather ? moving(shares_of('C')) : "0"});
}

Formula CostTerms::exact(const std::string& time, std::initializer_list<std::string> flaws,
                         const std::string& at_least) const {
  Formula formula{"exact", total({time, distribution(false)}), "this schedule on the ideal network"};
  if (plan_.processors() == 1) {
    formula.at_least = formula.text = plan_.sizes.is_square() ? "2*n^3*t_flop" : "2*rows*inner*cols*t_flop";
    return formula;
  }
  if (!plan_.has_even_blocks()) formula.fails_because = "the blocks are uneven";
  for (const std::string& flaw : flaws)
    if (formula.fails_because.empty()) formula.fails_because = flaw;
  formula.at_least =
      formula.fails_because.empty() ? formula.text : total({at_least.empty() ? time : at_least, distribution(true)});
  return formula;
}

}  // namespace algorithms
