#include "experiments/settings/plan_of.hpp"

#include <cmath>

#include "algorithms/methods/all.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

using algorithms::Index;
using algorithms::Sizes;

constexpr std::array<std::pair<std::string_view, Index Sizes::*>, 3> side_settings{
    {{"rows", &Sizes::rows}, {"inner", &Sizes::inner}, {"cols", &Sizes::cols}}};

Sizes resolve_sizes(platforms::SettingReader& settings, std::optional<Sizes> in_files) {
  Sizes sizes = in_files.value_or(Sizes{});
  const auto n = settings.number("n");
  bool uses_n = false;
  for (const auto& [name, side] : side_settings) {
    const auto own = settings.number(name), length = own ? own : n;
    uses_n = uses_n || !own || own == n;
    if (!in_files && !length)
      throw platforms::InputError(
          "the size is missing; give n, or rows, inner and cols, or files as matrix_a and matrix_b");
    if (!in_files) sizes.*side = static_cast<Index>(*length);
    if (length && sizes.*side != static_cast<Index>(*length))
      throw platforms::UnsupportedSetting("{} is {}, but the files hold a {}×{} and a {}×{} matrix; leave it out",
                                          own ? name : "n", *length, sizes.rows, sizes.inner, sizes.inner, sizes.cols);
    settings.resolved(name, static_cast<double>(sizes.*side));
  }
  if (!uses_n) settings.forget("n");
  if (sizes.is_square()) settings.resolved("n", static_cast<double>(sizes.rows));
  return sizes;
}

}  // namespace

algorithms::Plan plan_of(platforms::SettingReader& settings, int p, std::optional<Sizes> in_files) {
  const algorithms::Algorithm& algorithm = *algorithms::all_algorithms()[*settings.choice<std::size_t>("algorithm")];
  const Sizes sizes = resolve_sizes(settings, in_files);
  return algorithms::resolve_plan(settings, algorithm, sizes, p);
}

algorithms::Plan plan_of(const Given& settings) {
  platforms::Resolved run{.given = settings};
  platforms::SettingReader reader(all_settings(), run, settings, platforms::Unused::drop);
  return plan_of(reader, static_cast<int>(*reader.number("p")));
}

platforms::Shape square_or_line(int ranks) {
  const auto side = static_cast<int>(std::lround(std::sqrt(ranks)));
  return side * side == ranks ? platforms::Shape{side, side} : platforms::Shape{ranks};
}

}  // namespace experiments
