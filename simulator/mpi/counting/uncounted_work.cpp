#include "uncounted_work.hpp"

#include "callees.hpp"
#include "counters.hpp"
#include "runtime_calls.hpp"

namespace counting {
namespace {

// A weak symbol, whose address is null in a program where nothing defines it.
tree counted_mark_of(tree function) {
  tree mark = external_variable(symbol_of(function) + ".counted", char_type_node);
  DECL_WEAK(mark) = TREE_ADDRESSABLE(mark) = 1;
  DECL_ATTRIBUTES(mark) = tree_cons(get_identifier("weak"), nullptr, nullptr);
  return mark;
}

std::string at_line_of(gimple* statement) {
  const expanded_location place =
      expand_location(gimple_has_location(statement) ? expansion_point_location(gimple_location(statement))
                                                     : cfun->function_start_locus);
  return " at line " + std::to_string(place.line) + " of " + lbasename(place.file ? place.file : "");
}

/// The first two arguments of the notes in counters.hpp.
std::vector<tree> place_named(const std::string& text) {
  tree slot = build_decl(UNKNOWN_LOCATION, VAR_DECL, create_tmp_var_name("place"), ptr_type_node);
  TREE_STATIC(slot) = TREE_ADDRESSABLE(slot) = DECL_ARTIFICIAL(slot) = DECL_IGNORED_P(slot) = 1;
  SET_DECL_ASSEMBLER_NAME(slot, DECL_NAME(slot));
  varpool_node::finalize_decl(slot);
  return {build_fold_addr_expr(slot), build_string_literal(text.size() + 1, text.c_str())};
}

gimple* note(const char* name, std::vector<tree> place, tree last) {
  place.push_back(last);
  for (tree& argument : place) argument = unshare_expr(argument);
  return runtime_call(name, place);
}

/// What one round of a loop does, or one call of the function for its outermost.
struct Round {
  /// Those of its inner loops included.
  int flops = 0;
  bool may_be_seen = false;
  /// Its own.
  std::vector<gimple*> uncounted;
  gimple *first = nullptr, *recursion = nullptr;
};

std::vector<Round> rounds_of(const std::vector<gimple*>& statements, const Findings& found) {
  constexpr int flops_of_a_call = 2;
  std::vector<Round> rounds(number_of_loops(cfun));
  for (gimple* statement : statements) {
    if (is_a<gphi*>(statement) || is_a<glabel*>(statement)) continue;
    Round& own = rounds[loop_of(statement)->num];
    if (found.uncounted.contains(statement)) own.uncounted.push_back(statement);
    if (!own.first && gimple_bb(statement) == loop_of(statement)->header && !bb_has_abnormal_pred(gimple_bb(statement)))
      own.first = statement;
    if (callee_of(statement) == cgraph_node::get(cfun->decl)) own.recursion = statement;
    const int flops = found.flops.contains(statement)              ? found.flops.at(statement)
                      : found.calls_with_flops.contains(statement) ? flops_of_a_call
                                                                   : 0;
    for (loop_p around = loop_of(statement); around; around = loop_outer(around)) {
      rounds[around->num].flops += flops;
      rounds[around->num].may_be_seen |= may_be_seen(statement);
    }
  }
  return rounds;
}

// A loop that no MPI call can interrupt hands in its count when it ends, so that it stays fast.
void note_steps(loop_p loop, const Round& round, const std::vector<gimple*>& steps, int weight) {
  const bool is_loop = loop_outer(loop) != nullptr;
  const std::vector<tree> place =
      place_named((is_loop ? "the loop" : "the function " + std::string(name_of(cfun->decl))) + at_line_of(steps[0]));
  if (!is_loop || round.may_be_seen) {
    for (gimple* step : steps) insert_before(step, note("meshmul_note_steps", place, counter_value(weight)));
    return;
  }
  tree counter = new_local_counter();
  for (gimple* step : steps) add_before(step, counter, counter_value(weight));
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    for (edge exit : block->succs) {
      if ((exit->flags & EDGE_COMPLEX) || !leaves(exit, loop)) continue;
      gsi_insert_on_edge(exit, note("meshmul_note_steps", place, counter));
      gsi_insert_on_edge(exit, gimple_build_assign(counter, counter_value(0)));
    }
  }
}

}  // namespace

void declare_counted_functions() {
  cgraph_node* node = nullptr;
  FOR_EACH_DEFINED_FUNCTION(node) {
    if (!TREE_PUBLIC(node->decl) || DECL_EXTERNAL(node->decl) || (DECL_COMDAT(node->decl) && !node->forced_by_abi))
      continue;
    tree mark = counted_mark_of(node->decl);
    DECL_EXTERNAL(mark) = 0;
    TREE_STATIC(mark) = 1;
    varpool_node::finalize_decl(mark);
    varpool_node::get(mark)->externally_visible = true;
  }
}

void note_uncounted_work(const std::vector<gimple*>& statements, const Findings& found) {
  const std::vector<Round> rounds = rounds_of(statements, found);
  for (loop_p loop : loops_list(cfun, LI_INCLUDE_ROOT)) {
    const Round& round = rounds[loop->num];
    gimple* repeated = round.recursion ? round.recursion : loop->inner ? nullptr : round.first;
    // A few tests beside the flops that they guard are left out, as indices are.
    if (std::ssize(round.uncounted) > 2 * round.flops)
      note_steps(loop, round, round.uncounted, steps_in_an_operation);
    else if (round.flops == 0 && repeated && !DECL_IN_SYSTEM_HEADER(cfun->decl))
      note_steps(loop, round, {repeated}, 1);
  }
  gsi_commit_edge_inserts();
  for (gimple* call : statements) {
    if (!calls_unknown_routine(call)) continue;
    tree routine = gimple_call_fndecl(call);
    insert_before(call, note("meshmul_note_call", place_named(std::string(name_of(routine)) + at_line_of(call)),
                             build_fold_addr_expr(counted_mark_of(routine))));
  }
}

}  // namespace counting
