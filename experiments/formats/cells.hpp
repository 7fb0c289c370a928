#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "platforms/base/errors.hpp"

namespace formats {

/// The text of a matrix, graph or measurement file, with its name for messages.
struct DataFile {
  DataFile(const std::filesystem::path& path, std::string_view what);
  /// A table that is made from a file, and keeps that file's line numbers.
  DataFile(std::string name, int first_line, std::string text)
      : name(std::move(name)), text(std::move(text)), first_line(first_line) {}

  template <class... Args>
  std::string remark(int line, fmt::format_string<Args...> message, Args&&... args) const {
    return fmt::format("{}, line {}: {}", name, line, fmt::format(message, std::forward<Args>(args)...));
  }
  template <class... Args>
  platforms::InputError error(int line, fmt::format_string<Args...> message, Args&&... args) const {
    return platforms::InputError("{}", remark(line, message, std::forward<Args>(args)...));
  }

  std::string name, text;
  int first_line = 1;
};

enum class Separator : char { semicolon = ';', comma = ',', blanks = ' ', tab = '\t', bar = '|' };

using Cells = std::span<const std::string_view>;

/// The text with a blank in place of each of the marks.
std::string blanked(std::string_view text, std::string_view marks);

/// Whether the cell has the form that spreadsheets give an error in any language: `#NV`, `#¡REF!` or `####`.
bool has_form_of_error(std::string_view cell);

/// Goes through the rows of a file, past blank lines and comments.
class CellReader {
 public:
  CellReader(const DataFile& file, Separator separator) : file_(file), separator_(separator), rest_(file.text) {}

  bool next();
  /// Stops at comments too, for a reader that must see whether they hide data.
  bool next_row_or_comment();
  bool is_comment() const { return is_comment_; }
  /// Whether the comment starts like a row whose first cell is a spreadsheet's error. It then has cells.
  bool may_be_row() const { return is_comment_ && !cells_.empty() && has_form_of_error(cells_.front()); }
  /// Without quotes, surrounding blanks and empty cells at the end; never empty in a row.
  const std::vector<std::string_view>& cells() const { return cells_; }
  std::string_view text() const { return text_; }
  int line() const { return line_; }
  Separator separator() const { return separator_; }
  /// The file from this row on, below a header of these words.
  DataFile under_header(std::string header) const;

 private:
  void read_cells();
  std::string_view take_quoted();
  std::string_view take_plain();
  void skip_line();

  const DataFile& file_;
  Separator separator_;
  std::string_view rest_, text_;
  std::vector<std::string_view> cells_;
  int line_ = 0, next_line_ = file_.first_line;
  bool is_comment_ = false;
};

/// For a line that `may_be_row`, and that fits among the rows.
platforms::InputError spreadsheet_error(const DataFile& file, int line, std::string_view cell);

}  // namespace formats
