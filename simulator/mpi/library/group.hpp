#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "simulator/mpi/library/handles.hpp"

namespace simulator::mpi {

/// Some ranks of MPI_COMM_WORLD in an order. Equal groups are one object, which all ranks share for the whole run.
/// What is made from a group is remembered, since every rank asks for the same.
class Group {
 public:
  static const Group& of(const std::vector<int>& ranks);

  int size() const { return static_cast<int>(ranks_->size()); }
  const std::vector<int>& ranks() const { return *ranks_; }
  /// The rank of a member. One that is not there is an error, which calls it `role`.
  int rank_of(int member, std::string_view role = "member", int error_code = MPI_ERR_RANK) const;
  /// MPI_UNDEFINED for a rank outside.
  int member_of(int rank) const;

  const Group& including(std::span<const int> members) const;
  /// So many members from the first on, with a stride. Those must exist.
  const Group& range(int first, int count, int stride) const;
  const Group& within(const Group& other) const;
  const Group& without(const Group& other) const;
  const Group& followed_by(const Group& other) const;
  /// MPI_IDENT, MPI_SIMILAR or MPI_UNEQUAL.
  int compare(const Group& other) const;

 private:
  const Group& filtered(const Group& other, bool keep_common) const;

  const std::vector<int>* ranks_ = nullptr;
  std::unordered_map<int, int> members_;
};

Handles<MPI_Group, const Group>& groups();
MPI_Group handle_of(const Group& group);

}  // namespace simulator::mpi
