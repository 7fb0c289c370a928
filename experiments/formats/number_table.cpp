#include "experiments/formats/number_table.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <utility>

#include "experiments/system/host.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/quantity.hpp"
#include "platforms/base/text.hpp"

namespace formats {
namespace {

using platforms::format_count;
using platforms::in_quotes;

constexpr auto most_elements = platforms::limits::matrix_file_elements;
constexpr std::size_t most_captions = 100;

bool holds_number(std::string_view cell) { return cell_number(cell).has_value(); }
bool holds_text(std::string_view cell) { return !cell.empty() && !holds_number(cell); }

// A quick pass, so that a file past the limit is refused before its numbers are stored.
Index count_words(std::string_view text, Separator separator) {
  const auto between = [mark = static_cast<char>(separator)](char c) {
    return static_cast<int>(static_cast<unsigned char>(c) <= ' ') | static_cast<int>(c == mark);
  };
  constexpr std::size_t piece = 128;  // a fixed length lets the compiler vectorise
  Index words = piece;
  for (std::size_t at = 0; at + piece < text.size(); at += piece) {
    const char* const start = text.data() + at;
    unsigned char in_piece = 0;
    for (std::size_t k = 0; k < piece; ++k) in_piece += between(start[k]) & (1 - between(start[k + 1]));
    words += in_piece;
  }
  return words;
}

// Such as `2 3` above rows with commas.
bool is_sizes_in_one_cell(Cells cells) {
  constexpr std::size_t longest = 32;
  return cells.size() == 1 && cells[0].size() < longest &&
         cells[0].find_first_not_of("0123456789 \t") == std::string_view::npos &&
         platforms::words_of(cells[0]).size() == 2;
}

// A sign of multiplication beside a power of ten, as in `1.0e+03 *` and `x 1000`, and not in `10 x 10`.
bool states_scale(std::string_view text) {
  std::vector<std::string_view> words{""};
  for (const std::string_view word : platforms::words_of(text.substr(0, text.find_last_not_of(",;)]") + 1)))
    words.push_back(word.substr(std::min(word.find_first_not_of("(["), word.size())));
  words.emplace_back();
  const auto is_power = [](std::string_view word) {
    const double exponent = std::log10(cell_number(word).value_or(1));
    return word.starts_with("10^") || (exponent != 0 && std::abs(exponent - std::round(exponent)) < 1e-9);
  };
  for (std::size_t at = 1; at + 1 < words.size(); ++at)
    if ((words[at] == "*" || words[at] == "x" || words[at] == "×") &&
        resembles_number(words[at - 1]) != resembles_number(words[at + 1]) &&
        (is_power(words[at - 1]) || is_power(words[at + 1])))
      return true;
  return false;
}

std::size_t margin_of(Cells cells) { return std::ranges::find_if_not(cells, &std::string_view::empty) - cells.begin(); }

void make_room_for(const DataFile& file, Index elements, const std::function<void()>& allocate) {
  const double needed = static_cast<double>(elements) * sizeof(double);
  try {
    // The system may grant more than it has, or less than was free a moment ago: OpenBLAS's threads claim theirs late.
    if (needed > experiments::unclaimed_bytes()) throw std::bad_alloc();
    allocate();
  } catch (const std::bad_alloc&) {
    throw platforms::InputError("{}: its {} elements, zeros included, need {} of memory, and {} is available",
                                file.name, format_count(static_cast<double>(elements)), platforms::format_bytes(needed),
                                platforms::format_bytes(experiments::unclaimed_bytes()));
  }
}

}  // namespace

Extent checked_extent(const DataFile& file, int line, double rows, double cols) {
  if (std::max(rows, cols) > platforms::limits::matrix_side || (rows > 0 && rows * cols > most_elements))
    throw file.error(line, "a size of {} by {} is past the limit of {} elements in a file", format_count(rows),
                     format_count(cols), format_count(most_elements));
  if (!is_count(rows) || !is_count(cols) || rows == 0 || cols == 0)
    throw file.error(line, "{} by {} is no size; sizes are whole numbers from 1", rows, cols);
  return {static_cast<Index>(rows), static_cast<Index>(cols)};
}

Matrix matrix_for(const DataFile& file, Extent extent, double fill) {
  std::optional<Matrix> matrix;
  make_room_for(file, extent.rows * extent.cols, [&] { matrix.emplace(extent.rows, extent.cols, fill); });
  return std::move(*matrix);
}

NumberTable::NumberTable(const DataFile& file, Infinity infinity, std::vector<std::string>& notices)
    : file_(file), separator_(separator_of_numbers(file)) {
  const Index words = count_words(file.text, separator_);
  constexpr Index room_for_sizes_and_labels = most_elements / 1000;
  if (words > most_elements + room_for_sizes_and_labels)
    throw platforms::InputError("{}: the file is past the limit of {} elements", file.name,
                                format_count(most_elements));
  make_room_for(file, words, [&] { values_.reserve(words); });
  try {
    std::vector<std::string> readings;
    read_rows(infinity, readings);
    check_captions();
    check_comments();
    notices.insert(notices.end(), readings.begin(), readings.end());
  } catch (const platforms::InputError&) {
    const auto start = find_matrix_literal(file);
    if (!start) throw;
    read_literal(*start, infinity);
    check_captions();
  }
  for (const Caption& caption : captions_)
    notices.push_back(file.remark(caption.line, "skipped {} as a title or header", in_quotes(caption.text)));
  if (file.name.ends_with(".mtx") && width(0) == 3 && (*this)[0][2] == static_cast<double>(rows() - 1))
    throw file.error(line(0),
                     "this looks like Matrix Market without its first line; start the file with one like "
                     "%%MatrixMarket matrix coordinate real general");
}

void NumberTable::read_rows(Infinity infinity, std::vector<std::string>& notices) {
  const auto labels = find_row_labels(file_, separator_);
  if (labels) notices.push_back(file_.remark(labels->first_line, "read the first column as the rows' labels"));

  NumberReader numbers(file_, separator_, infinity);
  for (CellReader reader(file_, separator_); reader.next_row_or_comment();) {
    const int line = reader.line();
    const Cells cells = reader.cells();
    if (reader.is_comment()) {
      note_comment(reader);
    } else if (labels && line == labels->numbers_line) {
      add_caption(reader, cells.subspan(margin_of(cells)));
      captions_.back().numbers_columns = true;
    } else if (labels && line >= labels->first_line) {
      labels->check(file_, line, cells.front(), labels_.size());
      labels_.push_back(cells.front());
      if (cells.size() == 1) throw file_.error(line, "the row has a label and no numbers; is the file cut short?");
      add_row(line, cells.subspan(1), numbers);
    } else if (rows_.empty() && is_sizes_in_one_cell(cells)) {
      opens_with_words_ = true;
      add_row(line, platforms::words_of(cells.front()), numbers);
    } else if (const Cells filled = cells.subspan(margin_of(cells));
               rows_.size() < 2 ? std::ranges::any_of(filled, holds_text) : holds_text(filled.front())) {
      add_caption(reader, filled);
    } else {
      add_row(line, without_margin(cells), numbers);
    }
  }
  has_decimal_commas_ = numbers.check_decimal_marks();
  if (has_decimal_commas_ && (separator_ != Separator::semicolon || width(rows() - 1) == 1))
    notices.push_back(fmt::format("{}: read the commas as decimal commas", file_.name));
}

void NumberTable::read_literal(std::size_t start, Infinity infinity) {
  values_.clear();
  rows_.clear();
  labels_.clear();
  captions_.clear();
  separator_ = Separator::comma;
  starts_with_data_ = true;
  has_decimal_commas_ = false;
  for (CellReader above(file_, Separator::blanks); above.next() && above.text().data() < &file_.text[start];)
    add_caption(above, above.cells());
  NumberReader numbers(file_, separator_, infinity);
  read_matrix_literal(file_, start, [&](int line, Cells cells) { add_row(line, cells, numbers); });
}

// Octave says in comments what it has saved, and a sparse or diagonal matrix has other rows than it seems to.
void NumberTable::note_comment(const CellReader& reader) {
  const Cells cells = reader.cells();
  const auto fills_row = [](std::string_view cell) { return cell.empty() || resembles_number(cell); };
  if (reader.may_be_row() && std::ranges::all_of(cells, fills_row)) {
    if (cells.size() > 1 || last_remark_ != reader.line() - 1)
      doubtful_comments_.push_back({reader.line(), rows(), reader.text(), {cells.begin(), cells.end()}});
    return;
  }
  // A line of # beside a remark is its frame.
  last_remark_ = reader.line();
  if (!doubtful_comments_.empty() && doubtful_comments_.back().line == last_remark_ - 1 &&
      doubtful_comments_.back().cells.size() == 1)
    doubtful_comments_.pop_back();

  const auto words = platforms::words_of(reader.text());
  if (words.size() < 3) return;
  if (words[1] == "name:" && std::exchange(in_octave_, true) && rows() > 0)
    throw file_.error(reader.line(), "a second matrix starts here; save each in a file of its own");
  if (words[1] == "type:" && in_octave_ && words.size() > 3 && words[2] != "bool" && words[2] != "float" &&
      words.back() == "matrix")
    throw file_.error(reader.line(),
                      "Octave saves a {} matrix in a form of its own; save it with csvwrite('a.csv', full(A))",
                      words[2]);
  if (words.size() == 3 && (words[1] == "rows:" || words[1] == "columns:") && holds_number(words[2]) && rows() == 0)
    stated_sizes_.push_back({reader.line(), 0, reader.text(), {words[1], words[2]}});
}

void NumberTable::check_comments() {
  for (const Caption& comment : doubtful_comments_)
    if (std::ssize(comment.cells) == width(rows() - 1) + (labels_.empty() ? 0 : 1))
      throw spreadsheet_error(file_, comment.line, comment.cells.front());
  for (const Caption& stated : stated_sizes_) {
    const bool of_rows = stated.cells[0] == "rows:";
    const double size = *cell_number(stated.cells[1]);
    const Index found = of_rows ? rows() : width(rows() - 1);
    // A line of sizes may say the same again.
    if (of_rows && width(0) <= 2 && (*this)[0][0] == size && static_cast<double>(found - 1) == size) continue;
    if (static_cast<double>(found) != size)
      throw file_.error(stated.line, "the file states {} {}, but has {}; is it cut short?", size,
                        of_rows ? "rows" : "columns", found);
    starts_with_data_ = starts_with_data_ || of_rows;
  }
}

// A spreadsheet's table need not start in the first column, but all its rows start in the same one.
Cells NumberTable::without_margin(Cells cells) {
  if (rows_.empty()) margin_ = margin_of(cells);
  if (margin_of(cells) < margin_) throw file_.error(line(0), "a cell is empty; write its number, even if that is 0");
  return cells.subspan(margin_);
}

void NumberTable::add_row(int line, Cells cells, NumberReader& numbers) {
  rows_.push_back({line, static_cast<int>(values_.size())});
  for (const std::string_view cell : cells) values_.push_back(numbers.read(cell, line));
  numbers.watch_blanks(cells, line);
}

void NumberTable::add_caption(const CellReader& reader, Cells cells) {
  captions_.push_back({reader.line(), rows(), platforms::trim(reader.text()), {cells.begin(), cells.end()}});
  if (captions_.size() > most_captions) throw caption_error(captions_[captions_.front().row_below > 0 ? 0 : 1]);
}

void NumberTable::check_captions() const {
  if (rows_.empty()) {
    if (captions_.empty()) throw platforms::InputError("{}: the file holds no numbers", file_.name);
    throw caption_error(captions_.back());
  }
  for (const Caption& caption : captions_) check_caption(caption);
}

// Neither a scale nor a row with a typing mistake must pass for a title.
void NumberTable::check_caption(const Caption& caption) const {
  if (states_scale(caption.text))
    throw file_.error(caption.line, "{} scales the numbers below it; write them in full, as MATLAB's writematrix does",
                      in_quotes(caption.text));
  if (caption.row_below == rows()) throw caption_error(caption);
  const auto resembling = std::ranges::count_if(caption.cells, resembles_number);
  if (resembling == 0 || caption.numbers_columns) return;
  const Index cells = std::ssize(caption.cells);
  if (cells == width(caption.row_below) || (resembles_number(caption.cells.front()) && 2 * resembling > cells))
    throw caption_error(caption);
}

platforms::InputError NumberTable::caption_error(const Caption& caption) const {
  const auto text = std::ranges::find_if(caption.cells, holds_text);
  return file_.error(caption.line, "{} is not a number; correct it, or start the line with # if it is a remark",
                     in_quotes(text == caption.cells.end() ? caption.text : *text));
}

std::span<const double> NumberTable::operator[](Index row) const {
  return {values_.begin() + rows_[row].start,
          row + 1 < rows() ? values_.begin() + rows_[row + 1].start : values_.end()};
}

const Caption* NumberTable::caption_above(Index row) const {
  const auto found = std::find_if(captions_.rbegin(), captions_.rend(),
                                  [&](const Caption& caption) { return caption.row_below == row; });
  return found == captions_.rend() ? nullptr : &*found;
}

bool NumberTable::first_row_stands_apart() const {
  if (starts_with_data_ || rows() < 2 || width(0) > 2 || !std::ranges::all_of((*this)[0], is_count)) return false;
  return width(0) != width(1) || opens_with_words_ || caption_above(1) != nullptr;
}

Extent NumberTable::extent_at(Index row) const {
  return checked_extent(file_, line(row), (*this)[row].front(), (*this)[row].back());
}

void NumberTable::check_block(Index first, Index end, Index width) const {
  for (const Caption& caption : captions_)
    if (caption.row_below > first && caption.row_below < end) throw caption_error(caption);
  for (Index row = first; row < end; ++row)
    if (const Index found = this->width(row); found != width)
      throw file_.error(line(row), "the row has {} number{}, but line {} has {}{}", found, found == 1 ? "" : "s",
                        line(first), width, row + 1 == rows() && found < width ? "; is the file cut short?" : "");
}

void NumberTable::check_extent(Index size_row, Extent extent, Index first, Index end) const {
  if (first < end && width(first) != extent.cols)
    throw file_.error(line(first),
                      "the row has {} number{}, but line {} gives the size as {}x{}; correct one of the two",
                      width(first), width(first) == 1 ? "" : "s", line(size_row), extent.rows, extent.cols);
  check_block(first, end, extent.cols);
  if (end - first < extent.rows)
    throw file_.error(line(end - 1),
                      "the matrix ends after {} of the {} rows that line {} gives; is the file cut short?", end - first,
                      extent.rows, line(size_row));
  if (end - first > extent.rows)
    throw file_.error(line(first + extent.rows), "the matrix goes on past the {} rows that line {} gives{}",
                      extent.rows, line(size_row),
                      end - first == 2 * extent.rows ? "; give a file that holds n, A and B as matrix_a alone" : "");
}

Matrix NumberTable::copy_block(Index first, Index end) const {
  return {end - first, width(first), std::vector((*this)[first].begin(), (*this)[end - 1].end())};
}

Matrix NumberTable::into_matrix(Index first) && {
  const Index cols = width(first);
  values_.erase(values_.begin(), values_.begin() + rows_[first].start);
  return {rows() - first, cols, std::move(values_)};
}

}  // namespace formats
