#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "platforms/base/method_rule.hpp"
#include "platforms/base/setting.hpp"
#include "platforms/model/regular_machine.hpp"

namespace platforms {

/// What the elements inside `<machine>` say.
struct MachineParts {
  std::map<Node, double> node_t_flop;
  /// A number or a ByteRate, for both directions of each cable.
  std::map<Link, Value> link_t_w;
  Tables tables;
  /// Their names are not yet checked.
  std::vector<MethodRule> methods;
};

/// A file whose root is `<machine>`.
struct MachineFile {
  /// The root's attributes by their names as settings, with values as written. A cost that they leave out is there
  /// too if a table gives it.
  std::map<std::string, std::string> settings;
  MachineParts parts;
  /// The comment above the root, if any.
  std::string description;
};

/// SimGrid's options and their values.
using SimGridConfig = std::map<std::string, std::string>;

/// The options under which a message takes its latency and its size over its share of the bandwidth, and no more.
SimGridConfig plain_simgrid_model();

/// A file whose root is `<platform>`.
struct SimGridFile {
  /// Its text with every `<config>` block blanked, since such a block can also load plugins and write files.
  std::string text;
  /// Where its profiles are.
  std::filesystem::path folder;
  /// What those blocks set: the options of SimGrid's network model, and all others.
  SimGridConfig network_options, other_options;
  std::vector<std::filesystem::path> profiles;
  /// The bandwidths of each Wi-Fi link, as written.
  std::map<std::string, std::string> wifi_rates;
  std::string description;

  bool has_plain_model() const {
    return profiles.empty() && wifi_rates.empty() && network_options == plain_simgrid_model();
  }
  /// What keeps its model from being plain.
  std::string describe_model() const;
};

std::variant<MachineFile, SimGridFile> read_machine_file(const std::filesystem::path& path);

/// The text of a machine file with these attributes, in this order.
std::string machine_file_text(const std::vector<std::pair<std::string, std::string>>& attributes,
                              const std::string& description, const Tables& tables = {},
                              const std::vector<MethodRule>& methods = {});

}  // namespace platforms
