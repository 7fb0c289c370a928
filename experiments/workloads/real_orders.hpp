#pragma once

// What we and the worker for a real MPI hand each other. Only its rank 0 opens the files.

#include <filesystem>
#include <fstream>
#include <vector>

#include "algorithms/matrices/tile.hpp"

namespace experiments {

struct WorkerFiles {
  std::filesystem::path folder;

  /// JSON
  std::filesystem::path orders() const { return folder / "orders"; }
  std::filesystem::path answer() const { return folder / "answer"; }
  /// One list of numbers for each rank, holding its tiles.
  std::filesystem::path inputs() const { return folder / "inputs"; }
  std::filesystem::path product() const { return folder / "product"; }
};

/// Begins the line in which the worker says why it failed.
constexpr std::string_view worker_error_prefix = "meshmul's worker: ";

inline void write_list(std::ostream& out, const std::vector<double>& numbers) {
  const std::size_t count = numbers.size();
  out.write(reinterpret_cast<const char*>(&count), sizeof count);
  out.write(reinterpret_cast<const char*>(numbers.data()), static_cast<std::streamsize>(count * sizeof(double)));
  if (!out.flush()) throw std::runtime_error("no room for the matrices among the temporary files; set TMPDIR");
}

inline std::vector<double> read_list(std::istream& in) {
  std::size_t count = 0;
  in.read(reinterpret_cast<char*>(&count), sizeof count);
  std::vector<double> numbers(count);
  in.read(reinterpret_cast<char*>(numbers.data()), static_cast<std::streamsize>(count * sizeof(double)));
  if (!in) throw std::runtime_error("a temporary file of matrices is cut short");
  return numbers;
}

inline std::vector<double> as_numbers(const std::vector<algorithms::TilePointer>& tiles) {
  std::vector<double> numbers;
  for (const algorithms::TilePointer& tile : tiles) tile->write(numbers);
  return numbers;
}

inline std::vector<algorithms::TilePointer> as_tiles(std::span<const double> numbers) {
  std::vector<algorithms::TilePointer> tiles;
  while (!numbers.empty()) tiles.push_back(algorithms::Tile::read(numbers));
  return tiles;
}

}  // namespace experiments
