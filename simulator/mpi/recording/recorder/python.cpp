// Follows a Python program: where it is, and how many of its own lines it runs.
#include "python.hpp"

#include <filesystem>
#include <unordered_map>

#include "../../counting/counters.hpp"

// Python's own functions, which are there only in a Python program.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
[[gnu::weak]] int Py_IsInitialized();
[[gnu::weak]] int PyGILState_Ensure();
[[gnu::weak]] void PyGILState_Release(int);
[[gnu::weak]] void* PyEval_GetFrame();
[[gnu::weak]] void PyEval_SetTrace(int (*)(void*, void*, int, void*), void*);
[[gnu::weak]] int PyFrame_GetLineNumber(void*);
[[gnu::weak]] void* PyFrame_GetCode(void*);
[[gnu::weak]] void* PyObject_GetAttrString(void*, const char*);
[[gnu::weak]] const char* PyUnicode_AsUTF8(void*);
[[gnu::weak]] void PyErr_Clear();
[[gnu::weak]] void Py_DecRef(void*);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace simulator::recording {
namespace {

/// Empty if its name cannot be read.
std::string file_of(void* code) {
  void* file = PyObject_GetAttrString(code, "co_filename");
  const char* const text = file ? PyUnicode_AsUTF8(file) : nullptr;
  if (!text) PyErr_Clear();
  std::string name = text ? std::filesystem::path(text).filename() : "";
  Py_DecRef(file);
  return name;
}

struct Line {
  /// Such as ` at line 7 of primes.py`.
  std::string where, place;
  double* slot = nullptr;
};

struct Function {
  bool is_users = false;
  std::unordered_map<int, Line> lines;
};

int (*is_users_code)(void* code) = nullptr;
const Line* last_line = nullptr;

int trace(void* /*context*/, void* frame, int event, void* /*argument*/) {
  constexpr int line_event = 2;
  if (event != line_event) return 0;
  static auto& functions = *new std::unordered_map<void*, Function>;
  void* code = PyFrame_GetCode(frame);
  const auto [known, is_new] = functions.try_emplace(code);
  // The first reference is kept, so that no other code gets this address.
  if (is_new)
    known->second.is_users = is_users_code(code) != 0;
  else
    Py_DecRef(code);
  if (!known->second.is_users) return 0;

  const int number = PyFrame_GetLineNumber(frame);
  Line& line = known->second.lines[number];
  if (!line.slot) {
    line.where = " at line " + std::to_string(number) + " of " + file_of(code);
    line.place = "pure Python" + line.where;
  }
  meshmul_note_steps(&line.slot, line.place.c_str(), counting::steps_in_an_operation);
  last_line = &line;
  return 0;
}

}  // namespace

bool is_python() { return Py_IsInitialized != nullptr; }
bool counts_python() { return is_users_code != nullptr; }

std::string site_in_python() {
  if (!Py_IsInitialized()) return "";
  std::string site;
  const int lock = PyGILState_Ensure();
  if (void* frame = PyEval_GetFrame()) {
    void* code = PyFrame_GetCode(frame);
    if (const std::string file = file_of(code); !file.empty())
      site = "site " + std::to_string(PyFrame_GetLineNumber(frame)) + " " + file;
    Py_DecRef(code);
  }
  PyGILState_Release(lock);
  return site;
}

extern "C" {

/// From here on, each line of the user's own code is an uncounted operation.
void meshmul_trace_python(int (*is_users)(void* code)) {
  is_users_code = is_users;
  PyEval_SetTrace(trace, nullptr);
}

/// Puts a routine's work down to the user's line that is running.
void meshmul_note_python_routine(const char* name, double operations) {
  if (last_line) meshmul_note_operations((name + last_line->where).c_str(), operations);
}
}

}  // namespace simulator::recording
