#include "experiments/lab/setup.hpp"

#include <nlohmann/json.hpp>

#include "experiments/system/json.hpp"

namespace experiments {

std::string LabSetup::as_text() const {
  return json_line(Json::array({seconds, bytes, jobs, confines_programs, own.settings, own.parameters, own.formulas}));
}

LabSetup LabSetup::from_text(const std::string& text) {
  const Json fields = Json::parse(text);
  return {fields[0], fields[1], fields[2], fields[3], {fields[4], fields[5], fields[6]}};
}

}  // namespace experiments
