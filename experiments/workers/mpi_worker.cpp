// One rank of a real MPI. It runs an algorithm, or measures the machine.

#include <malloc.h>
#include <sched.h>

#include <climits>
#include <cmath>
#include <ctime>
#include <nlohmann/json.hpp>

#include "algorithms/grid/program.hpp"
#include "experiments/settings/plan_of.hpp"
#include "experiments/settings/stored_settings.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/median.hpp"
#include "experiments/workloads/real_orders.hpp"
#include "experiments/workloads/tile_wire.hpp"
#include "simulator/mpi/mpi_processor.hpp"

namespace experiments {
namespace {

using algorithms::TilePointer;
using json = Json;

int world_rank = 0, world_size = 1;

double reduced(double value, MPI_Op operation) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, operation, MPI_COMM_WORLD);
  return value;
}

json orders_for_all(const WorkerFiles& files) {
  if (world_rank == 0 && !std::filesystem::exists(files.orders()))
    throw platforms::RunFailure("rank 0 cannot see {}; set TMPDIR to a folder that the nodes share",
                                files.folder.string());
  std::string text = world_rank == 0 ? read_bytes(files.orders()) : "";
  text.resize(static_cast<std::size_t>(reduced(static_cast<double>(text.size()), MPI_MAX)));
  MPI_Bcast(text.data(), static_cast<int>(text.size()), MPI_CHAR, 0, MPI_COMM_WORLD);
  json orders = json::parse(text);
  if (const int ranks = orders.at("ranks"); ranks != world_size)
    throw platforms::RunFailure("MPI has {} ranks and not {}; is this Open MPI's launcher?", world_size, ranks);
  return orders;
}

// Whether some node has more ranks than cores that they may run on.
bool is_oversubscribed() {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  MPI_Allreduce(MPI_IN_PLACE, &cores, sizeof cores, MPI_BYTE, MPI_BOR, node);
  int ranks = 0;
  MPI_Comm_size(node, &ranks);
  return reduced(ranks > CPU_COUNT(&cores) ? 1 : 0, MPI_MAX) > 0;
}

void send_list(const std::vector<double>& numbers, int to) {
  if (numbers.size() > INT_MAX) throw platforms::RunFailure("a rank's blocks are too many words for one message");
  MPI_Send(numbers.data(), static_cast<int>(numbers.size()), MPI_DOUBLE, to, 0, MPI_COMM_WORLD);
}

std::vector<double> receive_list(int from) {
  MPI_Status status;
  int count = 0;
  MPI_Probe(from, 0, MPI_COMM_WORLD, &status);
  MPI_Get_count(&status, MPI_DOUBLE, &count);
  std::vector<double> numbers(count);
  MPI_Recv(numbers.data(), count, MPI_DOUBLE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return numbers;
}

std::vector<double> hand_out_inputs(const WorkerFiles& files) {
  if (world_rank > 0) return receive_list(0);
  std::ifstream in(files.inputs(), std::ios::binary);
  std::filesystem::remove(files.inputs());  // an interrupted run leaves no large file
  std::vector<double> own = read_list(in);
  for (int rank = 1; rank < world_size; ++rank) send_list(read_list(in), rank);
  return own;
}

void hand_in_product(const WorkerFiles& files, const std::vector<TilePointer>& tiles) {
  if (world_rank > 0) return send_list(as_numbers(tiles), 0);
  std::ofstream out(files.product(), std::ios::binary);
  for (int rank = 0; rank < world_size; ++rank) write_list(out, rank == 0 ? as_numbers(tiles) : receive_list(rank));
}

/// From a barrier to the end of the slowest rank.
double timed_on_all(const std::function<void()>& work) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  work();
  return reduced(MPI_Wtime() - start, MPI_MAX);
}

json multiply(const WorkerFiles& files, const json& orders) {
  const algorithms::Matrix handed_out(0, 0);  // says that there is arithmetic; the blocks come ready cut
  const algorithms::Problem problem{plan_of(settings_from(orders.at("settings"))), &handed_out, &handed_out,
                                    orders.at("min_plus") ? &algorithms::min_plus : &algorithms::plus_times};
  const std::vector<TilePointer> inputs = as_tiles(hand_out_inputs(files));
  const simulator::WireFormat wire = tile_wire(problem.plan, true);
  simulator::MpiProcessor processor(wire);
  algorithms::Part part;
  const auto run = [&] {
    part = {};
    return timed_on_all([&] {
      part = run_program(processor, problem, inputs);
      for (const TilePointer& tile : part.tiles) tile->values->read();
    });
  };

  run();  // opens the connections, and brings in the memory
  json answer{{"messages", reduced(processor.messages(), MPI_SUM)},
              {"words", reduced(processor.words(), MPI_SUM)},
              {"peak_words", reduced(part.peak_words, MPI_MAX)}};
  for (int left = orders.at("settings").at("repetitions"); left > 0; --left) answer["times"].push_back(run());
  hand_in_product(files, part.tiles);
  return answer;
}

