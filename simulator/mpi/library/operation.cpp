#include "simulator/mpi/library/operation.hpp"
#include "simulator/mpi/checks/mistakes.hpp"

namespace simulator::mpi {

Handles<MPI_Op, const Operation>& operations() {
  static auto table = [] {
    Handles<MPI_Op, const Operation> made("operation", MPI_ERR_OP);
#define OPERATION(handle, arithmetic) \
  made.predefine(handle, std::make_shared<Operation>(Operation{#handle, Arithmetic::arithmetic}))
    OPERATION(MPI_MAX, max);
    OPERATION(MPI_MIN, min);
    OPERATION(MPI_SUM, sum);
    OPERATION(MPI_PROD, prod);
    OPERATION(MPI_LAND, land);
    OPERATION(MPI_LOR, lor);
    OPERATION(MPI_LXOR, lxor);
    OPERATION(MPI_BAND, band);
    OPERATION(MPI_BOR, bor);
    OPERATION(MPI_BXOR, bxor);
    OPERATION(MPI_MAXLOC, maxloc);
    OPERATION(MPI_MINLOC, minloc);
    OPERATION(MPI_REPLACE, replace);
    OPERATION(MPI_NO_OP, no_op);
#undef OPERATION
    return made;
  }();
  return table;
}

Reduction::Reduction(MPI_Op op, MPI_Datatype type) : op_(operations()[op]), type_(datatypes()[type]) {
  if (op_->function || op_->arithmetic >= Arithmetic::replace || type_->map.size() == 0) return;
  const Element* element = type_->map.only_element();
  if (!element || !element->combine(op_->arithmetic, nullptr, nullptr, 0))
    fail(MPI_ERR_OP, "{} does not apply to {}", op_->name, element ? element->name : "a datatype of mixed elements");
}

void Reduction::check_is_standard() const {
  if (op_->function || type_->map.size() == 0) return;
  const Arithmetic arithmetic = op_->arithmetic;
  if (arithmetic >= Arithmetic::replace)
    return report_invalid(MPI_ERR_OP, fmt::format("{} is only for one-sided calls", op_->name));
  const Element& element = *type_->map.only_element();
  const bool is_logical = arithmetic >= Arithmetic::land && arithmetic <= Arithmetic::lxor;
  const bool is_floating = element.value == floating_scalar(element.size) && element.value != Scalar::anything;
  const bool is_predefined = datatypes().is_predefined(type_->handle);
  require(is_predefined && element.handle != MPI_PACKED && element.handle != MPI_WCHAR &&
              (is_logical ? !is_floating : element.handle != MPI_C_BOOL),
          MPI_ERR_OP, "{} does not apply to {}", op_->name, is_predefined ? element.name : "a derived datatype");
}

Data Reduction::operator()(const Data& left, const Data& right) const {
  if (left.size() != right.size())
    fail(MPI_ERR_TRUNCATE, "it would combine {} bytes with {}; every rank must give the same count and datatype",
         left.size(), right.size());
  if (left.size() == 0 || right.is_dummy()) return right;
  if (left.is_dummy()) return left;
  if (op_->function) return by_function(left, right);
  if (op_->arithmetic == Arithmetic::replace) return left;
  Data result = right.copy();
  const Element* element = type_->map.only_element();
  if (op_->arithmetic != Arithmetic::no_op)
    element->combine(op_->arithmetic, left.start(), result.start(), left.size() / element->size);
  return result;
}

// The program's function expects the items as they lie in its memory.
Data Reduction::by_function(const Data& left, const Data& right) const {
  const TypeMap& map = type_->map;
  auto count = static_cast<int>(left.size() / map.size());
  constexpr auto alignment = static_cast<MPI_Aint>(alignof(std::max_align_t));
  const MPI_Aint last = (count - 1) * map.extent();
  const MPI_Aint lowest = (std::min(map.lower(), map.true_lower()) + std::min<MPI_Aint>(last, 0)) & -alignment;
  const MPI_Aint highest = std::max(map.upper(), map.true_lower() + map.true_extent()) + std::max<MPI_Aint>(last, 0);
  std::vector<std::byte> in(highest - lowest), in_out(highest - lowest);
  const auto laid_out = [&](std::vector<std::byte>& memory, const Data& data) {
    Buffer buffer = Buffer::at_address(reinterpret_cast<MPI_Aint>(memory.data()) - lowest, count, type_);
    buffer.fill(data);
    return buffer;
  };
  laid_out(in, left);
  const Buffer result = laid_out(in_out, right);
  MPI_Datatype handle = type_->handle;
  op_->function(in.data() - lowest, in_out.data() - lowest, &count, &handle);
  return result.pack();
}

}  // namespace simulator::mpi
