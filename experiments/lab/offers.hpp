#pragma once

#include <vector>

#include "experiments/lab/programs.hpp"
#include "experiments/system/json.hpp"

// What the lab lets a visitor choose. It is never a file, a program's text, a launcher or a real machine.
namespace experiments {

/// A setting that a visitor may give.
struct Offer {
  const Setting* setting;
  /// The only names that it may have. Empty for a number or a shape.
  std::vector<std::string> choices;
};

/// Worked out from the setting's kind, so a new setting is offered, or kept back, by itself.
std::optional<Offer> offer_of(const Setting& setting);

/// The shipped study of that name, unless it runs a real machine. Anything else is an InputError.
Experiment offered_study(const std::string& name);

/// The settings, studies and examples of every lab: see page/src/lab/data.ts. It declares their parameters.
Json shipped_offers();

/// The same for the lab's own program.
Json subject_for_page(const LabProgram& program);

}  // namespace experiments
