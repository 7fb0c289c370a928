// Products of m x m blocks, written with the standard library.
#include <mpi.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "tally.h"

#define EACH(i) for (int i = 0; i < m; ++i)  // NOLINT(bugprone-macro-parentheses)
#define TRIPLE EACH(i) EACH(j) EACH(k)

template <class T>
class Matrix {
 public:
  Matrix(int side, T value) : side_(side), cells_(side * side, value) {}
  T& operator()(int i, int j) { return cells_[i * side_ + j]; }
  auto row(int i) { return cells_.begin() + i * side_; }

 private:
  int side_;
  std::vector<T> cells_;
};

template <class T>
struct Cells {
  virtual ~Cells() = default;
  virtual T get(int i, int j) const = 0;
  virtual T times(T left, T right) const = 0;
};

template <class T>
struct Ones : Cells<T> {
  T get(int i, int j) const override { return cells[i + j]; }
  T times(T left, T right) const override { return left * right; }
  std::vector<T> cells = std::vector<T>(32, 1);
};

template <class T>
void multiply(const Cells<T>& a, Matrix<T>& c, int m) {
  TRIPLE c(i, j) += a.times(a.get(i, k), a.get(k, j));
}

template <class T>
void multiply(int m) {
  Matrix<T> a(m, 1), b(m, 2), c(m, 99);
  std::vector<std::vector<T>> x(m, std::vector<T>(m, 1)), y = x, z(m, std::vector<T>(m, 99));
  TALLY("cube:branch", TRIPLE if (z[i][j] > x[i][k] + y[k][j]) z[i][j] = x[i][k] + y[k][j]);
  TALLY(
      "cube:min", for (int first = 0; first < m; first += 4) EACH(i) EACH(j) {
        for (int k = first; k < std::min(first + 4, m); ++k) c(i, j) = std::min(c(i, j), a(i, k) + b(k, j));
      });
  TALLY("cube:class", TRIPLE c(i, j) += a(i, k) * b(k, j));
  TALLY("cube:vectors", TRIPLE z.at(i).at(j) += x[i][k] * y[k][j]);
  TALLY("cube:inner", EACH(i) EACH(j) c(i, j) = std::inner_product(a.row(i), a.row(i + 1), b.row(j), T{}));
  const auto add = [&](int i, int j, int k) { c(i, j) += a(i, k) * b(k, j); };
  TALLY("cube:lambda", TRIPLE add(i, j, k));
  T sum = 0;
  TALLY("square:range", for (const auto& row : x) for (const T cell : row) sum += cell * cell);
  TALLY("cube:virtual", multiply(Ones<T>(), c, m));
  const std::function<T(T, T)> times = [](T left, T right) { return left * right; };
  TALLY("cube:function", TRIPLE c(i, j) += times(a(i, k), b(k, j)));
  const auto load = [](Matrix<T>& from, int i, int j, T& value) { value = from(i, j); };
  TALLY(
      "cube:reference", EACH(i) EACH(j) {
        T left{}, right{}, total{};
        EACH(k) load(a, i, k, left), load(b, k, j, right), total += left * right;
        c(i, j) = total;
      });
  const std::vector<T> three{2, 3, 1};
  TALLY("square:ranges", EACH(i) EACH(j) c(i, j) = *std::ranges::max_element(three));
}

int main(int count, char** words) {
  int p = 0, q = 0;
  MPI_Init(&count, &words);
  MPI_Comm_size(MPI_COMM_WORLD, &p);
  const int m = std::stoi(words[1]);
  multiply<int>(m);
  multiply<double>(m);
  std::vector<double> values;
  std::map<int, std::string> names;
  const std::array<int, 2> place{p, m};
  TALLY("none:random", std::mt19937 random(1); EACH(i) values.push_back(std::uniform_real_distribution()(random)));
  TALLY("none:containers", EACH(i) names[i] = std::to_string(values.size() * i));
  TALLY("none:grid", q = static_cast<int>(std::sqrt(p)), q = (place[0] + q) % place[1]);
  const auto start = std::chrono::steady_clock::now();
  TALLY("none:clock",
        values[0] = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() * 1e3);
  return MPI_Finalize();
}
