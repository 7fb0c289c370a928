// A plugin for GCC that makes a program count its flops. It sees every function before any is optimised or inlined.
#include "callees.hpp"
#include "runtime_calls.hpp"
#include "uncounted_work.hpp"

#include <plugin-version.h>

int plugin_is_GPL_compatible;

namespace counting {
namespace {

using Copy = std::pair<cgraph_node*, Elements>;

/// The functions to count, with a copy for each way of calling one that counts differently.
class Versions {
 public:
  Versions() {
    cgraph_node* node = nullptr;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
      note_bookkeeping(node);
      if (is_counted(node)) all_.emplace_back(node, 0);
    }
    // No call is changed until all have been looked at.
    for (const auto& [function, arguments] : all_)
      if (may_be_called_out_of_sight(function)) note_flops_on_arguments(function);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile
    for (std::size_t at = 0; at < all_.size(); ++at)
      for (const auto& [call, arguments] : findings_for(all_[at].first, all_[at].second).special_calls)
        targets_[call] = copy_of(callee_of(call), arguments);
  }

  const std::vector<Copy>& all() const { return all_; }
  cgraph_node* target_of(gimple* call) const { return targets_.at(call); }
  /// The flops that count only if a caller out of sight gives an element, and in which arguments.
  const std::map<gimple*, std::pair<int, Elements>>& flops_on_arguments() const { return flops_on_arguments_; }

 private:
  void note_flops_on_arguments(cgraph_node* node) {
    const Findings& plain = findings_for(node, 0);
    if (findings_for(node, ~0U).flops == plain.flops) return;
    for (unsigned at = 0; at < std::min<std::size_t>(plain.parameter_uses.size(), most_arguments); ++at)
      for (const auto& [statement, flops] : findings_for(node, 1U << at).flops)
        if (!plain.flops.contains(statement))
          flops_on_arguments_[statement] = {flops, flops_on_arguments_[statement].second | 1U << at};
  }

  cgraph_node* copy_of(cgraph_node* original, Elements arguments) {
    cgraph_node*& copy = copies_[{original, arguments}];
    if (copy) return copy;
    copy = original->create_version_clone_with_body({}, nullptr, nullptr, nullptr, nullptr, "counted");
    if (!copy) return copy = original;
    note_bookkeeping(copy);
    all_.emplace_back(copy, arguments);
    return copy;
  }

  std::vector<Copy> all_;
  std::map<Copy, cgraph_node*> copies_;
  std::map<gimple*, cgraph_node*> targets_;
  std::map<gimple*, std::pair<int, Elements>> flops_on_arguments_;
};

void hand_in_before(gimple* statement, tree local) {
  tree total = external_variable("meshmul_counted_flops", counter_type());
  if (flag_openmp) {
    TREE_ADDRESSABLE(total) = 1;
    insert_before(statement, gimple_build_call(builtin_decl_explicit(BUILT_IN_ATOMIC_FETCH_ADD_8), 3,
                                               build_fold_addr_expr(total), local, integer_zero_node));
  } else {
    tree before = compute_before(statement, counter_type(), VAR_DECL, total);
    insert_before(statement,
                  gimple_build_assign(total, compute_before(statement, counter_type(), PLUS_EXPR, before, local)));
  }
  insert_before(statement, gimple_build_assign(local, counter_value(0)));
}

tree called_function() { return external_variable("meshmul_called_function", counter_type()); }
tree given_elements() { return external_variable("meshmul_given_elements", counter_type()); }

void say_which_arguments_are_elements(gimple* call, Elements elements) {
  tree function = gimple_call_fn(call);
  if (TREE_CODE(function) == OBJ_TYPE_REF) function = OBJ_TYPE_REF_EXPR(function);
  insert_before(call, gimple_build_assign(called_function(), compute_before(call, counter_type(), NOP_EXPR, function)));
  insert_before(call, gimple_build_assign(given_elements(), counter_value(elements)));
}

/// At the present function's start: what its caller said, if it spoke of this very function.
tree take_given_elements() {
  gimple* start = gimple_build_assign(called_function(), counter_value(0));
  gsi_insert_on_edge_immediate(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)), start);
  const auto compute = [&](tree_code operation, tree left, tree right = nullptr) {
    return compute_before(start, operation == EQ_EXPR ? boolean_type_node : counter_type(), operation, left, right);
  };
  TREE_ADDRESSABLE(cfun->decl) = 1;
  tree is_meant =
      compute(EQ_EXPR, compute(VAR_DECL, called_function()), compute(NOP_EXPR, build_fold_addr_expr(cfun->decl)));
  return compute(MULT_EXPR, compute(NOP_EXPR, is_meant), compute(VAR_DECL, given_elements()));
}

