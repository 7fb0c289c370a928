#pragma once

#include "simulator/mpi/programs/hosted_program.hpp"

namespace experiments {

/// A program's run, cut by some of its marks into stretches. Stretches of one name are a part.
/// Often only one rank reads the clock. The events of a rank without marks are then cut at that rank's times.
class Stretches {
 public:
  struct Part {
    std::string name;
    /// Whether it lies between two timers, within a marked region, or in a named phase.
    bool is_inside = false;
  };
  /// Two marks of one rank.
  struct Interval {
    const simulator::Mark *begin, *end;
  };
  using Choice = std::function<bool(const Part&)>;

  /// By MPI_Wtime, or else by any other clock; `with_regions`, also by MPI_Pcontrol.
  static Stretches by_timers(const simulator::ProgramLog& log, const std::vector<simulator::Site>& sites,
                             bool with_regions);
  static Stretches by_regions(const simulator::ProgramLog& log);
  static Stretches by_phases(const simulator::ProgramLog& log);

  /// Empty if the program has no such marks.
  const std::vector<Part>& parts() const { return parts_; }
  /// Whether all ranks that pass one mark are then in the same part, as far as they have their own.
  bool follow_from_marks() const;
  const Part& part_at(int last_mark, double time) const;
  const Part& part_of(const simulator::Event& event) const { return part_at(event.frame, event.start); }
  /// Each rank's time in the chosen parts, with neighbours joined.
  std::vector<std::vector<Interval>> of_each_rank(const Choice& is_chosen) const;
  /// Those of the rank that spends longest in them, by its own marks.
  std::vector<Interval> longest(const Choice& is_chosen) const;
  /// For each part that is inside, the longest time that a rank spends in it.
  std::vector<std::pair<std::string, double>> times() const;

 private:
  /// The marks of one rank that cut, and what that rank's stretch before the nth of them is; or nothing if not its own.
  using Cuts = std::vector<const simulator::Mark*>;
  using Naming = std::function<std::optional<Part>(const Cuts& own, const Cuts& leading, std::size_t nth)>;

  Stretches(const simulator::ProgramLog& log, const std::function<bool(simulator::Mark::Kind)>& cuts,
            const Naming& naming);

  /// Where the rank has no marks of its own, `leaders` apply.
  std::vector<Interval> intervals_of(std::size_t rank, const Choice& is_chosen,
                                     const std::vector<Interval>& leaders) const;

  static constexpr int borrowed = -1;

  const std::vector<simulator::Mark>& marks_;
  std::vector<std::vector<int>> marks_of_rank_;
  /// The rank with the most cuts.
  std::size_t leader_ = 0;
  std::vector<Part> parts_;
  /// The index of the part that follows each mark.
  std::vector<int> part_after_;
};

double length_of(const std::vector<Stretches::Interval>& intervals);

}  // namespace experiments
