#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "experiments/formulas/user_formula.hpp"
#include "experiments/settings/given.hpp"

namespace experiments {

/// Of experiment files, machine files and records.
constexpr int format_version = 1;

/// The values to try for each setting that was given, by the setting's name.
using ValueLists = std::map<std::string, std::vector<Value>, std::less<>>;

/// Groups of points. A group is every combination of its lists.
struct Experiment {
  std::string title, description;
  /// Empty when it comes from flags alone.
  std::filesystem::path file;
  /// Each case, with the top level's lists filled in.
  std::vector<ValueLists> cases{{}};
  std::vector<UserFormula> formulas;

  /// Flags replace the lists of every case, and formulas of the same name.
  void override_with(const ValueLists& flags, const std::vector<UserFormula>& flag_formulas);

  /// Before equal points are merged. More than the limit is an InputError.
  std::size_t point_count() const;
  /// Case by case; within a case, the settings late in the table change fastest.
  Given point_at(std::size_t index) const;
};

/// From a JSON file, or the shipped study of that name.
Experiment read_experiment(const std::string& file_or_name);

/// The only value of each list. A longer list is an InputError that points to `meshmul sweep`.
Given single_values(const ValueLists& lists);

}  // namespace experiments
