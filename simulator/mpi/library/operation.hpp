#pragma once

#include "simulator/mpi/library/buffer.hpp"

namespace simulator::mpi {

struct Operation {
  std::string_view name;
  Arithmetic arithmetic{};
  /// The program's own, in place of `arithmetic`.
  MPI_User_function* function = nullptr;
  bool commutes = true;
};

Handles<MPI_Op, const Operation>& operations();

/// An operation on the items of one datatype.
class Reduction {
 public:
  /// Checks that the operation applies to the type.
  Reduction(MPI_Op op, MPI_Datatype type);

  /// Reports what only a one-sided call, or a lenient MPI, would take.
  void check_is_standard() const;

  std::string_view name() const { return op_->name; }
  bool commutes() const { return op_->commutes; }
  /// One for each element that is combined.
  double flops(const Data& operand) const { return static_cast<double>(type_->map.elements_in(operand.size())); }
  /// Gives `left op right`.
  Data operator()(const Data& left, const Data& right) const;

 private:
  Data by_function(const Data& left, const Data& right) const;

  std::shared_ptr<const Operation> op_;
  std::shared_ptr<const Datatype> type_;
};

}  // namespace simulator::mpi
