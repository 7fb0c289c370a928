#pragma once

#include <optional>
#include <string_view>

#include "experiments/formats/cells.hpp"

namespace formats {

/// A number with a decimal point or comma; infinity and NaN too.
std::optional<double> cell_number(std::string_view cell);

/// Whether the value is 0, 1, 2 or the like, and small enough to be exact.
bool is_count(double value);

/// Whether the cell stands for a missing number, as `NA` and `#NV` do.
bool marks_missing(std::string_view cell);

/// Whether the cell starts as a number does, or stands for a missing one.
bool resembles_number(std::string_view cell);

/// Whether the text is like `1,500` or `12.000`, where the mark may set off thousands.
bool may_group_thousands(std::string_view text);

/// The separator between most of the numbers at the top of the file.
Separator separator_of_numbers(const DataFile& file);

/// In a graph, plus infinity stands for no edge.
enum class Infinity { refused, allowed };

/// Reads the numbers of one file, and sees that no comma or blank in it sets off thousands.
class NumberReader {
 public:
  NumberReader(const DataFile& file, Separator separator, Infinity infinity)
      : file_(file), separator_(separator), infinity_(infinity) {}

  /// Refuses text and NaN.
  double read(std::string_view cell, int line);
  /// Sees whether the blanks of a row set off thousands, as in `1 000`.
  void watch_blanks(Cells row, int line);
  /// To be called after the last number. Tells whether any had a decimal comma.
  bool check_decimal_marks() const;

 private:
  struct Snapshot {
    std::string cell;
    int line = 0;
  };

  platforms::InputError blank_error() const;

  const DataFile& file_;
  Separator separator_;
  Infinity infinity_;
  Snapshot point_, comma_, blank_;
  bool commas_may_group_ = true, blanks_may_group_ = true;
};

}  // namespace formats
