#include "simulator/mpi/checks/mistakes.hpp"

#include "simulator/mpi/library/world.hpp"

namespace simulator::mpi {
namespace {

std::string_view remedy_for(int error_code) {
  switch (error_code) {
    case MPI_ERR_TRUNCATE:
    case MPI_ERR_IN_STATUS: return "Give the receiver a count and a datatype with room for all that is sent.";
    case MPI_ERR_RANK:
    case MPI_ERR_ROOT:
      return "Ranks go from 0 to the communicator's size minus 1. Wrap round with (rank + p - 1) % p, or give "
             "MPI_PROC_NULL at an edge.";
    case MPI_ERR_TAG: return "Give a tag of 0 or more. Only a receive may have MPI_ANY_TAG.";
    case MPI_ERR_COUNT: return "Check how the count is worked out, and that it is set on this rank.";
    case MPI_ERR_BUFFER: return "Give the call memory that this rank has allocated, with room for the data.";
    case MPI_ERR_TYPE: return "Make and commit a datatype before you use it, and free only your own.";
    case MPI_ERR_OP:
      return "Use a predefined operation on a predefined datatype that it suits, or make one with MPI_Op_create.";
    case MPI_ERR_COMM: return "Check that this rank has the communicator: one that is left out gets MPI_COMM_NULL.";
    case MPI_ERR_REQUEST: return "Set requests that are not used to MPI_REQUEST_NULL, and complete each only once.";
    case MPI_ERR_RMA_SYNC: return "Put the transfers between two fences, or between a lock and an unlock.";
    case MPI_ERR_RMA_RANGE: return "A window's size is in bytes, and a displacement in the target's units.";
    case MPI_ERR_OTHER: return "Call MPI_Init once before all other calls, and MPI_Finalize once after them.";
    default: return "Check the call's arguments against its manual page.";
  }
}

}  // namespace

CallPlace here() { return {self().rank, self().where.site, world().run.now()}; }

bool checks_calls() { return world().program.checks != Checks::off; }
bool checks_buffers() { return checks_calls() && !world().program.is_replay; }

void report(const MistakeKind& kind, const CallPlace& occasion, std::string text, int other_site) {
  if (!checks_calls()) return;
  FoundMistake* same = nullptr;
  for (FoundMistake& known : world().log.mistakes) {
    if (known.site != occasion.site) continue;
    if (known.times.contains(occasion.rank)) return;
    if (known.kind.name == kind.name) same = &known;
  }
  if (!same) same = &world().log.mistakes.emplace_back(FoundMistake{kind, occasion.site});
  same->times.emplace(occasion.rank, occasion.time);
  if (same->times.begin()->first != occasion.rank) return;
  same->text = std::move(text);
  same->other_site = other_site;
}

MistakeKind invalid_call(int error_code) { return {"invalid call", remedy_for(error_code)}; }

void report_invalid(int error_code, std::string text) {
  if (checks_calls() && !self().error_scope.error_handler->is_fatal) throw Error{error_code, std::move(text)};
  report(invalid_call(error_code), here(), std::move(text));
}

}  // namespace simulator::mpi
