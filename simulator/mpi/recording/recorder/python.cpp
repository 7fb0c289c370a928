// Follows a Python program: where it is, and how many of its own lines it runs.
#include "simulator/mpi/recording/recorder/journal.hpp"

#include <filesystem>
#include <unordered_map>
#include <unordered_set>

#include "simulator/mpi/counting/counters.hpp"

// Python's own functions, which are there only in a Python program.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
[[gnu::weak]] int Py_IsInitialized();
[[gnu::weak]] int PyGILState_Ensure();
[[gnu::weak]] void PyGILState_Release(int);
[[gnu::weak]] void* PyEval_GetFrame();
[[gnu::weak]] void PyEval_SetTrace(int (*)(void*, void*, int, void*), void*);
[[gnu::weak]] void PyEval_SetProfile(int (*)(void*, void*, int, void*), void*);
[[gnu::weak]] void* PyCFunction_GetFunction(void*);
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
std::string file_of(void* frame) {
  void* code = PyFrame_GetCode(frame);
  void* file = PyObject_GetAttrString(code, "co_filename");
  const char* const text = file ? PyUnicode_AsUTF8(file) : nullptr;
  if (!text) PyErr_Clear();
  std::string name = text ? std::filesystem::path(text).filename() : "";
  Py_DecRef(file);
  Py_DecRef(code);
  return name;
}

struct Line {
  /// Such as ` at line 7 of primes.py`.
  std::string where, place;
  double* slot = nullptr;
};

struct Function {
  bool is_users = false, is_watched = true;
  std::unordered_map<int, Line> lines;
};

/// Python's side, in sitecustomize.py. The last two say whether they want to see that callee again.
struct Hooks {
  int (*is_users_code)(void* code);
  int (*enter_function)(void* frame);
  int (*enter_builtin)(void* frame, void* builtin);
};

Hooks hooks{};
const Line* last_line = nullptr;

Function& function_of(void* frame) {
  static auto& functions = *new std::unordered_map<void*, Function>;
  void* code = PyFrame_GetCode(frame);
  const auto [known, is_new] = functions.try_emplace(code);
  // The first reference is kept, so that no other code gets this address.
  if (is_new)
    known->second.is_users = hooks.is_users_code(code) != 0;
  else
    Py_DecRef(code);
  return known->second;
}

// Most calls are of no interest, and would take many times as long if Python saw them all.
int profile(void* /*context*/, void* frame, int event, void* builtin) {
  constexpr int call_event = 0, builtin_event = 4;
  static auto& unwatched_builtins = *new std::unordered_set<void*>;
  if (event == call_event) {
    Function& function = function_of(frame);
    function.is_watched = function.is_watched && !function.is_users && hooks.enter_function(frame) != 0;
  } else if (event == builtin_event) {
    void* const body = PyCFunction_GetFunction(builtin);
    if (!unwatched_builtins.contains(body) && hooks.enter_builtin(frame, builtin) == 0) unwatched_builtins.insert(body);
  }
  return 0;
}

int trace(void* /*context*/, void* frame, int event, void* /*argument*/) {
  constexpr int line_event = 2;
  if (event != line_event) return 0;
  Function& function = function_of(frame);
  if (!function.is_users) return 0;

  const int number = PyFrame_GetLineNumber(frame);
  Line& line = function.lines[number];
  if (!line.slot) {
    line.where = " at line " + std::to_string(number) + " of " + file_of(frame);
    line.place = "pure Python" + line.where;
  }
  meshmul_note_steps(&line.slot, line.place.c_str(), counting::steps_in_an_operation);
  last_line = &line;
  return 0;
}

}  // namespace

bool is_python() { return Py_IsInitialized != nullptr; }
bool counts_python() { return hooks.is_users_code != nullptr; }

std::string site_in_python() {
  if (!Py_IsInitialized()) return "";
  std::string site;
  const int lock = PyGILState_Ensure();
  void* frame = PyEval_GetFrame();
  if (const std::string file = frame ? file_of(frame) : ""; !file.empty())
    site = "site " + std::to_string(PyFrame_GetLineNumber(frame)) + " " + file;
  PyGILState_Release(lock);
  return site;
}

extern "C" {

/// From here on, each line of the user's own code is an uncounted operation.
void meshmul_trace_python(int (*is_users_code)(void*), int (*enter_function)(void*),
                          int (*enter_builtin)(void*, void*)) {
  hooks = {is_users_code, enter_function, enter_builtin};
  PyEval_SetProfile(profile, nullptr);
  PyEval_SetTrace(trace, nullptr);
}

/// Charges a routine's work to the user's line that is running.
void meshmul_note_python_routine(const char* name, double operations) {
  if (last_line) meshmul_note_operations((name + last_line->where).c_str(), operations);
}
}

}  // namespace simulator::recording
