#pragma once

#include "simulator/mpi/counting/plugin/data_flow.hpp"

// A function that is called out of sight has no copy for each way of calling it. So as the program runs, its caller
// says which arguments are elements.
namespace counting {

class GivenElements {
 public:
  /// Finds what the function does only for elements, itself or through others. Call it before any function is changed.
  void examine(cgraph_node* node);

  /// Of the present function. Gives the flops that depend on its caller, as values that are known before each
  /// statement.
  std::map<gimple*, tree> pass_on(const std::vector<gimple*>& statements, const Findings& found) const;

 private:
  /// What a statement does if any of `when` is an element: it has flops, or gives elements to its callee.
  struct Effect {
    Elements when = 0, gives = 0;
    int flops = 0;
  };

  std::set<cgraph_node*> examined_;
  std::map<gimple*, Effect> effects_;
};

}  // namespace counting
