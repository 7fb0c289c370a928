#include "simulator/collectives/methods.hpp"

#include "simulator/collectives/rounds.hpp"
#include "simulator/collectives/torus.hpp"

namespace simulator::collectives {

int Method::slices(const Member& member) const { return condition == Condition::torus ? member.torus->links() : 1; }

int Method::pieces(const Member& member) const {
  switch (cuts) {
    case Cuts::nothing: return 1;
    case Cuts::into_packets: return member.packets;
    case Cuts::for_a_power_of_two: return power_of_two_within(member.size);
    default: return member.size * slices(member);
  }
}

const Method& Method::among(const Member& member) const {
  const bool is_met = condition == Condition::torus   ? member.torus != nullptr
                      : condition == Condition::nodes ? !member.node_starts.empty()
                                                      : is_power_of_two(member.size);
  return is_met || !stand_in ? *this : *stand_in;
}

}  // namespace simulator::collectives
