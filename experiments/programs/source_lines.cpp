#include "experiments/programs/source_lines.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "experiments/system/subprocess.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

/// Takes a line of addr2line's, such as `/home/ring.c:41 (discriminator 2)`, unless it is in a header of ours or the
/// system's.
void take_place(simulator::Site& site, std::string_view place) {
  place = place.substr(0, place.find(" (discriminator"));
  const std::size_t colon = place.rfind(':');
  if (site.line > 0 || colon == std::string_view::npos || place.starts_with("/usr/include/")) return;
  const std::string file = std::filesystem::path(place.substr(0, colon)).filename();
  const auto line = platforms::to_number(place.substr(colon + 1));
  if (!line || *line < 1 || file == "meshmul.h") return;
  site.file = file;
  site.line = static_cast<int>(*line);
}

}  // namespace

std::vector<simulator::Site> with_source_lines(const std::vector<simulator::CallSite>& calls, std::string_view image) {
  std::vector<simulator::Site> sites;
  std::vector<std::size_t> asked;
  std::string addresses;
  for (const simulator::CallSite& call : calls) {
    sites.push_back({std::string(call.call), std::filesystem::path(call.file).filename(), call.line});
    if (call.address == 0) continue;
    asked.push_back(sites.size() - 1);
    addresses += fmt::format("{:#x}\n", call.address - 1);  // within the call, and not where it returns to
  }
  if (asked.empty() || image.find(".debug_line") == std::string_view::npos) return sites;

  const MemoryFile program(image), arguments(addresses);
  const Transcript answer =
      run_quietly({"addr2line", "--addresses", "--inlines", "-e", program.path(), "@" + arguments.path()});
  // Each address is followed by its places, the innermost first.
  std::size_t seen = 0;
  for (const std::string_view line : platforms::split(answer.text, '\n'))
    if (line.starts_with("0x"))
      ++seen;
    else if (seen > 0 && seen <= asked.size())
      take_place(sites[asked[seen - 1]], line);
  return sites;
}

std::string at_line(const std::vector<simulator::Site>& sites, int site) {
  if (site == simulator::no_site || sites[site].line == 0) return "";
  const simulator::Site& own = sites[site];
  const bool has_other_files =
      std::ranges::any_of(sites, [&](const auto& other) { return other.line > 0 && other.file != own.file; });
  return fmt::format(" at line {}{}", own.line, has_other_files ? " of " + printable(own.file) : "");
}

std::string call_at_line(const std::vector<simulator::Site>& sites, int site) {
  return site == simulator::no_site ? "" : sites[site].call + at_line(sites, site);
}

}  // namespace experiments