// On a busy computer there are fewer repetitions.
double median_time(const std::function<void()>& work) {
  constexpr double seconds_allowed = 0.01, most_repetitions = 11;
  work();
  std::vector<double> times(static_cast<int>(std::clamp(seconds_allowed / timed_on_all(work), 1.0, most_repetitions)));
  for (double& time : times) {
    const double start = MPI_Wtime();
    work();
    time = MPI_Wtime() - start;
  }
  return median_of(times);
}

// A block goes the way that it does in the algorithms, packing and unpacking included.
double message_time(double words) {
  const simulator::WireFormat wire = tile_wire(words + algorithms::Tile::header_size);
  simulator::MpiProcessor processor(wire);
  const simulator::Payload ball{algorithms::cut_tile({}, {0, 1}, {0, words}, nullptr, &algorithms::plus_times), words};
  const int partner = 1 - world_rank;
  const auto round_trip = [&] {
    if (world_rank == 1) processor.wait(processor.post_receive(partner));
    processor.wait(processor.post_send(partner, ball));
    if (world_rank == 0) processor.wait(processor.post_receive(partner));
  };
  return median_time(round_trip) / 2;
}

TilePointer random_block(double rows, double cols) {
  const algorithms::RandomMatrix numbers(static_cast<algorithms::Index>(rows), static_cast<algorithms::Index>(cols),
                                         {1, 0});
  TilePointer tile = algorithms::cut_tile({}, {0, rows}, {0, cols}, &numbers, &algorithms::plus_times);
  tile->values->read();
  return tile;
}

struct ProductBlocks {
  TilePointer a, b, c;
};

// Both ranks multiply at once, as in a run. A narrow product has its panels cut out of whole blocks, as SUMMA's are.
double product_time(double rows, double inner, double cols, ProductBlocks& blocks) {
  if (!blocks.c || blocks.c->rows.size != rows || blocks.c->cols.size != cols) {
    blocks = {random_block(rows, rows), random_block(rows, cols), random_block(rows, cols)};
    MPI_Barrier(MPI_COMM_WORLD);
  }
  algorithms::Extent panel{0, inner};
  // Several products make a sample, where one is too short for the clock.
  const int batch = static_cast<int>(std::clamp(2e7 / (rows * cols * (inner + 8)), 1.0, 256.0));
  const auto products = [&] {
    for (int count = 0; count < batch; ++count) {
      multiply_add(blocks.c, sub_tile(blocks.a, {0, rows}, panel), sub_tile(blocks.b, panel, {0, cols}),
                   algorithms::plus_times);
      blocks.c->values->read();
      panel.begin = std::fmod(panel.end(), rows);
    }
  };
  if (batch > 1) products();  // fills the caches
  const double start = MPI_Wtime();
  products();
  return (MPI_Wtime() - start) / batch;
}

// A shared host's speed drifts over seconds, so the samples of a size come from rounds through all sizes.
json measure(const json& orders) {
  constexpr int rounds = 5;
  const double start = MPI_Wtime(), used = static_cast<double>(std::clock());
  const json &words = orders.at("message_words"), &sides = orders.at("products");
  std::vector<std::vector<double>> messages(words.size()), products(sides.size());
  ProductBlocks blocks;
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t at = 0; at < words.size(); ++at) messages[at].push_back(message_time(words[at]));
    for (std::size_t at = 0; at < sides.size(); ++at)
      products[at].push_back(product_time(sides[at][0], sides[at][1], sides[at][2], blocks));
  }
  json answer;
  for (const std::vector<double>& times : messages) answer["message_times"].push_back(median_of(times));
  for (const std::vector<double>& times : products)
    answer["product_times"].push_back(reduced(median_of(times), MPI_MAX));
  // A rank spins while it waits, so on an idle computer it has its core all the time.
  const double busy = (static_cast<double>(std::clock()) - used) / CLOCKS_PER_SEC;
  answer["share_of_core"] = reduced(busy / (MPI_Wtime() - start), MPI_MIN);
  return answer;
}

void serve(const WorkerFiles& files) {
  const json orders = orders_for_all(files);
  json answer = orders.contains("settings") ? multiply(files, orders) : measure(orders);
  answer["oversubscribed"] = is_oversubscribed();
  if (world_rank == 0) write_bytes(files.answer(), answer.dump());
}

}  // namespace
}  // namespace experiments

int main(int count, char** words) {
  // Freed blocks stay with the process, so that no repetition waits for fresh pages.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  MPI_Init(&count, &words);
  MPI_Comm_rank(MPI_COMM_WORLD, &experiments::world_rank);
  MPI_Comm_size(MPI_COMM_WORLD, &experiments::world_size);
  try {
    experiments::serve({count > 1 ? words[1] : ""});
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}{}\n", experiments::worker_error_prefix, error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
