#include "experiments/lab/access.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <unistd.h>

#include <array>
#include <memory>

#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

constexpr std::string_view loopback = "127.0.0.1";

std::string random_token() {
  std::array<unsigned char, 16> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) throw platforms::RunFailure("cannot draw a random token");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

/// In constant time.
bool is_same_token(const std::string& given, const std::string& token) {
  if (given.size() != token.size()) return false;
  int difference = 0;
  for (std::size_t at = 0; at < token.size(); ++at) difference |= given[at] ^ token[at];
  return difference == 0;
}

/// The addresses that other machines can reach, or else loopback.
std::vector<std::string> own_addresses() {
  ifaddrs* first = nullptr;
  getifaddrs(&first);
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> list(first, freeifaddrs);
  std::vector<std::string> addresses;
  for (const ifaddrs* one = first; one; one = one->ifa_next)
    if (one->ifa_addr && one->ifa_addr->sa_family == AF_INET &&
        (one->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING)
      addresses.emplace_back(inet_ntoa(reinterpret_cast<const sockaddr_in*>(one->ifa_addr)->sin_addr));
  if (addresses.empty()) addresses.emplace_back(loopback);
  return addresses;
}

}  // namespace

Access::Access(const std::optional<std::string>& host)
    : host_(host.value_or(std::string(loopback))), token_(host ? random_token() : "") {}

std::vector<std::string> Access::links(int port) const {
  std::vector<std::string> links = host_ == any_address ? own_addresses() : std::vector{host_};
  for (std::string& link : links)
    link = fmt::format("http://{}:{}/{}", link.find(':') == std::string::npos ? link : fmt::format("[{}]", link), port,
                       token_.empty() ? "" : "?token=" + token_);
  return links;
}

std::optional<std::string> Access::refusal(const std::string& host, const std::string& origin,
                                           const std::string& token) const {
  // A browser names the site that sends a POST.
  if (!origin.empty() && origin != "http://" + host) return "other sites may not use the lab";
  if (!token_.empty())
    return is_same_token(token, token_)
               ? std::nullopt
               : std::optional("the token is missing or wrong; use the whole link that meshmul serve printed");
  // Another site can point its own name at loopback, and would then be the origin.
  const std::string name = host.substr(0, host.find(':'));
  if (name != loopback && name != "localhost")
    return "the lab answers only to localhost; start it with --host for others";
  return std::nullopt;
}

}  // namespace experiments
