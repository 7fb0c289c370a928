#pragma once

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string_view>
#include <utility>

// A parser may refuse its text with an InputError; any other exception, and any accepted nonsense, is a finding.

inline void require(bool holds) {
  if (!holds) std::abort();
}

/// The text before and after its first form feed, for a target that needs two.
inline std::pair<std::string_view, std::string_view> two_texts(std::string_view text) {
  const std::string_view first = text.substr(0, text.find('\f'));
  return {first, text.substr(std::min(first.size() + 1, text.size()))};
}

/// A path in a folder of this process's own, which has the same files for every input.
std::filesystem::path in_scratch(std::string_view name);
/// Writes the file there.
std::filesystem::path in_scratch(std::string_view name, std::string_view text);

// What marking reads.
void fuzz_answers(unsigned choice, std::string_view text);
void fuzz_commands(unsigned choice, std::string_view text);
void fuzz_assignments(unsigned choice, std::string_view text);
void fuzz_students(unsigned choice, std::string_view text);
void fuzz_executables(unsigned choice, std::string_view text);

// What a sweep has stored.
void fuzz_results(unsigned choice, std::string_view text);
void fuzz_journals(unsigned choice, std::string_view text);
