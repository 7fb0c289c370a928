#pragma once

// Everything that differs between the versions of SimGrid from 3.32 to 4.1.

#include <simgrid/forward.h>
#include <simgrid/version.h>

#include <simgrid/kernel/Timer.hpp>
#include <simgrid/kernel/routing/NetPoint.hpp>
#include <simgrid/kernel/routing/NetZoneImpl.hpp>
#include <simgrid/s4u.hpp>
#if SIMGRID_VERSION < 33400
#include <simgrid/kernel/resource/NetworkModelIntf.hpp>
#endif

/// The running actor's context, which is worth prefetching. No header declares it, so a version may lack it.
[[gnu::weak]] const void* simgrid_context() asm("_ZN7simgrid6kernel7context7Context4selfEv");

namespace simulator {

namespace sg = simgrid::s4u;
using SimGridZone = simgrid::kernel::routing::NetZoneImpl;

constexpr const char* time_precision_option = SIMGRID_VERSION >= 33400 ? "precision/timing" : "surf/precision";
constexpr const char* rate_precision_option = SIMGRID_VERSION >= 33400 ? "precision/work-amount" : "maxmin/precision";

inline sg::Host* add_host(SimGridZone& zone, const std::string& name) {
#if SIMGRID_VERSION >= 40000
  return zone.add_host(name, {1.0});
#else
  return zone.create_host(name, {1.0});
#endif
}

inline sg::Link* add_link(SimGridZone& zone, const std::string& name, double bandwidth) {
#if SIMGRID_VERSION >= 40000
  return zone.add_link(name, {bandwidth});
#else
  return zone.create_link(name, {bandwidth});
#endif
}

/// It applies to all zones, which share one model.
template <class Factor>
void set_latency_factor(SimGridZone& zone, const Factor& factor) {
#if SIMGRID_VERSION >= 33400
  zone.get_iface()->set_latency_factor_cb(factor);
#else
  zone.get_iface()->get_network_model()->set_lat_factor_cb(factor);
#endif
}

inline sg::ActorPtr add_actor(sg::Host* host, const std::function<void()>& code) {
#if SIMGRID_VERSION >= 40100
  return host->add_actor("", code);
#elif SIMGRID_VERSION >= 40000
  return sg::Engine::add_actor("", host, code);
#else
  return sg::Actor::create("", host, code);
#endif
}

}  // namespace simulator
