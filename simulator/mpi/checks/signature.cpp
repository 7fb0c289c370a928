#include "simulator/mpi/checks/checks.hpp"

namespace simulator::mpi {
namespace {

/// A cursor over a datatype's signature, repeated without end.
class Cursor {
 public:
  explicit Cursor(const Datatype& type) : parts_(type.signature), rest_(parts_[0].bytes) {}

  Scalar scalar() const { return parts_[at_].scalar; }
  /// The bytes until the scalar may change.
  std::size_t rest() const { return parts_.size() == 1 ? SIZE_MAX : rest_; }
  void advance(std::size_t bytes) {
    if (parts_.size() == 1) return;
    rest_ -= bytes;
    if (rest_ > 0) return;
    at_ = (at_ + 1) % parts_.size();
    rest_ = parts_[at_].bytes;
  }

 private:
  const std::vector<Datatype::SignaturePart>& parts_;
  std::size_t at_ = 0, rest_;
};

}  // namespace

std::optional<std::pair<Scalar, Scalar>> first_difference(const Datatype& one, const Datatype& other,
                                                          std::size_t bytes) {
  if (&one == &other || !checks_buffers() || one.signature.empty() || other.signature.empty()) return std::nullopt;
  // Two periodic sequences that agree for the sum of their periods agree for ever.
  bytes = std::min(bytes, one.map.size() + other.map.size());
  for (Cursor left(one), right(other); bytes > 0;) {
    if (left.scalar() != right.scalar() && left.scalar() != Scalar::anything && right.scalar() != Scalar::anything)
      return std::pair(left.scalar(), right.scalar());
    const std::size_t step = std::min({bytes, left.rest(), right.rest()});
    left.advance(step);
    right.advance(step);
    bytes -= step;
  }
  return std::nullopt;
}

bool have_same_signature(const Buffer& one, const Buffer& other) {
  return one.size() == other.size() && (one.size() == 0 || !first_difference(*one.type(), *other.type(), one.size()));
}

}  // namespace simulator::mpi
