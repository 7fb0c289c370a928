#include <set>

#include "algorithms/grid/grids.hpp"
#include "platforms/base/errors.hpp"
#include "tests/algorithms/trial.hpp"
#include "tests/support/testing.hpp"

using algorithms::communication_lower_bound;
using platforms::Shape;
using testing::Trial;
using namespace std::string_literals;

TEST_CASE("a plan takes the largest grid that fits and has no empty block") {
  CHECK(Trial("cannon", 100, 24).plan().grid == Shape{4, 4});
  CHECK(Trial("fox", 3, 100).plan().grid == Shape{3, 3});
  CHECK(Trial("dns", 100, 63).plan().grid == Shape{3, 3, 3});
  CHECK(Trial("dns", 100, 64).plan().grid == Shape{4, 4, 4});
  CHECK(Trial("summa", 100, 24).plan().grid == Shape{4, 6});
  CHECK(Trial("2.5d", 100, 32).plan().grid == Shape{2, 4, 4});
  CHECK(Trial("ring", 10, 24).plan().grid == Shape{10});
  CHECK(Trial("berntsen", 15, 64).plan().grid == Shape{3, 3, 3});  // 4² stripes do not fit in 15 columns
  CHECK(Trial("dns-cannon", 8, 256).plan().grid == Shape{4, 8, 8});
}

TEST_CASE("a search tries the grids of fewer processors only where they are squarer") {
  std::set<int> used;
  for (const Shape& grid : algorithms::grids_worth_trying(97, {1000, 1000})) used.insert(platforms::node_count(grid));
  CHECK(used == std::set{81, 90, 96, 97});
}

TEST_CASE("only some algorithms leave the product where the next one needs it") {
  for (const char* name : {"fox", "cannon", "summa", "2.5d", "allgather", "ring", "dns-cannon"})
    CHECK(keeps_layout(Trial(name, 64, 64).plan()));
  for (const char* name : {"dns", "3d", "berntsen"}) CHECK_FALSE(keeps_layout(Trial(name, 64, 64).plan()));
}

TEST_CASE("the first blocks are the larger") {
  const algorithms::Partition ten_in_four = Trial("cannon", 10, 16).plan().rows_of('A');
  std::vector<double> ends;
  for (const int part : {0, 1, 2, 3}) ends.push_back(ten_in_four[part].end());
  CHECK(ends == std::vector<double>{3, 6, 8, 10});
}

TEST_CASE("a variant that does not fit is refused with the reason") {
  const auto refusal = [](const char* name, const algorithms::Variant& variant) {
    Trial trial(name, 8, 16);
    trial.variant = variant;
    return testing::error_of<platforms::UnsupportedSetting>([&] { trial.plan(); });
  };
  CHECK_MENTIONS(refusal("fox", {.broadcast = testing::broadcast_named("ring"), .packets = 5}), "only 4 words");
  CHECK_MENTIONS(refusal("summa", {.own = {{"grid", "3x6"s}}}), "needs 18 processors");
  CHECK_MENTIONS(refusal("summa", {.own = {{"grid", "1x16"s}}}), "empty blocks");
  CHECK_MENTIONS(refusal("summa", {.own = {{"panel", 9.0}}}), "only 8 columns");
  CHECK_MENTIONS(refusal("summa", {.own = {{"panel", 8.0}, {"copies", 2.0}}}), "too few for 2 copies");
  CHECK_MENTIONS(refusal("summa", {.own = {{"grid", "4x4"s}, {"copies", 2.0}}}), "need 32 processors");
  CHECK_MENTIONS(refusal("3d", {.own = {{"grid", "4x4"s}}}), "like 2x4x8");
  CHECK_MENTIONS(refusal("2.5d", {.own = {{"copies", 3.0}}}), "at most 2");
}

