#include "simulator/mpi/counting/plugin/callees.hpp"

#include <dlfcn.h>

#include "simulator/mpi/counting/plugin/operations.hpp"

namespace counting {
namespace {

/// Such as `stl_algo.h`, and nothing for a function that is not the C++ library's.
std::string_view standard_header_of(tree function) {
  const char* const file = DECL_SOURCE_FILE(function);
  const std::string_view path = file ? file : "";
  if (!DECL_IN_SYSTEM_HEADER(function) || path.find("/c++/") == std::string_view::npos) return "";
  return path.substr(path.rfind('/') + 1);
}

bool contains_any(std::string_view name, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return name.find(part) != std::string_view::npos; });
}

/// The file that defines a symbol, among the counting library and the C and C++ libraries that it needs.
std::string_view library_that_has(const std::string& symbol) {
  static void* const counting_library = dlopen("libmeshmul-counting.so", RTLD_LAZY | RTLD_LOCAL);
  Dl_info found{};
  return dladdr(dlsym(counting_library, symbol.c_str()), &found) ? found.dli_fname : "";
}

/// The symbol of the function that a statement calls, unless its body is in this file.
std::string outside_symbol_of(gimple* statement) {
  tree function = is_gimple_call(statement) && !callee_of(statement) ? gimple_call_fndecl(statement) : nullptr;
  return function ? symbol_of(function) : "";
}

}  // namespace

bool is_counted(cgraph_node* node) {
  const std::string_view header = standard_header_of(node->decl);
  return header.empty() || header.starts_with("valarray") ||
         is_among(header, {"stl_algo.h", "stl_algobase.h", "stl_function.h", "stl_heap.h", "stl_numeric.h", "numeric",
                           "predefined_ops.h", "complex", "ranges_algo.h", "ranges_algobase.h", "ranges_cmp.h",
                           "ranges_util.h", "invoke.h", "std_function.h", "stl_pair.h", "compare"});
}

cgraph_node* callee_of(gimple* statement) {
  tree declaration = is_gimple_call(statement) ? gimple_call_fndecl(statement) : nullptr;
  cgraph_node* node = declaration ? cgraph_node::get(declaration) : nullptr;
  if (!node) return nullptr;
  node = node->ultimate_alias_target();
  // With optimisation, the C library's headers give inline bodies to functions such as atoi.
  const bool is_the_c_librarys =
      DECL_EXTERNAL(node->decl) && DECL_IN_SYSTEM_HEADER(node->decl) && !name_of(node->decl).starts_with("_mm");
  return node->has_gimple_body_p() && !is_the_c_librarys ? node : nullptr;
}

cgraph_node* counted_callee_of(gimple* statement) {
  cgraph_node* callee = callee_of(statement);
  return callee && is_counted(callee) ? callee : nullptr;
}

std::string_view library_name(gimple* statement) {
  if (!is_gimple_call(statement) || counted_callee_of(statement)) return "";
  std::string_view name = name_of(gimple_call_fndecl(statement));
  constexpr std::string_view builtin = "__builtin_";
  return name.starts_with(builtin) ? name.substr(builtin.size()) : name;
}

bool calls_counting_library(gimple* statement) {
  return library_that_has(outside_symbol_of(statement)).ends_with("libmeshmul-counting.so");
}

bool calls_unknown_routine(gimple* statement) {
  const std::string symbol = outside_symbol_of(statement);
  if (symbol.empty() || calls_counting_library(statement)) return false;
  if (is_among(library_name(statement), {"strstr", "strcasestr", "memmem", "regexec", "lfind", "lsearch"})) return true;
  if (symbol.starts_with("_gfortran_"))
    return contains_any(symbol, {"sum_", "product_", "maxval", "minval", "maxloc", "minloc", "findloc", "norm2"});
  tree function = gimple_call_fndecl(statement);
  if (fndecl_built_in_p(function) || cgraph_node::get_create(function)->ultimate_alias_target()->definition ||
      !standard_header_of(function).empty() || !library_that_has(symbol).empty())
    return false;
  // ScaLAPACK's products do their arithmetic in the BLAS.
  const bool is_parallel_blas = symbol.starts_with('p') && contains_any(symbol, {"gemm_", "gemv_", "gemr2d", "elset_"});
  return !is_parallel_blas && !symbol.starts_with("omp_") &&
         !contains_any(symbol, {"MPI", "mpi_", "meshmul_", "atexit", "blacs_", "numroc_", "descinit_", "indxl2g_"});
}

bool is_opaque_call(gimple* statement) {
  if (!is_gimple_call(statement) || gimple_call_internal_p(statement)) return false;
  tree function = gimple_call_fndecl(statement);
  return !function || (!DECL_IN_SYSTEM_HEADER(function) && calls_unknown_routine(statement));
}

bool may_be_called_opaquely(cgraph_node* node) {
  return !DECL_EXTERNAL(node->decl) &&
         (node->address_taken || DECL_VIRTUAL_P(node->decl) || (TREE_PUBLIC(node->decl) && !DECL_COMDAT(node->decl)));
}

bool calls_lookup(gimple* statement) {
  const std::string_view name = library_name(statement);
  if (name.empty()) return false;
  const std::string_view header = standard_header_of(gimple_call_fndecl(statement));
  if (header.empty()) return contains_any(name, {"cmp", "strchr", "memchr", "tsearch", "hsearch"});
  return contains_any(header, {"map.h", "set.h", "string", "list", "regex"}) &&
         (contains_any(name, {"find", "compare", "count", "contains", "_bound", "sort", "regex_"}) ||
          (header.find("string") == std::string_view::npos &&
           is_among(name, {"operator[]", "at", "insert", "emplace", "erase"})));
}

bool may_read_counts(gimple* statement) {
  if (!is_gimple_call(statement) || gimple_call_internal_p(statement) || is_mathematical(statement)) return false;
  if (gimple_call_flags(statement) & ECF_RETURNS_TWICE) return false;  // nothing may stand before setjmp
  cgraph_node* callee = callee_of(statement);
  if (!callee) return !library_name(statement).starts_with("meshmul_note_");
  static std::map<cgraph_node*, bool> known;
  const auto [entry, is_new] = known.try_emplace(callee, true);
  if (is_new) entry->second = std::ranges::any_of(statements_of(callee), may_read_counts);
  return entry->second;
}

}  // namespace counting
