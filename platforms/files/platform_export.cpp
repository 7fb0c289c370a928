#include "platforms/files/platform_export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "platforms/base/errors.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/quantity.hpp"

namespace platforms {
namespace {

// SimGrid aborts on an infinite rate.
constexpr double nearly_free = 1e-21;

double rate_of(double amount, double seconds) { return amount / (seconds > 0 ? seconds : nearly_free); }

// SimGrid adds up the latencies of a route's links. So a cable's is t_h, and every route begins with a link of the
// sender's own, whose latency is t_s and whose bandwidth is the most that one message reaches.
class PlatformWriter {
 public:
  PlatformWriter(const RegularMachine& machine, bool contended)
      : machine_(machine),
        topology_(machine.topology()),
        wiring_(topology_.wiring()),
        contended_(contended),
        digits_(fmt::formatted_size("{}", topology_.nodes() - 1)) {
    std::map<Node, int> load;
    for (Rank rank = 0; rank < machine.ranks(); ++rank) cores_ = std::max(cores_, ++load[machine.node_of(rank)]);
  }

  /// With zeros in front, since SimGrid orders hosts as strings.
  std::string host(Node node) const { return fmt::format("n{:0{}}", node, digits_); }

  /// With our route for every pair of hosts. Nothing if that is too long.
  std::optional<std::string> with_all_routes() {
    return written("Full", [&] {
      for (Node from = 0; from < topology_.nodes(); ++from)
        for (Node to = 0; to < topology_.nodes(); ++to) {
          if (from == to) continue;
          std::vector<LinkId> route;
          wiring_.append_route(from, to, route);
          std::string links = start_of(from);
          for (const LinkId link : route) links += crossing(machine_.link_ends(link));
          add_route(host(from), host(to), links);
        }
    });
  }

  /// With a router beside each host, and shortest routes between them for SimGrid to find.
  std::optional<std::string> with_neighbours_only() {
    return written("DijkstraCache", [&] {
      const auto router = [&](Node node) { return node < 0 ? node_name(node) : "r" + host(node); };
      std::set<Node> switches;
      for_each_link([&](LinkId, Link link) {
        if (link.from < 0) switches.insert(link.from);
      });
      for (const Node node : switches) add(R"(<router id="{}"/>)", router(node));
      for (Node node = 0; node < topology_.nodes(); ++node) add(R"(<router id="{}"/>)", router(node));
      add_link("arrival", fastest_word_time_, 0, "FATPIPE");
      for (Node node = 0; node < topology_.nodes(); ++node) {
        add_route(host(node), router(node), start_of(node));
        add_route(router(node), host(node), R"(<link_ctn id="arrival"/>)");
      }
      for_each_link([&](LinkId, Link link) { add_route(router(link.from), router(link.to), crossing(link)); });
    });
  }

  bool has_free_parts() const { return has_free_parts_; }

 private:
  struct TooLong {};

  template <class... Args>
  void add(fmt::format_string<Args...> line, Args&&... args) {
    text_.append("    ").append(fmt::format(line, std::forward<Args>(args)...)).append("\n");
    if (text_.size() + ending.size() > limits::settings_file_bytes) throw TooLong{};
  }

  template <class Visit>
  void for_each_link(const Visit& visit) const {
    for (LinkId id = 0; id < wiring_.link_ids(); ++id)
      if (const auto link = wiring_.ends(id)) visit(id, *link);
  }

  template <class AddRoutes>
  std::optional<std::string> written(std::string_view routing, const AddRoutes& add_routes) {
    text_ =
        fmt::format(beginning, format_shape(topology_.shape()), topology_.name(), machine_.costs().word_bytes, routing);
    try {
      add_hosts_and_links();
      add_routes();
      if (cores_ > 1) add_routes_within_nodes();
    } catch (const TooLong&) {
      return std::nullopt;
    }
    return text_.append(ending);
  }

  void add_hosts_and_links() {
    for (Node node = 0; node < topology_.nodes(); ++node) {
      has_free_parts_ = has_free_parts_ || machine_.node_flop_time(node) == 0;
      add(R"(<host id="{}" speed="{:.15g}f"{}/>)", host(node), rate_of(1, machine_.node_flop_time(node)),
          cores_ > 1 ? fmt::format(R"( core="{}")", cores_) : "");
    }
    const Costs& costs = machine_.costs();
    for_each_link([&](LinkId id, Link link) {
      if (link.to < link.from) return;
      fastest_word_time_ = std::min(fastest_word_time_, machine_.link_word_time(id));
      add_link(fmt::format("{}-{}", node_name(link.from), node_name(link.to)), machine_.link_word_time(id), costs.t_h,
               contended_ ? "SPLITDUPLEX" : "FATPIPE");
    });
    for (Node node = 0; node < topology_.nodes(); ++node)
      add_link(fmt::format("start{}", node), costs.link_t_w ? costs.t_w : fastest_word_time_, costs.t_s, "FATPIPE");
    if (cores_ == 1) return;
    add_link("within", costs.node_t_w, costs.node_t_s, "FATPIPE");
    for (Node node = 0; node < topology_.nodes() && costs.memory_t_w > 0; ++node)
      add_link(fmt::format("memory{}", node), costs.memory_t_w, 0, contended_ ? "SHARED" : "FATPIPE");
  }

