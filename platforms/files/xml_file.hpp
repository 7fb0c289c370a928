#pragma once

#include <algorithm>
#include <pugixml.hpp>

#include "platforms/base/errors.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/text.hpp"
#include "platforms/files/machine_file.hpp"

namespace platforms {

/// A parsed machine file or platform, whose errors name their lines.
class XmlFile {
 public:
  explicit XmlFile(const std::filesystem::path& path)
      : name_(path.string()), text_(read_text_file(path, "machine file", limits::settings_file_bytes)) {
    const auto parsed = document_.load_buffer(text_.data(), text_.size(), pugi::parse_default | pugi::parse_comments,
                                              pugi::encoding_utf8);
    if (!parsed) throw error_at(parsed.offset, fmt::format("malformed XML: {}", lower(parsed.description())));
    for (pugi::xml_node next = root().next_sibling(); next; next = next.next_sibling())
      if (next.type() == pugi::node_element)
        throw error_at(next.offset_debug(), "malformed XML: a second root element");
  }

  pugi::xml_node root() const { return document_.document_element(); }
  const std::string& name() const { return name_; }
  const std::string& text() const { return text_; }
  /// The comment above the root, if any.
  std::string description() const {
    const pugi::xml_node above = root().previous_sibling();
    return above.type() == pugi::node_comment ? std::string(trim(above.value())) : "";
  }

  /// Gives errors of `read` the place of `element`.
  template <class Read>
  auto at(pugi::xml_node element, Read read) const {
    try {
      return read(element);
    } catch (const InputError& error) {
      throw error_at(element.offset_debug(), error.what());
    }
  }

 private:
  InputError error_at(std::ptrdiff_t offset, std::string_view message) const {
    const auto line = 1 + std::ranges::count(std::string_view(text_).substr(0, offset), '\n');
    return InputError("{}, line {}: {}", name_, line, message);
  }

  std::string name_, text_;
  pugi::xml_document document_;
};

inline void refuse_stray_text(pugi::xml_node node) {
  if (node.type() != pugi::node_element && node.type() != pugi::node_comment)
    throw InputError("stray text {}", in_quotes(trim(node.value())));
}

SimGridFile read_platform(const XmlFile& file, const std::filesystem::path& folder);

}  // namespace platforms
