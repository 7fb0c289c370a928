#include <map>

#include "experiments/formats/matrix_file.hpp"
#include "experiments/settings/plan_of.hpp"
#include "experiments/workloads/multiplication.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

using FilePair = std::pair<std::filesystem::path, std::optional<std::filesystem::path>>;

/// The operands that were read last are cached.
std::shared_ptr<const formats::Operands> operands_in(const FilePair& files) {
  static FilePair last_files;
  static std::shared_ptr<const formats::Operands> last;
  if (!last || files != last_files) {
    last.reset();
    last = std::make_shared<formats::Operands>(formats::read_operands(files.first, files.second));
    last_files = files;
  }
  return last;
}

algorithms::Sizes sizes_in(const FilePair& files, platforms::SettingReader& settings) {
  static std::map<FilePair, std::pair<algorithms::Sizes, std::vector<std::string>>> known;
  if (!known.contains(files)) {
    const auto operands = operands_in(files);
    known[files] = {{operands->a.rows(), operands->a.cols(), operands->b.cols()}, operands->notices};
  }
  const auto& [sizes, notices] = known[files];
  for (const std::string& notice : notices) settings.notice(notice);
  settings.depends_on(files.first);
  if (files.second) settings.depends_on(*files.second);
  return sizes;
}

}  // namespace

std::shared_ptr<const Workload> resolve_multiplication(platforms::SettingReader& settings, const Point& point) {
  if (point.engine->is_real) {
    settings.take("repetitions");
    settings.take("launcher");
  }
  settings.leave_out({"repetitions", "launcher"}, "it applies to engine mpi");

  Multiplication::Numbers numbers{.arithmetic = settings.yes("arithmetic"), .product_file = settings.text("matrix_c")};
  const auto a = settings.text("matrix_a"), b = settings.text("matrix_b");
  if (b && !a) throw platforms::InputError("matrix_b is given without matrix_a; give both");
  if (numbers.product_file && !numbers.arithmetic)
    throw platforms::UnsupportedSetting("matrix_c needs arithmetic, without which there is no product");
  if (!a && numbers.arithmetic) numbers.are_whole = settings.take("whole_numbers") == Value(true);
  if (!numbers.are_whole) settings.forget("whole_numbers");
  settings.leave_out({"whole_numbers"}, a ? "matrix_a gives the numbers" : "a run without arithmetic has no numbers");
  if (!a) return std::make_shared<Multiplication>(plan_of(settings, point.p), std::move(numbers));

  const FilePair files{*a, b};
  numbers.operands = [files] {
    const auto both = operands_in(files);
    return std::pair(Multiplication::Source(both, &both->a), Multiplication::Source(both, &both->b));
  };
  return std::make_shared<Multiplication>(plan_of(settings, point.p, sizes_in(files, settings)), std::move(numbers));
}

}  // namespace experiments
