#pragma once

#include <exception>
#include <functional>
#include <vector>

#include "simulator/processor.hpp"
#include "simulator/s4u/agenda.hpp"

namespace simulator {

/// Starts SimGrid, which a process can do only once, for so many actors.
void start_simgrid(int actors);

/// One SimGrid actor for each rank. They keep their own clocks, and block only to wait for each other.
class Actors {
 public:
  Actors();

  /// Returns when all have finished or none can go on. Rethrows the first exception that left `body`.
  void run(int count, sg::Host* host, const std::function<void(Rank)>& body);

  /// Blocks the calling actor until it is woken.
  void sleep(Rank self) { actors_[self]->suspend(); }
  void wake(Rank sleeper) { alarms_.add(0, sleeper); }

 private:
  std::vector<sg::Actor*> actors_;
  /// Waking costs an actor a simcall, and a timer none.
  Agenda<Rank> alarms_;
  std::exception_ptr failure_;
};

}  // namespace simulator
