#include "experiments/sweeps/journal.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "experiments/running/record.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

constexpr std::string_view checksum_field = R"(,"checksum":)";

std::string with_checksum(std::string_view fields) {
  return fmt::format("{}{}{}}}", fields, checksum_field, key_of_text(fields));
}

/// Passes over damaged lines, whose points then run again. Gives the end of the last whole line.
template <class Visit>
off_t for_each_attempt(const std::filesystem::path& file, Visit visit) {
  std::ifstream in(file, std::ios::binary);
  off_t start = 0;
  for (std::string line; std::getline(in, line) && !in.eof(); start += std::ssize(line) + 1)
    if (const auto attempt = Attempt::from_line(line)) visit(*attempt, start, line.size());
  return start;
}

}  // namespace

std::string Attempt::line() const {
  return with_checksum(fmt::format(R"({{"key":{},"product":{},"built":{},"read":{},"sentences":{},"record":{})", key,
                                   product, built, json_line(read ? Json(*read) : Json()), json_line(sentences),
                                   record_line(result)));
}

std::optional<Attempt> Attempt::from_line(std::string_view line) {
  if (line != with_checksum(line.substr(0, line.rfind(checksum_field)))) return std::nullopt;
  const Json json = Json::parse(line);
  try {
    return Attempt{json.at("key"),
                   json.at("product"),
                   result_from(json.at("record")),
                   json.at("built"),
                   json.at("read").is_null() ? std::nullopt : std::optional(json.at("read").get<FilesRead>()),
                   json.at("sentences")};
  } catch (const Json::exception&) {
    return std::nullopt;  // from another release, whose keys no point has
  }
}

Journal::Journal(std::filesystem::path file)
    : file_(std::move(file)), descriptor_(open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) throw platforms::RunFailure("cannot write {}: {}", file_.string(), std::strerror(errno));
  end_ = for_each_attempt(file_, [&](const Attempt& attempt, off_t start, std::size_t size) {
    lines_[attempt.key] = {start, size, attempt.product, attempt.result.is_ok()};
  });
}

Journal::~Journal() { close(descriptor_); }

void Journal::add(const Attempt& attempt) {
  const std::string line = attempt.line() + '\n';
  // Writing from the end of the last whole line covers a torn one.
  for (off_t written = 0; written < std::ssize(line);) {
    const auto size = pwrite(descriptor_, line.data() + written, line.size() - written, end_ + written);
    if (size < 0)
      throw platforms::RunFailure("cannot write {}: {}\nFinished points are kept, and the same command resumes.",
                                  file_.string(), std::strerror(errno));
    written += size;
  }
  lines_[attempt.key] = {end_, line.size() - 1, attempt.product, attempt.result.is_ok()};
  end_ += std::ssize(line);
}

void Journal::add_all_from(const std::filesystem::path& other) {
  for_each_attempt(other, [&](const Attempt& attempt, off_t, std::size_t) {
    if (attempt.result.is_ok() || !has_result(attempt.key)) add(attempt);
  });
}

bool Journal::has_result(Key key, std::optional<Key> product) const {
  const auto found = lines_.find(key);
  return found != lines_.end() && found->second.is_ok && (!product || found->second.product == *product);
}

Attempt Journal::attempt(Key key) const {
  const Line& line = lines_.at(key);
  std::string text(line.size, '\0');
  const bool is_whole = pread(descriptor_, text.data(), text.size(), line.start) == std::ssize(text);
  auto attempt = is_whole ? Attempt::from_line(text) : std::nullopt;
  if (!attempt || attempt->key != key)
    throw platforms::RunFailure("{} was changed during the sweep; run the same command again", file_.string());
  return std::move(*attempt);
}

}  // namespace experiments
