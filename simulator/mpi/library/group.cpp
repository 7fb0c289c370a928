#include "simulator/mpi/library/group.hpp"

#include <map>

namespace simulator::mpi {
namespace {

std::shared_ptr<const Group> unowned(const Group& group) { return {std::shared_ptr<void>(), &group}; }

}  // namespace

const Group& Group::of(const std::vector<int>& ranks) {
  static std::map<std::vector<int>, Group> known;
  const auto [place, is_new] = known.try_emplace(ranks);
  Group& group = place->second;
  group.ranks_ = &place->first;
  for (int member = 0; is_new && member < group.size(); ++member) group.members_.emplace(ranks[member], member);
  return group;
}

int Group::rank_of(int member, std::string_view role, int error_code) const {
  if (member < 0 || member >= size())
    fail(error_code, "the {} is {}, but the ranks are 0 to {}", role, member, size() - 1);
  return ranks()[member];
}

int Group::member_of(int rank) const {
  const auto known = members_.find(rank);
  return known == members_.end() ? MPI_UNDEFINED : known->second;
}

const Group& Group::including(std::span<const int> members) const {
  std::vector<int> chosen;
  for (const int member : members) chosen.push_back(rank_of(member));
  const Group& group = of(chosen);
  if (group.members_.size() < chosen.size()) fail(MPI_ERR_RANK, "the list names a rank twice");
  return group;
}

const Group& Group::range(int first, int count, int stride) const {
  static std::map<std::tuple<const Group*, int, int, int>, const Group*> known;
  const Group*& made = known[{this, first, count, stride}];
  if (made) return *made;
  std::vector<int> chosen(count);
  for (int at = 0; at < count; ++at) chosen[at] = ranks()[first + at * stride];
  return *(made = &of(chosen));
}

const Group& Group::filtered(const Group& other, bool keep_common) const {
  static std::map<std::tuple<const Group*, const Group*, bool>, const Group*> known;
  const Group*& made = known[{this, &other, keep_common}];
  if (made) return *made;
  std::vector<int> kept = ranks();
  std::erase_if(kept, [&](int rank) { return other.members_.contains(rank) != keep_common; });
  return *(made = &of(kept));
}

const Group& Group::within(const Group& other) const { return filtered(other, true); }
const Group& Group::without(const Group& other) const { return filtered(other, false); }

const Group& Group::followed_by(const Group& other) const {
  static std::map<std::pair<const Group*, const Group*>, const Group*> known;
  const Group*& made = known[{this, &other}];
  if (made) return *made;
  std::vector<int> both = ranks();
  std::ranges::copy(other.without(*this).ranks(), std::back_inserter(both));
  return *(made = &of(both));
}

int Group::compare(const Group& other) const {
  if (this == &other) return MPI_IDENT;
  return size() == other.size() && without(other).size() == 0 ? MPI_SIMILAR : MPI_UNEQUAL;
}

Handles<MPI_Group, const Group>& groups() {
  static auto table = [] {
    Handles<MPI_Group, const Group> made("group", MPI_ERR_GROUP);
    made.predefine(MPI_GROUP_EMPTY, unowned(Group::of({})));
    return made;
  }();
  return table;
}

MPI_Group handle_of(const Group& group) { return group.size() == 0 ? MPI_GROUP_EMPTY : groups().add(unowned(group)); }

}  // namespace simulator::mpi
