#pragma once

#include <optional>
#include <span>
#include <vector>

#include "platforms/model/machine.hpp"
#include "simulator/collectives/methods.hpp"
#include "simulator/collectives/torus.hpp"

namespace simulator {

/// Where the members of a collective sit. Each fact is worked out when a method first asks for it.
class Placement {
 public:
  /// `ranks` must outlive it.
  Placement(const platforms::Machine& machine, std::span<const platforms::Rank> ranks)
      : machine_(machine), ranks_(ranks) {}

  /// What the method needs to know of one member and the others.
  collectives::Member member(const collectives::Method& method, int me, int root, int packets);

 private:
  const platforms::Machine& machine_;
  std::span<const platforms::Rank> ranks_;
  bool has_sought_torus_ = false;
  std::optional<collectives::Torus> torus_;
  std::vector<int> node_starts_;
};

/// Of a message that has these of the method's pieces.
platforms::WordFloor floor_in(const platforms::Machine& machine, const collectives::Method& method,
                              const collectives::Member& member, double words, std::span<const collectives::Part> parts,
                              bool reduces);

}  // namespace simulator
