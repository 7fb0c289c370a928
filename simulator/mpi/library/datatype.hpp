#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "simulator/mpi/library/attributes.hpp"
#include "simulator/mpi/library/elements.hpp"
#include "simulator/mpi/library/handles.hpp"

namespace simulator::mpi {

/// Which bytes of memory a datatype stands for: the standard's type map, with neighbours joined.
class TypeMap {
 public:
  struct Run {
    MPI_Aint offset;
    std::size_t size;
    const Element* element;
  };

  TypeMap() = default;
  explicit TypeMap(const Element& element);

  /// Appends `count` copies of `part`, one after another from `offset`.
  TypeMap& add(const TypeMap& part, MPI_Aint offset, MPI_Aint count = 1);
  /// Sets the bounds, which types made from this one then keep.
  TypeMap& bound(std::optional<MPI_Aint> lower, std::optional<MPI_Aint> upper);
  /// Rounds the extent up as a compiler pads a struct.
  TypeMap& pad();

  const std::vector<Run>& runs() const { return runs_; }
  /// Of one item in a message.
  std::size_t size() const { return size_; }
  /// The elements within the first `bytes` of a message.
  std::size_t elements_in(std::size_t bytes) const;
  /// The size of a message of so many elements.
  std::size_t bytes_of(std::size_t elements) const;
  /// The type of all its elements, or null if they differ.
  const Element* only_element() const { return is_mixed_ || runs_.empty() ? nullptr : runs_[0].element; }
  /// Gives `visit` the offset, kind, size and number of each row of equal scalars in one item, until it returns false.
  void for_each_scalar(const std::function<bool(MPI_Aint, Scalar, std::size_t, std::size_t)>& visit) const;

  MPI_Aint lower() const { return set_lower_.value_or(natural_ ? natural_->lower : 0); }
  MPI_Aint upper() const { return set_upper_.value_or(natural_ ? natural_->upper : 0); }
  MPI_Aint extent() const { return upper() - lower(); }
  MPI_Aint true_lower() const { return data_ ? data_->lower : 0; }
  MPI_Aint true_extent() const { return data_ ? data_->upper - data_->lower : 0; }
  /// Whether successive items make one stretch of memory.
  bool is_dense() const { return runs_.size() == 1 && static_cast<MPI_Aint>(size_) == extent(); }

 private:
  struct Bounds {
    MPI_Aint lower, upper;
  };

  void append(const Run& run);

  std::vector<Run> runs_;
  std::size_t size_ = 0, alignment_ = 1;
  bool is_mixed_ = false;
  /// Of the bytes themselves, and of those with their padding.
  std::optional<Bounds> data_, natural_;
  std::optional<MPI_Aint> set_lower_, set_upper_;
};

struct Datatype {
  /// The arguments that made it, as MPI_Type_get_contents gives them.
  struct Recipe {
    int combiner = MPI_COMBINER_NAMED;
    std::vector<int> integers;
    std::vector<MPI_Aint> addresses;
    std::vector<std::shared_ptr<Datatype>> types;
  };

  struct SignaturePart {
    Scalar scalar;
    std::size_t bytes;
  };

  Datatype(TypeMap map, Recipe recipe);

  TypeMap map;
  Recipe recipe;
  std::vector<SignaturePart> signature;
  /// Whether it has displacements in bytes, which may lead from one variable to another.
  bool has_addresses = false;
  MPI_Datatype handle = nullptr;
  std::string name;
  bool is_committed = false;
  Attributes attributes;
};

Handles<MPI_Datatype, Datatype>& datatypes();
MPI_Datatype new_datatype(TypeMap map, Datatype::Recipe recipe);

}  // namespace simulator::mpi
