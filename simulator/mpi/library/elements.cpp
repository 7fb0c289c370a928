#include "simulator/mpi/library/elements.hpp"

#include <algorithm>
#include <complex>
#include <cstdint>
#include <functional>
#include <vector>

namespace simulator::mpi {
namespace {

template <class Value, class Index>
struct Located {
  Value value;
  Index index;
};

/// As it lies in a message.
template <class Value, class Index>
struct [[gnu::packed]] PackedLocated {
  Value value;
  Index index;
};

template <class T>
concept IsLocated = requires(T pair) { pair.index; };

template <class T>
bool combine_elements(Arithmetic op, const std::byte* left_bytes, std::byte* right_bytes, std::size_t count) {
  using enum Arithmetic;
  const auto each = [&](auto rule) {
    const auto* left = reinterpret_cast<const T*>(left_bytes);
    auto* right = reinterpret_cast<T*>(right_bytes);
    for (std::size_t at = 0; at < count; ++at) right[at] = static_cast<T>(rule(left[at], right[at]));
    return true;
  };
  if constexpr (IsLocated<T>) {
    if (op == maxloc)
      return each([](T a, T b) { return (a.value == b.value ? a.index < b.index : a.value > b.value) ? a : b; });
    if (op == minloc)
      return each([](T a, T b) { return (a.value == b.value ? a.index < b.index : a.value < b.value) ? a : b; });
  } else if constexpr (std::is_integral_v<T>) {
    // Unsigned arithmetic wraps round, as the sums of a real MPI do.
    if (op == sum) return each(std::plus<std::uint64_t>());
    if (op == prod) return each(std::multiplies<std::uint64_t>());
    if (op == band) return each(std::bit_and());
    if (op == bor) return each(std::bit_or());
    if (op == bxor) return each(std::bit_xor());
  } else {
    if (op == sum) return each(std::plus());
    if (op == prod) return each(std::multiplies());
  }
  if constexpr (std::is_arithmetic_v<T>) {
    if (op == max) return each([](T a, T b) { return a > b ? a : b; });
    if (op == min) return each([](T a, T b) { return a < b ? a : b; });
    if (op == land) return each(std::logical_and<bool>());
    if (op == lor) return each(std::logical_or<bool>());
    if (op == lxor) return each(std::not_equal_to<bool>());
  }
  return false;
}

template <class T>
constexpr Scalar scalar_of() {
  return std::is_integral_v<T> ? integer_scalar(sizeof(T), std::is_signed_v<T>) : floating_scalar(sizeof(T));
}

template <class T>
Element element_of(MPI_Datatype handle, std::string_view name) {
  if constexpr (IsLocated<T>) {
    using Packed = PackedLocated<decltype(T::value), decltype(T::index)>;
    return {handle,
            name,
            sizeof(Packed),
            sizeof(T),
            alignof(T),
            sizeof(T::value),
            offsetof(T, index),
            combine_elements<Packed>,
            scalar_of<decltype(T::value)>(),
            scalar_of<decltype(T::index)>(),
            sizeof(T::value)};
  } else {
    using Part = std::conditional_t<std::is_arithmetic_v<T>, T, decltype(std::real(T()))>;
    const Scalar scalar = handle == MPI_BYTE || handle == MPI_PACKED ? Scalar::anything : scalar_of<Part>();
    return {handle, name,   sizeof(T),   sizeof(T), alignof(T), sizeof(T), sizeof(T), combine_elements<T>,
            scalar, scalar, sizeof(Part)};
  }
}

}  // namespace

std::span<const Element> all_elements() {
#define ELEMENT(handle, ...) element_of<__VA_ARGS__>(handle, #handle)
  static const std::vector<Element> elements{
      ELEMENT(MPI_BYTE, std::uint8_t),
      ELEMENT(MPI_PACKED, std::uint8_t),
      ELEMENT(MPI_CHAR, char),
      ELEMENT(MPI_SIGNED_CHAR, signed char),
      ELEMENT(MPI_UNSIGNED_CHAR, unsigned char),
      ELEMENT(MPI_WCHAR, wchar_t),
      ELEMENT(MPI_SHORT, short),
      ELEMENT(MPI_UNSIGNED_SHORT, unsigned short),
      ELEMENT(MPI_INT, int),
      ELEMENT(MPI_UNSIGNED, unsigned),
      ELEMENT(MPI_LONG, long),
      ELEMENT(MPI_UNSIGNED_LONG, unsigned long),
      ELEMENT(MPI_LONG_LONG, std::int64_t),
      ELEMENT(MPI_UNSIGNED_LONG_LONG, std::uint64_t),
      ELEMENT(MPI_FLOAT, float),
      ELEMENT(MPI_DOUBLE, double),
      ELEMENT(MPI_LONG_DOUBLE, long double),
      ELEMENT(MPI_C_BOOL, bool),
      ELEMENT(MPI_CXX_BOOL, bool),
      ELEMENT(MPI_INT8_T, std::int8_t),
      ELEMENT(MPI_INT16_T, std::int16_t),
      ELEMENT(MPI_INT32_T, std::int32_t),
      ELEMENT(MPI_INT64_T, std::int64_t),
      ELEMENT(MPI_UINT8_T, std::uint8_t),
      ELEMENT(MPI_UINT16_T, std::uint16_t),
      ELEMENT(MPI_UINT32_T, std::uint32_t),
      ELEMENT(MPI_UINT64_T, std::uint64_t),
      ELEMENT(MPI_C_FLOAT_COMPLEX, std::complex<float>),
      ELEMENT(MPI_C_DOUBLE_COMPLEX, std::complex<double>),
      ELEMENT(MPI_C_LONG_DOUBLE_COMPLEX, std::complex<long double>),
      ELEMENT(MPI_AINT, MPI_Aint),
      ELEMENT(MPI_OFFSET, std::int64_t),
      ELEMENT(MPI_COUNT, std::int64_t),
      ELEMENT(MPI_FLOAT_INT, Located<float, int>),
      ELEMENT(MPI_DOUBLE_INT, Located<double, int>),
      ELEMENT(MPI_LONG_DOUBLE_INT, Located<long double, int>),
      ELEMENT(MPI_SHORT_INT, Located<short, int>),
      ELEMENT(MPI_2INT, Located<int, int>),
      ELEMENT(MPI_LONG_INT, Located<long, int>),
      ELEMENT(MPI_2FLOAT, Located<float, float>),
      ELEMENT(MPI_2DOUBLE, Located<double, double>),
      ELEMENT(MPI_2LONG, Located<long, long>),
      ELEMENT(MPI_REAL, float),
      ELEMENT(MPI_REAL4, float),
      ELEMENT(MPI_REAL8, double),
      ELEMENT(MPI_REAL16, long double),
      ELEMENT(MPI_COMPLEX8, std::complex<float>),
      ELEMENT(MPI_COMPLEX16, std::complex<double>),
      ELEMENT(MPI_COMPLEX32, std::complex<long double>),
      ELEMENT(MPI_INTEGER1, std::int8_t),
      ELEMENT(MPI_INTEGER2, std::int16_t),
      ELEMENT(MPI_INTEGER4, std::int32_t),
      ELEMENT(MPI_INTEGER8, std::int64_t),
  };
#undef ELEMENT
  return elements;
}

}  // namespace simulator::mpi
