#include "experiments/system/json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

namespace experiments {

std::string json_line(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json count_as_json(double count) {
  return count == std::floor(count) && std::abs(count) <= 0x1p53 ? Json(static_cast<std::int64_t>(count)) : Json(count);
}

Json number_or_null(std::optional<double> number) { return number ? Json(*number) : Json(); }

const Json& field_in(const Json& object, std::string_view name) {
  static const Json null;
  const auto found = object.find(name);
  return found == object.end() ? null : *found;
}

std::string packed(const Json& json) {
  std::string bytes;
  Json::to_cbor(json, bytes);
  return bytes;
}

Json unpacked(const std::string& bytes) { return Json::from_cbor(bytes); }

}  // namespace experiments
