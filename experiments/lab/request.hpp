#pragma once

#include <string>
#include <vector>

#include "experiments/lab/setup.hpp"
#include "experiments/report/drawn_run.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {

/// The keys of a request that are no settings.
constexpr std::array<std::string_view, 4> lab_keys{"study", "example", "part", "token"};

/// What is wrong with one setting of a request.
class BadSetting : public platforms::InputError {
 public:
  BadSetting(std::string_view setting, const char* message) : InputError("{}", message), name(setting) {}
  std::string name;
};

/// What a visitor asks for. It holds nothing but what offers.hpp allows, over the settings of a study or a program.
struct LabRequest {
  /// The name of a shipped study, or empty.
  std::string study;
  /// The part of a run's page to draw. Without one, all are drawn.
  std::optional<PagePart> part;
  /// The example or the lab's own program, if it runs one of them.
  LabProgram program;
  bool runs_own_program = false;
  SettingTexts texts;
  ValueLists lists;

  void give(const Setting& setting, const std::string& text);
  void leave_out(const std::string& name);

  bool is_sweep() const;
  std::vector<UserFormula> formulas() const;
  /// More points than the lab's limit are an InputError.
  Experiment experiment(const ValueLists& more = {}) const;
  /// The flags that give these settings, quoted for a shell.
  std::vector<std::string> flags() const;
};

/// From a JSON object of settings and `lab_keys`. Anything else is an InputError. It runs the lab's own program, if
/// there is one, unless it names an algorithm, an example or a study.
LabRequest read_lab_request(const std::string& json, const LabProgram& own = {});

}  // namespace experiments
