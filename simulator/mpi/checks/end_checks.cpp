
#include "simulator/mpi/checks/checks.hpp"
#include "simulator/mpi/library/signals.hpp"
#include "simulator/mpi/library/world.hpp"

namespace simulator::mpi {
namespace {

void check_messages(const Process& receiver) {
  receiver.mailbox.unexpected.for_each([&](const Envelope& envelope, const PostedSend& sent) {
    if (!sent.type || (sent.send && sent.send->was_cancelled)) return;
    const auto tag = static_cast<int>(envelope.tag);
    world().log.unreceived.push_back({sent.from, receiver.rank, tag, sent.site});
    if (receiver.has_left_mpi())
      report(mistake::unreceived, {sent.from, sent.site, sent.posted.time},
             fmt::format("rank {} never receives this message, which has tag {}", receiver.rank, tag));
  });
}

void check_requests(const Process& process) {
  for (const auto& [handle, start] : process.open_requests) {
    report(mistake::unfinished, start, "its request is never completed");
    // Its buffer stays in use for ever, which is the same mistake.
    std::erase_if(world().log.mistakes, [site = start.site](const FoundMistake& found) {
      return found.other_site == site &&
             (found.kind.name == mistake::in_flight.name || found.kind.name == mistake::released.name);
    });
  }
  // A recording does not show that a receive was cancelled.
  process.mailbox.posted.for_each([&](const Envelope& /*wanted*/, const PostedReceive& receive) {
    if (receive.request->buffer && checks_buffers())
      report(mistake::unfinished, {process.rank, receive.request->site, receive.request->end.time},
             "no message ever comes for it");
  });
}

}  // namespace

void check_end_of_run() {
  check_all_called_collectives();
  const auto ranks = std::ssize(world().log.ranks);
  for (Rank rank = 0; rank < ranks; ++rank) check_messages(world().process(rank));
  for (Rank rank = 0; rank < ranks; ++rank) {
    const Process& process = world().process(rank);
    if (!process.has_left_mpi()) continue;
    check_requests(process);
    if (process.stage == Process::Stage::initialized)
      report(mistake::no_finalize, {rank, no_site, world().run.clock(rank).time},
             "the program ends without MPI_Finalize");
  }
}

void check_crash() {
  const Process& process = self();
  const CallPlace crash{process.rank, process.where.is_inside ? process.where.site : world().log.last_site,
                        world().run.now()};
  if (const auto pointer = stack_pointer_at_signal(); pointer && process.has_overflowed(*pointer))
    report(mistake::stack, crash,
           fmt::format("the local variables need more than the stack's {} MiB", rank_stack_bytes >> 20));
  else if (process.pointer_received_at != no_site)
    report(mistake::address, {process.rank, process.pointer_received_at, crash.time},
           "it receives a struct with a pointer into another rank's memory, which may be why the rank then crashes");
}

}  // namespace simulator::mpi
