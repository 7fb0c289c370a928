#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "experiments/formats/cells.hpp"
#include "experiments/formats/matrix_file.hpp"
#include "experiments/formats/numbers.hpp"

namespace formats {

struct Extent {
  Index rows, cols;
};

/// The size that a line of the file claims, if it is within the limits.
Extent checked_extent(const DataFile& file, int line, double rows, double cols);

/// Refuses a file whose numbers, zeros included, would not fit in the memory that is left.
Matrix matrix_for(const DataFile& file, Extent extent, double fill);

/// A line that is no row of numbers.
struct Caption {
  int line;
  Index row_below;
  std::string_view text;
  std::vector<std::string_view> cells;
  /// Such as `,0,1,2` above labelled rows.
  bool numbers_columns = false;
};

/// The rows of numbers in a text file, before anything is known of what they mean.
class NumberTable {
 public:
  NumberTable(const DataFile& file, Infinity infinity, std::vector<std::string>& notices);

  const DataFile& file() const { return file_; }
  Separator separator() const { return separator_; }
  /// One for each row, or none.
  const std::vector<std::string_view>& labels() const { return labels_; }
  /// The last line of text above `row`, which may be a title or a header.
  const Caption* caption_above(Index row) const;
  /// Whether labels, brackets or a stated size show that the first row is no line of sizes.
  bool starts_with_data() const { return !labels_.empty() || starts_with_data_; }
  bool has_decimal_commas() const { return has_decimal_commas_; }

  /// At least 1.
  Index rows() const { return std::ssize(rows_); }
  int line(Index row) const { return rows_[row].line; }
  std::span<const double> operator[](Index row) const;
  Index width(Index row) const { return std::ssize((*this)[row]); }

  /// Whether the first row differs from the second in a way that only a line of sizes does.
  bool first_row_stands_apart() const;
  /// Reads a row as `n` or `rows cols`.
  Extent extent_at(Index row) const;

  /// Refuses text among the rows from `first` to before `end`, and a row of another width than `width`.
  void check_block(Index first, Index end, Index width) const;
  /// Refuses the file unless `extent`, from the row `size_row`, is the size of the rows from `first` to before `end`.
  void check_extent(Index size_row, Extent extent, Index first, Index end) const;
  Matrix copy_block(Index first, Index end) const;
  /// The rows from `first` on, without a copy.
  Matrix into_matrix(Index first) &&;

 private:
  struct Row {
    int line, start;
  };

  void read_rows(Infinity infinity, std::vector<std::string>& notices);
  void read_literal(std::size_t start, Infinity infinity);
  void note_comment(const CellReader& reader);
  void check_comments();
  Cells without_margin(Cells cells);
  void add_row(int line, Cells cells, NumberReader& numbers);
  void add_caption(const CellReader& reader, Cells cells);
  void check_captions() const;
  void check_caption(const Caption& caption) const;
  platforms::InputError caption_error(const Caption& caption) const;

  const DataFile& file_;
  Separator separator_;
  bool starts_with_data_ = false, has_decimal_commas_ = false, opens_with_words_ = false;
  std::size_t margin_ = 0;
  std::vector<double> values_;
  std::vector<Row> rows_;
  std::vector<std::string_view> labels_;
  /// Lines of text; comments that may be rows; and comments that state a size.
  std::vector<Caption> captions_, doubtful_comments_, stated_sizes_;
  int last_remark_ = -1;
  bool in_octave_ = false;
};

bool is_matrix_market(const DataFile& file);

/// A factor has 0 where the file has no entry, and an entry may not be repeated.
/// A graph has infinity there and for an array's zeros, and keeps the least of repeated entries.
enum class MarketUse { factor, graph };

/// Not left to CHOLMOD, which names no line in its errors, accepts NaN and entries past the stated number, shifts a
/// file that has an index 0, and fills a symmetric pattern with values of its own.
Matrix read_matrix_market(const DataFile& file, MarketUse use);

/// Where a matrix in brackets, as Python, numpy, MATLAB and C write it, starts in the file's text.
std::optional<std::size_t> find_matrix_literal(const DataFile& file);

/// Gives each row with its line. Refuses anything round the brackets that could change the matrix.
void read_matrix_literal(const DataFile& file, std::size_t start, const std::function<void(int, Cells)>& add_row);

/// A first column that names or numbers the rows, as pandas and R write it.
struct RowLabels {
  int first_line;
  std::string_view first_label;
  /// Where the columns are headed by numbers, such as `,0,1,2`: that line, and the numbers.
  int numbers_line = 0;
  std::vector<double> column_numbers;

  /// Refuses a label that suggests that the column holds values after all.
  void check(const DataFile& file, int line, std::string_view label, std::size_t row) const;
};

std::optional<RowLabels> find_row_labels(const DataFile& file, Separator separator);

}  // namespace formats
