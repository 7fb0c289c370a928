#include "experiments/settings/resolving.hpp"
#include "platforms/input/errors.hpp"

namespace experiments {

void check_engine_rules(const Point& point) {
  if (point.engine != Engine::s4u) throw platforms::Meaningless("this build has only the engine s4u");
}

}  // namespace experiments
