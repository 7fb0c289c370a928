#pragma once

#include <vector>

#include "experiments/programs/expected_output.hpp"
#include "experiments/running/point.hpp"
#include "experiments/system/supervised_worker.hpp"
#include "platforms/base/setting.hpp"

namespace experiments {

/// In a folder of answers, and in that of a run.
constexpr std::string_view standard_output_file = "stdout";

/// The setting `expect`: a file of what a program must print, or a folder with that and the files that it must write.
class Answer {
 public:
  /// One that cannot be read, or that any program would meet, is an InputError.
  Answer(std::filesystem::path path, Comparison comparison);

  const std::filesystem::path& path() const { return path_; }
  /// Whether a run must write a file of this name.
  bool has_file(const std::filesystem::path& name) const;
  /// An InputError if its text has a placeholder without a value.
  void check(const platforms::Given& settings) const;
  /// Why a run is wrong, or nothing. `written` is the folder with its files, and `time` its simulated time.
  std::string fault_in(std::string_view output, const std::filesystem::path& written, double time,
                       const platforms::Given& settings) const;

 private:
  std::string fault_in_file(const std::filesystem::path& name, const std::filesystem::path& written) const;

  std::filesystem::path path_;
  Comparison comparison_;
  /// The text of an answer that is a file, or the names in one that is a folder.
  std::string text_;
  std::vector<std::filesystem::path> files_;
};

/// What a program is given, what is expected of it, and what it may do.
struct Marking {
  /// The file for its standard input, and the folder that it gets a copy of. Either may be empty.
  std::filesystem::path input, data;
  std::optional<Answer> answer;
  /// Set if it runs in a worker, as all do that have an answer or a folder of their own.
  std::optional<Supervision> supervision;

  /// An InputError if the answer lacks a value at this point, or if the program's arguments name it.
  void check(const Point& point) const;
};

/// What a sandboxed program may read: its file or script, the headers beside it, and what `build_with` names.
std::vector<std::filesystem::path> own_files(const std::filesystem::path& file,
                                             const std::vector<std::string>& build_with);

/// Takes the settings of `marking_group` and the parameters, and sets the point's limits. The names of files may have
/// placeholders. A sandbox that this system cannot give is an InputError.
Marking resolve_marking(platforms::SettingReader& settings, Point& point);

}  // namespace experiments
