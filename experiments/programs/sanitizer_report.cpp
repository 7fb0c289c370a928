#include "experiments/programs/sanitizer_report.hpp"

#include <fmt/format.h>

#include "experiments/system/bytes.hpp"
#include "experiments/system/folders.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

constexpr std::string_view file_name = "sanitizer", error_start = "AddressSanitizer: ";

/// Takes a frame such as `#0 0x55d in main /home/ring.c:41`, unless it is in a library.
std::string own_line_in(std::string_view frame) {
  const std::size_t colon = frame.rfind(':');
  if (!frame.starts_with('#') || colon == std::string_view::npos || !platforms::to_number(frame.substr(colon + 1)) ||
      frame.find("/libsanitizer/") != std::string_view::npos || frame.find(" /usr/include/") != std::string_view::npos)
    return "";
  const std::size_t start = frame.find_last_of(" /", colon) + 1;
  return fmt::format(" at line {} of {}", frame.substr(colon + 1), printable(frame.substr(start, colon - start)));
}

}  // namespace

// The recorder is loaded before the sanitizer, and Open MPI leaks.
std::string sanitizer_options(const std::filesystem::path& folder) {
  return fmt::format("verify_asan_link_order=0:detect_leaks=0:log_path=\"{}\"", (folder / file_name).string());
}

std::string sanitizer_report(const std::filesystem::path& folder) {
  for (const std::filesystem::path& file : list_folder(folder)) {
    const std::string report = file.stem() == file_name ? read_bytes(file) : "";
    const std::size_t start = report.find(error_start);
    if (start == std::string::npos) continue;
    const std::string_view body = std::string_view(report).substr(start, report.find("\nSUMMARY", start) - start);
    std::string line, lines;
    for (const std::string_view text : platforms::split(body, '\n')) {
      if (line.empty()) line = own_line_in(platforms::trim(text));
      if (!text.empty()) lines += "\n  " + printable(text);
    }
    const std::string_view error = body.substr(error_start.size());
    const std::size_t end = std::min({error.find(" on "), error.find(':'), error.find('\n')});
    return fmt::format("a memory error{}: {}{}", line, printable(error.substr(0, end)), lines);
  }
  return "";
}

}  // namespace experiments
