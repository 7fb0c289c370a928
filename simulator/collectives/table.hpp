#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "platforms/base/method_rule.hpp"
#include "platforms/base/setting.hpp"
#include "simulator/collectives/methods.hpp"

// The one table of collectives, which gives the settings, a program's choices, and the costs that `list` prints.
namespace simulator::collectives {

enum class Kind {
  barrier,
  broadcast,
  scatter,
  gather,
  all_gather,
  all_to_all,
  reduce,
  all_reduce,
  reduce_scatter,
  scan
};
constexpr std::size_t kind_count = static_cast<std::size_t>(Kind::scan) + 1;

struct Collective {
  Kind kind;
  /// The MPI call whose count is the words of the costs.
  std::string_view call;
  Methods methods;
  /// Its choices are the methods' names. It has no default where calls or algorithms differ in theirs.
  platforms::Setting setting;

  const Method& method_named(std::string_view name) const;
};

std::span<const Collective> all_collectives();
inline const Collective& collective(Kind kind) { return all_collectives()[static_cast<std::size_t>(kind)]; }
inline const platforms::Setting& setting_of(Kind kind) { return collective(kind).setting; }

/// The methods that a machine and the settings choose for a program.
class Choices {
 public:
  Choices() = default;
  /// An InputError for a rule that names no collective or no method, or that those before it leave no call.
  explicit Choices(std::span<const platforms::MethodRule> rules);

  bool has(Kind kind) const { return !rules_of(kind).empty(); }
  /// Null where none is chosen. `bytes` is what the call's count stands for, or infinite if the members differ in it.
  const Method* for_call(Kind kind, double bytes, int members) const;
  /// For every call, in place of the rules.
  void choose(Kind kind, const Method& method) { rules_of(kind) = {{&method, {}}}; }

  int packets = 1;

 private:
  using Rules = std::vector<std::pair<const Method*, platforms::CallLimits>>;

  Rules& rules_of(Kind kind) { return rules_[static_cast<std::size_t>(kind)]; }
  const Rules& rules_of(Kind kind) const { return rules_[static_cast<std::size_t>(kind)]; }

  std::array<Rules, kind_count> rules_;
};

}  // namespace simulator::collectives
