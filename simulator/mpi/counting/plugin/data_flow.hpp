#pragma once

#include "simulator/mpi/gcc/gcc.hpp"

// Tells arithmetic on data from arithmetic on indices, by following where each value comes from and where it goes.
namespace counting {

/// Where a value comes from. For a pointer, this describes what it points to.
enum Origin : unsigned {
  /// An element of an array, whose index varies.
  from_element = 1,
  /// A floating-point number that is not just an integer converted.
  from_real = 2,
  from_clock = 4,
  /// A variable that changes from one round of a loop to the next.
  from_loop = 8,
  /// A floating-point number that a loop works out round by round, or a random one.
  from_sequence = 16,
};

/// Where a value goes.
enum Use : unsigned {
  /// An index, a loop's bound, a size or a rank.
  as_index = 1,
  to_keep = 2,
  to_return = 4,
  /// A test that is no loop's bound, or the next round of a loop.
  to_decide = 8,
};

/// One bit for each argument of a call that comes from an element.
using Elements = unsigned;
constexpr unsigned most_arguments = 32;

/// The analysis of a function for one choice of which arguments are elements of arrays. `min(a, b)` is a flop on
/// elements, and none on indices.
struct Findings {
  std::map<gimple*, int> flops;
  /// The calls that need a specialised callee, which counts more because some arguments are elements.
  std::map<gimple*, Elements> specialised_calls;
  /// The opaque calls that are given elements.
  std::map<gimple*, Elements> opaque_calls;
  /// Operations that are no flops and are not on indices either, such as `i % j == 0` or `text[i] == 'a'`.
  std::set<gimple*> uncounted;
  /// The calls that count flops, and the opaque calls that may.
  std::set<gimple*> calls_with_flops;
  unsigned result_origin = 0;
  /// The pointers among its parameters through which it stores an element.
  Elements stores_elements = 0;
  std::vector<unsigned> parameter_uses;

  bool counts_like(const Findings& other) const {
    return std::tie(flops, specialised_calls, opaque_calls, uncounted) ==
           std::tie(other.flops, other.specialised_calls, other.opaque_calls, other.uncounted);
  }
};

/// Notes the arrays that a function gives to MPI as counts or coordinates. They hold no data, in any function.
void note_bookkeeping(cgraph_node* node);

/// The result is cached, so a function may be changed once it has been analysed.
const Findings& findings_for(cgraph_node* node, Elements arguments);

}  // namespace counting
