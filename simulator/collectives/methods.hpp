#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "simulator/collectives/schedule.hpp"

// Every method of every collective, for the built-in algorithms and for MPI.
namespace simulator::collectives {

/// What a cost is written in: the symbols for the words and for the number of members, which is `count`.
struct CostSymbols {
  std::string words, members;
  int count = 1;
  bool all_ports = false;

  std::string rounds() const { return members == "q" ? "L" : "ceil(log2(" + members + "))"; }
  std::string others() const { return "(" + members + " - 1)"; }
};

inline std::string message_of(const std::string& words) { return "(t_s + t_w*" + words + ")"; }

enum class Cuts { nothing, into_packets, for_each_member };

struct Method {
  /// As a setting's value, and as a program's record names it.
  std::string_view name, title;
  /// Null for the pipe, which is one stream through all members and cannot be made of messages.
  Schedule (*schedule)(Member) = nullptr;
  /// The time on the ideal network when all members begin together and the pieces are equal.
  std::string (*cost)(const CostSymbols&) = nullptr;
  Cuts cuts = Cuts::nothing;
  /// Whether it combines the members out of order.
  bool needs_commuting = false;

  // Only of a broadcast.
  /// It completes "The block travels …".
  std::string_view summary;
  /// The reduction that an algorithm pairs with it.
  const Method* reduction = nullptr;
  /// Whether some members are done long before others, and so can run ahead.
  bool (*serves_in_turn)(bool all_ports) = [](bool /*all_ports*/) { return false; };

  bool is_stream() const { return schedule == nullptr; }
  int pieces(const Member& member) const {
    return cuts == Cuts::nothing ? 1 : cuts == Cuts::into_packets ? member.packets : member.size;
  }
};

// Pieces are numbered from the root. A cost's words are those of the whole data, unless the comment says otherwise.
extern const Method barrier_by_dissemination;
extern const Method broadcast_by_tree;
/// The words are those of one piece. The root's piece comes first.
extern const Method scatter_by_tree, scatter_flat, gather_by_tree;
/// The cost of doubling holds for a power of two.
extern const Method all_gather_by_doubling, all_gather_by_bruck, all_gather_by_ring;
/// A piece is numbered as the member at its other end, and the words are those of one. Pairs need a power of two.
extern const Method all_to_all_by_shifts, all_to_all_in_pairs;

extern const Method reduce_by_tree, reduce_in_order, reduce_flat, reduce_by_ring;
extern const Method all_reduce_by_tree;
/// The cost of halving holds for a power of two.
extern const Method reduce_scatter_by_halving, reduce_scatter_by_bruck, reduce_scatter_in_order;
/// Piece 0 is the member's operand, and piece 1 gets the result of all earlier members.
extern const Method scan_flat;

// The methods that a setting chooses among, with the default first.
extern const std::array<const Method*, 5> broadcasts;
extern const std::array<const Method*, 3> all_gathers, all_reduces;
extern const std::array<std::string_view, 5> broadcast_names;
extern const std::array<std::string_view, 3> all_gather_names, all_reduce_names;

/// A program's choices.
struct Choices {
  const Method *broadcast = broadcasts[0], *all_gather = all_gathers[0], *all_reduce = all_reduces[0];
  int packets = 1;
};

}  // namespace simulator::collectives
