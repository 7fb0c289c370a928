#include "experiments/system/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>
#include <utility>

#include "platforms/base/quantity.hpp"

namespace experiments {
namespace {

std::size_t characters_in(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; });
}

std::string rough_duration(double seconds) {
  if (seconds < 90) return fmt::format("{:.0f} s", std::ceil(seconds));
  return seconds < 5400 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

void print_notice(std::string_view notice) {
  static std::set<std::string> said;
  if (said.emplace(notice).second) fmt::print(stderr, "note: {}\n", printable(notice));
}

std::string printable(std::string_view text) {
  std::string plain(text);
  std::ranges::replace_if(
      plain, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  return plain;
}

std::string format_difference(double fraction) {
  if (std::abs(fraction) < 1e-9) return "0%";
  if (std::abs(fraction) < 1e-4) return fmt::format("{:+.1g}%", 100 * fraction);
  return fmt::format("{:+.{}f}%", 100 * fraction, std::abs(fraction) < 1 ? 2 : 0);
}

std::string format_ratio(double ratio, int decimals) {
  if (ratio > 0 && ratio < 1e-6) return fmt::format("{:.1e}", ratio);
  if (ratio > 0 && ratio < 1) decimals = std::max(decimals, 1 - static_cast<int>(std::floor(std::log10(ratio))));
  return fmt::format("{:.{}f}", ratio, decimals);
}

std::string count_of(double count, std::string_view noun) {
  return fmt::format("{} {}{}", platforms::format_count(count), noun, count == 1 ? "" : "s");
}

std::string listed_in_words(const std::vector<std::string>& items) {
  if (items.size() < 2) return items.empty() ? "" : items[0];
  return fmt::format("{} and {}", fmt::join(items.begin(), items.end() - 1, ", "), items.back());
}

std::vector<std::string> Table::lines(std::string (*spell)(std::string_view), std::string_view between,
                                      std::size_t widest) const {
  std::vector<std::size_t> widths(alignment_.size());
  for (const auto& row : rows_)
    for (std::size_t column = 0; column < row.size(); ++column)
      widths.at(column) = std::clamp(characters_in(spell(row[column])), widths.at(column), widest);
  std::vector<std::string> lines;
  for (const auto& row : rows_) {
    std::string& line = lines.emplace_back();
    for (std::size_t column = 0; column < row.size(); ++column) {
      const bool is_padded = alignment_[column] == 'r' || column + 1 < widths.size() || widest < SIZE_MAX;
      const std::string cell = spell(row[column]),
                        padding(is_padded ? widths[column] - std::min(widths[column], characters_in(cell)) : 0, ' ');
      line.append(column == 0 ? "" : between).append(alignment_[column] == 'r' ? padding + cell : cell + padding);
    }
  }
  return lines;
}

std::string Table::text(std::string_view indent) const {
  std::string text;
  for (std::string& line : lines(printable, "  ", SIZE_MAX)) {
    line.insert(0, indent);
    text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

void ProgressBar::show(double fraction, std::string_view label) {
  if (listener_) return listener_(fraction);
  const Clock::time_point now = Clock::now();
  if (now < next_drawing_) return;
  next_drawing_ = now + std::chrono::milliseconds(100);
  if (!isatty(STDERR_FILENO)) return;
  fraction = furthest_ = std::clamp(fraction, furthest_, 0.99);
  constexpr int width = 20;
  const double elapsed = std::chrono::duration<double>(now - start_).count();
  const std::string left = fraction > 0 && fraction < 0.99
                               ? fmt::format(", {} left", rough_duration(elapsed * (1 - fraction) / fraction))
                               : "";
  fmt::print(stderr, "\r[{:-<{}}] {:3.0f}% {}{}\033[K", std::string(static_cast<int>(fraction * width), '#'), width,
             std::floor(100 * fraction), label, left);
  drawn_ = true;
}

void ProgressBar::clear() {
  if (std::exchange(drawn_, false)) std::fputs("\r\033[K", stderr);
}

void Notices::add(const std::string& notice) {
  constexpr std::size_t most = 6;
  if (said_.size() > most || std::ranges::find(said_, notice) != said_.end()) return;
  said_.push_back(notice);
  waiting_.push_back(said_.size() > most ? rest_ : notice);
}

void Notices::print() {
  for (const std::string& notice : waiting_) print_notice(notice);
  waiting_.clear();
}

}  // namespace experiments
