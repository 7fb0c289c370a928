#pragma once

#include <algorithm>
#include <bit>

#include "simulator/collectives/methods.hpp"

// What the methods that move data and those that reduce it are written with.
namespace simulator::collectives {

inline Round send(Part part) { return {.send = part, .is_blocking = true}; }
inline Round receive(Part part, Received received = Received::replaces) {
  return {.receive = part, .received = received};
}

inline int power_of_two_from(int count) { return static_cast<int>(std::bit_ceil(static_cast<unsigned>(count))); }

/// A member's place in a binomial tree. Counted from the root, it is x, and x + 1 … x + held − 1 lie under it.
struct Subtree {
  explicit Subtree(const Member& member)
      : x(member.from_root()),
        span(x == 0 ? power_of_two_from(member.size) : x & -x),
        held(std::min(span, member.size - x)) {}

  /// Its parent is x − span.
  int x, span, held;
};

template <std::size_t Count>
constexpr std::array<std::string_view, Count> names_of(const std::array<const Method*, Count>& methods) {
  std::array<std::string_view, Count> names;
  std::ranges::transform(methods, names.begin(), &Method::name);
  return names;
}

}  // namespace simulator::collectives
