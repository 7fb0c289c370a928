#include "experiments/formats/matrix_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <utility>

#include "experiments/formats/number_table.hpp"
#include "experiments/formats/numbers.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/quantity.hpp"

namespace formats {
namespace {

/// A file of one matrix. In a file of one or two columns, the first line may be either its size or a row.
class FactorFile {
 public:
  FactorFile(const std::filesystem::path& path, std::vector<std::string>& notices)
      : file_(path, "matrix file"), notices_(notices) {
    if (is_matrix_market(file_)) {
      market_ = read_matrix_market(file_, MarketUse::factor);
      return;
    }
    const NumberTable& table = table_.emplace(file_, Infinity::refused, notices);
    sized_ = table.first_row_stands_apart();
    if (sized_) {
      table.check_extent(0, table.extent_at(0), 1, table.rows());
      return;
    }
    table.check_block(0, table.rows(), table.width(0));
    refuse_vast_size();
    doubtful_ = table.rows() > 1 && claimed_rows() == table.rows() - 1;
    sized_ = doubtful_ && table.rows() > 2;  // `1 2` above `3 4` is everyone's first matrix
  }

  Index rows() const { return market_ ? market_->rows() : table_->rows() - (sized_ ? 1 : 0); }
  Index cols() const { return market_ ? market_->cols() : table_->width(table_->rows() - 1); }

  /// B has no choice, since it needs as many rows as A has columns. Its form then speaks for a tiny A.
  friend void settle_doubts(FactorFile& a, FactorFile& b) {
    if (std::exchange(b.doubtful_, false)) b.sized_ = a.cols() == b.table_->rows() - 1;
    if (!a.doubtful_ || a.sized_) return;
    a.doubtful_ = b.sized_;
    a.sized_ = b.sized_ && a.cols() == 1;
  }

  /// `1,5` alone on each line is two numbers, unless the other factor shows that its writer used decimal commas.
  void warn_of_split_decimals(const FactorFile& other) const {
    if (table_ && table_->separator() == Separator::comma && cols() == 2 && other.table_ &&
        other.table_->has_decimal_commas())
      note("two numbers", "if it is one with a decimal comma, end each line with ;");
  }

  Matrix into_matrix() && {
    if (market_) return std::move(*market_);
    explain_first_line();
    return std::move(*table_).into_matrix(sized_ ? 1 : 0);
  }

 private:
  /// The rows that the first line gives if it is a size; 0 if it cannot be one.
  Index claimed_rows() const {
    const auto first = (*table_)[0];
    const bool possible = first.size() == 1 || (first.size() == 2 && first[1] == 2);
    return possible && is_count(first[0]) && !table_->starts_with_data() ? static_cast<Index>(first[0]) : 0;
  }

  // In a narrow file such a size has the form of a row, but no other number is like it.
  void refuse_vast_size() const {
    const NumberTable& table = *table_;
    const auto is_vast = [](double number) { return std::abs(number) > platforms::limits::matrix_side; };
    if (table.starts_with_data() || table.rows() < 2 || table.width(0) > 2 ||
        !std::ranges::all_of(table[0], is_count) || !is_vast(table[0][0]))
      return;
    for (Index row = 1; row < table.rows(); ++row)
      if (std::ranges::any_of(table[row], is_vast)) return;
    throw file_.error(table.line(0),
                      "a size of {} rows is past the limit; if this is a row, put the line '{} {}' above it",
                      platforms::format_count(table[0][0]), table.rows(), table.width(0));
  }

  bool first_row_counts_columns() const {
    double expected = 0;
    return cols() > 1 && std::ranges::all_of((*table_)[0], [&](double value) { return value == expected++; });
  }

  bool has_gap_at_half() const {
    const auto step = [&](Index row) { return table_->line(row) - table_->line(row - 1); };
    return cols() > 1 && rows() == 2 * cols() && step(cols()) > step(1);
  }

  void note(std::string_view reading, std::string_view remedy) const {
    notices_.push_back(
        file_.remark(table_->line(0), "read as {} of a {}x{} matrix; {}", reading, rows(), cols(), remedy));
  }

