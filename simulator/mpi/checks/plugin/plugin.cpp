// A plugin for GCC that makes a program tell the checks what only the compiler knows of a buffer: its type, its name,
// and the size of the variable that it lies in.
#include "simulator/mpi/checks/layout.hpp"
#include "simulator/mpi/gcc/runtime_calls.hpp"

#include <plugin-version.h>

int plugin_is_GPL_compatible;

namespace counting {
namespace {

using simulator::mpi::Scalar;

void fill(std::string& layout, long at, long size, Scalar scalar) {
  const auto rest = scalar == Scalar::anything ? scalar : Scalar::continued;
  if (size > 0 && at + size <= std::ssize(layout))
    layout.replace(at, size, size, static_cast<char>(rest))[at] = static_cast<char>(scalar);
}

void lay_out(std::string& layout, tree type, long at, Scalar pointer);

void lay_out_fields(std::string& layout, tree type, long at, Scalar pointer) {
  for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field)) {
    if (TREE_CODE(field) != FIELD_DECL) continue;
    tree size = DECL_SIZE_UNIT(field);
    // With a flexible array, nothing is known of what follows the struct.
    if (!size || (TREE_CODE(TREE_TYPE(field)) == ARRAY_TYPE && !DECL_CHAIN(field) &&
                  !tree_int_cst_lt(TYPE_SIZE_UNIT(TREE_TYPE(TREE_TYPE(field))), size)))
      layout.clear();
    else if (DECL_BIT_FIELD_TYPE(field))
      fill(layout, at + int_byte_position(field), tree_to_shwi(size), Scalar::anything);
    else if (!integer_zerop(size))
      lay_out(layout, TREE_TYPE(field), at + int_byte_position(field), pointer);
  }
}

void lay_out(std::string& layout, tree type, long at, Scalar pointer) {
  const long size = int_size_in_bytes(type);
  const tree_code code = TREE_CODE(type);
  if (code == RECORD_TYPE) {
    // Such a class cannot be copied byte by byte.
    lay_out_fields(layout, type, at, TREE_ADDRESSABLE(type) ? Scalar::pointer : pointer);
  } else if ((code == ARRAY_TYPE || code == COMPLEX_TYPE || code == VECTOR_TYPE) &&
             int_size_in_bytes(TREE_TYPE(type)) > 1) {
    for (long offset = 0; offset < size; offset += int_size_in_bytes(TREE_TYPE(type)))
      lay_out(layout, TREE_TYPE(type), at + offset, pointer);
  } else {
    fill(layout, at, size,
         code == ENUMERAL_TYPE && size == sizeof(int) ? Scalar::enumeration
         : INTEGRAL_TYPE_P(type)                      ? simulator::mpi::integer_scalar(size, !TYPE_UNSIGNED(type))
         : code == REAL_TYPE                          ? simulator::mpi::floating_scalar(size)
         : POINTER_TYPE_P(type)                       ? pointer
                                                      : Scalar::anything);
  }
}

/// Of what the pointer points to. Empty for void, for bytes and for a very large struct.
std::string layout_behind(tree pointer) {
  constexpr long most_bytes = 4096;
  tree type = TREE_TYPE(TREE_TYPE(pointer));
  while (TREE_CODE(type) == ARRAY_TYPE) type = TREE_TYPE(type);
  const long size = int_size_in_bytes(type);
  if (size <= 1 || size > most_bytes) return "";
  std::string layout(size, static_cast<char>(Scalar::padding));
  lay_out(layout, type, 0, POINTER_TYPE_P(type) ? Scalar::pointer : Scalar::pointer_field);
  // A derived class may put its own fields in the padding at the end.
  const long used = static_cast<long>(layout.find_last_not_of(static_cast<char>(Scalar::padding)) + 1);
  fill(layout, used, size - used, Scalar::anything);
  return layout;
}

struct Variable {
  std::string name;
  /// Null unless the pointer is known to lead into it.
  tree start = nullptr, size = nullptr;
};

std::string own_name(tree declaration) {
  return declaration && DECL_P(declaration) && !DECL_ARTIFICIAL(declaration) ? std::string(name_of(declaration)) : "";
}

