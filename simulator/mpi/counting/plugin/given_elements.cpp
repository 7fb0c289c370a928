#include "simulator/mpi/counting/plugin/given_elements.hpp"

#include "simulator/mpi/counting/plugin/callees.hpp"
#include "simulator/mpi/gcc/runtime_calls.hpp"

namespace counting {
namespace {

tree called_function() { return external_variable("meshmul_called_function", counter_type()); }
tree given_elements() { return external_variable("meshmul_given_elements", counter_type()); }

tree address_before(gimple* statement, tree function) {
  if (TREE_CODE(function) == OBJ_TYPE_REF) function = OBJ_TYPE_REF_EXPR(function);
  if (TREE_CODE(function) == ADDR_EXPR) TREE_ADDRESSABLE(TREE_OPERAND(function, 0)) = 1;
  return compute_before(statement, counter_type(), NOP_EXPR, unshare_expr(function));
}

void tell_callee(gimple* call, tree elements) {
  // An alias, as a constructor may be, need not have its function's address.
  tree function = callee_of(call) ? build_fold_addr_expr(callee_of(call)->decl) : gimple_call_fn(call);
  insert_before(call, gimple_build_assign(called_function(), address_before(call, function)));
  insert_before(call, gimple_build_assign(given_elements(), elements));
}

/// Reads at the function's start which arguments are elements: none, unless the caller's note names this function.
tree ask_caller() {
  gimple* start = gimple_build_assign(called_function(), counter_value(0));
  gsi_insert_on_edge_immediate(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)), start);
  const auto compute = [&](tree_code operation, tree left, tree right = nullptr) {
    return compute_before(start, operation == EQ_EXPR ? boolean_type_node : counter_type(), operation, left, right);
  };
  tree is_meant =
      compute(EQ_EXPR, compute(VAR_DECL, called_function()), address_before(start, build_fold_addr_expr(cfun->decl)));
  return compute(MULT_EXPR, compute(NOP_EXPR, is_meant), compute(VAR_DECL, given_elements()));
}

tree value_if_given(gimple* statement, tree given, Elements when, unsigned value) {
  tree shared = compute_before(statement, counter_type(), BIT_AND_EXPR, given, counter_value(when));
  tree any = compute_before(statement, counter_type(), MIN_EXPR, shared, counter_value(1));
  return compute_before(statement, counter_type(), MULT_EXPR, any, counter_value(value));
}

}  // namespace

void GivenElements::examine(cgraph_node* node) {
  if (!examined_.insert(node).second) return;
  const Findings& plain = findings_for(node, 0);
  if (findings_for(node, ~0U).counts_like(plain)) return;
  for (unsigned at = 0; at < std::min<std::size_t>(plain.parameter_uses.size(), most_arguments); ++at) {
    const Findings& found = findings_for(node, 1U << at);
    const auto note = [&](gimple* statement) -> Effect& {
      effects_[statement].when |= 1U << at;
      return effects_[statement];
    };
    for (const auto& [statement, flops] : found.flops)
      if (!plain.flops.contains(statement)) note(statement).flops = flops;
    for (const auto& [call, elements] : found.opaque_calls)
      if (!plain.opaque_calls.contains(call)) note(call).gives |= elements;
    for (const auto& [call, elements] : found.specialised_calls) {
      if (plain.specialised_calls.contains(call) || DECL_EXTERNAL(callee_of(call)->decl)) continue;
      note(call).gives |= elements;
      examine(callee_of(call));
    }
  }
}

std::map<gimple*, tree> GivenElements::pass_on(const std::vector<gimple*>& statements, const Findings& found) const {
  for (const auto& [call, elements] : found.opaque_calls) tell_callee(call, counter_value(elements));
  std::map<gimple*, tree> flops;
  tree given = nullptr;
  for (gimple* statement : statements) {
    if (!effects_.contains(statement)) continue;
    if (!given) given = ask_caller();
    const Effect& effect = effects_.at(statement);
    if (effect.flops > 0) flops[statement] = value_if_given(statement, given, effect.when, effect.flops);
    if (effect.gives != 0) tell_callee(statement, value_if_given(statement, given, effect.when, effect.gives));
  }
  return flops;
}

}  // namespace counting
