
#include <fmt/ranges.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "experiments/programs/mistakes.hpp"
#include "experiments/programs/source_lines.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/quantity.hpp"

namespace experiments {
namespace {

using simulator::Awaited;
using simulator::ProgramLog;
using simulator::RankStatus;
using simulator::UnreceivedMessage;
using Sites = std::vector<simulator::Site>;

std::string doing(const RankStatus& rank, const Sites& sites) {
  if (rank.exit_status)
    return *rank.exit_status == 0 ? "ended" : fmt::format("ended with status {}", *rank.exit_status);
  if (rank.site == simulator::no_site) return "before MPI_Init";
  const bool polls = rank.is_polling && rank.site == rank.poll_site;
  std::string text = fmt::format("{} {}",
                                 polls            ? "polling with"
                                 : rank.is_inside ? "in"
                                                  : "after",
                                 sites[rank.site].call);
  const Awaited awaited = rank.is_inside || polls ? rank.awaited : Awaited();
  if (awaited.to >= 0) text += fmt::format(" to {}", awaited.to);
  if (awaited.from >= 0) text += fmt::format(" from {}", awaited.from);
  if (awaited.from == Awaited::anybody) text += " from any rank";
  if (awaited.tag >= 0) text += fmt::format(" (tag {})", awaited.tag);
  return text + at_line(sites, rank.site);
}

// Ranks that do the same are named together. Where there is no room for all, each call still gets one mention.
std::string who_is_where(const ProgramLog& log, const Sites& sites, int left_out = -1) {
  struct Group {
    std::string text;
    std::vector<int> members;
  };
  std::vector<Group> groups;
  std::vector<int> named_sites;
  constexpr std::size_t most_groups = 6;
  int unnamed = 0;
  for (int rank = 0; rank < std::ssize(log.ranks); ++rank) {
    if (rank == left_out) continue;
    const std::string text = doing(log.ranks[rank], sites);
    if (const auto same = std::ranges::find(groups, text, &Group::text); same != groups.end()) {
      same->members.push_back(rank);
    } else if (groups.size() < most_groups || std::ranges::count(named_sites, log.ranks[rank].site) == 0) {
      groups.push_back({text, {rank}});
      named_sites.push_back(log.ranks[rank].site);
    } else {
      ++unnamed;
    }
  }
  std::string text;
  for (const Group& group : groups)
    text += fmt::format("{}{} {}", text.empty() ? "" : "; ", name_ranks(group.members), group.text);
  return unnamed == 0 ? text : fmt::format("{}; and {} more in the same calls", text, unnamed);
}

bool is_awaited_from_its_sender(const UnreceivedMessage& message, const ProgramLog& log) {
  const RankStatus& receiver = log.ranks[message.to];
  return !receiver.exit_status && (receiver.awaited.from == message.from || receiver.awaited.from == Awaited::anybody);
}

// One whose receiver already waits for its sender is the likely cause. The others may only wait for that one.
std::string name_unreceived(const ProgramLog& log, const Sites& sites) {
  if (log.unreceived.empty()) return "";
  const auto awaited =
      std::ranges::find_if(log.unreceived, [&](const auto& one) { return is_awaited_from_its_sender(one, log); });
  const auto [from, to, tag, site] = awaited == log.unreceived.end() ? log.unreceived[0] : *awaited;
  std::string text = fmt::format("\nNobody received the message from rank {} to rank {} with tag {}, of {}", from, to,
                                 tag, call_at_line(sites, site));
  text += log.unreceived.size() > 1 ? fmt::format(", nor {} more.", log.unreceived.size() - 1) : ".";
  if (awaited == log.unreceived.end()) return text;
  if (const int wanted = log.ranks[to].awaited.tag; wanted >= 0 && wanted != tag)
    return text + fmt::format("\nThe tags differ: rank {} sends with tag {}, and rank {} waits for tag {}.", from, tag,
                              to, wanted);
  return text +
         fmt::format("\nThe send of rank {} and the receive of rank {} are on different communicators.", from, to);
}

// A send whose receiver has ended, or already waits for its sender, is held up by what buffering would not mend.
std::string advice_on_buffering(const ProgramLog& log, const platforms::Costs& costs) {
  if (std::ranges::any_of(log.unreceived, [&](const auto& one) { return is_awaited_from_its_sender(one, log); }))
    return "";
  std::optional<std::size_t> unbuffered;
  for (const RankStatus& rank : log.ranks)
    if (!rank.exit_status && rank.awaited.to >= 0 && !log.ranks[rank.awaited.to].exit_status)
      unbuffered = std::max(unbuffered, rank.awaited.unbuffered_bytes);
  if (!unbuffered) return "";
  const std::string why = costs.eager_bytes > 0 ? fmt::format(
                                                      "A send of {} bytes is above eager_bytes = {}, so it waits for "
                                                      "its receive, where a smaller one would not.",
                                                      platforms::format_count(static_cast<double>(*unbuffered)),
                                                      platforms::format_count(costs.eager_bytes))
                                                : "A send waits for its receive here.";
  return fmt::format(
      "\n{} If the program depends on buffered sends, which MPI does not promise, use MPI_Sendrecv or run it with "
      "--buffered.",
      why);
}

std::string describe_sudden_end(const ProgramLog& log, const Sites& sites, double timeout) {
  using enum ProgramLog::Ending;
  const RankStatus& rank = log.ranks[log.culprit];
  const std::string own_line = rank.is_inside ? "" : at_line(sites, log.last_site);
  const std::string where = own_line.empty() ? " " + doing(rank, sites) : own_line;
  switch (log.ending) {
    case aborted:
      return fmt::format("rank {} called MPI_Abort with code {}{}", log.culprit, log.code, at_line(sites, rank.site));
    case crashed: return fmt::format("rank {} crashed{}: {}", log.culprit, where, strsignal(log.code));
    case timed_out:
      return fmt::format("timed out after {} on this computer, with rank {}{}", platforms::format_seconds(timeout),
                         log.culprit, where);
    default: return fmt::format("rank {} failed{}: {}", log.culprit, where, printable(log.error));
  }
}

/// Whether the checks have just named the cause of a sudden end.
bool is_explained(const ProgramLog& log) {
  return std::ranges::any_of(log.mistakes, [&](const simulator::FoundMistake& found) {
    return found.times.contains(log.culprit) &&
           (found.site == log.ranks[log.culprit].site || found.site == log.last_site);
  });
}

bool may_be_memory_error(const ProgramLog& log) {
  return log.ending == ProgramLog::Ending::crashed && (log.code == SIGSEGV || log.code == SIGBUS) && !is_explained(log);
}

Failure sudden_end(const ProgramLog& log, const Sites& sites, double timeout) {
  Failure failure{describe_sudden_end(log, sites, timeout)};
  const RankStatus& culprit = log.ranks[log.culprit];
  if (!is_explained(log))
    failure.marks = {{log.culprit, culprit.time, failure.reason, culprit.is_inside ? culprit.site : log.last_site}};
  if (const auto& kind = log.error_kind; kind && !is_explained(log)) {
    failure.mistake = {
        std::string(kind->name), failure.reason, std::string(kind->remedy), {log.culprit}, {sites[culprit.site]}};
    failure.reason += fmt::format("\n  {}", kind->remedy);
  }
  if (may_be_memory_error(log)) failure.reason += fmt::format("\n  {}", sanitizer_advice);
  if (const std::string others = who_is_where(log, sites, log.culprit); !others.empty())
    failure.reason += "\nMeanwhile: " + others;
  return failure;
}

Failure deadlock_of(const ProgramLog& log, const Sites& sites, const platforms::Costs& costs) {
  Mistake mistake{"deadlock", "deadlock: " + who_is_where(log, sites) + name_unreceived(log, sites)};
  const std::string advice = advice_on_buffering(log, costs);
  mistake.remedy = advice.empty() ? "Give every receive a send, and every send a receive, that its rank can reach."
                                  : advice.substr(1);
  std::set<int> calls;
  for (const simulator::Stuck& stuck : log.outcome.trace.stuck) {
    mistake.ranks.push_back(stuck.rank);
    if (stuck.site != simulator::no_site && calls.insert(stuck.site).second) mistake.calls.push_back(sites[stuck.site]);
  }
  return {mistake.message + advice, mistake};
}

}  // namespace

std::optional<Failure> failure_of(const ProgramLog& log, const Sites& sites, const simulator::HostedProgram& program,
                                  const platforms::Costs& costs) {
  using enum ProgramLog::Ending;
  if (log.ending != finished && log.ending != deadlock) return sudden_end(log, sites, program.timeout);
  std::vector<simulator::MistakeMark> errors;
  for (int rank = 0; rank < std::ssize(log.ranks); ++rank)
    if (const RankStatus& status = log.ranks[rank]; status.exit_status.value_or(0) != 0)
      errors.push_back({rank, status.time, "the rank " + doing(status, sites)});
  if (!errors.empty()) return Failure{"the program failed: " + who_is_where(log, sites), {}, std::move(errors)};
  return log.ending == deadlock ? std::optional(deadlock_of(log, sites, costs)) : std::nullopt;
}

}  // namespace experiments
