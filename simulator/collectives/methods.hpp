#pragma once

#include <bit>
#include <span>
#include <string>
#include <string_view>

#include "simulator/collectives/schedule.hpp"

// Every method of every collective, for the built-in algorithms and for MPI.
namespace simulator::collectives {

/// What a cost is written in: the symbols for the words and for the number of members, which is `count`. The words are
/// those that an MPI call counts: one member's piece where each has its own, and otherwise the whole data.
struct CostSymbols {
  std::string words, members;
  int count = 1;
  bool all_ports = false;

  std::string rounds() const { return members == "q" ? "L" : "ceil(log2(" + members + "))"; }
  std::string others() const { return "(" + members + " - 1)"; }
  CostSymbols with_words(std::string other) const { return {std::move(other), members, count, all_ports}; }
  /// With the words shared among the members.
  CostSymbols of_a_piece() const { return with_words(words + "/" + members); }
};

inline std::string message_of(const std::string& words) { return "(t_s + t_w*" + words + ")"; }
inline bool is_power_of_two(int count) { return std::has_single_bit(static_cast<unsigned>(count)); }

enum class Cuts { nothing, into_packets, for_each_member, for_a_power_of_two };
/// What a method asks of its members.
enum class Condition { none, power_of_two, torus, nodes };

struct Method {
  /// As a setting's value, and as a program's record names it.
  std::string_view name, title;
  /// Null for the pipe, which is one stream through all members and cannot be made of messages.
  Schedule (*schedule)(Member) = nullptr;
  /// The time on the ideal network when two or more members begin together and the pieces are equal.
  std::string (*cost)(const CostSymbols&) = nullptr;
  Cuts cuts = Cuts::nothing;
  /// Whether it combines the members out of order.
  bool needs_commuting = false;
  /// Where that is not met, `stand_in` takes its place. Without one the schedule still works, but costs more.
  Condition condition = Condition::none;
  const Method* stand_in = nullptr;
  /// Whether a message may have several pieces, so that its receiver must know their sizes.
  bool bundles = false;

  /// Only of an all-to-all. Piece i is for the member i places ahead and is replaced by that from i places back, unless
  /// this is set. Then it is swapped with the member whose number differs by the bits of i.
  bool pairs_by_bits = false;

  // Only of a broadcast.
  /// It completes "The block travels …".
  std::string_view summary;
  /// The reduction that an algorithm pairs with it, unless another is chosen.
  const Method* reduction = nullptr;
  /// Whether some members are done long before others, and so can run ahead.
  bool (*serves_in_turn)(bool all_ports) = [](bool /*all_ports*/) { return false; };

  /// Whether members send what they have received.
  bool passes_data_on() const { return name != "flat" && name != "pairwise"; }
  bool is_stream() const { return schedule == nullptr; }
  /// How many neighbouring pieces make up what is one member's in other methods.
  int slices(const Member& member) const;
  int pieces(const Member& member) const;
  /// Itself, or its stand-in where these members do not meet its condition.
  const Method& among(const Member& member) const;
};

/// Those that a setting chooses among, with the default first. Pieces are numbered from the root. In a scan, piece 0 is
/// the member's operand and its result, and piece 1 is the result of an exclusive one.
using Methods = std::span<const Method* const>;
extern const Methods barriers, broadcasts, scatters, gathers, all_gathers, all_to_alls, reduces, all_reduces,
    reduce_scatters, scans;

extern const Method broadcast_by_tree, scatter_by_tree, scatter_flat, gather_by_tree;
extern const Method all_gather_by_doubling, all_gather_by_bruck, all_gather_by_ring, all_gather_pairwise,
    all_gather_two_way, all_gather_on_all_axes;
extern const Method all_to_all_by_shifts, all_to_all_in_pairs;
extern const Method reduce_by_tree, reduce_in_order, reduce_flat, reduce_by_ring, all_reduce_by_tree;
extern const Method all_reduce_by_doubling, all_reduce_node_first, all_reduce_node_flat, all_gather_node_first;
extern const Method reduce_scatter_by_halving, reduce_scatter_by_bruck, reduce_scatter_by_ring, reduce_scatter_in_order,
    reduce_scatter_two_way, reduce_scatter_on_all_axes;

}  // namespace simulator::collectives
