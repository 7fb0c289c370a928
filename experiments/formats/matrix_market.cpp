#include <algorithm>
#include <array>
#include <limits>

#include "experiments/formats/number_table.hpp"
#include "experiments/formats/numbers.hpp"
#include "platforms/base/names.hpp"
#include "platforms/base/text.hpp"

namespace formats {
namespace {

struct Banner {
  int line;
  bool coordinate, pattern;
  /// What an entry is multiplied by across the diagonal; 0 in a general matrix.
  int mirror;
};

struct MarketEntry {
  int line, row, col;
  double value;
};

std::size_t banner_position(const DataFile& file) {
  const std::string top = platforms::lower(std::string_view(file.text).substr(0, 4096));
  const std::size_t position = top.find("%matrixmarket");
  if (position == std::string::npos) return position;
  const std::size_t before = top.find_last_not_of("% \t\"", position);
  return before == std::string::npos || top[before] == '\n' || top[before] == '\r' ? position : std::string::npos;
}

Banner read_banner(const DataFile& file) {
  const std::size_t position = banner_position(file);
  const int line = 1 + static_cast<int>(std::count(file.text.data(), file.text.data() + position, '\n'));
  std::string text = blanked(platforms::lower(std::string_view(file.text).substr(position, 256)), ",;\"");
  text.resize(std::min(text.find_first_of("\r\n"), text.size()));
  const auto words = platforms::words_of(text);
  if (words.size() != 5) throw file.error(line, "write the line like %%MatrixMarket matrix coordinate real general");
  if (words[3] == "complex") throw file.error(line, "the matrix is complex, and meshmul works with real numbers only");

  const auto choose = [&](std::size_t word, std::string_view what, const std::vector<std::string_view>& names) {
    if (const auto found = platforms::find_name(words[word], names)) return *found;
    throw file.error(line, "unknown Matrix Market {} {}; {}", what, platforms::in_quotes(words[word]),
                     platforms::name_hint(words[word], names));
  };
  choose(1, "object", {"matrix"});
  constexpr std::array mirrors{0, 1, -1, 1};
  const Banner banner{line, choose(2, "format", {"coordinate", "array"}) == 0,
                      choose(3, "field", {"pattern", "real", "integer", "double"}) == 0,
                      mirrors[choose(4, "symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"})]};
  if (banner.pattern && (!banner.coordinate || banner.mirror < 0))
    throw file.error(line, "a pattern must be in coordinate form, and general or symmetric");
  return banner;
}

class MarketReader {
 public:
  MarketReader(const DataFile& file, MarketUse use, Separator separator)
      : file_(file),
        use_(use),
        banner_(read_banner(file)),
        reader_(file, separator),
        numbers_(file, separator, use == MarketUse::graph ? Infinity::allowed : Infinity::refused) {}

  Matrix read() {
    read_sizes();
    return banner_.coordinate ? read_coordinates() : read_array();
  }

 private:
  void read_sizes() {
    while (reader_.line() <= banner_.line)
      if (!reader_.next()) throw file_.error(banner_.line, "no line of sizes follows; is the file cut short?");
    const auto sizes = banner_.coordinate ? row_of(3, "rows columns entries") : row_of(2, "rows columns");
    size_line_ = reader_.line();
    extent_ = checked_extent(file_, size_line_, sizes[0], sizes[1]);
    const auto [rows, cols] = extent_;
    if (rows != cols && (banner_.mirror != 0 || use_ == MarketUse::graph))
      throw file_.error(size_line_, "the size is {}x{}, but a {} matrix must be square", rows, cols,
                        banner_.mirror != 0 ? "symmetric" : "graph's");
    if (!is_count(sizes[2])) throw file_.error(size_line_, "{} is no number of entries", sizes[2]);
    entries_ = banner_.coordinate    ? static_cast<Index>(sizes[2])
               : banner_.mirror == 0 ? rows * cols
                                     : rows * (rows + banner_.mirror) / 2;
  }

  std::array<double, 3> row_of(std::size_t count, std::string_view form) {
    const auto& cells = reader_.cells();
    const auto filled = cells.size() - std::ranges::count(cells, "");
    if (filled != count)
      throw file_.error(reader_.line(), "expected '{}', and found {}", form, platforms::in_quotes(reader_.text()));
    std::array<double, 3> values{};
    std::size_t at = 0;
    for (const std::string_view cell : cells)
      if (!cell.empty()) values[at++] = numbers_.read(cell, reader_.line());
    return values;
  }

