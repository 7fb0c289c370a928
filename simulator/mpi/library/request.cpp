#include "simulator/mpi/library/request.hpp"

#include "simulator/mpi/library/world.hpp"

namespace simulator::mpi {

MPI_Status empty_status() { return {MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_SUCCESS, 0, 0}; }

std::size_t bytes_in(const MPI_Status& status) {
  return static_cast<std::size_t>(status.cancelled >> 1) << 32 | static_cast<unsigned>(status.count);
}

void set_bytes(MPI_Status& status, std::size_t bytes) {
  status.count = static_cast<int>(bytes);
  status.cancelled = static_cast<int>(bytes >> 32 << 1) | is_cancelled(status);
}

void add_pending(std::vector<RequestPointer>& pending, RequestPointer request) {
  if (pending.size() == pending.capacity()) std::erase_if(pending, [](const auto& one) { return one->is_done; });
  pending.push_back(std::move(request));
}

void Request::complete(const Timestamp& at) {
  end = at;
  is_done = true;
  world().note_progress();
  check_could_have_been_first(*this);
  if (then) return std::exchange(then, {})(*this);
  world().process(owner).notice(this);
}

}  // namespace simulator::mpi
