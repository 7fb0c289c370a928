#include "platforms/files/machine_settings.hpp"

#include <algorithm>

#include "platforms/base/limits.hpp"

namespace platforms {

std::vector<Setting> machine_settings() {
  using enum Kind;
  static constexpr std::array<std::string_view, 2> ports{"one", "all"};
  static constexpr std::array<std::string_view, 4> tables{"all", "messages", "products", "none"};
  const auto time = [](std::string_view name, Per per, std::string_view help, std::string_view default_text = "") {
    return Setting{.name = name, .kind = cost, .help = help, .default_text = default_text, .per = per};
  };
  // Its default value is accepted even where the setting does not apply.
  const auto optional = [](Setting setting) {
    setting.default_asks_nothing = true;
    return setting;
  };
  return {
      time("t_s", Per::event, "start-up time of a message", "10us"),
      time("t_w", Per::word, "time for a word, or a rate such as 100MB/s", "10ns"),
      time("t_h", Per::event, "time for a hop", "0"),
      time("t_flop", Per::flop, "time for an addition or a multiplication, or a rate such as 2Gflop/s", "1ns"),
      {"topology", choice, "ring, torus2d or mesh3d, as the algorithm's grid has axes, unless given", "",
       topology_names},
      {"shape", shape, "the machine's sides in nodes, such as 8x8 or 4x4x16; fitted to the run unless given"},
      {"platform", name_or_file, "a machine file, a SimGrid platform or the name of a shipped machine"},
      {"mapping", name_or_file, "where ranks sit; a file lists one node for each", "linear", mapping_names},
      {"network", choice, "messages share links, ignore each other, or are timed by SimGrid", "contended",
       network_names},
      {"switching", choice, "whether a message's words are sent again at each hop", "cut-through", switching_names},
      {"ports", choice, "how many messages a processor sends, and receives, at a time", "one", ports},
      optional({"noise", real, "relative standard deviation of compute times, such as 0.05 or 5%", "0", {}, 0, 10}),
      optional({"ranks_per_node",
                count,
                "consecutive ranks that share a node and its links",
                "1",
                {},
                1,
                limits::processors}),
      time("node_t_s", Per::event, "start-up time of a message within a node; t_s unless given"),
      time("node_t_w", Per::word, "time for a word within a node, or a rate; t_w unless given"),
      optional(time("memory_t_w", Per::word, "a node's memory bandwidth, such as 200GB/s; 0 sets no limit", "0")),
      time("link_t_w", Per::word,
           "time for a word on a link, for all its messages together, or a rate; t_w unless given"),
      optional(time("o", Per::event,
                    "LogGP's overhead: an eager send ends after this and its words, and not on arrival", "0")),
      optional(time("g", Per::event,
                    "LogGP's gap between the messages that leave a node, and between those that enter it", "0")),
      optional({"oversubscription", real, "nodes of a fat tree's leaf for each of its uplinks", "1", {}, 1, 1'000'000}),
      optional({"word_bytes", count, "bytes in a word, for rates, message sizes and memory", "8", {}, 1, 1024}),
      optional({"eager_bytes",
                count,
                "the largest send that does not wait for its receive, such as 8KiB; 0 for none, and 8KiB with o",
                "0",
                {},
                0,
                limits::message_bytes}),
      optional({"tables", choice, "which of the machine file's measured tables to use", "all", tables}),
  };
}

std::vector<std::string_view> machine_file_settings() {
  constexpr std::array<std::string_view, 5> of_the_run{"platform", "mapping", "network", "noise", "tables"};
  std::vector<std::string_view> names;
  for (const Setting& setting : machine_settings())
    if (std::ranges::count(of_the_run, setting.name) == 0) names.push_back(setting.name);
  return names;
}

}  // namespace platforms
