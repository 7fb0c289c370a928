#pragma once

// GCC's headers forbid much of the C library, so the standard ones come first. Their own order matters too.
#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// clang-format off
#include <gcc-plugin.h>
#include <tree.h>
#include <basic-block.h>
#include <gimple.h>
#include <gimple-iterator.h>
#include <gimplify.h>
#include <ssa.h>
#include <attribs.h>
#include <cfgloop.h>
#include <calls.h>
#include <cgraph.h>
#include <context.h>
#include <diagnostic-core.h>
#include <fold-const.h>
#include <stor-layout.h>
#include <tree-cfg.h>
#include <tree-inline.h>
#include <tree-into-ssa.h>
#include <tree-pass.h>
#include <varasm.h>
// clang-format on

namespace counting {

/// Registers the pass. Returns 0, or 1 if the plugin was built for another version of GCC.
inline int add_pass(const plugin_name_args& plugin, const plugin_gcc_version& running, const plugin_gcc_version& built,
                    register_pass_info place) {
  if (std::string_view(running.basever) != built.basever) {
    error("the plugins of meshmul are for GCC %s, but this is GCC %s; build meshmul again", built.basever,
          running.basever);
    return 1;
  }
  register_callback(plugin.base_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &place);
  return 0;
}

/// The function's statements in order, with each block's phi nodes first.
inline std::vector<gimple*> statements_of(const cgraph_node* node) {
  std::vector<gimple*> statements;
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, DECL_STRUCT_FUNCTION(node->decl)) {
    for (auto at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
      if (!virtual_operand_p(gimple_phi_result(at.phi()))) statements.push_back(at.phi());
    for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      if (!is_gimple_debug(gsi_stmt(at))) statements.push_back(gsi_stmt(at));
  }
  return statements;
}

inline std::vector<tree> operands_of(gimple* statement) {
  std::vector<tree> operands;
  switch (gimple_code(statement)) {
    case GIMPLE_ASSIGN:
      for (unsigned at = 1; at < gimple_num_ops(statement); ++at) operands.push_back(gimple_op(statement, at));
      break;
    case GIMPLE_CALL:
      for (unsigned at = 0; at < gimple_call_num_args(statement); ++at)
        operands.push_back(gimple_call_arg(statement, at));
      break;
    case GIMPLE_PHI:
      for (unsigned at = 0; at < gimple_phi_num_args(statement); ++at)
        operands.push_back(gimple_phi_arg_def(statement, at));
      break;
    case GIMPLE_COND: return {gimple_cond_lhs(statement), gimple_cond_rhs(statement)};
    case GIMPLE_RETURN:
      if (tree value = gimple_return_retval(as_a<greturn*>(statement))) operands.push_back(value);
      break;
    default: break;
  }
  return operands;
}

/// The value that the statement defines, or null.
inline tree result_of(gimple* statement) {
  return is_a<gphi*>(statement) ? gimple_phi_result(statement) : gimple_get_lhs(statement);
}

/// ERROR_MARK for what is neither an assignment nor a condition.
inline tree_code operation_of(gimple* statement) {
  if (is_a<gcond*>(statement)) return gimple_cond_code(statement);
  return is_gimple_assign(statement) ? gimple_assign_rhs_code(statement) : ERROR_MARK;
}

/// The statement that defines an SSA name. Null for a parameter or any other value.
inline gimple* definition_of(tree value) {
  return TREE_CODE(value) == SSA_NAME && !SSA_NAME_IS_DEFAULT_DEF(value) ? SSA_NAME_DEF_STMT(value) : nullptr;
}

inline bool is_copy(gimple* statement) {
  return statement && (gimple_assign_single_p(statement) || gimple_assign_cast_p(statement) ||
                       operation_of(statement) == FLOAT_EXPR);
}

inline std::string_view name_of(tree declaration) {
  return declaration && DECL_NAME(declaration) ? IDENTIFIER_POINTER(DECL_NAME(declaration)) : "";
}

/// The declaration's name for the linker.
inline std::string symbol_of(tree declaration) {
  const std::string_view name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(declaration));
  return std::string(name.substr(name.starts_with('*') ? 1 : 0));
}

/// The innermost loop around the statement. The function's body counts as a loop of depth 0.
inline loop_p loop_of(gimple* statement) { return gimple_bb(statement)->loop_father; }

inline bool leaves(edge branch, loop_p loop) {
  const auto is_within = [&](basic_block block) { return find_common_loop(loop, block->loop_father) == loop; };
  return is_within(branch->src) && !is_within(branch->dest);
}

/// Whether its block ends with a condition that may leave the loop.
inline bool decides_exit(gimple* statement) {
  auto& branches = gimple_bb(statement)->succs;
  return std::any_of(begin(branches), end(branches), [&](edge branch) {
    return (branch->flags & (EDGE_TRUE_VALUE | EDGE_FALSE_VALUE)) && leaves(branch, loop_of(statement));
  });
}

/// Whether it is a phi node in a loop's header, which carries a value from one iteration to the next.
inline bool is_loop_phi(gimple* statement) {
  return is_a<gphi*>(statement) && loop_of(statement)->header == gimple_bb(statement);
}

inline bool is_comparison(gimple* statement) { return TREE_CODE_CLASS(operation_of(statement)) == tcc_comparison; }

inline bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

inline bool is_truth(tree value) { return TREE_CODE(TREE_TYPE(value)) == BOOLEAN_TYPE; }
inline bool is_floating(tree value) { return FLOAT_TYPE_P(TREE_TYPE(value)); }
inline bool is_integer(tree value) { return INTEGRAL_TYPE_P(TREE_TYPE(value)); }
inline bool is_pointer(tree value) { return POINTER_TYPE_P(TREE_TYPE(value)); }

}  // namespace counting
