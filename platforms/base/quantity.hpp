#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace platforms {

/// The size of a double, and the default of word_bytes.
constexpr double bytes_per_word = 8;

/// What a cost is paid for, which decides whether it may be written as a rate.
enum class Per { event, word, flop };

/// Seconds from `1e-5`, `10us`, `100MB/s` or `2Gflop/s`; nothing when the text is not a number and one word.
std::optional<double> to_seconds(std::string_view text, Per per);

/// Bytes a second from `100MB/s` or `1Gbit/s`; nothing for a time or a rate of words.
std::optional<double> to_byte_rate(std::string_view text);
/// Bytes from `4096`, `64KiB` or `1 MB`; nothing for other text.
std::optional<double> to_bytes(std::string_view text);

/// As `to_seconds`, for a cost within the limits. `name` is the setting that errors mention.
double parse_cost(std::string_view text, Per per, std::string_view name);
double checked_cost(double seconds, std::string_view name);

std::int64_t parse_count(std::string_view text, std::int64_t least, std::int64_t most, std::string_view name);
std::int64_t checked_count(double value, std::int64_t least, std::int64_t most, std::string_view name);

/// No real machine has a cost of so many seconds, so such costs are in a textbook's units.
constexpr double textbook_cost = 0.25;
/// After such a cost, this process writes times as those costs are typed: 0.5 s, and not 500 ms.
void note_cost(double seconds);
/// Such as `277.163 µs`.
std::string format_seconds(double seconds, int digits = 6);
/// Such as `1.5 GiB`.
std::string format_bytes(double bytes);
/// Such as `1,048,576`.
std::string format_count(double count);

}  // namespace platforms
