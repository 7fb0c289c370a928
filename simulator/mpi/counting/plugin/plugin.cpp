// A plugin for GCC that makes a program count its flops. It sees every function before any is optimised or inlined.
#include "simulator/mpi/counting/plugin/callees.hpp"
#include "simulator/mpi/counting/plugin/given_elements.hpp"
#include "simulator/mpi/counting/plugin/scopes.hpp"
#include "simulator/mpi/counting/plugin/uncounted_work.hpp"
#include "simulator/mpi/gcc/runtime_calls.hpp"

#include <plugin-version.h>

int plugin_is_GPL_compatible;

namespace counting {
namespace {

using Copy = std::pair<cgraph_node*, Elements>;

/// The functions to count. One is copied for each choice of element arguments that changes its count.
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
      if (may_be_called_opaquely(function)) given_.examine(function);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile
    for (std::size_t at = 0; at < all_.size(); ++at)
      for (const auto& [call, arguments] : findings_for(all_[at].first, all_[at].second).specialised_calls)
        targets_[call] = copy_of(callee_of(call), arguments);
  }

  const std::vector<Copy>& all() const { return all_; }
  cgraph_node* target_of(gimple* call) const { return targets_.at(call); }
  const GivenElements& given() const { return given_; }

 private:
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
  GivenElements given_;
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

void count_flops(const std::vector<gimple*>& statements, std::map<gimple*, tree> flops, const Findings& found,
                 const std::set<gimple*>& scope_notes) {
  for (const auto& [statement, count] : found.flops) flops[statement] = counter_value(count);
  if (flops.empty()) return;
  tree local = new_local_counter();
  for (gimple* statement : statements) {
    if (flops.contains(statement)) add_before(statement, local, flops.at(statement));
    if (is_a<greturn*>(statement) || may_read_counts(statement)) hand_in_before(statement, local);
  }
  for (gimple* statement : statements_of(cgraph_node::get(cfun->decl)))
    if (scope_notes.contains(statement)) hand_in_before(statement, local);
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

void add_counting(const Versions& versions, Scopes& scopes, cgraph_node* node, const Findings& found) {
  edit_function(node, [&] {
    for (const auto& special : found.specialised_calls)
      gimple_call_set_fndecl(special.first, versions.target_of(special.first)->decl);
    const std::vector<gimple*> statements = statements_of(node);
    for (gimple* statement : statements) {
      redirect_to_counting_library(statement);
      if (is_gimple_call(statement)) update_stmt(statement);
    }
    note_uncounted_work(statements, found);
    const std::set<gimple*> scope_notes = scopes.add_notes(statements, found);
    count_flops(statements, versions.given().pass_on(statements, found), found, scope_notes);
  });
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
    Scopes scopes;
    for (const auto& [node, arguments] : versions.all()) scopes.examine(node, findings_for(node, arguments));
    for (const auto& [node, arguments] : versions.all())
      add_counting(versions, scopes, node, findings_for(node, arguments));
    return 0;
  }
};

}  // namespace
}  // namespace counting

int plugin_init(plugin_name_args* plugin, plugin_gcc_version* version) {
  return counting::add_pass(*plugin, *version, gcc_version,
                            {new counting::CountingPass, "build_ssa_passes", 1, PASS_POS_INSERT_AFTER});
}