TEST_CASE("peak memory is the blocks that a processor must hold at once") {
  const auto peak_blocks = [](const char* name, int p, const algorithms::Variant& variant = {}) {
    Trial trial(name, 32, p);
    trial.variant = variant;
    return trial.run().peak_words / 64;  // all these grids have q = 4
  };
  CHECK(peak_blocks("cannon", 16) == 4);                     // A, B, C and the one coming in
  CHECK(peak_blocks("cannon", 16, {.overlap = true}) == 5);  // two coming in
  CHECK(peak_blocks("fox", 16) == 4);                        // A, B, C, and the pivot or the next B
  CHECK(peak_blocks("fox", 16, {.overlap = true}) == 5);     // the pivot and the next B
  CHECK(peak_blocks("dns", 64) == 4);                        // A, B, C and a term of the sum
  CHECK(peak_blocks("2.5d", 32) == 4);
  CHECK(peak_blocks("summa", 16) == 5);                               // A, B, C and two panels
  CHECK(peak_blocks("summa", 16, {.own = {{"panel", 2.0}}}) == 3.5);  // each a quarter of a block
  CHECK(peak_blocks("summa", 16, {.overlap = true}) == 7);            // and the next two
  CHECK(peak_blocks("summa", 16, {.own = {{"panel", 16.0}}}) == 7);   // two panels of two blocks
  CHECK(peak_blocks("3d", 64) == 3.5);                                // A, B, C and half a C coming in
  CHECK(peak_blocks("ring", 4) == 16);                                // stripes of four blocks: A, B, C and the next B
  CHECK(peak_blocks("allgather", 16) == 9);                           // 2q + 1
  CHECK(peak_blocks("cannon", 16, {.scatter = true}) == 32);          // all of A and B
  CHECK(peak_blocks("cannon", 16, {.gather = true}) >= 16);           // all of C
}

TEST_CASE("the lower bound has the three ranges of Al Daas and others") {
  CHECK(communication_lower_bound({64, 64, 64}, 1) == 0);
  CHECK(testing::close(communication_lower_bound({64, 64, 64}, 64), 3 * 4096 / 16.0 - 3 * 4096 / 64.0));
  // Their example, 9600×2400×600. The best grids are 3×1×1, 12×3×1 and 32×8×2, and move exactly the bound.
  const algorithms::Sizes sizes{9600, 2400, 600};
  CHECK(testing::close(communication_lower_bound(sizes, 3), 2400 * 600 * 2 / 3.0));
  CHECK(testing::close(communication_lower_bound(sizes, 36), 800 * 600 * (11 / 12.0 + 2 / 3.0)));
  CHECK(testing::close(communication_lower_bound(sizes, 512), 300 * 300 * (31 / 32.0 + 7 / 8.0 + 1 / 2.0)));
}

TEST_CASE("3d takes the ideal grid and meets the lower bound, in each of its ranges") {
  for (const auto& [p, grid] :
       {std::pair(3, Shape{3, 1, 1}), std::pair(36, Shape{12, 3, 1}), std::pair(512, Shape{32, 8, 2})}) {
    Trial trial("3d", 1, p);
    trial.sizes = {19200, 4800, 1200};  // twice their example, so that the pieces are even too
    CHECK(trial.plan().grid == grid);
    const testing::TrialResult result = trial.run();
    CHECK(testing::close(result.path.words, communication_lower_bound(trial.sizes, p)));
    CHECK(testing::close(result.words / p, communication_lower_bound(trial.sizes, p)));
  }
}

TEST_CASE("with one column, 3d is the matrix-vector product by rows, by columns and by blocks") {
  const auto time_on = [](const char* grid) {
    Trial trial("3d", 64, 16);
    trial.sizes.cols = 1;
    trial.variant.own["grid"] = std::string(grid);
    trial.semiring = &algorithms::plus_times;
    const testing::TrialResult result = trial.run();
    CHECK(result.verified);
    return result.time;
  };
  const double work = 2 * 64 * 64 / 16.0 * 1e-9, startups = 4 * 10e-6;
  CHECK(testing::close(time_on("16x1x1"), work + startups + 60 * 10e-9));              // all-gather x
  CHECK(testing::close(time_on("1x16x1"), work + startups + 60 * 11e-9));              // reduce-scatter y
  CHECK(testing::close(time_on("4x4x1"), work + startups + 12 * 10e-9 + 12 * 11e-9));  // a quarter of each
}

TEST_CASE("DNS on n²·m processors takes n/m steps, and a logarithm of m") {
  for (const int m : {2, 4}) {
    const simulator::PathTerms path = Trial("dns-cannon", 8, 64 * m).run().path;
    CHECK(path.startups == 2 + 3 * std::log2(m) + 2 * 8.0 / m);  // moves; broadcasts and the sum; Cannon
    CHECK(path.flops == 2 * 8.0 / m + std::log2(m));
  }
}

TEST_CASE("no algorithm moves less than the lower bound") {
  for (const algorithms::Algorithm* algorithm : algorithms::all_algorithms())
    CHECK(Trial(algorithm->name, 64, 64).run().path.words >= communication_lower_bound({64, 64, 64}, 64));
}
