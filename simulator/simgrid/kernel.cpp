#include "simulator/simgrid/kernel.hpp"

#include <xbt/log.h>

#include <array>
#include <csignal>
#include <xbt/config.hpp>

#include "platforms/base/errors.hpp"

namespace simulator {
namespace {

// The engine is never torn down, which would take as long as a short run. It takes over some signals to print advice
// on its own options; they are given back.
void make_engine() {
  constexpr std::array signals{SIGINT, SIGSEGV, SIGBUS};
  std::array<struct sigaction, signals.size()> handlers{};
  for (std::size_t at = 0; at < signals.size(); ++at) sigaction(signals[at], nullptr, &handlers[at]);
  static std::string name = "meshmul", no_teardown = "--cfg=debug/clean-atexit:no";
  static std::array<char*, 3> arguments{name.data(), no_teardown.data(), nullptr};
  int count = 2;
  new sg::Engine(&count, arguments.data());
  for (std::size_t at = 0; at < signals.size(); ++at) sigaction(signals[at], &handlers[at], nullptr);
}

struct LinklessZone final : SimGridZone {
  explicit LinklessZone(const std::string& name) : SimGridZone(name) {}

  // SimGrid refuses a route with neither links nor latency. This one is too short to move its clock.
  void get_local_route(const simgrid::kernel::routing::NetPoint* /*from*/,
                       const simgrid::kernel::routing::NetPoint* /*to*/, simgrid::kernel::routing::Route* /*into*/,
                       double* latency) override {
    if (latency) *latency += 1e-100;
  }
};

}  // namespace

void start_simgrid(const SimGridConfig& config) {
  if (!sg::Engine::is_initialized()) {
    xbt_log_control_set("root.thresh:critical");
    xbt_log_control_set("ker_engine.app:file:/dev/null");  // deadlocks are reported in the processors' own terms
    make_engine();
  }
  for (const auto& [option, value] : config) try {
      simgrid::config::set_as_string(option.c_str(), value);
    } catch (const std::exception&) {
      throw platforms::InputError("SimGrid does not take {}={} from the platform's <config>", option, value);
    }
}

SimGridConfig for_timing(SimGridConfig model) {
  // The lazy solver misses some links of a flow whose latency ends just as its first link changes.
  model["network/optim"] = "Full";
  model["network/maxmin-selective-update"] = "no";
  // The defaults, 1e-9 s and 1e-5, are too coarse for microseconds.
  model[time_precision_option] = "1e-30";
  model[rate_precision_option] = "1e-9";
  return model;
}

// SimGrid makes its models for a process's first zone.
const SimGridZone& root_zone() {
  const sg::Engine& engine = *sg::Engine::get_instance();
  if (!engine.get_netzone_root()) new LinklessZone("no platform");
  return *engine.get_netzone_root()->get_impl();
}

sg::Host* make_home() {
  return simulator::add_host(new_zone<LinklessZone>("meshmul's actors"), "meshmul's home")->seal();
}

}  // namespace simulator
