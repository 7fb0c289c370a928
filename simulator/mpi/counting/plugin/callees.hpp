#pragma once

#include "simulator/mpi/gcc/gcc.hpp"

// What is known of the function that a statement calls.
namespace counting {

/// Whether its arithmetic counts: it does in the user's code and in the standard algorithms, but not in the
/// bookkeeping of containers, strings and random numbers, which differs between versions of the library.
bool is_counted(cgraph_node* node);

/// The function that a statement calls, if its body is in this file.
cgraph_node* callee_of(gimple* statement);
cgraph_node* counted_callee_of(gimple* statement);

/// The library function that is called, such as `sqrt` for `__builtin_sqrt`. Empty for the user's own functions.
std::string_view library_name(gimple* statement);

/// Whether the counting library stands in for the routine, as it does for the BLAS.
bool calls_counting_library(gimple* statement);

/// Whether it names a routine that may do any amount of work, unless another file of the program defines it.
bool calls_unknown_routine(gimple* statement);

/// Whether it is an opaque call: one that may reach the user's code in another file, or through a pointer or vtable.
bool is_opaque_call(gimple* statement);

/// Whether an opaque call may reach the function.
bool may_be_called_opaquely(cgraph_node* node);

/// Whether it compares strings or looks up a key, in a library that does not count that.
bool calls_lookup(gimple* statement);

/// Whether it may lead to MPI, to a clock or out of the function, so that the counts must be up to date.
bool may_read_counts(gimple* statement);

}  // namespace counting
