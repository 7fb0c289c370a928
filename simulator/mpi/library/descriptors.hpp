#pragma once

#include <array>

namespace simulator::mpi {

/// Where one rank's standard streams lead, and its working folder. The process has those of the running rank.
class Descriptors {
 public:
  /// Stands for the working folder, after the descriptors 0 to 2.
  static constexpr int folder = 3;

  /// Those that the process has now.
  static Descriptors of_process();
  /// The same, with nothing to read.
  Descriptors without_input() const;

  /// The running rank is about to redirect or close that one.
  void will_change(int which);
  /// When the rank stops running. It fails if the process can open no more files.
  [[nodiscard]] bool save();
  void restore() const;

 private:
  struct Saved {
    /// A duplicate, or -1 if it is closed.
    int descriptor = -1;
    bool may_change = false, is_own = false;
  };

  std::array<Saved, folder + 1> saved_;
};

}  // namespace simulator::mpi
