#include "experiments/programs/source_lines.hpp"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <memory>

#include "experiments/system/folders.hpp"
#include "experiments/system/terminal.hpp"

namespace experiments {
namespace {

/// The sites that lack a line, by an address within their call.
using SitesByAddress = std::multimap<Dwarf_Addr, simulator::Site*>;

bool is_scope(std::string_view call) { return call == simulator::counting_loop || call == simulator::counting_call; }

/// Passes over our header and the system's.
void take_place(simulator::Site& site, const char* path, int line) {
  if (!path || line < 1 || lies_in(std::filesystem::path(path).lexically_normal(), "/usr/include")) return;
  if (const std::string file = std::filesystem::path(path).filename(); file != "meshmul.h")
    site = {site.call, file, line, path, site.computes};
}

int attribute_of(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr(&entry, name, &attribute), &value);
  return static_cast<int>(value);
}

/// A site within inlined code gets the place where that was called. Inner calls come later, and so prevail.
void take_inlined_calls(Dwarf_Die& parent, Dwarf_Files* files, const SitesByAddress& sites) {
  Dwarf_Die entry;
  for (int end = dwarf_child(&parent, &entry); end == 0; end = dwarf_siblingof(&entry, &entry)) {
    Dwarf_Addr base = 0, low = 0, high = 0;
    if (dwarf_tag(&entry) == DW_TAG_inlined_subroutine)
      for (std::ptrdiff_t range = 0; (range = dwarf_ranges(&entry, range, &base, &low, &high)) > 0;)
        for (auto site = sites.lower_bound(low); site != sites.end() && site->first < high; ++site)
          take_place(*site->second, dwarf_filesrc(files, attribute_of(entry, DW_AT_call_file), nullptr, nullptr),
                     attribute_of(entry, DW_AT_call_line));
    take_inlined_calls(entry, files, sites);
  }
}

// The image is a copy, since libelf may unpack compressed sections in it.
void find_lines(std::string image, const SitesByAddress& sites) {
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_memory(image.data(), image.size()), elf_end);
  const std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf(
      elf ? dwarf_begin_elf(elf.get(), DWARF_C_READ, nullptr) : nullptr, dwarf_end);
  Dwarf_Die root;
  for (Dwarf_CU* unit = nullptr; dwarf_get_units(dwarf.get(), unit, &unit, nullptr, nullptr, &root, nullptr) == 0;) {
    Dwarf_Attribute attribute;
    const char* const folder = dwarf_formstring(dwarf_attr(&root, DW_AT_comp_dir, &attribute));
    if (Dwarf_Files* files = nullptr; dwarf_getsrcfiles(&root, &files, nullptr) == 0)
      take_inlined_calls(root, files, sites);
    for (const auto& [address, site] : sites) {
      if (dwarf_haspc(&root, address) <= 0) continue;
      Dwarf_Line* const row = dwarf_getsrc_die(&root, address);
      if (int line = 0; dwarf_lineno(row, &line) == 0) take_place(*site, dwarf_linesrc(row, nullptr, nullptr), line);
      if (folder && site->line > 0) site->path = (std::filesystem::path(folder) / site->path).lexically_normal();
    }
  }
}

}  // namespace

std::vector<simulator::Site> with_source_lines(const std::vector<simulator::CallSite>& calls, std::string_view image) {
  std::vector<simulator::Site> sites(calls.size());
  SitesByAddress unknown;
  for (std::size_t at = 0; at < calls.size(); ++at) {
    const simulator::CallSite& call = calls[at];
    sites[at] = {std::string(call.call), std::filesystem::path(call.file).filename(), call.line, call.file,
                 call.is_reduction || is_scope(call.call)};
    if (call.address != 0 && call.line <= 0) unknown.emplace(call.address - 1, &sites[at]);  // it is a return address
  }
  if (!unknown.empty()) find_lines(std::string(image), unknown);
  return sites;
}

std::string at_line(const std::vector<simulator::Site>& sites, int site) {
  if (site == simulator::no_site || sites[site].line == 0) return "";
  const simulator::Site& own = sites[site];
  // Only a traced run has scopes, and its other messages must read the same.
  const bool has_other_files = std::ranges::any_of(sites, [&](const auto& other) {
    return other.line > 0 && other.file != own.file && (is_scope(own.call) || !is_scope(other.call));
  });
  return fmt::format(" at line {}{}", own.line, has_other_files ? " of " + printable(own.file) : "");
}

std::string call_at_line(const std::vector<simulator::Site>& sites, int site) {
  return site == simulator::no_site ? "" : sites[site].call + at_line(sites, site);
}

}  // namespace experiments
