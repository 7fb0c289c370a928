#include "simulator/mpi/counting/plugin/data_flow.hpp"

#include "simulator/mpi/counting/plugin/callees.hpp"
#include "simulator/mpi/counting/plugin/operations.hpp"

namespace counting {
namespace {

std::set<tree> bookkeeping;

/// The variable, member or allocation that an address or a reference leads into.
tree array_of(tree value) {
  for (;;) {
    gimple* definition = definition_of(value);
    if (TREE_CODE(value) == COMPONENT_REF) return TREE_OPERAND(value, 1);
    if (handled_component_p(value) || TREE_CODE(value) == MEM_REF || TREE_CODE(value) == ADDR_EXPR)
      value = TREE_OPERAND(value, 0);
    else if (is_copy(definition) || (definition && operation_of(definition) == POINTER_PLUS_EXPR))
      value = gimple_assign_rhs1(definition);
    else if (definition && callee_of(definition) && gimple_call_num_args(definition) > 0 &&
             is_pointer(gimple_call_arg(definition, 0)))
      value = gimple_call_arg(definition, 0);  // such as counts.data()
    else
      return value;
  }
}

bool calls_mpi(gimple* call) {
  const std::string_view name = name_of(gimple_call_fndecl(call));
  return name.starts_with("MPI_") || name.starts_with("mpi_");
}

bool dereferences_iterator(gimple* call) {
  tree function = gimple_call_fndecl(call);
  if (name_of(function) != "operator*" && name_of(function) != "operator->") return false;
  return std::strstr(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function)), "terator");
}

/// The variable of the source that a value was read from or is written to. Null for a temporary.
tree variable_of(tree value) {
  while (TREE_CODE(value) == SSA_NAME && !SSA_NAME_VAR(value) && is_copy(definition_of(value)))
    value = gimple_assign_rhs1(definition_of(value));
  return TREE_CODE(value) == SSA_NAME ? SSA_NAME_VAR(value) : DECL_P(value) ? value : nullptr;
}

class Flow {
 public:
  Flow(cgraph_node* node, Elements arguments) : function_(node->decl), statements_(statements_of(node)) {
    for (tree parameter = DECL_ARGUMENTS(function_); parameter; parameter = DECL_CHAIN(parameter)) {
      const bool is_element = parameters_.size() < most_arguments && (arguments >> parameters_.size() & 1);
      origins_[parameter] = (is_element ? from_element : 0U) | (is_floating(parameter) ? from_real : 0U);
      parameters_.push_back(parameter);
    }
    while (std::exchange(has_changed_, false))
      for (gimple* statement : statements_) follow_forward(statement);
    for (gimple* statement : statements_) note_counter(statement);
    has_changed_ = true;
    while (std::exchange(has_changed_, false))
      for (auto at = statements_.size(); at-- > 0;) follow_backward(statements_[at]);
  }

  Findings findings() {
    Findings found{.result_origin = origins_[function_], .stores_elements = stores_elements_};
    for (tree parameter : parameters_) found.parameter_uses.push_back(uses_[parameter]);
    for (gimple* statement : statements_) {
      if (const int flops = flops_in(statement); flops > 0 && works_on_data(statement))
        found.flops[statement] = flops;
      else if (is_uncounted_work(statement))
        found.uncounted.insert(statement);
      if (const Elements arguments = special_arguments(statement)) found.specialised_calls[statement] = arguments;
      if (is_opaque_call(statement) && data_in(statement)) found.opaque_calls[statement] = data_in(statement);
      if (may_count_flops(statement)) found.calls_with_flops.insert(statement);
    }
    for (gimple* statement : statements_)
      if (found.flops.contains(statement))
        for (gimple* repeat : repeated_from_condition(statement)) found.flops.erase(repeat);
    return found;
  }

 private:
  static tree place_of(tree value) {
    return TREE_CODE(value) == SSA_NAME && SSA_NAME_IS_DEFAULT_DEF(value) ? SSA_NAME_VAR(value) : value;
  }

  void add(std::map<tree, unsigned>& marks, tree value, unsigned bits) {
    unsigned& known = marks[place_of(value)];
    has_changed_ |= (bits & ~known) != 0;
    known |= bits;
  }

  unsigned origin_of(tree value) {
    if (TREE_CODE(value) == SSA_NAME) return origins_[place_of(value)];
    if (CONSTANT_CLASS_P(value) || bookkeeping.contains(array_of(value))) return 0;
    if (TREE_CODE(value) == ADDR_EXPR) return origin_of(TREE_OPERAND(value, 0));
    unsigned origin = is_floating(value) ? from_real : 0U;
    for (; handled_component_p(value); value = TREE_OPERAND(value, 0))
      if (TREE_CODE(value) == ARRAY_REF && !CONSTANT_CLASS_P(TREE_OPERAND(value, 1))) origin |= from_element;
    return origin | (TREE_CODE(value) == MEM_REF ? origin_of(TREE_OPERAND(value, 0)) : origins_[value]);
  }

