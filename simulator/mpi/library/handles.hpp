#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "simulator/mpi/library/error.hpp"

namespace simulator::mpi {

/// The objects of one kind, by the handles that the program knows them by. A handle is never followed as a pointer,
/// so one that was freed or never set is an error and not a crash.
template <class Handle, class Object>
class Handles {
 public:
  Handles(std::string_view kind, int error_code, Handle null = nullptr)
      : kind_(kind), error_code_(error_code), null_(null) {}

  static Handle from_number(std::uintptr_t number) {
    return reinterpret_cast<Handle>(number);  // NOLINT(performance-no-int-to-ptr)
  }

  Handle add(std::shared_ptr<Object> object) {
    const Handle handle = from_number(++last_);
    objects_.emplace(handle, std::move(object));
    return handle;
  }

  /// It lives for ever, so its pointers count no owners, and are quick to copy.
  void predefine(Handle handle, std::shared_ptr<Object> object) {
    objects_.emplace(handle, std::shared_ptr<Object>(std::shared_ptr<void>(), object.get()));
    lasting_.push_back(std::move(object));
    predefined_.push_back(handle);
  }

  const std::shared_ptr<Object>& operator[](Handle handle) const {
    const auto known = objects_.find(handle);
    if (known != objects_.end()) return known->second;
    fail(error_code_, "the {} {}", kind_, handle == null_ ? "is the null handle" : "was never made, or has been freed");
  }

  bool is_predefined(Handle handle) const { return std::ranges::count(predefined_, handle) > 0; }

  /// The object lives on for as long as something uses it.
  void free(Handle& handle) {
    (*this)[handle];
    if (!is_predefined(handle)) objects_.erase(handle);
    handle = null_;
  }

  MPI_Fint to_fortran(Handle handle) const {
    if (handle == null_) return 0;
    const auto place = std::ranges::find(predefined_, handle);
    if (place != predefined_.end()) return static_cast<MPI_Fint>(place - predefined_.begin()) + 1;
    return static_cast<MPI_Fint>(reinterpret_cast<std::uintptr_t>(handle));
  }

  Handle from_fortran(MPI_Fint number) const {
    if (number <= 0) return null_;
    return number <= std::ssize(predefined_) ? predefined_[number - 1] : from_number(number);
  }

 private:
  std::string_view kind_;
  int error_code_;
  Handle null_;
  /// Beyond the small numbers that a variable which was never set is likely to hold.
  std::uintptr_t last_ = 0x100000;
  std::unordered_map<Handle, std::shared_ptr<Object>> objects_;
  std::vector<Handle> predefined_;
  std::vector<std::shared_ptr<Object>> lasting_;
};

}  // namespace simulator::mpi
