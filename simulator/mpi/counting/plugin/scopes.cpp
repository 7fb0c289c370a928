#include "simulator/mpi/counting/plugin/scopes.hpp"

#include "simulator/mpi/counting/plugin/callees.hpp"
#include "simulator/mpi/gcc/runtime_calls.hpp"

namespace counting {
namespace {

bool may_count(gimple* statement, const Findings& found) {
  return found.flops.contains(statement) || found.calls_with_flops.contains(statement) ||
         library_name(statement).starts_with("meshmul_qsort");
}

// The line of its arithmetic, or the loop's own if that has several.
location_t location_of_nest(loop_p nest, const std::vector<gimple*>& counting) {
  const auto is_on_first_line = [&](gimple* statement) {
    return gimple_lineno(statement) == gimple_lineno(counting[0]);
  };
  if (!std::ranges::all_of(counting, is_on_first_line))
    for (auto at = gsi_start_bb(nest->header); !gsi_end_p(at); gsi_next(&at))
      if (gimple_has_location(gsi_stmt(at)) && !is_gimple_debug(gsi_stmt(at))) return gimple_location(gsi_stmt(at));
  return gimple_location(counting[0]);
}

/// Its return address leads to the line.
gimple* entry_note(bool is_loop, location_t location, tree outer) {
  gimple* note = runtime_call("meshmul_note_entry", {counter_value(is_loop)}, outer);
  gimple_set_location(note, location);
  return note;
}

gimple* exit_note(tree outer) { return runtime_call("meshmul_note_exit", {outer}); }

void note_on_edge(edge way, gimple* note, std::set<gimple*>& notes) {
  if (way->flags & EDGE_ABNORMAL) return;
  gsi_insert_on_edge(way, note);
  notes.insert(note);
}

void note_call(gimple* call, tree outer, std::set<gimple*>& notes) {
  insert_before(call, *notes.insert(entry_note(false, gimple_location(call), outer)).first);
  if (stmt_ends_bb_p(call)) {
    for (edge way : gimple_bb(call)->succs) note_on_edge(way, exit_note(outer), notes);
    return;
  }
  auto place = gsi_for_stmt(call);
  gsi_insert_after(&place, *notes.insert(exit_note(outer)).first, GSI_SAME_STMT);
}

}  // namespace

Scopes::Traits Scopes::traits_of(gimple* statement) {
  cgraph_node* callee = counted_callee_of(statement);
  if (!callee) {
    const std::string_view name = library_name(statement);
    return {.calls_mpi = name.starts_with("MPI_") || name.starts_with("PMPI_") || name.starts_with("smpi_"),
            .may_take_long = is_opaque_call(statement) || calls_counting_library(statement)};
  }
  const auto [entry, is_new] = traits_.try_emplace(callee);
  Traits& traits = entry->second;
  if (!is_new && !traits.is_known) traits.is_recursive = traits.may_take_long = true;
  if (!is_new) return traits;
  for (gimple* own : statements_of(callee)) {
    const Traits within = is_gimple_call(own) ? traits_of(own) : Traits();
    traits.calls_mpi |= within.calls_mpi;
    traits.may_take_long |= within.may_take_long || loop_outer(loop_of(own));
  }
  traits.is_known = true;
  return traits;
}

std::map<gimple*, loop_p> Scopes::nests_of(const std::vector<gimple*>& statements) {
  std::set<loop_p> with_mpi;
  for (gimple* statement : statements)
    if (is_gimple_call(statement) && traits_of(statement).calls_mpi)
      for (loop_p around = loop_of(statement); around; around = loop_outer(around)) with_mpi.insert(around);
  std::map<gimple*, loop_p> nests;
  for (gimple* statement : statements)
    for (loop_p around = loop_of(statement); loop_outer(around) && !with_mpi.contains(around);
         around = loop_outer(around))
      nests[statement] = around;
  return nests;
}

void Scopes::rule_out(cgraph_node* node) {
  if (!node || !ruled_out_.insert(node).second) return;
  inner_functions_.insert(DECL_SOURCE_LOCATION(node->decl));
  for (gimple* statement : statements_of(node)) rule_out(counted_callee_of(statement));
}

void Scopes::examine(cgraph_node* node, const Findings& found) {
  const std::map<gimple*, loop_p> nests = nests_of(statements_of(node));
  for (gimple* call : found.calls_with_flops)
    if (const Traits traits = traits_of(call); nests.contains(call) || (traits.is_recursive && !traits.calls_mpi))
      rule_out(counted_callee_of(call));
}

std::set<gimple*> Scopes::add_notes(const std::vector<gimple*>& statements, const Findings& found) {
  // Threads share the counter, and nothing may stand on the edges that longjmp takes.
  if (flag_openmp || cfun->calls_setjmp || cfun->has_nonlocal_label || DECL_IN_SYSTEM_HEADER(cfun->decl) ||
      inner_functions_.contains(DECL_SOURCE_LOCATION(cfun->decl)))
    return {};
  const std::map<gimple*, loop_p> nests = nests_of(statements);
  std::map<int, std::vector<gimple*>> by_nest;
  std::vector<gimple*> calls;
  for (gimple* statement : statements) {
    if (!may_count(statement, found) || !gimple_has_location(statement)) continue;
    // An exception leaves the callee's scopes without a note, so a call that it may end in here needs a scope too.
    if (nests.contains(statement))
      by_nest[nests.at(statement)->num].push_back(statement);
    else if (is_gimple_call(statement) && traits_of(statement).may_take_long &&
             (!traits_of(statement).calls_mpi || stmt_ends_bb_p(statement)))
      calls.push_back(statement);
  }
  if (by_nest.empty() && calls.empty()) return {};

  // One function's scopes do not nest, so they share the variable. An edge may leave one scope and enter the next.
  tree outer = new_local_counter();
  std::set<gimple*> notes;
  for (gimple* call : calls) note_call(call, outer, notes);
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    for (loop_p around = block->loop_father; around; around = loop_outer(around))
      for (edge exit : block->succs)
        if (by_nest.contains(around->num) && leaves(exit, around)) note_on_edge(exit, exit_note(outer), notes);
  }
  for (const auto& [number, counting] : by_nest) {
    const loop_p nest = get_loop(cfun, number);
    for (edge entry : nest->header->preds)
      if (!flow_bb_inside_loop_p(nest, entry->src))
        note_on_edge(entry, entry_note(true, location_of_nest(nest, counting), outer), notes);
  }
  gsi_commit_edge_inserts();
  return notes;
}

}  // namespace counting