  unsigned origin_of_operands(gimple* statement) {
    unsigned origin = 0;
    for (tree operand : operands_of(statement)) origin |= origin_of(operand);
    return origin;
  }

  Elements elements_in(gimple* call) {
    Elements elements = 0;
    for (unsigned at = 0; at < std::min(gimple_call_num_args(call), most_arguments); ++at)
      if (origin_of(gimple_call_arg(call, at)) & from_element) elements |= 1U << at;
    return elements;
  }

  // A library gives an element when it is given an index or an iterator, or passes one on. So does an opaque call of
  // the user's function, such as `get(a, i, j)`.
  unsigned origin_of_call(gimple* call, tree result) {
    if (reads_clock(call)) return from_clock;
    if (is_mathematical(call)) return origin_of_operands(call);
    if (cgraph_node* callee = counted_callee_of(call)) return findings_for(callee, elements_in(call)).result_origin;
    if (gimple_call_flags(call) & ECF_MALLOC) return 0;
    if (library_name(call).find("rand") != std::string_view::npos) return from_sequence | from_real;
    unsigned origin = is_floating(result) ? from_real : 0U;
    for (tree argument : operands_of(call)) {
      if (is_pointer(result) || !is_pointer(argument)) origin |= origin_of(argument);
      if (is_pointer(result) && is_integer(argument) && !CONSTANT_CLASS_P(argument)) origin |= from_element;
    }
    if ((origin & from_loop) && is_opaque_call(call)) origin |= from_element;
    return dereferences_iterator(call) ? from_element : origin;
  }

  unsigned origin_of_result(gimple* statement, tree result) {
    if (is_gimple_call(statement)) return origin_of_call(statement, result);
    const std::vector<tree> operands = operands_of(statement);
    if (operation_of(statement) == POINTER_PLUS_EXPR) {
      gimple* start = definition_of(operands[0]);
      if (!CONSTANT_CLASS_P(operands[1]) || (start && is_a<gphi*>(start))) return from_element;
    }
    if (!is_pointer(result) && is_pointer(operands[0])) return 0;
    return origin_of_operands(statement) | (is_a<gphi*>(statement) && is_floating(result) ? from_real : 0U) |
           (!is_loop_phi(statement) ? 0U
            : is_floating(result)   ? from_loop | from_sequence
                                    : from_loop);
  }

  // As `load(a, i, value)` does, where `value` is a reference.
  void note_element_stored_at(tree address) {
    if (TREE_CODE(address) == ADDR_EXPR && DECL_P(TREE_OPERAND(address, 0)))
      add(origins_, TREE_OPERAND(address, 0), from_element);
    const auto at = std::ranges::find(parameters_, place_of(address)) - parameters_.begin();
    if (at < std::min<std::ptrdiff_t>(std::ssize(parameters_), most_arguments)) stores_elements_ |= 1U << at;
  }

  void follow_forward(gimple* statement) {
    if (cgraph_node* callee = counted_callee_of(statement))
      for (unsigned at = 0; at < std::min(gimple_call_num_args(statement), most_arguments); ++at)
        if (findings_for(callee, elements_in(statement)).stores_elements >> at & 1)
          note_element_stored_at(gimple_call_arg(statement, at));
    if (is_a<greturn*>(statement)) add(origins_, function_, origin_of_operands(statement));
    if (reads_clock(statement))
      for (tree argument : operands_of(statement))
        if (TREE_CODE(argument) == ADDR_EXPR) add(origins_, TREE_OPERAND(argument, 0), from_clock);
    tree result = result_of(statement);
    if (!result || gimple_clobber_p(statement)) return;
    const unsigned origin = origin_of_result(statement, result) & (is_integer(result) ? ~from_real : ~0U);
    const bool is_number = is_integer(result) || is_floating(result) || VECTOR_TYPE_P(TREE_TYPE(result));
    if (TREE_CODE(result) == MEM_REF && (origin & from_element) && is_number)
      note_element_stored_at(TREE_OPERAND(result, 0));
    // One member that holds an element does not make the others data.
    while (TREE_CODE(result) == ARRAY_REF) result = TREE_OPERAND(result, 0);
    if (TREE_CODE(result) == SSA_NAME || DECL_P(result)) add(origins_, result, origin);
  }

