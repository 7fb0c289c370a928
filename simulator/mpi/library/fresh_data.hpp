#pragma once

#include <boost/icl/interval_set.hpp>
#include <map>

#include "platforms/model/machine.hpp"
#include "simulator/mpi/library/buffer.hpp"

namespace simulator::mpi {

/// Tells which of a rank's sends carry data that it has written since it last sent them. These load a node more.
/// Only a machine with loaded nodes needs it.
class FreshData {
 public:
  explicit FreshData(platforms::WordFloor floor) : floor_(floor) {}

  void note_receive(const Buffer& buffer, std::size_t bytes);
  /// In proportion to the share of `data` that is fresh.
  platforms::WordFloor floor_of_send(const Buffer& buffer, const Data& data);

 private:
  platforms::WordFloor floor_;
  boost::icl::interval_set<MPI_Aint> received_;
  /// A hash of what was last sent from each range.
  std::map<std::pair<MPI_Aint, MPI_Aint>, std::size_t> sent_;
};

}  // namespace simulator::mpi
