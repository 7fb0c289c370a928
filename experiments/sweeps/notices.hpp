#pragma once

#include <string>
#include <vector>

namespace experiments {

/// Prints each notice once, and only the first few distinct ones.
class Notices {
 public:
  /// `rest` is the line that stands for those left out.
  explicit Notices(std::string rest) : rest_(std::move(rest)) {}

  void add(const std::string& notice);
  /// Adds one that is never left out.
  void add_first(const std::string& notice) { waiting_.insert(waiting_.begin(), notice); }
  /// Prints the notices that were added since the last call.
  void print();

 private:
  std::string rest_;
  std::vector<std::string> said_, waiting_;
};

}  // namespace experiments
