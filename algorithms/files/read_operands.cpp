#include <algorithm>

#include "algorithms/files/matrix_file.hpp"
#include "algorithms/files/matrix_market.hpp"
#include "algorithms/files/number_table.hpp"
#include "algorithms/files/numbers.hpp"

namespace algorithms {
namespace {

/// A file of one matrix. In a file of one or two columns, the other factor may decide what the first line is.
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
    doubtful_ = claimed_rows() == static_cast<double>(table.rows() - 1) && table.rows() > 1;
    // write_matrix uses commas, and `1 2` above `3 4` is everyone's first matrix.
    sized_ = doubtful_ && table.separator() != Separator::comma && cols() == 2 && table.rows() > 2;
  }

  Index rows() const { return market_ ? market_->rows() : table_->rows() - (sized_ ? 1 : 0); }
  Index cols() const { return market_ ? market_->cols() : table_->width(table_->rows() - 1); }

  void prefer_rows(Index wanted) {
    if (doubtful_ && (wanted == table_->rows() || wanted == table_->rows() - 1)) sized_ = wanted < table_->rows();
  }

  /// Two files of one form are read alike.
  void follow(const FactorFile& other) {
    partner_sized_ = other.sized_;
    if (doubtful_ && other.doubtful_ && other.sized_ && table_->separator() == other.table_->separator() &&
        cols() == other.cols() && !is_plain_two_by_two())
      sized_ = true;
    if (table_ && other.table_) {
      warn_of_split_decimals(other);
      other.warn_of_split_decimals(*this);
    }
  }

  Matrix into_matrix() && {
    if (market_) return std::move(*market_);
    explain_first_line();
    return std::move(*table_).into_matrix(sized_ ? 1 : 0);
  }

 private:
  /// The rows that the first line gives if it is a size; 0 if it cannot be one.
  double claimed_rows() const {
    const auto first = (*table_)[0];
    const bool possible = first.size() == 1 || (first.size() == 2 && first[1] == 2);
    const bool headed = table_->has_labels() || table_->header_of(0).size() == first.size();
    return possible && is_count(first[0]) && !(headed && table_->separator() == Separator::comma) ? first[0] : 0;
  }

  bool is_plain_two_by_two() const { return table_->rows() == 2 && cols() == 2; }

  bool first_row_counts_columns() const {
    double expected = 0;
    return cols() > 1 && std::ranges::all_of((*table_)[0], [&](double value) { return value == expected++; });
  }

  void explain_first_line() const {
    const auto note = [&](std::string_view reading, std::string_view mend) {
      notices_.push_back(
          file_.remark(table_->line(0), "read as {} of a {}x{} matrix; {}", reading, rows(), cols(), mend));
    };
    if (doubtful_ && sized_)
      note("the size", fmt::format("if it is a row, put the line '{} {}' above it", rows() + 1, cols()));
    else if (doubtful_ && (partner_sized_ || !is_plain_two_by_two()))
      note("the first row", "if it is the size, delete it");
    else if (!sized_ && cols() == 2 && table_->separator() == Separator::blanks &&
             claimed_rows() >= static_cast<double>(rows()))
      note("the first row", "if it is the size, the file is cut short");
    else if (!sized_ && first_row_counts_columns() && table_->header_of(0).empty() && rows() != cols())
      note("the first row", "if it is a header, delete it");
  }

  void warn_of_split_decimals(const FactorFile& other) const {
    if (table_->separator() == Separator::comma && cols() == 2 && other.table_->has_decimal_commas())
      notices_.push_back(
          fmt::format("{}: read as two columns; if it is one with decimal commas, end each line with ;", file_.name));
  }

  DataFile file_;
  std::vector<std::string>& notices_;
  std::optional<Matrix> market_;
  std::optional<NumberTable> table_;
  bool sized_ = false, doubtful_ = false, partner_sized_ = false;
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
                         sizes.back() == static_cast<double>(sizes.size()) && end == 1 + 2 * std::ssize(sizes);
  if (!table.first_row_stands_apart() && !fits_both) throw lone_matrix();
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
  b.prefer_rows(a.cols());
  a.follow(b);
  if (a.cols() != b.rows())
    throw platforms::InputError("A in {} is {}x{} and B in {} is {}x{}; A needs as many columns as B has rows",
                                a_file.string(), a.rows(), a.cols(), b_file->string(), b.rows(), b.cols());
  return {std::move(a).into_matrix(), std::move(b).into_matrix(), std::move(notices)};
}

}  // namespace algorithms
