#include "simulator/mpi/recording/recorder/journal.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <utility>

#include "simulator/mpi/counting/counters.hpp"
#include "simulator/mpi/recording/format.hpp"

namespace simulator::recording {
namespace {

// Not the wall clock, since the ranks may take turns on the cores.
std::uint64_t thread_nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

std::string on_one_line(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' '; }, '?');
  return text + '\n';
}

}  // namespace

Journal::Journal() : process_(getpid()) {
  communicators.add(MPI_COMM_WORLD);
  communicators.add(MPI_COMM_SELF);
}

void Journal::enter() {
  counted_flops_ += std::atomic_ref(meshmul_counted_flops).exchange(0);
  meshmul_take_uncounted(
      [](const char* place, double operations, void* /*context*/) {
        journal().entries_.push_back({.name = "uncounted", .numbers = {journal().number_of_name(place), operations}});
      },
      nullptr);
  const std::uint64_t now = thread_nanoseconds();
  if (rank >= 0 && !is_finalized && now > left_at_) host_nanoseconds_ += now - left_at_;
}

// A reduction counts by formula, so the flops of the program's own operation are dropped.
void Journal::leave() {
  std::atomic_ref(meshmul_counted_flops).store(0);
  left_at_ = thread_nanoseconds();
}

Entry& Journal::add(std::string_view name, Numbers numbers) {
  constexpr std::size_t shortest_line = 12;
  if (entries_.size() > most_bytes / shortest_line) {
    std::fprintf(stderr, "meshmul: rank %d makes more MPI calls than a recording can hold\n", rank);
    std::_Exit(1);
  }
  std::size_t site = 0;
  if (const std::string line = current_site(); !line.empty()) {
    const auto [known, is_new] = site_numbers_.try_emplace(line, site_numbers_.size() + 1);
    if (is_new) declarations_ += on_one_line(line);
    site = known->second;
  }
  return entries_.emplace_back(
      Entry{name, site, std::exchange(counted_flops_, 0), std::exchange(host_nanoseconds_, 0), std::move(numbers)});
}

void Journal::start(Entry& entry, const MPI_Request* request) {
  entry.numbers.push_back(next_number);
  requests.emplace(*request, Started{next_number++, &entry, request});
}

std::optional<Journal::Started> Journal::take(MPI_Request request, const MPI_Request* place) {
  const auto [first, last] = requests.equal_range(request);
  if (first == last) return std::nullopt;
  const auto same = std::find_if(first, last, [&](const auto& known) { return known.second.place == place; });
  return requests.extract(same == last ? first : same).mapped();
}

double Journal::number_of_name(const char* name) {
  const auto [known, is_new] = name_numbers_.try_emplace(name, name_numbers_.size());
  if (is_new) declarations_ += on_one_line("name " + known->first);
  return static_cast<double>(known->second);
}

void Journal::write() {
  const char* const folder = std::getenv(folder_variable);
  if (!folder || rank < 0 || process_ != getpid()) return;
  enter();
  add("exit", {});
  const std::string file = folder + ("/" + std::to_string(rank));
  std::ofstream out(file + ".part");
  out.imbue(std::locale::classic());
  out << declarations_ << (is_nondeterministic ? "chance\n" : "") << (counts_python() ? "python\n" : "");
  for (const std::string& call : untimed) out << "untimed " << call << '\n';
  for (const Entry& entry : entries_) {
    out << (entry.name.empty() ? "work" : entry.name) << ' ' << entry.site << ' ' << entry.counted_flops << ' '
        << entry.host_nanoseconds;
    for (const double number : entry.numbers) {
      std::array<char, 32> digits{};
      std::to_chars(digits.begin(), digits.end(), number);
      out << ' ' << digits.data();
    }
    out << '\n';
  }
  if (out.flush()) std::rename((file + ".part").c_str(), file.c_str());
}

// Never destroyed, since a program may call MPI from its own destructors.
Journal& journal() {
  static auto* const only = new Journal;
  return *only;
}

[[gnu::destructor]] static void write_at_exit() { journal().write(); }

}  // namespace simulator::recording
