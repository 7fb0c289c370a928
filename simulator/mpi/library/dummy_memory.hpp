#pragma once

#include <cstddef>
#include <cstdint>

// The memory behind meshmul_dummy_buffer. All ranks and all buffers share it, and it costs nothing until it is touched.
namespace simulator::mpi {

/// Null if there is no address space for it.
void* dummy_memory(std::size_t bytes);
bool is_dummy_memory(std::uintptr_t address);

}  // namespace simulator::mpi
