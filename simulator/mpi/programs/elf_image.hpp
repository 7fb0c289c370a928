#pragma once

#include <gelf.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <string_view>
#include <vector>

namespace simulator {

/// What libelf finds in an executable, a shared object or an object file. The names point into the bytes that it was
/// made from. What is damaged is left out.
struct ElfImage {
  using Names = std::vector<std::string_view>;

  /// From the start of the image in memory.
  struct Range {
    std::size_t first = 0, size = 0;
  };

  bool is_elf = false, has_interpreter = false, has_thread_locals = false;
  /// It is false only if its symbols show that it has no global or static variable.
  bool may_have_variables = true;
  /// Libraries such as `libm.so.6`, and the lists of folders where it says that they are.
  Names needed, run_paths;
  /// The symbols that it takes from libraries, and the global ones that it defines.
  Names imported, defined;
  /// Where in the bytes each dynamic symbol with the binding STB_GNU_UNIQUE lies.
  std::vector<std::size_t> unique_symbols;
  /// The end of its segments, and of its code.
  std::size_t size_in_file = 0, size_in_memory = 0, code_end = 0;
  /// What the file has of each segment, and how they must be aligned.
  std::vector<Range> segments;
  std::size_t alignment = 1;
  /// Lists of functions, and where in the bytes the loader finds the size of the first.
  Range constructors, finalizers;
  std::size_t size_of_constructors_at = 0;
  /// The stubs by which it calls libraries, the addresses that those jump to, and what exceptions need.
  Range call_stubs, call_targets;
  std::size_t unwind_table = 0;

  explicit ElfImage(std::string_view bytes) {
    elf_version(EV_CURRENT);
    const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_memory(const_cast<char*>(bytes.data()), bytes.size()),
                                                       elf_end);
    is_elf = elf_kind(elf.get()) == ELF_K_ELF;
    GElf_Phdr segment;
    for (int at = 0; gelf_getphdr(elf.get(), at, &segment); ++at) {
      has_interpreter |= segment.p_type == PT_INTERP;
      has_thread_locals |= segment.p_type == PT_TLS;
      if (segment.p_type != PT_LOAD) continue;
      segments.push_back({segment.p_vaddr, segment.p_filesz});
      alignment = std::max(alignment, segment.p_align);
      if (segment.p_flags & PF_X) code_end = segment.p_vaddr + segment.p_memsz;
      size_in_file = std::max(size_in_file, segment.p_offset + segment.p_filesz);
      size_in_memory = std::max(size_in_memory, segment.p_vaddr + segment.p_memsz);
    }
    for (Elf_Scn* section = nullptr; is_elf && (section = elf_nextscn(elf.get(), section));)
      read(bytes, elf.get(), section);
  }

  /// The memory that a rank's own copy takes at the start, in whole pages.
  std::size_t bytes_of_a_copy() const {
    return may_have_variables && is_elf ? size_in_file + 2 * std::size_t{4096} : 0;
  }
  bool needs(std::string_view start) const { return any_starts_with(needed, start); }
  bool imports(std::string_view symbol) const { return std::ranges::count(imported, symbol) > 0; }
  bool defines(std::string_view symbol) const { return std::ranges::count(defined, symbol) > 0; }
  static bool any_starts_with(const Names& names, std::string_view start) {
    return std::ranges::any_of(names, [&](std::string_view name) { return name.starts_with(start); });
  }

 private:
  static std::string_view name_of(Elf* elf, const GElf_Shdr& section) {
    std::size_t names = 0;
    const char* const text = elf_getshdrstrndx(elf, &names) == 0 ? elf_strptr(elf, names, section.sh_name) : nullptr;
    return text ? text : "";
  }

