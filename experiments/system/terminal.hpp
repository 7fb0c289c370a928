#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace experiments {

/// One line on standard error, unless it has been said already.
void print_notice(std::string_view notice);

/// Users' text without control characters, which a terminal would obey.
std::string printable(std::string_view text);

/// Such as `+4.00%`, or `0%` for what is only rounding.
std::string format_difference(double fraction);

/// With these decimals, and more where they would leave fewer than two significant digits.
std::string format_ratio(double ratio, int decimals);

/// Such as `1 point` or `1,000 points`.
std::string count_of(double count, std::string_view noun);

/// Such as `a, b and c`.
std::string listed_in_words(const std::vector<std::string>& items);

/// Rows of cells in aligned columns.
class Table {
 public:
  /// One letter for each column: `l` or `r`.
  explicit Table(std::string alignment) : alignment_(std::move(alignment)) {}

  void add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }
  const std::string& alignment() const { return alignment_; }
  /// For the terminal.
  std::string text(std::string_view indent = "") const;
  /// With each cell as `spell` gives it, and padded to at most `widest` characters.
  std::vector<std::string> lines(std::string (*spell)(std::string_view), std::string_view between,
                                 std::size_t widest) const;

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

/// A bar with the time left, on standard error. It shows only on a terminal and after the first second.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  /// It may be called at any rate. The bar never goes back, and is not full while it shows.
  void show(double fraction, std::string_view label);
  /// From now on every bar hands its fraction to `listener`, and draws nothing.
  static void report_to(std::function<void(double)> listener) { listener_ = std::move(listener); }
  /// Before other output.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  static inline std::function<void(double)> listener_;
  Clock::time_point start_ = Clock::now(), next_drawing_ = start_ + std::chrono::seconds(1);
  double furthest_ = 0;
  bool drawn_ = false;
};

/// Prints each notice once, and only the first few distinct ones.
class Notices {
 public:
  /// `rest` is the line that stands for those left out.
  explicit Notices(std::string rest) : rest_(std::move(rest)) {}

  void add(const std::string& notice);
  /// Adds one that is never left out.
  void add_first(const std::string& notice) { waiting_.insert(waiting_.begin(), notice); }
  /// Prints the notices that were added since the last call.
  void print();

 private:
  std::string rest_;
  std::vector<std::string> said_, waiting_;
};

}  // namespace experiments
