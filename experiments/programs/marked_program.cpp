#include "experiments/programs/marked_program.hpp"

#include <unistd.h>

#include "experiments/programs/expected_output.hpp"
#include "experiments/settings/placeholders.hpp"
#include "experiments/system/standard_input.hpp"
#include "experiments/system/subprocess.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

/// The file of the setting `expect`, before a point's settings are placed in it.
struct Answer {
  std::string text, file;
  double tolerance = 0;

  ExpectedOutput at(const Point& point) const {
    return {with_settings_placed(text, file, point.settings), file, tolerance};
  }
};

class MarkedProgram final : public Workload {
 public:
  MarkedProgram(std::shared_ptr<const Workload> program, std::optional<std::string> input,
                std::optional<Answer> expected)
      : program_(std::move(program)), input_(std::move(input)), expected_(std::move(expected)) {}

  std::string describe(int p) const override { return program_->describe(p); }
  platforms::MachineRequest machine_request(int p) const override { return program_->machine_request(p); }
  const algorithms::Plan* plan() const override { return program_->plan(); }
  void prepare(const Point& point) const override { program_->prepare(point); }
  std::string_view built(const Point& point) const override { return program_->built(point); }
  HostCost host_cost(const Point& point) const override { return program_->host_cost(point); }
  std::vector<std::filesystem::path> outputs() const override { return program_->outputs(); }
  double fraction_done(const Point& point, const RunProgress& progress) const override {
    return program_->fraction_done(point, progress);
  }

  void check(const Point& point) const override {
    program_->check(point);
    if (expected_) std::ignore = expected_->at(point);
  }

  std::vector<Fact> facts(const Result& result) const override {
    std::vector<Fact> facts = program_->facts(result);
    if (expected_) facts.push_back({"Check", result.is_ok() ? "the output is as expected" : "the output is WRONG"});
    return facts;
  }

  Run run(const Point& point, const RunOptions& options) const override {
    if (const auto text = placed_input(point.settings))
      redirect_stream(STDIN_FILENO, MemoryFile(*text).path());
    else if (input_)
      redirect_stream(STDIN_FILENO, *input_);
    if (!expected_) return program_->run(point, options);

    // Output that is kept in a file is read from there, so that a program that hangs leaves what it printed.
    const MemoryFile caught;
    const int own_output = dup(STDOUT_FILENO);
    if (options.output_file.empty()) redirect_stream(STDOUT_FILENO, caught.path());
    const std::filesystem::path printed =
        options.output_file.empty() ? caught.path() : absolute(options.output_file).string();
    Run run = program_->run(point, options);
    std::fflush(stdout);
    dup2(own_output, STDOUT_FILENO);
    const std::string output = read_bytes(printed);
    if (options.output_file.empty()) std::fwrite(output.data(), 1, output.size(), stdout);

    if (run.result.is_ok()) run.result.reason = expected_->at(point).fault_in(output);
    if (!run.result.reason.empty()) run.result.status = Status::failed;
    return run;
  }

 private:
  std::shared_ptr<const Workload> program_;
  std::optional<std::string> input_;
  std::optional<Answer> expected_;
};

// The record then names the very file, and a stored row depends on it.
std::optional<std::string> take_file(platforms::SettingReader& settings, std::string_view name) {
  const auto given = settings.text(name);
  if (!given) return std::nullopt;
  std::string file = with_settings_placed(*given, fmt::format("the name {}", platforms::in_quotes(*given)),
                                          [&](const Setting& setting) { return settings.take(setting.name); });
  settings.resolved(name, file);
  settings.depends_on(file);
  return file;
}

}  // namespace

std::shared_ptr<const Workload> with_input_and_marking(platforms::SettingReader& settings,
                                                       std::shared_ptr<const Workload> program) {
  for (const Setting& setting : all_settings())
    if (is_parameter(setting)) settings.take(setting.name);
  const auto input = take_file(settings, "input"), answer = take_file(settings, "expect");
  if (answer) settings.assume("own_folder", true);
  settings.take("own_folder");
  if (input && access(input->c_str(), R_OK) != 0)
    throw platforms::InputError("cannot read the input {}", platforms::in_quotes(*input));
  std::optional<Answer> expected;
  if (answer)
    expected = {platforms::read_text_file(*answer, "expected output", platforms::limits::settings_file_bytes), *answer,
                *settings.number("tolerance")};
  settings.leave_out({"tolerance"}, "it applies to the numbers of expect");
  if (!input && !expected) return program;
  return std::make_shared<MarkedProgram>(std::move(program), input, std::move(expected));
}

}  // namespace experiments
