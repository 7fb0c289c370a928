#pragma once

#include <cstddef>
#include <string_view>

// The layout of a C type is a text with a sent for each byte, such as `i---....d-------` for a struct of an int and a
// double. The compiler's plugin writes it, and the checks compare datatypes with it.
namespace simulator::mpi {

enum class Scalar : char {
  /// MPI_BYTE, an array of char, a union or a bit field.
  anything = '?',
  continued = '-',
  padding = '.',
  character = 'c',
  int16 = 's',
  int32 = 'i',
  int64 = 'l',
  uint16 = 'S',
  uint32 = 'I',
  uint64 = 'L',
  /// The compiler chooses its sign.
  enumeration = 'e',
  single_float = 'f',
  double_float = 'd',
  long_float = 'g',
  /// A field of a plain struct, which its receiver may well set again.
  pointer_field = 'p',
  /// The buffer itself, or a field of a class such as std::vector.
  pointer = 'P',
};

constexpr Scalar integer_scalar(std::size_t bytes, bool is_signed) {
  using enum Scalar;
  switch (bytes) {
    case 1: return character;
    case 2: return is_signed ? int16 : uint16;
    case 4: return is_signed ? int32 : uint32;
    case 8: return is_signed ? int64 : uint64;
    default: return anything;
  }
}

constexpr Scalar floating_scalar(std::size_t bytes) {
  return bytes == sizeof(float)         ? Scalar::single_float
         : bytes == sizeof(double)      ? Scalar::double_float
         : bytes == sizeof(long double) ? Scalar::long_float
                                        : Scalar::anything;
}

/// Such as `an int`.
constexpr std::string_view in_words(Scalar scalar) {
  using enum Scalar;
  switch (scalar) {
    case continued: return "the middle of a number";
    case padding: return "padding";
    case character: return "a char";
    case int16: return "a short";
    case int32: return "an int";
    case int64: return "a long";
    case uint16: return "an unsigned short";
    case uint32: return "an unsigned int";
    case uint64: return "an unsigned long";
    case enumeration: return "an enum";
    case single_float: return "a float";
    case double_float: return "a double";
    case long_float: return "a long double";
    case pointer_field:
    case pointer: return "a pointer";
    default: return "a byte";
  }
}

}  // namespace simulator::mpi
