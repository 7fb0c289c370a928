#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "experiments/formats/number_table.hpp"
#include "experiments/formats/numbers.hpp"
#include "platforms/base/text.hpp"

namespace formats {
namespace {

constexpr std::string_view openers = "[{(", closers = "]})", cell_ends = "[{(]}) \t\r\n,;#%";

// In `double a[2][2] = {`, the first brackets are not the matrix.
std::size_t first_bracket(std::string_view line) {
  const std::size_t after_equals = line.find_first_of("[{", line.find('='));
  return after_equals != std::string_view::npos ? after_equals : line.find_first_of("[{");
}

std::string_view first_line_of(std::string_view text) { return text.substr(0, text.find_first_of("\r\n")); }

class LiteralReader {
 public:
  LiteralReader(const DataFile& file, std::size_t start, const std::function<void(int, Cells)>& add_row)
      : file_(file), add_row_(add_row), rest_(file.text) {
    advance(start);
  }

  void read() {
    const int first_line = line_;
    skip_opening();
    do {
      if (rest_.empty()) throw file_.error(first_line, "a bracket opens here and never closes; is the file cut short?");
      take_token();
      if (depth_ == 0) skip_ending();
      // A loop that prints each row leaves no outer brackets.
    } while (depth_ > 0 || (rest_.starts_with('[') && rows_ == ++outer_brackets_));
    if (!rest_.empty()) throw stray(first_line_of(rest_));
  }

 private:
  void advance(std::size_t count) {
    for (count = std::min(count, rest_.size()); count > 0; --count, rest_.remove_prefix(1))
      line_ += rest_[0] == '\n' || (rest_[0] == '\r' && !rest_.starts_with("\r\n")) ? 1 : 0;
  }

  platforms::InputError stray(std::string_view text) const {
    return file_.error(line_, "{} is no part of the matrix; leave one matrix in the file, with its numbers written out",
                       platforms::in_quotes(text));
  }

  // Such as `>>> A = np.array(`.
  void skip_opening() {
    const std::string_view opening = rest_.substr(0, first_bracket(first_line_of(rest_)));
    const std::string_view call = platforms::trim(opening.substr(opening.find_last_of("=>:") + 1));
    constexpr auto makers = std::to_array<std::string_view>({"array(", "matrix(", "tensor("});
    const std::string name = platforms::lower(call);
    const bool plain = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz._") + 1 == name.size();
    if (!call.empty() && !(plain && std::ranges::any_of(makers, [&](auto maker) { return name.ends_with(maker); })))
      throw stray(call);
    advance(opening.size());
  }

  // Inner brackets hold the rows, which numpy may wrap. Without them, a row ends with its line or a semicolon.
  void take_token() {
    const char first = rest_.front();
    if (first == '#' || first == '%' || rest_.starts_with("//")) return advance(first_line_of(rest_).size());
    if (rest_.starts_with("...") && depth_ == 1 && platforms::trim(first_line_of(rest_)) == "...") {
      advance(first_line_of(rest_).size());
      return advance(rest_.starts_with("\r\n") ? 2 : 1);
    }
    if (cell_ends.find(first) == std::string_view::npos) return take_cell();
    if (openers.find(first) != std::string_view::npos) {
      if (++depth_ > 2 || !row_.empty()) throw stray(first_line_of(rest_));
    } else if (closers.find(first) != std::string_view::npos) {
      --depth_;
      end_row();
    } else if (first == ';' || (depth_ == 1 && (first == '\n' || first == '\r'))) {
      end_row();
    } else if (first == ',' && std::exchange(after_comma_, true)) {
      throw file_.error(line_, "a cell is empty; write its number, even if that is 0");
    }
    if (first != ',' && std::isspace(static_cast<unsigned char>(first)) == 0) after_comma_ = false;
    advance(1);
  }

  void take_cell() {
    std::string_view cell = rest_.substr(0, rest_.find_first_of(cell_ends));
    if (cell == "...")
      throw file_.error(line_, "'...' stands for numbers that were left out; save the matrix with numpy.savetxt");
    if (row_.empty()) row_line_ = line_;
    advance(cell.size());
    if (cell.ends_with(".inf")) cell.remove_prefix(cell.starts_with('-') ? 0 : cell.size() - 3);
    row_.push_back(cell);
    after_comma_ = false;
  }

  void end_row() {
    if (row_.empty()) return;
    add_row_(row_line_, row_);
    ++rows_;
    row_.clear();
  }

  void skip_ending() {
    for (advance(rest_.find_first_not_of(") \t\r\n,;")); !rest_.empty();
         advance(rest_.find_first_not_of(") \t\r\n,;"))) {
      if (rest_.starts_with("dtype=")) {
        advance(rest_.find_first_of(")\r\n"));
      } else if (rest_.starts_with('#') || rest_.starts_with('%') || rest_.starts_with("//")) {
        advance(first_line_of(rest_).size());
      } else {
        after_comma_ = false;
        return;
      }
    }
  }

  const DataFile& file_;
  const std::function<void(int, Cells)>& add_row_;
  std::string_view rest_;
  std::vector<std::string_view> row_;
  int line_ = 1, row_line_ = 1, depth_ = 0, rows_ = 0, outer_brackets_ = 0;
  bool after_comma_ = false;
};

}  // namespace

std::optional<std::size_t> find_matrix_literal(const DataFile& file) {
  constexpr int rows_asked = 16;
  CellReader reader(file, Separator::tab);
  for (int row = 0; row < rows_asked && reader.next(); ++row) {
    const std::size_t bracket = first_bracket(reader.text());
    if (bracket == std::string_view::npos) continue;
    const auto start = static_cast<std::size_t>(reader.text().data() - file.text.data());
    const std::string_view inside = std::string_view(file.text).substr(
        std::min(file.text.find_first_not_of("[{( \t\r\n", start + bracket), file.text.size()));
    const std::string_view cell = inside.substr(0, inside.find_first_of(cell_ends));
    const bool label_of_r = inside.substr(cell.size()).starts_with(",]");
    if ((resembles_number(cell) || cell.ends_with(".inf")) && !label_of_r) return start;
  }
  return std::nullopt;
}

void read_matrix_literal(const DataFile& file, std::size_t start, const std::function<void(int, Cells)>& add_row) {
  LiteralReader(file, start, add_row).read();
}

}  // namespace formats
