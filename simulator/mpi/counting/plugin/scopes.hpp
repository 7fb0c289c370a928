#pragma once

#include "simulator/mpi/counting/plugin/data_flow.hpp"

// A program says when it enters and leaves a scope, so that a traced run can put flops down to lines. A scope is a
// whole nest of loops without MPI, or a call outside such nests. Nothing within a nest has scopes, so they cost little.
namespace counting {

class Scopes {
 public:
  /// Finds the functions that this one calls too often for them to have scopes. Call it before any is changed.
  void examine(cgraph_node* node, const Findings& found);

  /// Adds the notes to the current function, and returns them.
  std::set<gimple*> add_notes(const std::vector<gimple*>& statements, const Findings& found);

 private:
  /// Of a function, with all that it calls in this file.
  struct Traits {
    bool calls_mpi = false, may_take_long = false, is_recursive = false, is_known = false;
  };

  Traits traits_of(gimple* statement);
  /// For each statement, the outermost loop around it that has no MPI call. Those without one are left out.
  std::map<gimple*, loop_p> nests_of(const std::vector<gimple*>& statements);
  void rule_out(cgraph_node* node);

  std::map<cgraph_node*, Traits> traits_;
  /// By where they are declared, which a function's copies share.
  std::set<location_t> inner_functions_;
  std::set<cgraph_node*> ruled_out_;
};

}  // namespace counting
