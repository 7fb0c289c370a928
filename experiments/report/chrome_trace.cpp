#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "experiments/report/drawings.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/json.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

// A message takes about 500 bytes, and a browser opens about half a gigabyte.
constexpr double most_traced_events = 1e6, most_labelled_events = 1e5;

/// A process for each processor, with tracks for computing, sending and receiving.
class TraceWriter {
 public:
  TraceWriter(std::ostream& out, const simulator::Trace& trace, int processors)
      : out_(out), trace_(trace), tracks_(processors) {}

  void write() {
    out_ << R"({"displayTimeUnit":"ns","traceEvents":[)";
    for (int rank = 0; rank < std::ssize(tracks_); ++rank) {
      emit(R"("ph":"M","pid":{},"name":"process_name","args":{{"name":"processor {}"}})", rank + 1, rank);
      emit(R"("ph":"M","pid":{},"name":"process_sort_index","args":{{"sort_index":{}}})", rank + 1, rank);
    }
    std::vector<bool> is_critical(trace_.events.size());
    for (const int index : trace_.critical_path) is_critical[index] = true;
    std::vector<int> order(trace_.events.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int index) {
      const simulator::Event& event = trace_.events[index];
      return std::tuple(event.start, event.end, event.from, event.to);
    });
    for (const int index : order) write_event(index, is_critical[index]);
    for (const auto& [rank, time, text, site] : trace_.mistakes)
      emit(R"("ph":"i","s":"p","pid":{},"cat":"mistake","name":{},"ts":{})", rank + 1, json_line(text),
           nanoseconds(time) / 1e3);
    out_ << "\n]}\n";
  }

 private:
  struct Track {
    std::string_view activity;
    int id;
    double free_from;
  };

  // Perfetto rounds to nanoseconds. Rounding both ends here keeps successive slices from overlapping there.
  static double nanoseconds(double seconds) { return std::round(1e9 * seconds); }

  template <class... Args>
  void emit(fmt::format_string<Args...> fields, Args&&... args) {
    out_ << std::exchange(separator_, ",\n") << '{' << fmt::format(fields, std::forward<Args>(args)...) << '}';
  }

  // Slices on one track may not overlap, so a processor with all ports gets more tracks.
  std::string track_for(int rank, std::string_view activity, const simulator::Event& event) {
    std::vector<Track>& tracks = tracks_[rank];
    auto track = std::ranges::find_if(tracks, [&](const Track& one) {
      return one.activity == activity && one.free_from <= nanoseconds(event.start);
    });
    if (track == tracks.end()) {
      track = tracks.insert(track, {activity, static_cast<int>(tracks_.size()) + ++track_count_, 0});
      emit(R"("ph":"M","pid":{},"tid":{},"name":"thread_name","args":{{"name":"{}"}})", rank + 1, track->id, activity);
    }
    track->free_from = nanoseconds(event.end);
    return fmt::format(R"("pid":{},"tid":{})", rank + 1, track->id);
  }

  void write_event(int index, bool is_critical) {
    const simulator::Event& event = trace_.events[index];
    const simulator::Phase& frame = trace_.frames[event.frame];
    const double start = nanoseconds(event.start), length = nanoseconds(event.end) - start;
    Json args = event.is_message() ? Json{{"from", event.from}, {"to", event.to}, {"words", event.amount}}
                                   : Json{{"flops", event.amount}};
    if (frame.step >= 0) args["step"] = frame.step;
    if (event.buffer && static_cast<double>(trace_.events.size()) <= most_labelled_events)
      args["blocks"] = event.buffer->label();
    if (event.contention > 0) args["contention_us"] = 1e6 * event.contention;
    if (is_critical) args["critical"] = true;

    const auto slice = [&](int rank, std::string_view activity, int site) {
      args.erase("call");
      if (site != simulator::no_site) args["call"] = site_name(trace_.sites[site]);
      const bool is_call = site != simulator::no_site && event.is_message();
      const std::string name = is_call ? trace_.sites[site].call : frame_name({frame.name, frame.subject});
      std::string track = track_for(rank, activity, event);
      emit(R"("ph":"X",{},"cat":"{}","name":{},"ts":{},"dur":{},"args":{})", track, activity, json_line(name),
           start / 1e3, length / 1e3, json_line(args));
      return track;
    };
    const std::string sender = slice(event.from,
                                     event.is_message() ? "send"
                                     : event.is_pause() ? event.pause_name()
                                                        : "compute",
                                     event.site);
    if (!event.is_message()) return;
    // An arrow's ends attach to the slices around them, so they lie well inside.
    const auto arrow_end = [&](std::string_view kind, const std::string& track, double part) {
      emit(R"({},{},"cat":"message","name":"message","id":{},"ts":{})", kind, track, index + 1,
           (start + std::floor(part * length)) / 1e3);
    };
    arrow_end(R"("ph":"s")", sender, 0.25);
    arrow_end(R"("ph":"f","bp":"e")", slice(event.to, "receive", event.receiver_site), 0.75);
  }

  std::ostream& out_;
  const simulator::Trace& trace_;
  std::vector<std::vector<Track>> tracks_;
  int track_count_ = 0;
  const char* separator_ = "\n";
};

}  // namespace

void check_can_trace(double events, bool has_memory) {
  if (events > most_traced_events)
    throw platforms::InputError(
        "--trace takes at most {} events, and this run has {} or more; use a smaller p, or --report",
        platforms::format_count(most_traced_events), platforms::format_count(events));
  if (!has_memory)
    throw platforms::InputError("--trace has not the memory to record {} events; use a smaller p",
                                platforms::format_count(events));
}

void write_chrome_trace(const std::filesystem::path& file, const simulator::Trace& trace, int processors) {
  check_can_trace(static_cast<double>(trace.events.size()));
  write_whole_file(file, [&](std::ostream& out) { TraceWriter(out, trace, processors).write(); });
}

}  // namespace experiments
