#pragma once

#include <string>
#include <vector>

namespace experiments {

/// Says each thing once, and only the first few of the things that differ from point to point.
class Notices {
 public:
  /// `rest` is the line that stands for those left out.
  explicit Notices(std::string rest) : rest_(std::move(rest)) {}

  void add(const std::string& notice);
  /// One that is never left out.
  void add_first(const std::string& notice) { waiting_.insert(waiting_.begin(), notice); }
  /// Those added since the last call.
  void print();

 private:
  std::string rest_;
  std::vector<std::string> said_, waiting_;
};

}  // namespace experiments
