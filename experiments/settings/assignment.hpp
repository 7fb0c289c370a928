#pragma once

#include "experiments/settings/experiment.hpp"

// From the cases of an experiment as they are written to those that mark a class.
namespace experiments {

/// Whether the name of a program has `*`, `?` or `[`.
bool has_wildcard(const ValueLists& lists);

/// A program in `flags` that has no arguments gets those of the wildcard that it replaces.
void keep_arguments_of_class(const ValueLists& written, ValueLists& flags);

/// Puts the matching files and folders in place of each wildcard, adds the test's arguments, and gives the defaults of
/// marking. Lists of inputs and answers become one case for each pair. Bad rules and no match are InputErrors.
std::vector<Case> set_up_marking(Case group, const std::string& reference, bool is_class);

}  // namespace experiments
