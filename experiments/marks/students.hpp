#pragma once

#include <map>
#include <string>
#include <vector>

#include "experiments/settings/experiment.hpp"

namespace experiments {

/// The students of an experiment, each known by the file or folder of a program.
class Students {
 public:
  explicit Students(const Experiment& experiment);

  /// What tells each path from the others, such as `ann` for `handed-in/ann/main.c`. They differ, and can name files.
  const std::vector<std::string>& names() const { return names_; }
  /// Among the names, for the settings of a run.
  std::size_t position_of(const Given& settings) const;

 private:
  std::map<std::string, std::size_t> positions_;
  std::vector<std::string> names_;
};

}  // namespace experiments
