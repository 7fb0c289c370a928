#pragma once

#include <boost/icl/interval_set.hpp>

#include "platforms/model/machine.hpp"
#include "simulator/mpi/library/buffer.hpp"

namespace simulator::mpi {

/// The memory that a rank's receives have filled. On a loaded node, a send from there costs more.
class ReceivedMemory {
 public:
  void add(const Buffer& buffer, const platforms::Machine& machine) {
    if (machine.passing_floor().word_load > 0) filled_.add(range_of(buffer));
  }
  platforms::WordFloor floor_of_send(const Buffer& buffer, const platforms::Machine& machine) const {
    return !filled_.empty() && intersects(filled_, range_of(buffer)) ? machine.passing_floor() : platforms::WordFloor();
  }

 private:
  using Ranges = boost::icl::interval_set<MPI_Aint>;

  static Ranges::interval_type range_of(const Buffer& buffer) {
    const auto [begin, end] = buffer.hull();
    return Ranges::interval_type::right_open(begin, end);
  }

  Ranges filled_;
};

}  // namespace simulator::mpi