  void add_routes_within_nodes() {
    for (Node node = 0; node < topology_.nodes(); ++node) {
      const std::string memory =
          machine_.costs().memory_t_w > 0 ? fmt::format(R"(<link_ctn id="memory{}"/>)", node) : "";
      add_route(host(node), host(node), R"(<link_ctn id="within"/>)" + memory);
    }
  }

  void add_link(const std::string& name, double word_time, double latency, std::string_view sharing) {
    has_free_parts_ = has_free_parts_ || word_time == 0;
    add(R"(<link id="{}" bandwidth="{:.15g}Bps" latency="{}s" sharing_policy="{}"/>)", name,
        rate_of(machine_.costs().word_bytes, word_time), latency, sharing);
  }

  void add_route(const std::string& from, const std::string& to, const std::string& links) {
    add(R"(<route src="{}" dst="{}" symmetrical="NO">{}</route>)", from, to, links);
  }

  static std::string start_of(Node node) { return fmt::format(R"(<link_ctn id="start{}"/>)", node); }

  std::string crossing(Link link) const {
    const char* direction = !contended_ ? "" : link.from < link.to ? R"( direction="UP")" : R"( direction="DOWN")";
    return fmt::format(R"(<link_ctn id="{}-{}"{}/>)", node_name(std::min(link.from, link.to)),
                       node_name(std::max(link.from, link.to)), direction);
  }

  static constexpr std::string_view beginning = R"(<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- A {} {} from meshmul. A word is {} bytes. The start link of a host carries t_s, and a cable t_h and t_w. -->
<platform version="4.1">
  <config>
    <prop id="network/model" value="CM02"/>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="network/TCP-gamma" value="0"/>
  </config>
  <zone id="machine" routing="{}">
)";
  static constexpr std::string_view ending = "  </zone>\n</platform>\n";

  const RegularMachine& machine_;
  const Topology& topology_;
  const Wiring& wiring_;
  bool contended_;
  int cores_ = 1;
  std::size_t digits_;
  double fastest_word_time_ = machine_.costs().t_w;
  bool has_free_parts_ = false;
  std::string text_;
};

}  // namespace

ExportedPlatform as_simgrid_platform(const RegularMachine& machine, bool contended) {
  if (!machine.tables().empty())
    throw InputError("a SimGrid platform cannot hold measured tables; export the constant costs with --tables none");
  PlatformWriter writer(machine, contended);
  ExportedPlatform exported;
  const std::string limit = format_bytes(limits::settings_file_bytes);
  std::optional<std::string> text = writer.with_all_routes();
  if (!text) {
    text = writer.with_neighbours_only();
    exported.losses.push_back(fmt::format(
        "a list of all routes would pass {}, so SimGrid is left to choose shortest routes; contention may differ",
        limit));
  }
  if (!text)
    throw InputError("a platform of {} nodes and {} cables would be past the limit of {}; export a smaller machine",
                     format_count(machine.topology().nodes()),
                     format_count(static_cast<double>(machine.topology().wiring().cables())), limit);
  exported.text = std::move(*text);
  for (Rank rank = 0; rank < machine.ranks(); ++rank) exported.hostfile += writer.host(machine.node_of(rank)) + "\n";

  if (machine.switching() == Switching::store_and_forward)
    exported.losses.emplace_back("a SimGrid platform cannot store and forward, so this one is cut-through");
  if (machine.costs().t_h > 0)
    exported.losses.emplace_back(
        "where messages meet on a link, SimGrid slows those with more hops when t_h is above 0; times may differ");
  if (machine.costs().memory_t_w > 0)
    exported.losses.emplace_back("in a SimGrid platform, memory_t_w slows the messages within a node but no product");
  if (machine.costs().word_bytes != Costs{}.word_bytes || machine.costs().eager_bytes > 0)
    exported.losses.emplace_back(
        "a platform holds neither word_bytes nor eager_bytes; give them again when you use it");
  if (machine.costs().o > 0 || machine.costs().g > 0)
    exported.losses.emplace_back("a platform holds neither o nor g; give them again when you use it");
  if (writer.has_free_parts())
    exported.losses.push_back(fmt::format("SimGrid has no infinite rates, so a cost of 0 becomes {} s", nearly_free));
  return exported;
}

}  // namespace platforms