  // `j += step` makes a loop counter of j, even if it starts at an element, as in a sparse matrix's row.
  void note_counter(gimple* statement) {
    tree result = is_gimple_assign(statement) ? result_of(statement) : nullptr;
    if (!result || !(is_integer(result) || is_floating(result)) || !variable_of(result)) return;
    while (is_copy(statement) && definition_of(gimple_assign_rhs1(statement)))
      statement = definition_of(gimple_assign_rhs1(statement));
    if (operation_of(statement) != PLUS_EXPR && operation_of(statement) != MINUS_EXPR) return;
    const std::vector<tree> operands = operands_of(statement);
    for (const auto& [old, step] : {std::pair{operands[0], operands[1]}, std::pair{operands[1], operands[0]}}) {
      gimple* before = definition_of(old);
      const bool is_carried = before && (is_a<gphi*>(before) || !SSA_NAME_VAR(old));
      if (!is_carried || variable_of(old) != variable_of(result) || (origin_of(step) & from_element)) continue;
      if (is_floating(result) && !real_onep(step)) continue;
      counters_.insert(variable_of(result));
      steps_.insert(statement);
    }
  }

  bool tests_counter(gimple* statement) {
    return std::ranges::any_of(operands_of(statement),
                               [&](tree side) { return counters_.contains(variable_of(side)); });
  }

  bool tests_bound(gimple* comparison) {
    if (!is_floating(operands_of(comparison)[0])) return tests_counter(comparison);
    return tests_counter(comparison) && decides_exit(comparison) && !(origin_of_operands(comparison) & from_element);
  }

  void use(tree value, unsigned how) {
    if (TREE_CODE(value) == ADDR_EXPR) value = TREE_OPERAND(value, 0);
    for (; handled_component_p(value); value = TREE_OPERAND(value, 0))
      if (TREE_CODE(value) == ARRAY_REF) use(TREE_OPERAND(value, 1), as_index);
    if (TREE_CODE(value) == MEM_REF) return use(TREE_OPERAND(value, 0), how);
    if (TREE_CODE(value) == SSA_NAME || DECL_P(value)) add(uses_, value, how);
  }

  unsigned use_of_result(gimple* statement) {
    tree result = result_of(statement);
    if (!result) return 0;
    if (TREE_CODE(result) == SSA_NAME || auto_var_in_fn_p(result, function_)) return uses_[result];
    return bookkeeping.contains(array_of(result)) ? as_index : to_keep;
  }

  unsigned use_of_argument(gimple* call, unsigned at) {
    tree argument = gimple_call_arg(call, at);
    if (is_mathematical(call)) return use_of_operands(call);
    if (cgraph_node* callee = counted_callee_of(call)) {
      const std::vector<unsigned>& uses = findings_for(callee, elements_in(call)).parameter_uses;
      if (at >= uses.size()) return to_keep;
      return (uses[at] & ~to_return) | (uses[at] & to_return ? use_of_result(call) : 0);
    }
    // OpenMP's reductions hand over their values in the type of sizes.
    if (gimple_call_internal_p(call, IFN_ATOMIC_COMPARE_EXCHANGE) ||
        name_of(gimple_call_fndecl(call)).starts_with("__atomic_"))
      return to_keep;
    if (is_opaque_call(call) && is_integer(argument) && only_steers(use_of_result(call))) return as_index;
    // Fortran passes the value of an expression in a temporary.
    const bool is_temporary = TREE_CODE(argument) == ADDR_EXPR && VAR_P(TREE_OPERAND(argument, 0)) &&
                              DECL_ARTIFICIAL(TREE_OPERAND(argument, 0)) && is_integer(TREE_OPERAND(argument, 0));
    if (calls_mpi(call) && (is_integer(argument) || is_temporary)) return as_index;
    return is_integer(argument) && types_compatible_p(TREE_TYPE(argument), size_type_node) ? as_index : to_keep;
  }

  unsigned use_of_operands(gimple* statement) {
    if (is_a<greturn*>(statement)) return to_return;
    const std::vector<tree> operands = operands_of(statement);
    const bool is_real = !operands.empty() && is_floating(operands[0]);
    if (is_comparison(statement)) {
      if (tests_bound(statement)) return as_index;
      return !is_real ? to_decide : is_ordering(statement) ? to_keep : as_index;
    }
    tree result = result_of(statement);
    if (is_real && result && is_integer(result) && !is_on_data(statement)) return as_index;
    return use_of_result(statement) | (is_loop_phi(statement) ? to_decide : 0U);
  }

  bool is_on_data(gimple* statement) { return origin_of_operands(statement) & (from_element | from_real); }
  static bool only_steers(unsigned use) { return (use & ~to_decide) == as_index; }

