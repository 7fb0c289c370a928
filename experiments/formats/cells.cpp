#include "experiments/formats/cells.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <utility>

#include "platforms/base/limits.hpp"
#include "platforms/base/quantity.hpp"
#include "platforms/base/text.hpp"

namespace formats {
namespace {

using platforms::limits::row_cells;

bool ends_line(char c) { return c == '\n' || c == '\r'; }

// These are never comments, whatever follows them.
bool starts_with_english_error(std::string_view text) {
  constexpr auto errors =
      std::to_array<std::string_view>({"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"});
  return std::ranges::any_of(errors, [&](std::string_view error) { return text.starts_with(error); });
}

bool starts_comment(std::string_view text) {
  return (text.starts_with('#') && !starts_with_english_error(text)) || text.starts_with('%') || text.starts_with("//");
}

std::filesystem::path unless_binary(const std::filesystem::path& path) {
  struct Binary {
    std::string_view start, kind, remedy;
  };
  constexpr auto binaries = std::to_array<Binary>({
      {"\x93NUMPY", "numpy's binary file", "save it as text with numpy.savetxt('a.txt', numpy.load('a.npy'))"},
      {"MATLAB 5.0 MAT", "MATLAB's binary file", "save it as text with writematrix(A, 'a.csv')"},
      {"MATLAB 7.3 MAT", "MATLAB's binary file", "save it as text with writematrix(A, 'a.csv')"},
      {"Octave-1-", "Octave's binary file", "save it as text with csvwrite('a.csv', A)"},
      {"PK\3\4", "a workbook or a zip archive", "save the sheet as CSV, or an .npz array with numpy.savetxt"},
      {"\xD0\xCF\x11\xE0", "a workbook", "save the sheet as CSV"},
      {"\x1F\x8B", "compressed", "unpack it with gunzip"},
  });
  std::string start(16, '\0');
  // Looking into a pipe would empty it.
  if (std::error_code absent; is_regular_file(path, absent)) std::ifstream(path).read(start.data(), std::ssize(start));
  for (const Binary& binary : binaries)
    if (start.starts_with(binary.start))
      throw platforms::InputError("{} is {}, not UTF-8 text; {}", path.string(), binary.kind, binary.remedy);
  return path;
}

}  // namespace

DataFile::DataFile(const std::filesystem::path& path, std::string_view what)
    : name(path.string()),
      text(platforms::read_text_file(unless_binary(path), what, platforms::limits::data_file_bytes)) {}

std::string blanked(std::string_view text, std::string_view marks) {
  std::string plain(text);
  for (const char mark : marks) std::ranges::replace(plain, mark, ' ');
  return plain;
}

bool has_form_of_error(std::string_view cell) {
  if (cell.size() < 3 || cell[0] != '#') return false;
  if (cell.find_first_not_of('#') == std::string_view::npos) return true;
  const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
  const bool capital = (cell[1] >= 'A' && cell[1] <= 'Z') || static_cast<unsigned char>(cell[1]) > 127;
  return capital && std::ranges::none_of(cell, is_small);
}

platforms::InputError spreadsheet_error(const DataFile& file, int line, std::string_view cell) {
  return file.error(line,
                    "{} is a spreadsheet's error; correct the cell, or put a blank after # if the line is a remark",
                    platforms::in_quotes(cell));
}

bool CellReader::next() {
  while (next_row_or_comment())
    if (!is_comment_) return true;
  return false;
}

bool CellReader::next_row_or_comment() {
  while (!rest_.empty()) {
    line_ = next_line_;
    const char* const start = rest_.data();
    cells_.clear();
    is_comment_ = starts_comment(rest_.substr(std::min(rest_.find_first_not_of(" \t"), rest_.size())));
    const std::string_view comment(start, is_comment_ ? std::ranges::find_if(rest_, ends_line) : start);
    const std::string_view opening = platforms::trim(comment);
    if (!is_comment_ || (has_form_of_error(opening.substr(0, opening.find_first_of(" \t,;"))) &&
                         std::ranges::count(comment, '"') % 2 == 0))
      read_cells();
    text_ = is_comment_ ? comment : std::string_view(start, std::to_address(rest_.begin()));
    skip_line();
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
    // A spreadsheet puts a comment in quotes.
    is_comment_ = is_comment_ || (!cells_.empty() && starts_comment(cells_.front()));
    if (is_comment_ || !cells_.empty()) return true;
  }
  return false;
}

DataFile CellReader::under_header(std::string header) const {
  std::ranges::replace(header, ' ', static_cast<char>(separator_));
  return {file_.name, line_ - 1, header + '\n' + file_.text.substr(text_.data() - file_.text.data())};
}

void CellReader::read_cells() {
  const char separator = static_cast<char>(separator_);
  // Between blanks, only a second tab leaves a cell empty.
  const char marks_cell = separator_ == Separator::blanks ? '\t' : separator;
  bool cell_due = true;
  while (!rest_.empty() && !ends_line(rest_.front())) {
    if (cells_.size() > row_cells)
      throw file_.error(line_, "the row is past the limit of {} cells", platforms::format_count(row_cells));
    const char first = rest_.front();
    if (first == marks_cell) {
      if (std::exchange(cell_due, true)) cells_.emplace_back();
      rest_.remove_prefix(1);
    } else if (first == ' ' || first == '\t') {
      rest_.remove_prefix(1);
    } else if (!cell_due && starts_comment(rest_)) {
      return;
    } else {
      cells_.push_back(first == '"' ? take_quoted() : take_plain());
      cell_due = false;
    }
  }
}

std::string_view CellReader::take_quoted() {
  std::size_t end = rest_.find('"', 1);
  while (end != std::string_view::npos && rest_.substr(end).starts_with("\"\"")) end = rest_.find('"', end + 2);
  if (end == std::string_view::npos) throw file_.error(next_line_, "a quote opens here and never closes");
  const std::string_view inside = rest_.substr(1, end - 1);
  next_line_ += static_cast<int>(std::ranges::count(inside, '\n'));
  rest_.remove_prefix(end + 1);
  return platforms::trim(inside);
}

std::string_view CellReader::take_plain() {
  const char separator = static_cast<char>(separator_);
  const char other_separator = separator_ == Separator::blanks ? '\t' : separator;
  const char* const start = rest_.data();
  const char* end = start;
  const bool numeric = *start == '-' || (*start >= '0' && *start <= '9');
  for (; end != rest_.end() && *end != separator && *end != other_separator && !ends_line(*end); ++end) {
    // `3 # note` ends in a comment, and `run #3` does not.
    if (*end == '#' && numeric && end[-1] == ' ') break;
  }
  rest_ = {end, rest_.end()};
  while (end != start && (end[-1] == ' ' || end[-1] == '\t')) --end;
  const bool last = rest_.empty() || ends_line(rest_.front());
  if (last && separator_ == Separator::blanks && (end[-1] == ';' || end[-1] == ',')) --end;
  return {start, end};
}

void CellReader::skip_line() {
  rest_ = {std::ranges::find_if(rest_, ends_line), rest_.end()};
  if (!rest_.empty()) rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
  ++next_line_;
}

}  // namespace formats
