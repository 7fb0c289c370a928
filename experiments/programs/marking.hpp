#pragma once

#include "experiments/programs/answer.hpp"
#include "experiments/running/point.hpp"
#include "experiments/system/supervised_worker.hpp"

namespace experiments {

/// What a program is given, what is expected of it, and what it may do.
struct Marking {
  /// The file for its standard input, and the folder that it gets a copy of. Either may be empty.
  std::filesystem::path input, data;
  std::optional<Answer> answer;
  /// Set if it runs in a worker, as all do that have an answer or a folder of their own.
  std::optional<Supervision> supervision;

  /// An InputError if the answer lacks a value at this point, or if the program's arguments name it.
  void check(const Point& point) const;
};

/// Takes the settings of `marking_group` and the parameters, and sets the point's limits. The names of files may have
/// placeholders. A sandbox that this system cannot give is an InputError.
Marking resolve_marking(platforms::SettingReader& settings, Point& point);

}  // namespace experiments
