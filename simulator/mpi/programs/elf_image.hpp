#pragma once

#include <link.h>

#include <cstring>
#include <optional>
#include <string_view>
#include <vector>

// Reading the bytes of a shared object, which may be damaged.
namespace simulator::elf {

template <class Record>
std::optional<Record> record_at(std::string_view image, std::size_t offset) {
  if (offset > image.size() || image.size() - offset < sizeof(Record)) return std::nullopt;
  Record record;
  std::memcpy(&record, image.data() + offset, sizeof record);
  return record;
}

/// Calls `visit(record, offset, strings)` for each record in the sections of that type. Its names lie in `strings`.
template <class Record, class Visit>
void for_each_record(std::string_view image, ElfW(Word) type, const Visit& visit) {
  const auto header = record_at<ElfW(Ehdr)>(image, 0);
  const auto section_at = [&](std::size_t index) {
    return record_at<ElfW(Shdr)>(image, header->e_shoff + index * sizeof(ElfW(Shdr))).value_or(ElfW(Shdr){});
  };
  for (std::size_t index = 0; header && index < header->e_shnum; ++index) {
    const ElfW(Shdr) section = section_at(index);
    if (section.sh_type != type) continue;
    const std::string_view strings = image.substr(std::min(section_at(section.sh_link).sh_offset, image.size()));
    for (std::size_t at = section.sh_offset; at - section.sh_offset < section.sh_size; at += sizeof(Record)) {
      const auto record = record_at<Record>(image, at);
      if (!record) break;
      visit(*record, at, strings);
    }
  }
}

inline std::string_view name_at(std::string_view strings, std::size_t offset) {
  strings.remove_prefix(std::min(offset, strings.size()));
  return strings.substr(0, strings.find('\0'));
}

/// The symbols that it uses and does not define.
inline std::vector<std::string_view> imported_symbols(std::string_view image) {
  std::vector<std::string_view> names;
  for_each_record<ElfW(Sym)>(image, SHT_DYNSYM, [&](const ElfW(Sym) & symbol, std::size_t, std::string_view strings) {
    if (symbol.st_shndx == SHN_UNDEF) names.push_back(name_at(strings, symbol.st_name));
  });
  return names;
}

/// Such as `libm.so.6`.
inline std::vector<std::string_view> needed_libraries(std::string_view image) {
  std::vector<std::string_view> names;
  for_each_record<ElfW(Dyn)>(image, SHT_DYNAMIC, [&](const ElfW(Dyn) & entry, std::size_t, std::string_view strings) {
    if (entry.d_tag == DT_NEEDED) names.push_back(name_at(strings, entry.d_un.d_val));
  });
  return names;
}

}  // namespace simulator::elf