// Follows copies and offsets back to a variable, or to the allocation of an array of variable length.
Variable variable_behind(tree pointer) {
  if (TREE_CODE(pointer) == ADDR_EXPR) {
    tree base = get_base_address(TREE_OPERAND(pointer, 0));
    if (base && TREE_CODE(base) == MEM_REF) return variable_behind(TREE_OPERAND(base, 0));
    if (!base || (TREE_CODE(base) != VAR_DECL && TREE_CODE(base) != PARM_DECL)) return {};
    tree size = DECL_SIZE_UNIT(base);
    if (!size || !tree_fits_shwi_p(size)) return {own_name(base)};
    return {own_name(base), build_fold_addr_expr(base), size};
  }
  if (TREE_CODE(pointer) != SSA_NAME) return {};
  gimple* definition = definition_of(pointer);
  Variable variable;
  if (definition && gimple_alloca_call_p(definition)) {
    // GCC calls it `a.0`.
    const std::string name(name_of(SSA_NAME_VAR(pointer)));
    return {name.substr(0, name.find('.')), pointer, gimple_call_arg(definition, 0)};
  }
  if (definition && (is_copy(definition) || operation_of(definition) == POINTER_PLUS_EXPR)) {
    tree source = gimple_assign_rhs1(definition);
    variable = DECL_P(source) ? Variable{own_name(source)} : variable_behind(source);
  }
  if (!variable.start && !own_name(SSA_NAME_VAR(pointer)).empty()) variable.name = own_name(SSA_NAME_VAR(pointer));
  return variable;
}

gimple* note_of(const char* function, const Variable& variable, std::vector<tree> more) {
  more.insert(more.begin(), {variable.start ? unshare_expr(variable.start) : null_pointer_node,
                             variable.start ? variable.size : size_zero_node, text_constant(variable.name)});
  return runtime_call(function, more);
}

bool calls_mpi(gimple* call) { return name_of(gimple_call_fndecl(call)).starts_with("MPI_"); }

bool may_reach_mpi(gimple* statement) {
  if (!is_gimple_call(statement) || gimple_call_internal_p(statement)) return false;
  tree function = gimple_call_fndecl(statement);
  if (!function || calls_mpi(statement)) return true;
  if (DECL_IN_SYSTEM_HEADER(function) || fndecl_built_in_p(function) || name_of(function).starts_with("meshmul_"))
    return false;
  cgraph_node* callee = cgraph_node::get_create(function)->ultimate_alias_target();
  if (!callee->has_gimple_body_p()) return true;
  static std::map<cgraph_node*, bool> known;
  const auto [entry, is_new] = known.try_emplace(callee, false);
  if (is_new) entry->second = std::ranges::any_of(statements_of(callee), may_reach_mpi);
  return entry->second;
}

void note_buffers(gimple* call) {
  tree parameter = TYPE_ARG_TYPES(gimple_call_fntype(call));
  for (tree argument : operands_of(call)) {
    if (!parameter) return;
    tree type = TREE_VALUE(parameter);
    parameter = TREE_CHAIN(parameter);
    const bool is_buffer = POINTER_TYPE_P(type) && VOID_TYPE_P(TREE_TYPE(type));
    if (!is_buffer || !is_pointer(argument) || CONSTANT_CLASS_P(argument)) continue;
    insert_before(call, note_of("meshmul_note_buffer", variable_behind(argument),
                                {unshare_expr(argument), text_constant(layout_behind(argument))}));
  }
}

// The function that is called sees only a pointer, so the variable is noted for as long as the call lasts.
void note_variables(gimple* call) {
  if (gimple_call_flags(call) & (ECF_RETURNS_TWICE | ECF_NORETURN | ECF_CONST | ECF_PURE)) return;
  for (tree argument : operands_of(call)) {
    const Variable variable = is_pointer(argument) ? variable_behind(argument) : Variable();
    edge onward = find_fallthru_edge(gimple_bb(call)->succs);
    if (!variable.start || (stmt_ends_bb_p(call) && !onward)) continue;
    insert_before(call, note_of("meshmul_note_variable", variable, {}));
    gimple* end = runtime_call("meshmul_note_return", {unshare_expr(variable.start)});
    auto place = gsi_for_stmt(call);
    stmt_ends_bb_p(call) ? gsi_insert_on_edge(onward, end) : gsi_insert_after(&place, end, GSI_SAME_STMT);
  }
}

class BufferPass : public simple_ipa_opt_pass {
 public:
  BufferPass() : simple_ipa_opt_pass({.type = SIMPLE_IPA_PASS, .name = "note_buffers", .tv_id = TV_NONE}, g) {}

  unsigned execute(function*) override {
    cgraph_node* node = nullptr;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
      std::vector<gimple*> calls = statements_of(node);
      std::erase_if(calls, std::not_fn(may_reach_mpi));
      if (calls.empty() || DECL_IN_SYSTEM_HEADER(node->decl)) continue;
      edit_function(node, [&] {
        for (gimple* call : calls) calls_mpi(call) ? note_buffers(call) : note_variables(call);
        gsi_commit_edge_inserts();
      });
    }
    return 0;
  }
};

}  // namespace
}  // namespace counting

// It runs after the flops have been counted, and before anything is optimised.
int plugin_init(plugin_name_args* plugin, plugin_gcc_version* version) {
  return counting::add_pass(*plugin, *version, gcc_version,
                            {new counting::BufferPass, "opt_local_passes", 1, PASS_POS_INSERT_BEFORE});
}