  void follow_backward(gimple* statement) {
    if (tree result = result_of(statement)) use(result, 0);
    const std::vector<tree> operands = operands_of(statement);
    for (unsigned at = 0; at < operands.size(); ++at) {
      const bool is_offset = at == 1 && operation_of(statement) == POINTER_PLUS_EXPR;
      if (is_gimple_call(statement))
        use(operands[at], use_of_argument(statement, at));
      else
        use(operands[at], is_offset ? as_index : use_of_operands(statement));
    }
  }

  bool works_on_data(gimple* statement) {
    const unsigned origin = origin_of_operands(statement);
    tree first = operands_of(statement)[0];
    if (origin & from_clock) return false;
    if (VECTOR_TYPE_P(TREE_TYPE(first))) return true;
    if (is_comparison(statement) && tests_bound(statement)) return false;
    if (is_gimple_call(statement) || is_floating(first))
      return (origin & (from_element | from_sequence)) || !only_steers(use_of_result(statement));
    return (origin & from_element) && !only_steers(use_of_result(statement)) && !steps_.contains(statement);
  }

  bool is_uncounted_work(gimple* statement) {
    if (is_gimple_call(statement)) return calls_lookup(statement);
    const std::vector<tree> operands = operands_of(statement);
    if (operands.size() != 2 || is_a<gphi*>(statement) || is_pointer(operands[0])) return false;
    if (origin_of_operands(statement) & from_clock) return false;
    if (is_comparison(statement))
      return !(tests_bound(statement) && is_ordering(statement) && decides_exit(statement)) && is_on_data(statement) &&
             !tests_outcome(statement);
    // A sum that is only tested, as in `i + 1 < n`, is an index too.
    const bool is_sum = operation_of(statement) == PLUS_EXPR || operation_of(statement) == MINUS_EXPR;
    if (is_sum && !steps_.contains(statement)) return false;
    const unsigned use = use_of_result(statement);
    return !DECL_IN_SYSTEM_HEADER(function_) && is_integer(operands[0]) && flops_in(statement) > 0 &&
           (use & to_decide) && !(use & as_index);
  }

  // Such as `if (less(a, b))`, whose work was done elsewhere.
  static bool tests_outcome(gimple* comparison) {
    gimple* definition = definition_of(operands_of(comparison)[0]);
    return is_truth(operands_of(comparison)[0]) && definition && !gimple_assign_load_p(definition);
  }

  /// The arguments that are elements, and not just indices that an array held.
  Elements data_in(gimple* call) {
    Elements elements = elements_in(call);
    for (unsigned at = 0; at < std::min(gimple_call_num_args(call), most_arguments); ++at)
      if (only_steers(use_of_argument(call, at))) elements &= ~(1U << at);
    return elements;
  }

  Elements special_arguments(gimple* call) {
    cgraph_node* callee = counted_callee_of(call);
    if (!callee) return 0;
    const Elements elements = data_in(call);
    return findings_for(callee, elements).counts_like(findings_for(callee, 0)) ? 0 : elements;
  }

  bool may_count_flops(gimple* call) {
    cgraph_node* callee = callee_of(call);
    if (!callee) return is_opaque_call(call) || calls_counting_library(call);
    if (!is_counted(callee)) return false;
    const Findings& found = findings_for(callee, special_arguments(call));
    return !found.flops.empty() || !found.calls_with_flops.empty();
  }

  tree function_;
  std::vector<gimple*> statements_;
  std::vector<tree> parameters_;
  /// The entry for the function itself describes its result.
  std::map<tree, unsigned> origins_, uses_;
  std::set<tree> counters_;
  std::set<gimple*> steps_;
  Elements stores_elements_ = 0;
  bool has_changed_ = true;
};

}  // namespace

void note_bookkeeping(cgraph_node* node) {
  for (gimple* call : statements_of(node)) {
    // Not in Fortran, where a buffer's parameter may be of integers too.
    if (!is_gimple_call(call) || !name_of(gimple_call_fndecl(call)).starts_with("MPI_")) continue;
    tree types = TYPE_ARG_TYPES(gimple_call_fntype(call));
    for (unsigned at = 0; types && at < gimple_call_num_args(call); ++at, types = TREE_CHAIN(types))
      if (POINTER_TYPE_P(TREE_VALUE(types)) && INTEGRAL_TYPE_P(TREE_TYPE(TREE_VALUE(types))))
        bookkeeping.insert(array_of(gimple_call_arg(call, at)));
  }
}

const Findings& findings_for(cgraph_node* node, Elements arguments) {
  static std::map<std::pair<cgraph_node*, Elements>, Findings> known;
  // A recursive call finds this first guess.
  const auto [entry, is_new] = known.try_emplace({node, arguments}, Findings{.result_origin = from_real});
  if (is_new) entry->second = Flow(node, arguments).findings();
  return entry->second;
}

}  // namespace counting
