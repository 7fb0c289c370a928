#pragma once

#include <cstddef>

namespace simulator::mpi {

/// As calloc, but a page costs nothing until it is touched, whichever allocator the process has.
void* allocate_zeroed(std::size_t size);

}  // namespace simulator::mpi
