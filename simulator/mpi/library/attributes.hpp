#pragma once

#include <string>
#include <utility>
#include <vector>

namespace simulator::mpi {

/// Hints, in the order given. None of them changes what a call does.
using Info = std::vector<std::pair<std::string, std::string>>;

/// The values that a program attaches to a communicator, datatype or window. `owner` is that object's handle.
class Attributes {
 public:
  using Copy = int (*)(void* owner, int key, void* extra, void* value, void* copy, int* keep);
  using Delete = int (*)(void* owner, int key, void* value, void* extra);

  static int new_key(Copy copy, Delete erase, void* extra);

  void set(void* owner, int key, void* value);
  bool get(int key, void* value) const;
  void erase(void* owner, int key);
  void erase_all(void* owner);
  Attributes duplicate(void* owner) const;

 private:
  /// In the order set.
  std::vector<std::pair<int, void*>> values_;
};

}  // namespace simulator::mpi