  // The matrix is allocated only once the file has proved complete.
  template <class Read>
  auto read_entries(Read read) {
    std::vector<decltype(read())> entries;
    int last_line = size_line_;
    for (; reader_.next(); last_line = reader_.line()) {
      if (std::ssize(entries) == entries_)
        throw file_.error(reader_.line(), "the file goes on past the {} entries that line {} gives", entries_,
                          size_line_);
      entries.push_back(read());
    }
    if (std::ssize(entries) < entries_)
      throw file_.error(last_line, "the file ends after {} of the {} entries that line {} gives; is it cut short?",
                        entries.size(), entries_, size_line_);
    numbers_.check_decimal_marks();
    return entries;
  }

  Matrix read_array() {
    const auto values = read_entries([&] { return row_of(1, "value")[0]; });
    Matrix matrix = matrix_for(file_, extent_, absent());
    auto value = values.begin();
    for (Index col = 0; col < extent_.cols; ++col) {
      const Index top = banner_.mirror == 0 ? 0 : col + (banner_.mirror < 0 ? 1 : 0);
      for (Index row = top; row < extent_.rows; ++row, ++value)
        if (*value != 0) place(matrix, row, col, *value);
    }
    return matrix;
  }

  MarketEntry read_coordinate() {
    const auto given = banner_.pattern ? row_of(2, "row column") : row_of(3, "row column value");
    const auto within = [](double index, Index side) {
      return is_count(index) && index >= 1 && index <= static_cast<double>(side);
    };
    if (!within(given[0], extent_.rows) || !within(given[1], extent_.cols))
      throw file_.error(reader_.line(), "({}, {}) is outside the {}x{} matrix, whose rows and columns count from 1",
                        given[0], given[1], extent_.rows, extent_.cols);
    if (banner_.mirror < 0 && given[0] == given[1] && given[2] != 0)
      throw file_.error(reader_.line(), "a skew-symmetric matrix has only zeros on its diagonal");
    return {reader_.line(), static_cast<int>(given[0]) - 1, static_cast<int>(given[1]) - 1,
            banner_.pattern ? 1 : given[2]};
  }

  Matrix read_coordinates() {
    const auto entries = read_entries([&] { return read_coordinate(); });
    if (use_ == MarketUse::factor) refuse_repeats(entries);
    Matrix matrix = matrix_for(file_, extent_, absent());
    for (const MarketEntry& entry : entries) place(matrix, entry.row, entry.col, entry.value);
    return matrix;
  }

  // Some programs add repeated entries and others keep the last.
  void refuse_repeats(const std::vector<MarketEntry>& entries) const {
    std::vector<bool> seen(extent_.rows * extent_.cols);
    for (const MarketEntry& entry : entries) {
      if (seen[entry.row * extent_.cols + entry.col])
        throw file_.error(entry.line, "the entry ({}, {}) is repeated; give it once{}", entry.row + 1, entry.col + 1,
                          banner_.mirror != 0 ? ", on one side of the diagonal" : "");
      seen[entry.row * extent_.cols + entry.col] = true;
      if (banner_.mirror != 0) seen[entry.col * extent_.cols + entry.row] = true;
    }
  }

  double absent() const { return use_ == MarketUse::graph ? std::numeric_limits<double>::infinity() : 0; }

  void place(Matrix& matrix, Index row, Index col, double value) const {
    if (value == absent()) return;
    const auto set = [&](double& element, double to) {
      element = use_ == MarketUse::graph ? std::min(element, to) : to;
    };
    set(matrix(row, col), value);
    if (banner_.mirror != 0) set(matrix(col, row), banner_.mirror * value);
  }

  const DataFile& file_;
  MarketUse use_;
  Banner banner_;
  CellReader reader_;
  NumberReader numbers_;
  int size_line_ = 0;
  Extent extent_{};
  Index entries_ = 0;
};

}  // namespace

bool is_matrix_market(const DataFile& file) { return banner_position(file) != std::string::npos; }

Matrix read_matrix_market(const DataFile& file, MarketUse use) {
  // An array has one number a line, so only its line of sizes shows the separator.
  Separator separator = separator_of_numbers(file);
  CellReader reader(file, Separator::blanks);
  if (separator == Separator::comma && reader.next() && reader.cells().size() > 1 && !reader.cells()[0].ends_with(','))
    separator = Separator::blanks;
  return MarketReader(file, use, separator).read();
}

}  // namespace formats