tree flops_if_given(gimple* statement, tree given, int flops, Elements elements) {
  tree shared = compute_before(statement, counter_type(), BIT_AND_EXPR, given, counter_value(elements));
  tree any = compute_before(statement, counter_type(), MIN_EXPR, shared, counter_value(1));
  return compute_before(statement, counter_type(), MULT_EXPR, any, counter_value(flops));
}

void count_flops(const Versions& versions, const std::vector<gimple*>& statements, const Findings& found) {
  const auto& on_arguments = versions.flops_on_arguments();
  const bool asks_caller = std::ranges::any_of(statements, [&](gimple* one) { return on_arguments.contains(one); });
  if (found.flops.empty() && !asks_caller) return;
  tree local = new_local_counter(), given = asks_caller ? take_given_elements() : nullptr;
  for (gimple* statement : statements) {
    if (found.flops.contains(statement)) add_before(statement, local, counter_value(found.flops.at(statement)));
    if (const auto own = on_arguments.find(statement); own != on_arguments.end())
      add_before(statement, local, flops_if_given(statement, given, own->second.first, own->second.second));
    if (is_a<greturn*>(statement) || may_be_seen(statement)) hand_in_before(statement, local);
  }
}

// Only the program's own calls are counted, and not those that MPI or Python make.
void redirect_to_counting_library(gimple* call) {
  if (!is_among(library_name(call), {"qsort", "qsort_r", "bsearch"})) return;
  static std::map<std::string, tree> stand_ins;
  const std::string name = "meshmul_" + std::string(library_name(call));
  tree& stand_in = stand_ins[name];
  if (!stand_in) {
    stand_in = build_fn_decl(name.c_str(), gimple_call_fntype(call));
    TREE_NOTHROW(stand_in) = TREE_NOTHROW(gimple_call_fndecl(call));
    SET_DECL_ASSEMBLER_NAME(stand_in, DECL_NAME(stand_in));
  }
  gimple_call_set_fndecl(call, stand_in);
}

void add_counting(const Versions& versions, cgraph_node* node, const Findings& found) {
  push_cfun(DECL_STRUCT_FUNCTION(node->decl));
  for (const auto& special : found.special_calls)
    gimple_call_set_fndecl(special.first, versions.target_of(special.first)->decl);
  const std::vector<gimple*> statements = statements_of(node);
  for (gimple* statement : statements) {
    redirect_to_counting_library(statement);
    if (is_gimple_call(statement)) update_stmt(statement);
  }
  note_uncounted_work(statements, found);
  count_flops(versions, statements, found);
  for (const auto& [call, elements] : found.calls_out_of_sight) say_which_arguments_are_elements(call, elements);
  mark_virtual_operands_for_renaming(cfun);
  update_ssa(TODO_update_ssa);
  cgraph_edge::rebuild_edges();
  pop_cfun();
}

class CountingPass : public simple_ipa_opt_pass {
 public:
  CountingPass() : simple_ipa_opt_pass({.type = SIMPLE_IPA_PASS, .name = "count_flops", .tv_id = TV_NONE}, g) {}

  unsigned execute(function*) override {
    const Versions versions;
    // A pure function's calls could be merged or dropped, and its count with them.
    for (const auto& [node, arguments] : versions.all()) {
      if (DECL_IN_SYSTEM_HEADER(node->decl)) continue;
      node->set_const_flag(false, false);
      node->set_pure_flag(false, false);
    }
    declare_counted_functions();
    for (const auto& [node, arguments] : versions.all()) add_counting(versions, node, findings_for(node, arguments));
    return 0;
  }
};

}  // namespace
}  // namespace counting

int plugin_init(plugin_name_args* plugin, plugin_gcc_version* version) {
  if (std::string_view(version->basever) != gcc_version.basever) {
    error("meshmul counts flops with GCC %s, but this is GCC %s; build meshmul again", gcc_version.basever,
          version->basever);
    return 1;
  }
  register_pass_info place{new counting::CountingPass, "build_ssa_passes", 1, PASS_POS_INSERT_AFTER};
  register_callback(plugin->base_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &place);
  return 0;
}
