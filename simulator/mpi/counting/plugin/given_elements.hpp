#pragma once

#include "simulator/mpi/counting/plugin/data_flow.hpp"

// An opaque call cannot be sent to a specialised copy of its callee. So the caller says at run time which arguments
// are elements of arrays.
namespace counting {

class GivenElements {
 public:
  /// Finds what the function does only for elements, itself or through others. Call it before any function is changed.
  void examine(cgraph_node* node);

  /// Makes the current function tell its callees of elements. Returns, for each statement whose flops depend on the
  /// caller, a value that holds them at run time.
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
