#pragma once

#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

// The file that holds the MPI calls of one run under a real MPI. docs/reference/programs.md defines it.
namespace simulator::recording {

constexpr int most_ranks = 256;
constexpr std::size_t most_bytes = std::size_t{256} << 20;

/// In place of a rank or a tag.
constexpr int nobody = -1, any = -2;

/// The recorder writes each rank's lines into the folder that this variable names, as a file named by its number.
constexpr const char* folder_variable = "MESHMUL_RECORDING_FOLDER";

/// A rank that finds MPICH in its process leaves a file of this name there, and ends.
constexpr const char* mpich_file = "mpich";

struct Site {
  std::string file;
  int line = 0;
};

struct RecordedCall {
  /// Without `MPI_`.
  std::string_view name;
  /// One of the rank's sites, counted from 1, or 0 if it is not known.
  std::size_t site = 0;
  /// The work since the call before.
  double counted_flops = 0, host_nanoseconds = 0;
  std::vector<double> numbers;
};

/// What one rank's lines declare, apart from its calls.
struct RankLines {
  std::vector<Site> sites;
  /// The names of phases, and of places with uncounted work.
  std::vector<std::string> names;
  /// The calls that could not be timed.
  std::set<std::string> untimed;
  /// Whether what it did depended on the order in which messages came.
  bool took_chances = false;
  /// Whether it was a Python program that counted numpy's arithmetic.
  bool counted_python = false;
};

struct Header {
  int ranks = 0;
  /// Whether the program counted its own arithmetic, and not only that of the BLAS.
  bool counts_arithmetic = false;
  std::string command;
  int version = 2;
};

struct Recording {
  Header header;
  /// The text for each rank.
  std::vector<std::string_view> ranks;
};

bool is_recording(std::string_view start_of_file);

/// `ranks` are the texts for each rank.
std::string write_recording(const Header& header, const std::vector<std::string>& ranks);

// These throw std::invalid_argument for a recording that is damaged or past a limit.
int ranks_in(std::string_view start_of_file);
Recording split_recording(std::string_view text);
void check_sum(std::string_view text);
/// Calls `visit` for each call in order, with the lines that came before it.
RankLines read_rank(std::string_view text, const std::function<void(const RecordedCall&, const RankLines&)>& visit);

}  // namespace simulator::recording