  void explain_first_line() const {
    if (sized_) {
      if (doubtful_) note("the size", fmt::format("if it is a row, put the line '{} {}' above it", rows() + 1, cols()));
    } else if (doubtful_) {
      note("the first row", "if it is the size, delete it");
    } else if (cols() == 2 && rows() != 2 && claimed_rows() >= rows()) {
      note("the first row", "if it is the size, the file is cut short");
    } else if (has_gap_at_half()) {
      notices_.push_back(file_.remark(
          table_->line(cols()), "read as row {} of one {}x{} matrix; if B starts here, save it in a file of its own",
          cols() + 1, rows(), cols()));
    } else if (!table_->starts_with_data() && rows() != cols() && first_row_counts_columns() &&
               table_->caption_above(0) == nullptr) {
      note("the first row", "if it is a header, delete it");
    }
  }

  DataFile file_;
  std::vector<std::string>& notices_;
  std::optional<Matrix> market_;
  std::optional<NumberTable> table_;
  bool sized_ = false, doubtful_ = false;
};

Operands read_both_from(const std::filesystem::path& path) {
  const DataFile file(path, "matrix file");
  const auto lone_matrix = [&] {
    return platforms::InputError("{} holds one matrix; give B as matrix_b, or a file that holds n, A and B", file.name);
  };
  if (is_matrix_market(file)) throw lone_matrix();
  std::vector<std::string> notices;
  const NumberTable table(file, Infinity::refused, notices);
  const Index end = table.rows();
  const auto sizes = table[0];
  const bool fits_both = sizes.size() <= 2 && sizes.front() == sizes.back() &&
                         sizes.back() == static_cast<double>(sizes.size()) && (end - 1) / 2 == std::ssize(sizes);
  if (!table.first_row_stands_apart() && (!fits_both || table.starts_with_data())) throw lone_matrix();
  if (!table.first_row_stands_apart())
    notices.push_back(file.remark(table.line(0), "read as the size of A and B, which follow"));

  const Extent a = table.extent_at(0);
  const Index a_end = std::min(end, 1 + a.rows);
  table.check_extent(0, a, 1, a_end);
  if (a_end == end) throw lone_matrix();

  // B has a size line of its own, or the size of A.
  const bool b_sized = table.width(a_end) <= 2 && table[a_end].front() == static_cast<double>(a.cols) &&
                       (a.cols > 2 || end - a_end == a.cols + 1);
  const Extent b = b_sized ? table.extent_at(a_end) : a;
  if (b.rows != a.cols)
    throw file.error(table.line(a_end), "A is {}x{}, so B needs a line with its own size, such as '{} {}'", a.rows,
                     a.cols, a.cols, table.width(end - 1));
  const Index b_first = a_end + (b_sized ? 1 : 0);
  table.check_extent(b_sized ? a_end : 0, b, b_first, end);
  return {table.copy_block(1, a_end), table.copy_block(b_first, end), std::move(notices)};
}

}  // namespace

Operands read_operands(const std::filesystem::path& a_file, const std::optional<std::filesystem::path>& b_file) {
  if (!b_file) return read_both_from(a_file);
  std::vector<std::string> notices;
  FactorFile a(a_file, notices), b(*b_file, notices);
  settle_doubts(a, b);
  a.warn_of_split_decimals(b);
  b.warn_of_split_decimals(a);
  if (a.cols() != b.rows())
    throw platforms::InputError("A in {} is {}x{} and B in {} is {}x{}; A needs as many columns as B has rows",
                                a_file.string(), a.rows(), a.cols(), b_file->string(), b.rows(), b.cols());
  return {std::move(a).into_matrix(), std::move(b).into_matrix(), std::move(notices)};
}

void write_matrix(std::ostream& out, const Matrix& matrix) {
  for (Index row = 0; row < matrix.rows(); ++row)
    out << fmt::format("{}\n", fmt::join(std::span(&matrix(row, 0), matrix.cols()), ","));
}

}  // namespace formats
