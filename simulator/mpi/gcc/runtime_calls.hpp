#pragma once

#include "simulator/mpi/gcc/gcc.hpp"

// Builds the statements by which a program reaches the counting library.
namespace counting {

inline tree counter_type() { return long_long_unsigned_type_node; }
inline tree counter_value(long value) { return build_int_cst(counter_type(), value); }
inline tree text_constant(const std::string& text) { return build_string_literal(text.size() + 1, text.c_str()); }

/// A variable that another file defines. Equal names give the same declaration.
tree external_variable(const std::string& name, tree type);

/// A call of a function of meshmul's libraries. `result` is the variable for what it returns, if anything.
gimple* runtime_call(const char* name, const std::vector<tree>& arguments, tree result = nullptr);

/// Makes `node` GCC's current function while `edit` changes its statements, and then tells GCC of the changes.
void edit_function(cgraph_node* node, const std::function<void()>& edit);
void insert_before(gimple* statement, gimple* added);
/// Inserts `left operation right` before the statement, and returns the result's SSA name.
tree compute_before(gimple* statement, tree type, tree_code operation, tree left, tree right = nullptr);
/// A local counter of the current function, which starts at 0. The optimiser takes it out of loops.
tree new_local_counter();
void add_before(gimple* statement, tree counter, tree amount);

}  // namespace counting
