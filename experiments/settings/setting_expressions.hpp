#pragma once

#include "experiments/settings/given.hpp"

namespace experiments {

/// An Expression in the numeric settings and the grid side q, or its value if it has no symbol.
Value parse_expression(const Setting& setting, std::string_view text);

}  // namespace experiments
