#include <algorithm>

#include "experiments/programs/marking.hpp"
#include "experiments/settings/placeholders.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/folders.hpp"
#include "experiments/system/resources.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

std::string expected_text(const std::filesystem::path& file) {
  return platforms::read_text_file(file, "expected output", platforms::limits::data_file_bytes);
}

}  // namespace

Answer::Answer(std::filesystem::path path, Comparison comparison) : path_(std::move(path)), comparison_(comparison) {
  if (is_folder(path_)) files_ = entries_in(path_, Links::follow);
  std::erase_if(files_, [&](const auto& name) { return is_folder(path_ / name) || name.string().ends_with('~'); });
  for (const auto& name : files_)
    if (name != standard_output_file && platforms::lower(name.stem().string()) == standard_output_file &&
        !has_file(standard_output_file))
      throw platforms::InputError("{} would be compared with a file of that name; for what is printed, call it stdout",
                                  (path_ / name).string());
  if (!is_folder(path_)) text_ = expected_text(path_);
  const bool is_only_output = files_.size() == 1 && files_[0] == standard_output_file;
  if (is_only_output ? !asks_something(expected_text(path_ / files_[0])) : files_.empty() && !asks_something(text_))
    throw platforms::InputError("{} is empty, so any output would pass", path_.string());
}

bool Answer::has_file(const std::filesystem::path& name) const {
  return std::ranges::count(files_, name.lexically_normal()) > 0;
}

void Answer::check(const Given& settings) const { with_settings_placed(text_, path_.string(), settings); }

std::string Answer::fault_in(std::string_view output, const std::filesystem::path& written, double time,
                             const Given& settings) const {
  Comparison comparison = comparison_;
  comparison.longest_timing = 2 * time;  // it may be rounded up, and span more than the region
  if (files_.empty())
    return first_difference(with_settings_placed(text_, path_.string(), settings), output, comparison,
                            path_.filename().string());
  std::string fault;
  if (has_file(standard_output_file))
    fault = first_difference(expected_text(path_ / standard_output_file), output, comparison, "the expected output");
  for (const auto& name : files_)
    if (fault.empty() && name != standard_output_file) fault = fault_in_file(name, written);
  return fault;
}

std::string Answer::fault_in_file(const std::filesystem::path& name, const std::filesystem::path& written) const {
  if (!is_file(written / name)) return fmt::format("the program writes no file {}", name.string());
  const std::string expected = read_bytes(path_ / name), own = read_bytes(written / name);
  if (expected == own) return "";
  if (platforms::trim(expected).empty())
    return platforms::trim(own).empty() ? "" : fmt::format("{} should be empty", name.string());
  if (std::ranges::none_of(expected, is_binary_byte))
    return first_difference(expected_text(path_ / name), own, {comparison_.tolerance, comparison_.is_strict, true},
                            name.string(), "writes");
  return fmt::format("{} differs from the expected file at byte {}; it has {} bytes, and should have {}", name.string(),
                     std::ranges::mismatch(expected, own).in1 - expected.begin() + 1, own.size(), expected.size());
}

}  // namespace experiments
