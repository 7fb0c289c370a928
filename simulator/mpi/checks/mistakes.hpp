#pragma once

#include <fmt/format.h>

#include "simulator/mpi/programs/mistake.hpp"

// The kinds of mistake, each with its usual remedy, and how they are reported.
namespace simulator::mpi {

namespace mistake {

constexpr MistakeKind changed{"changed buffer", "Wait for the transfer before you write to its buffer, or use a copy."};
constexpr MistakeKind in_flight{"buffer in flight",
                                "Wait for the first transfer, or give each its own buffer. To shift a block in place, "
                                "use MPI_Sendrecv_replace."};
constexpr MistakeKind aliased{"same buffer",
                              "Use two buffers, or MPI_IN_PLACE in a collective, or MPI_Sendrecv_replace."};
constexpr MistakeKind self_overlap{
    "overlapping receive", "Check the displacements, strides and extent: no byte may be received twice in one call."};
constexpr MistakeKind released{"released buffer",
                               "Keep the memory until MPI has finished with it: wait for the request, or free the "
                               "window, before you free the memory or return."};
constexpr MistakeKind overrun{"overrun",
                              "Check the count, the datatype and any displacements against the allocation. To be sent "
                              "at once, a matrix must be one allocation, and not one for each row."};
constexpr MistakeKind derived_overrun{
    "overrun",
    "Check the count and the datatype. Its items lie a whole extent apart, so a block "
    "or a column needs MPI_Type_create_resized."};
constexpr MistakeKind address{"address",
                              "Send the data that it points to: `a` and not `&a`, `v.data()` and not `&v`. An address "
                              "means nothing on another rank."};
constexpr MistakeKind stack{"stack overflow",
                            "Allocate large arrays with malloc or std::vector, and check that any "
                            "recursion ends."};
constexpr MistakeKind datatype{"datatype",
                               "Give the datatype of the buffer's own elements, or MPI_BYTE with a count of bytes."};
constexpr MistakeKind signature{"signature", "Give the send and the receive the same type of elements."};
constexpr MistakeKind collective_order{
    "collective order", "Every rank of a communicator must call the same collectives in the same order."};
constexpr MistakeKind collective_argument{"collective arguments",
                                          "Every rank must give the same root and the same operation."};
constexpr MistakeKind collective_count{"collective count",
                                       "What is sent and what is received must agree in count and type. A count is "
                                       "what one rank sends to one other, and not the total."};
constexpr MistakeKind missing_collective{
    "missing collective", "Every rank of the communicator must call it, so move it out of the test of the rank."};
constexpr MistakeKind unfinished{
    "unfinished request", "Complete each request with MPI_Wait or MPI_Waitall, and give each its own variable.", true};
constexpr MistakeKind open_epoch{"open epoch",
                                 "End the transfers with MPI_Win_fence, MPI_Win_unlock or "
                                 "MPI_Win_complete before you free the window."};
constexpr MistakeKind unreceived{"unreceived message",
                                 "Add the receive, or check the destination, the tag and the communicator."};
constexpr MistakeKind no_finalize{"no finalize", "Call MPI_Finalize on every rank, on every way out of the program."};
constexpr MistakeKind early_send{"ready send",
                                 "Use MPI_Send, unless a message or a barrier has shown that the receive is posted."};
constexpr MistakeKind buffer_full{"attached buffer",
                                  "Attach room for all the messages that may wait at once, with MPI_BSEND_OVERHEAD for "
                                  "each."};

}  // namespace mistake

/// A call on one rank.
struct CallPlace {
  Rank rank = 0;
  int site = no_site;
  double time = 0;
};

/// The running rank's present call.
CallPlace here();

/// Whether the checks are on, and whether they also see the program's buffers, as they do not in a replay.
bool checks_calls();
bool checks_buffers();

/// Logs a mistake, unless the checks are off or have already found another in that call of that rank.
void report(const MistakeKind& kind, const CallPlace& occasion, std::string text, int other_site = no_site);

/// For a call that Open MPI refuses, but that can be carried out. A program that handles errors gets the error code.
void report_invalid(int error_code, std::string text);
template <class... Args>
void require(bool holds, int error_code, fmt::format_string<Args...> otherwise, Args&&... args) {
  if (!holds) report_invalid(error_code, fmt::format(otherwise, std::forward<Args>(args)...));
}
/// The kind of mistake for a call that fails with this code.
MistakeKind invalid_call(int error_code);

}  // namespace simulator::mpi
