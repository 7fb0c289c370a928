#include "experiments/programs/expected_output.hpp"

#include "tests/support/testing.hpp"

namespace {

std::string fault_in_output(std::string_view expected, std::string_view output, bool is_strict = false) {
  return experiments::first_difference(expected, output, {is_strict ? std::nullopt : std::optional(1e-6), is_strict},
                                       "answer.txt");
}

}  // namespace

TEST_CASE("expected lines come in order, among others, with decimals that are near") {
  const auto fault = [](const std::string& output) {
    return fault_in_output("C[0] = 12.5\r\n\r\n1000000.0 0.0 -3\r\n", output);
  };
  CHECK(fault("took 0.3 s\nC[0]=1.25e1\nrank 2 done\n  1000000.9\t1e-7 -3.0").empty());
  CHECK(fault("C[0] = 12.6\n1000000 0 -3\n") ==
        "line 1 of answer.txt is 'C[0] = 12.5', and the program prints 'C[0] = 12.6'");
  CHECK(fault("1000000 0 -3\nC[0] = 12.5\n").ends_with("prints '1000000 0 -3'"));
  CHECK(fault("\nC(0) = 12.5\n").ends_with("prints no such line, but 'C(0) = 12.5'"));
  for (const char* last : {"1000002 0 -3", "1000000 0.01 -3", "1000000 0 3", "1000000 nan -3", "1000000 0 -3 4", ""})
    CHECK(fault(std::string("C[0] = 12.5\n") + last).starts_with("line 3"));
}

TEST_CASE("whole numbers must be equal, also past the digits of a double") {
  CHECK(fault_in_output("5761455", "5761455.000").empty());
  CHECK_FALSE(fault_in_output("5761455", "5761459").empty());
  CHECK_FALSE(fault_in_output("9007199254740993", "9007199254740992").empty());
  CHECK(fault_in_output("There are 7.", "There are 7").empty());
}

TEST_CASE("an extra line with the form of an expected one fails, and a timing line does not") {
  for (const char* output : {"2\n3\n6\n", "3\n4\n6\n", "3\n6\n7\n", "3\n3\n6\n", "2.0\n3\n6\n"})
    CHECK_FALSE(fault_in_output("3\n6\n", output).empty());
  for (const char* output : {"3\n6\n0.0123\n", "0.000000\n3\n6\n", "3\ntook 12 ms\n6\n"})
    CHECK(fault_in_output("3\n6\n", output).empty());
  CHECK_FALSE(fault_in_output("pi = 3.14\n", "pi = 3.13\npi = 3.14\n").empty());
}

TEST_CASE("rows of whole numbers have one form, and so have lines with the same words") {
  CHECK_FALSE(fault_in_output("2 3 5 7\n", "2 3 5 7\n9\n").empty());
  CHECK_FALSE(fault_in_output("x = 2\n", "x = 0.5\nx = 2\n").empty());
  CHECK_FALSE(fault_in_output("x = 1.5\n", "x = nan\nx = 1.5\n").empty());
  CHECK(fault_in_output("info: inf nan\n", "info: inf -nan\n").empty());
}

TEST_CASE("a second verdict that differs in one word fails") {
  for (const auto& [expected, extra] : {std::pair{"91 is not prime\n", "91 is prime\n"},
                                        {"91: prime\n", "91: composite\n"},
                                        {"The list is sorted.\n", "The list is NOT sorted!\n"},
                                        {"yes\n", "no\n"}}) {
    CHECK_FALSE(fault_in_output(expected, std::string(expected) + extra).empty());
    CHECK_FALSE(fault_in_output(expected, std::string(extra) + expected).empty());
  }
  for (const auto& [expected, extra] : {std::pair{"sum = 42\n", "serial sum = 42\n"},
                                        {"91 is not prime\n", "4 is p\n"},
                                        {"0 errors\n", "0 ms\n"},
                                        {"yes\n", "Timings:\n-----\ntook 0.1 s\n"}})
    CHECK(fault_in_output(expected, std::string(expected) + extra).empty());
}

TEST_CASE("blanks and empty lines count where they draw a picture") {
  constexpr std::string_view glider = "step 4\n #\n  #\n###\n";
  CHECK(fault_in_output(glider, "p is 2\nstep  4\n #  \n  #  \n###\n\ntook 1 s\n").empty());
  for (const char* output : {"step 4\n #\n#\n###\n", "step 4\n\n #\n  #\n###\n", "step 4\n #\n  #\n###\n\n##\n"})
    CHECK_FALSE(fault_in_output(glider, output).empty());
  CHECK_FALSE(fault_in_output("\n  ###\n", "  ###\n").empty());
  CHECK(fault_in_output(". # .\n\n  ---\n", ".#.\n---\n").empty());
}

TEST_CASE("a bare timing is told from a decimal answer by the run's time, or by its place") {
  const auto fault = [](std::string_view expected, std::string_view output) {
    return experiments::first_difference(expected, output, {.tolerance = 1e-6, .longest_timing = 0.01}, "answer.txt");
  };
  CHECK(fault("3.14\n", "3.14\n0.0031\n").empty());
  CHECK_FALSE(fault("3.14\n", "3.14\n3.1\n").empty());
  CHECK(fault("3.14\n{any}\n", "3.14\n3.1\n").empty());
  CHECK(fault("{any}\n3.14\n", "3.14\n").empty());
  CHECK_FALSE(fault("3.14\n{any}\n", "3.14\n3.1\n3.2\n").empty());
}

TEST_CASE("checksums and bits are no quantities") {
  CHECK_FALSE(fault_in_output("hash ab1234567e1f", "hash ab1234568e1f").empty());
  CHECK_FALSE(fault_in_output("0011", "11").empty());
  CHECK(fault_in_output("1.5e3ms", "1500 ms").empty());
}

TEST_CASE("lines may end in LF, CR or both") {
  for (const char* text : {"3\n6\n", "3\r6\r", "3\r\n6"}) {
    CHECK(fault_in_output(text, "3\n6\n", true).empty());
    CHECK(fault_in_output("3\n6\n", text, true).empty());
    CHECK_FALSE(fault_in_output(text, "3 6\n").empty());
  }
}

TEST_CASE("strict allows no other lines, blanks or digits") {
  CHECK(fault_in_output("x = 1.50\n", "x = 1.50  \n\n", true).empty());
  for (const char* output : {"x = 1.5\n", "x=1.50\n", "x = 1.50\ntook 1 s\n", "\nx = 1.50\n"})
    CHECK_FALSE(fault_in_output("x = 1.50\n", output, true).empty());
}

TEST_CASE("{any} stands for any number") {
  constexpr std::string_view expected = "25 primes in {any} s\ntook {any} s\n";
  CHECK(fault_in_output(expected, "25 primes in 0.5 s\n").empty());
  CHECK_FALSE(fault_in_output(expected, "26 primes in 0.5 s\n").empty());
  CHECK_FALSE(fault_in_output(expected, "{any} primes in 0.5 s\n").empty());
  CHECK_FALSE(experiments::asks_something(" \ntook {any} s\n"));
}

TEST_CASE("two runs agree on all but their clocks") {
  using experiments::what_both_print;
  CHECK(what_both_print("25 primes in 0.1 s\n3 ms\nok\n", "25 primes in 7.5 s\n2 s\nok\n", 1e-9) ==
        "25 primes in {any} s\nok\n");
  CHECK_FALSE(what_both_print("rank 0: 5\nrank 1: 7\n", "rank 1: 7\nrank 0: 5\n", 1e-9));
  CHECK_FALSE(what_both_print("a\n", "a\nb\n", 1e-9));
}
