#pragma once

#include "simulator/mpi/gcc/gcc.hpp"

// Classifies one statement, without regard to where its operands come from.
namespace counting {

/// Its flops if it works on data: 0 for what is not arithmetic, and for what a compiler may work out beforehand.
int flops_in(gimple* statement);

/// Whether it asks which of two numbers is smaller.
bool is_ordering(gimple* statement);

/// Whether it calls a function such as `sqrt` or `ceil`, whose result is made from its arguments.
bool is_mathematical(gimple* statement);

bool reads_clock(gimple* statement);

/// The statements in a branch that only work out again a value that its condition compared, as in
/// `if (a + b < c) c = a + b`. Empty unless `statement` is the last of them.
std::vector<gimple*> repeated_from_condition(gimple* statement);

}  // namespace counting
