#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

// Sums of terms in n and p, such as 2*n^3/p + sqrt(p)*log2(p).
namespace experiments {

/// How a formula names the side of the grid of processors, which is the `root`-th root of p.
struct Side {
  /// `p`, `sqrt(p)`, `cbrt(p)`, or `q` for a side that is no plain root of p.
  std::string text;
  int root = 1;
};

/// Where a count was taken.
struct Sample {
  double n = 1, p = 1, side = 1;
};

/// n^(halves/2), and perhaps times log2(n), which may be rounded up.
struct SizeFactor {
  int halves = 0;
  bool has_log = false, rounds_up = false;

  long double at(const Sample& sample) const;
  /// Lower for a factor that a textbook is more likely to use.
  int complexity() const { return (halves > 0 ? 1 : 0) + 4 * (halves % 2) + (has_log ? 3 : 0) + (rounds_up ? 1 : 0); }
  auto operator<=>(const SizeFactor&) const = default;
};

enum class Logarithm {
  none,
  of_p,
  of_p_rounded_up,
  of_side_rounded_up,
  of_p_rounded_down,
  of_side_rounded_down,
  of_p_squared
};

/// A power of the side, times a logarithm.
struct MachineFactor {
  int power = 0;
  Logarithm logarithm = Logarithm::none;

  long double at(const Sample& sample) const;
  int complexity() const {
    return std::abs(power) + (logarithm == Logarithm::none ? 0 : 1 + static_cast<int>(logarithm));
  }
  auto operator<=>(const MachineFactor&) const = default;
};

struct Term {
  double numerator = 1, denominator = 1;
  SizeFactor size;
  MachineFactor machine;

  long double at(const Sample& sample) const { return size.at(sample) * machine.at(sample) * numerator / denominator; }
};

using Sum = std::vector<Term>;

long double value_of(const Sum& sum, const Sample& sample);

/// The counts of a critical path.
struct CostFormula {
  Side side;
  Sum startups, words, flops;

  /// As `--formula` takes it.
  std::string text() const;
  /// How the work must grow with p to hold an efficiency, such as `p^(3/2)`. Empty where no growth is enough.
  /// Nothing where the flops do not grow with n, or the growth is no power of p and of its logarithm.
  std::optional<std::string> isoefficiency() const;
};

/// The largest term first. An empty sum is `0`.
std::string sum_text(Sum sum, const Side& side);

}  // namespace experiments
