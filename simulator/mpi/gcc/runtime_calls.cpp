#include "simulator/mpi/gcc/runtime_calls.hpp"

namespace counting {

tree external_variable(const std::string& name, tree type) {
  tree identifier = get_identifier(name.c_str());
  if (const symtab_node* known = symtab_node::get_for_asmname(identifier)) return known->decl;
  tree variable = build_decl(UNKNOWN_LOCATION, VAR_DECL, identifier, type);
  TREE_PUBLIC(variable) = DECL_EXTERNAL(variable) = DECL_ARTIFICIAL(variable) = DECL_IGNORED_P(variable) = 1;
  DECL_VISIBILITY_SPECIFIED(variable) = 1;
  SET_DECL_ASSEMBLER_NAME(variable, identifier);
  varpool_node::get_create(variable);
  return variable;
}

gimple* runtime_call(const char* name, const std::vector<tree>& arguments, tree result) {
  static std::map<std::string, tree> known;
  tree& function = known[name];
  auto_vec<tree> values, types;
  for (tree argument : arguments) {
    values.safe_push(argument);
    types.safe_push(is_pointer(argument) ? ptr_type_node : TREE_TYPE(argument));
  }
  if (!function) {
    function = build_fn_decl(name, build_function_type_array(result ? TREE_TYPE(result) : void_type_node,
                                                             static_cast<int>(types.length()), types.address()));
    SET_DECL_ASSEMBLER_NAME(function, DECL_NAME(function));
    DECL_ATTRIBUTES(function) = tree_cons(get_identifier("leaf"), nullptr, nullptr);
  }
  gcall* call = gimple_build_call_vec(function, values);
  gimple_call_set_lhs(call, result);
  return call;
}

void edit_function(cgraph_node* node, const std::function<void()>& edit) {
  push_cfun(DECL_STRUCT_FUNCTION(node->decl));
  edit();
  mark_virtual_operands_for_renaming(cfun);
  update_ssa(TODO_update_ssa);
  cgraph_edge::rebuild_edges();
  pop_cfun();
}

void insert_before(gimple* statement, gimple* added) {
  auto place = gsi_for_stmt(statement);
  gsi_insert_before(&place, added, GSI_SAME_STMT);
}

tree compute_before(gimple* statement, tree type, tree_code operation, tree left, tree right) {
  tree result = make_ssa_name(type);
  insert_before(statement, gimple_build_assign(result, operation, left, right));
  return result;
}

tree new_local_counter() {
  tree counter = create_tmp_reg(counter_type(), "count");
  gsi_insert_on_edge_immediate(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)),
                               gimple_build_assign(counter, counter_value(0)));
  return counter;
}

void add_before(gimple* statement, tree counter, tree amount) {
  insert_before(statement, gimple_build_assign(counter, PLUS_EXPR, counter, amount));
}

}  // namespace counting
