#include "simulator/mpi/counting/plugin/operations.hpp"

#include "simulator/mpi/counting/plugin/callees.hpp"

namespace counting {
namespace {

/// Also in its forms for float and long double.
bool calls_one_of(gimple* statement, std::initializer_list<std::string_view> names) {
  const std::string_view name = library_name(statement);
  return is_among(name, names) ||
         ((name.ends_with('f') || name.ends_with('l')) && is_among(name.substr(0, name.size() - 1), names));
}

/// Null unless it is the same in every run.
tree constant_in(tree value, int depth = 0) {
  if (CONSTANT_CLASS_P(value)) return value;
  if (VAR_P(value) && TREE_READONLY(value) && DECL_INITIAL(value) && CONSTANT_CLASS_P(DECL_INITIAL(value)))
    return DECL_INITIAL(value);
  gimple* definition = definition_of(value);
  if (!definition || !is_gimple_assign(definition) || depth > 8) return nullptr;
  std::vector<tree> operands = operands_of(definition);
  for (tree& operand : operands)
    if (operand = constant_in(operand, depth + 1); !operand) return nullptr;
  if (gimple_assign_single_p(definition)) return operands[0];
  if (operands.size() == 1) return const_unop(operation_of(definition), TREE_TYPE(value), operands[0]);
  return const_binop(operation_of(definition), TREE_TYPE(value), operands[0], operands[1]);
}

bool is_constant_one(tree value) {
  tree constant = constant_in(value);
  return constant &&
         (integer_onep(constant) || integer_minus_onep(constant) || real_onep(constant) || real_minus_onep(constant));
}

bool is_constant_zero(tree value) { return constant_in(value) && zerop(constant_in(value)); }

int flops_in_call(gimple* call, const std::vector<tree>& operands) {
  if (gimple_call_internal_p(call, IFN_FMIN) || gimple_call_internal_p(call, IFN_FMAX) ||
      calls_one_of(call, {"fmin", "fmax"}))
    return std::ranges::none_of(operands, [](tree operand) { return constant_in(operand); });
  if (calls_one_of(call, {"fma"}) || library_name(call).starts_with("ia32_vfmadd")) return 2;
  if (library_name(call).starts_with("ia32_pmul")) return 1;
  return calls_one_of(
      call, {"sqrt",  "cbrt",  "hypot", "pow",  "powi",  "exp",  "exp2",      "expm1",  "log",    "log2", "log10",
             "log1p", "sin",   "cos",   "tan",  "asin",  "acos", "atan",      "atan2",  "sinh",   "cosh", "tanh",
             "asinh", "acosh", "atanh", "erf",  "erfc",  "fmod", "remainder", "lgamma", "tgamma", "j0",   "j1",
             "y0",    "y1",    "cabs",  "carg", "csqrt", "cexp", "clog",      "cpow",   "csin",   "ccos"});
}

// A test of a tolerance, `fabs(x) > c`, counts although c is constant.
bool is_absolute_value(tree value) {
  gimple* definition = definition_of(value);
  return definition && (operation_of(definition) == ABS_EXPR || calls_one_of(definition, {"abs", "fabs"}));
}

int flops_for_each_lane(gimple* statement, const std::vector<tree>& operands) {
  if (is_gimple_call(statement)) return flops_in_call(statement, operands);
  if (operands.size() != 2) return 0;
  const bool is_complex = TREE_CODE(TREE_TYPE(operands[0])) == COMPLEX_TYPE;
  const tree_code operation = operation_of(statement);
  if (is_ordering(statement) || operation == MIN_EXPR || operation == MAX_EXPR)
    return (!constant_in(operands[0]) && !constant_in(operands[1])) || std::ranges::any_of(operands, is_absolute_value);
  switch (operation) {
    case BIT_AND_EXPR:
    case BIT_IOR_EXPR:
    case BIT_XOR_EXPR:
    case LSHIFT_EXPR:
    case RSHIFT_EXPR:
    case LROTATE_EXPR:
    case RROTATE_EXPR: return is_integer(operands[0]);
    case PLUS_EXPR:
    case MINUS_EXPR: return std::ranges::any_of(operands, is_constant_zero) ? 0 : is_complex ? 2 : 1;
    case MULT_EXPR: return std::ranges::any_of(operands, is_constant_one) ? 0 : is_complex ? 6 : 1;
    case RDIV_EXPR:
    case TRUNC_DIV_EXPR:
    case TRUNC_MOD_EXPR:
    case FLOOR_MOD_EXPR: return is_constant_one(operands[1]) ? 0 : is_complex ? 11 : 1;
    default: return 0;
  }
}

tree without_copies(tree value) {
  while (is_copy(definition_of(value))) value = gimple_assign_rhs1(definition_of(value));
  return value;
}

/// Whether two values are the same expression. Adds to `repeats` the statements that only compute it again.
bool written_alike(tree again, tree first, std::vector<gimple*>& repeats, int depth = 0) {
  if (!again || !first) return again == first;
  again = without_copies(again);
  first = without_copies(first);
  if (operand_equal_p(again, first, 0)) return true;
  if (TREE_CODE(again) != TREE_CODE(first) || depth > 24) return false;
  const auto alike = [&](tree one, tree other) { return written_alike(one, other, repeats, depth + 1); };
  if (EXPR_P(again)) {
    for (int at = 0; at < TREE_OPERAND_LENGTH(again); ++at)
      if (!alike(TREE_OPERAND(again, at), TREE_OPERAND(first, at))) return false;
    return true;
  }
  gimple *one = definition_of(again), *other = definition_of(first);
  if (!one || !other || gimple_code(one) != gimple_code(other) || is_a<gphi*>(one)) return false;
  if (operation_of(one) != operation_of(other)) return false;
  if (is_gimple_call(one) && (gimple_call_num_args(one) == 0 || gimple_call_fndecl(one) != gimple_call_fndecl(other)))
    return false;
  repeats.push_back(one);
  return std::ranges::equal(operands_of(one), operands_of(other), alike);
}

}  // namespace

int flops_in(gimple* statement) {
  const std::vector<tree> operands = operands_of(statement);
  if (std::ranges::all_of(operands, [](tree operand) { return constant_in(operand); })) return 0;
  tree type = TREE_TYPE(operands[0]);
  if (POINTER_TYPE_P(type) || is_truth(operands[0])) return 0;
  // A vector instruction that widens its numbers has fewer lanes in its result.
  if (is_gimple_call(statement) && VECTOR_TYPE_P(type)) type = gimple_call_return_type(as_a<gcall*>(statement));
  const int lanes = VECTOR_TYPE_P(type) ? static_cast<int>(constant_lower_bound(TYPE_VECTOR_SUBPARTS(type))) : 1;
  return lanes * flops_for_each_lane(statement, operands);
}

bool is_ordering(gimple* statement) {
  switch (operation_of(statement)) {
    case LT_EXPR:
    case LE_EXPR:
    case GT_EXPR:
    case GE_EXPR:
    case UNLT_EXPR:
    case UNLE_EXPR:
    case UNGT_EXPR:
    case UNGE_EXPR: return true;
    default: return false;
  }
}

bool is_mathematical(gimple* statement) {
  return is_gimple_call(statement) &&
         (flops_in_call(statement, operands_of(statement)) > 0 ||
          calls_one_of(statement, {"abs",   "labs",  "fabs",  "fmin",      "fmax",   "ceil",    "floor",
                                   "round", "trunc", "rint",  "nearbyint", "lround", "llround", "iround",
                                   "lrint", "iceil", "lceil", "ifloor",    "lfloor", "expect"}));
}

bool reads_clock(gimple* statement) {
  return is_among(library_name(statement), {"MPI_Wtime", "mpi_wtime", "omp_get_wtime", "clock", "gettimeofday",
                                            "clock_gettime", "smpi_gettimeofday", "smpi_clock_gettime"}) ||
         (library_name(statement) == "count" && gimple_call_num_args(statement) == 1);  // of std::chrono
}

std::vector<gimple*> repeated_from_condition(gimple* statement) {
  tree value = result_of(statement);
  basic_block block = gimple_bb(statement);
  for (int steps = 0; value && steps < 32 && single_pred_p(block); ++steps) {
    block = single_pred(block);
    const auto last = gsi_last_bb(block);
    if (gsi_end_p(last) || !is_a<gcond*>(gsi_stmt(last))) continue;
    gimple* comparison = gsi_stmt(last);
    if (gimple* inner = definition_of(without_copies(gimple_cond_lhs(comparison))); inner && is_ordering(inner))
      comparison = inner;
    if (!is_ordering(comparison)) continue;
    for (tree compared : operands_of(comparison))
      if (std::vector<gimple*> repeats; written_alike(value, compared, repeats)) return repeats;
  }
  return {};
}

}  // namespace counting
