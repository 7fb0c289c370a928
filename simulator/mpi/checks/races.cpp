#include "simulator/mpi/checks/races.hpp"

#include "simulator/mpi/library/world.hpp"

namespace simulator::mpi {

History RaceFinder::note_match(int site, const Envelope& wanted, int source, std::uint64_t earlier,
                               const Mailbox& mailbox) {
  std::set<int>& races = world().log.races;
  if (wanted.source != MPI_ANY_SOURCE || races.contains(site)) return {};
  mailbox.unexpected.for_each([&](const Envelope& other, const PostedSend& /*sent*/) {
    if (other.source != source && wanted.accepts(other)) races.insert(site);
  });
  auto& [last, from_another] = matches_[wanted][site];
  if (last.source != source) from_another = last;
  last = {++choices_, source, earlier};
  return {rank_, choices_};
}

void RaceFinder::note_send(const Envelope& envelope, const History& history, std::optional<std::uint64_t> taker) const {
  if (matches_.empty()) return;
  for (const std::int64_t tag : {envelope.tag, std::int64_t{MPI_ANY_TAG}}) {
    const auto by_site = matches_.find({envelope.context, MPI_ANY_SOURCE, tag});
    if (by_site == matches_.end()) continue;
    for (const auto& [site, matches] : by_site->second)
      for (const Match& match : matches)
        if (match.source != envelope.source && match.number > history.choices_of(rank_) &&
            (!taker || *taker > match.earlier))
          world().log.races.insert(site);
  }
}

void check_could_have_been_first(const Request& request) {
  if (request.passed_over.number > request.history.choices_of(request.owner) && !is_cancelled(request.status))
    world().log.races.insert(request.passed_over.site);
}

}  // namespace simulator::mpi
