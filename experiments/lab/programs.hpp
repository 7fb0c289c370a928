#pragma once

#include <map>
#include <string>

#include "experiments/running/point.hpp"
#include "experiments/settings/experiment.hpp"
#include "experiments/system/content_key.hpp"

// The programs that a lab runs: the one that it was started with, and the shipped examples.
namespace experiments {

/// By their names, as they would be typed after their flags.
using SettingTexts = std::map<std::string, std::string, std::less<>>;

/// A program with the settings that it starts from. It is all text, so that it can go to a request's process.
struct LabProgram {
  SettingTexts settings, parameters, formulas;

  bool is_given() const { return !settings.empty(); }
};

/// From the words after `meshmul serve`. What the lab could never run is an InputError.
LabProgram own_program(const ValueLists& settings, const std::vector<UserFormula>& formulas);

/// Never a file of that name in the present folder.
Experiment shipped_study(const std::string& name);

/// By the names of their files, without the extension. Each has the arguments and the size of its first study.
const std::map<std::string, LabProgram>& shipped_examples();

/// Changes whenever one of the program's files does. Any thread may call it.
std::string source_version(const LabProgram& program);

/// Takes the point's program from the builds that earlier requests have left in the folder, or builds and adds it.
void share_build(const Point& point, const std::filesystem::path& folder);

}  // namespace experiments
