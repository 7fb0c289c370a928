#include "simulator/mpi/counting/plugin/uncounted_work.hpp"

#include "simulator/mpi/counting/counters.hpp"
#include "simulator/mpi/counting/plugin/callees.hpp"
#include "simulator/mpi/gcc/runtime_calls.hpp"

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
  tree slot = build_decl(UNKNOWN_LOCATION, VAR_DECL, create_tmp_var_name("meshmul_place"), ptr_type_node);
  TREE_STATIC(slot) = TREE_ADDRESSABLE(slot) = DECL_ARTIFICIAL(slot) = DECL_IGNORED_P(slot) = 1;
  SET_DECL_ASSEMBLER_NAME(slot, DECL_NAME(slot));
  varpool_node::finalize_decl(slot);
  return {build_fold_addr_expr(slot), text_constant(text)};
}

gimple* note(const char* name, std::vector<tree> place, tree last) {
  place.push_back(last);
  for (tree& argument : place) argument = unshare_expr(argument);
  return runtime_call(name, place);
}

/// A loop, or the function's body outside all loops.
struct Loop {
  /// Its own statements, and not those of its inner loops.
  std::vector<gimple*> uncounted;
  gimple *first = nullptr, *recursion = nullptr;
  /// These include the statements of its inner loops.
  std::vector<std::pair<gimple*, int>> flops;
  std::vector<gimple*> seen;
};

std::vector<Loop> loops_of(const std::vector<gimple*>& statements, const Findings& found) {
  std::vector<Loop> loops(number_of_loops(cfun));
  for (gimple* statement : statements) {
    if (is_a<gphi*>(statement) || is_a<glabel*>(statement)) continue;
    Loop& own = loops[loop_of(statement)->num];
    // A statement without a line was made by the compiler, as for OpenMP.
    if (found.uncounted.contains(statement) && gimple_has_location(statement)) own.uncounted.push_back(statement);
    if (!own.first && gimple_bb(statement) == loop_of(statement)->header && !bb_has_abnormal_pred(gimple_bb(statement)))
      own.first = statement;
    if (callee_of(statement) == cgraph_node::get(cfun->decl)) own.recursion = statement;
    const int flops =
        found.flops.contains(statement) ? found.flops.at(statement) : found.calls_with_flops.contains(statement);
    for (loop_p around = loop_of(statement); around; around = loop_outer(around)) {
      if (flops > 0) loops[around->num].flops.emplace_back(statement, flops);
      if (may_read_counts(statement) || is_a<greturn*>(statement)) loops[around->num].seen.push_back(statement);
    }
  }
  return loops;
}

// Steps add up in a local counter, which is flushed where the loop ends and where the counts may be read.
void note_steps(loop_p loop, const std::vector<gimple*>& seen, const std::vector<std::pair<gimple*, int>>& steps) {
  const std::vector<tree> place =
      place_named((loop_outer(loop) ? "the loop" : "the code") + at_line_of(steps[0].first));
  tree counter = new_local_counter();
  const auto hand_in = [&] {
    return std::array<gimple*, 2>{note("meshmul_note_steps", place, counter),
                                  gimple_build_assign(counter, counter_value(0))};
  };
  for (const auto& [statement, count] : steps) add_before(statement, counter, counter_value(count));
  for (gimple* statement : seen)
    for (gimple* added : hand_in()) insert_before(statement, added);
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    for (edge exit : block->succs)
      if (!(exit->flags & EDGE_COMPLEX) && leaves(exit, loop))
        for (gimple* added : hand_in()) gsi_insert_on_edge(exit, added);
  }
}

// Tests that guard flops are free, as index arithmetic is: each flop that runs cancels some of them.
std::vector<std::pair<gimple*, int>> steps_of_operations(const Loop& loop) {
  constexpr int guards_of_a_flop = 2;
  std::vector<std::pair<gimple*, int>> steps;
  for (gimple* statement : loop.uncounted) steps.emplace_back(statement, steps_in_an_operation);
  for (const auto& [statement, flops] : loop.flops)
    steps.emplace_back(statement, -flops * guards_of_a_flop * steps_in_an_operation);
  return steps;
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
  const std::vector<Loop> loops = loops_of(statements, found);
  const bool runs_once = name_of(cfun->decl) == "main";
  for (loop_p loop : loops_list(cfun, runs_once ? 0 : LI_INCLUDE_ROOT)) {
    const Loop& own = loops[loop->num];
    gimple* repeated = own.recursion ? own.recursion : loop->inner ? nullptr : own.first;
    if (!own.uncounted.empty())
      note_steps(loop, own.seen, steps_of_operations(own));
    else if (own.flops.empty() && repeated && !DECL_IN_SYSTEM_HEADER(cfun->decl))
      note_steps(loop, own.seen, {{repeated, 1}});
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
