#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "platforms/base/method_rule.hpp"

namespace experiments {

/// Intel MPI and MVAPICH count as MPICH.
enum class MpiLibrary { mpich, open_mpi, cray };
constexpr std::array<std::string_view, 3> mpi_library_names{"mpich", "openmpi", "cray"};

/// The library's own choices by size, with the nearest of meshmul's methods for each.
std::vector<platforms::MethodRule> methods_of(MpiLibrary library);

}  // namespace experiments