  // The C library's start-up code and the plugin that counts flops have a few variables, which copies can share. They
  // must fill all the room for variables, up to its last word, since a stripped library's have no symbols.
  static bool has_variables(Elf* elf, Elf_Scn* symbols, const auto& name_at) {
    constexpr std::size_t word = 8;
    std::map<std::size_t, std::size_t> bytes_in_word;
    int start_up_flags = 0;
    GElf_Sym symbol;
    GElf_Shdr home;
    for (int at = 0; gelf_getsym(elf_getdata(symbols, nullptr), at, &symbol); ++at) {
      const std::string_view name = name_at(symbol.st_name);
      if (name == "__dso_handle") symbol.st_size = word;
      if (symbol.st_size == 0 || !gelf_getshdr(elf_getscn(elf, symbol.st_shndx), &home) || !holds_variables(elf, home))
        continue;
      const bool is_shareable = name == "__dso_handle" || name.starts_with("meshmul_place.") ||
                                name.ends_with(".counted") || name.starts_with("DW.ref.") ||
                                (name.starts_with("completed.") && ++start_up_flags == 1);
      if (!is_shareable) return true;
      bytes_in_word[symbol.st_value / word] += symbol.st_size;
    }
    std::size_t room = 0;
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section));)
      if (gelf_getshdr(section, &home) && holds_variables(elf, home)) room += home.sh_size;
    return start_up_flags == 0 || room != bytes_in_word.size() * word || bytes_in_word.rbegin()->second != word;
  }

  static bool holds_variables(Elf* elf, const GElf_Shdr& section) {
    const std::string_view name = name_of(elf, section);
    return (section.sh_flags & SHF_WRITE) && (section.sh_type == SHT_PROGBITS || section.sh_type == SHT_NOBITS) &&
           name != ".data.rel.ro" && !name.starts_with(".got");
  }

  void note_place(Elf* elf, const GElf_Shdr& section) {
    const std::string_view name = name_of(elf, section);
    const Range range{section.sh_addr, section.sh_size};
    if (section.sh_type == SHT_INIT_ARRAY) constructors = range;
    if (section.sh_type == SHT_FINI_ARRAY) finalizers = range;
    if (name == ".plt" || name == ".plt.sec") call_stubs = range;
    if (name == ".got" || name == ".got.plt") call_targets = range;
    if (name == ".eh_frame") unwind_table = range.first;
  }

  void read(std::string_view bytes, Elf* elf, Elf_Scn* section) {
    GElf_Shdr header, strings;
    if (!gelf_getshdr(section, &header) || !gelf_getshdr(elf_getscn(elf, header.sh_link), &strings)) return;
    const auto name_at = [&](std::size_t offset) {
      const std::string_view rest = bytes.substr(std::min(strings.sh_offset + offset, bytes.size()));
      return rest.substr(0, rest.find('\0'));
    };
    note_place(elf, header);
    GElf_Dyn entry;
    for (int at = 0; header.sh_type == SHT_DYNAMIC && gelf_getdyn(elf_getdata(section, nullptr), at, &entry); ++at)
      if (entry.d_tag == DT_NEEDED || entry.d_tag == DT_RUNPATH || entry.d_tag == DT_RPATH)
        (entry.d_tag == DT_NEEDED ? needed : run_paths).push_back(name_at(entry.d_un.d_val));
      else if (entry.d_tag == DT_INIT_ARRAYSZ)
        size_of_constructors_at = header.sh_offset + at * sizeof entry + offsetof(GElf_Dyn, d_un);
    const bool is_dynamic = header.sh_type == SHT_DYNSYM;
    if (!is_dynamic && header.sh_type != SHT_SYMTAB) return;
    if (!is_dynamic) may_have_variables = has_variables(elf, section, name_at);
    GElf_Sym symbol;
    for (int at = 0; gelf_getsym(elf_getdata(section, nullptr), at, &symbol); ++at) {
      if (GELF_ST_BIND(symbol.st_info) == STB_LOCAL) continue;
      if (symbol.st_shndx != SHN_UNDEF) defined.push_back(name_at(symbol.st_name));
      if (is_dynamic && symbol.st_shndx == SHN_UNDEF) imported.push_back(name_at(symbol.st_name));
      if (is_dynamic && GELF_ST_BIND(symbol.st_info) == STB_GNU_UNIQUE)
        unique_symbols.push_back(header.sh_offset + at * sizeof symbol);
    }
  }
};

}  // namespace simulator
