// Starting and ending, clocks, marks, errors and hints.
#include <cmath>

#include "simulator/mpi/calls/entry.hpp"
#include "simulator/mpi/programs/shared_process.hpp"

namespace simulator::mpi {
namespace {

void initialize(int thread_support) {
  Process& process = self();
  if (process.stage != Process::Stage::before_init) fail(MPI_ERR_OTHER, "MPI_Init has already been called");
  meet(process.world_communicator);
  process.stage = Process::Stage::initialized;
  process.thread_support = thread_support;
}

void finalize() {
  communicator(MESHMUL_COMM_SELF).attributes.erase_all(MESHMUL_COMM_SELF);
  for (const auto& [request, start] : self().freed_receives)
    if (!request->is_done && checks_buffers())
      report(mistake::unfinished, start, "its request is freed, and the message has not arrived by MPI_Finalize");
  self().stage = Process::Stage::finalized;
}

struct AddedError {
  int error_class;
  std::string text;
};

/// The codes beyond MPI_ERR_LASTCODE.
std::map<int, AddedError> added_errors;

int known_error(int code) {
  require((code >= 0 && code <= MPI_ERR_LASTCODE) || added_errors.contains(code), MPI_ERR_ARG, "{} is no error code",
          code);
  return code;
}

int add_error(std::optional<int> error_class) {
  const int code = MPI_ERR_LASTCODE + 1 + static_cast<int>(added_errors.size());
  added_errors[code] = {error_class.value_or(code)};
  return code;
}

Info::iterator find_hint(Info& info, const char* key) {
  return std::ranges::find(info, std::string_view(&at(key)), &Info::value_type::first);
}

void declare_flops(const void* return_address, double flops) {
  const CallGuard guard("meshmul_flops", return_address);
  world().log.declared_flops = true;
  if (std::isnan(flops) || flops < 0 || flops > 1e30)
    world().stop(ProgramLog::Ending::error, fmt::format("it declares {} flops", flops));
  if (world().program.compute != Compute::declared) return;
  if (!world().is_main_thread()) world().refuse("meshmul_flops from a second thread");
  if (guard.is_outermost()) self().compute(flops);
}

}  // namespace

Handles<MPI_Info, Info>& infos() {
  static auto table = [] {
    Handles<MPI_Info, Info> made("info", MPI_ERR_INFO);
    made.predefine(MESHMUL_INFO_ENV, std::make_shared<Info>());
    return made;
  }();
  return table;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter)
ENTRY(MPI_Init, (int*, char***), initialize(MPI_THREAD_SINGLE));
ENTRY(MPI_Init_thread, (int*, char***, int required, int* provided), {
  initialize(std::min(required, MPI_THREAD_FUNNELED));
  if (provided) *provided = self().thread_support;
});
ENTRY(MPI_Finalize, (), finalize());
ENTRY(MPI_Initialized, (int* flag), at(flag) = self().stage != Process::Stage::before_init);
ENTRY(MPI_Finalized, (int* flag), at(flag) = self().stage == Process::Stage::finalized);
ENTRY(MPI_Query_thread, (int* provided), at(provided) = self().thread_support);
ENTRY(MPI_Is_thread_main, (int* flag), at(flag) = world().is_main_thread());
ENTRY(MPI_Abort, (MPI_Comm, int code), world().stop(ProgramLog::Ending::aborted, "", code));
ENTRY(MPI_Get_version, (int* version, int* subversion), at(version) = MPI_VERSION, at(subversion) = MPI_SUBVERSION);
ENTRY(MPI_Get_library_version, (char* text, int* length),
      give_text("meshmul", text, MPI_MAX_LIBRARY_VERSION_STRING, length));
ENTRY(MPI_Get_processor_name, (char* name, int* length),
      give_text(world().program.nodes[self().rank], name, MPI_MAX_PROCESSOR_NAME, length));

PLAIN_ENTRY(double, MPI_Wtick, (), return 1e-9);
PLAIN_ENTRY(double, MPI_Wtime, (), return read_clock("MPI_Wtime", __builtin_return_address(0), Mark::Kind::timer));
// Higher levels ask a profiler to flush its buffers.
ENTRY(MPI_Pcontrol, (const int level, ...), {
  if (level <= 1) self().mark(level == 1 ? Mark::Kind::region_on : Mark::Kind::region_off);
});

ENTRY(MPI_Error_class, (int code, int* error_class),
      at(error_class) = added_errors.contains(known_error(code)) ? added_errors[code].error_class : code);
ENTRY(MPI_Error_string, (int code, char* text, int* length),
      give_text(added_errors.contains(known_error(code)) ? added_errors[code].text : error_name(code), text,
                MPI_MAX_ERROR_STRING, length));
ENTRY(MPI_Add_error_class, (int* error_class), at(error_class) = add_error(std::nullopt));
ENTRY(MPI_Add_error_code, (int error_class, int* code), at(code) = add_error(known_error(error_class)));
ENTRY(MPI_Add_error_string, (int code, char* text), {
  if (!added_errors.contains(code)) fail(MPI_ERR_ARG, "the error code {} is not one that the program added", code);
  added_errors[code].text = &at(text);
});
ENTRY(MPI_Errhandler_free, (MPI_Errhandler * handler), error_handlers().free(at(handler)));
FORTRAN_HANDLES(MPI_Errhandler, MPI_Errhandler, error_handlers());

ENTRY(MPI_Info_create, (MPI_Info * info), at(info) = handle_of(Info()));
ENTRY(MPI_Info_dup, (MPI_Info info, MPI_Info* copy), at(copy) = handle_of(*infos()[info]));
ENTRY(MPI_Info_free, (MPI_Info * info), infos().free(at(info)));
ENTRY(MPI_Info_set, (MPI_Info handle, const char* key, const char* value), {
  Info& info = *infos()[handle];
  constexpr std::size_t longest_value = 256;  // Open MPI's, which is more than the header says
  const auto is_within = [](std::string_view text, std::size_t most) { return !text.empty() && text.size() <= most; };
  require(is_within(&at(key), MPI_MAX_INFO_KEY) && is_within(&at(value), longest_value), MPI_ERR_INFO_KEY,
          "the key or the value is empty or too long");
  const auto known = find_hint(info, key);
  (known == info.end() ? info.emplace_back(key, "") : *known).second = &at(value);
});
ENTRY(MPI_Info_get, (MPI_Info handle, const char* key, int room, char* value, int* found), {
  Info& info = *infos()[handle];
  const auto known = find_hint(info, key);
  non_negative(room, "the length");
  at(found) = known != info.end();
  if (*found) give_text(known->second, value, room + 1);
});
ENTRY(MPI_Info_get_valuelen, (MPI_Info handle, const char* key, int* length, int* found), {
  Info& info = *infos()[handle];
  const auto known = find_hint(info, key);
  at(found) = known != info.end();
  if (*found) at(length) = static_cast<int>(known->second.size());
});
ENTRY(MPI_Info_delete, (MPI_Info handle, const char* key), {
  Info& info = *infos()[handle];
  if (find_hint(info, key) == info.end()) fail(MPI_ERR_INFO_NOKEY, "the info has no key {}", key);
  info.erase(find_hint(info, key));
});
ENTRY(MPI_Info_get_nkeys, (MPI_Info info, int* count), at(count) = static_cast<int>(infos()[info]->size()));
ENTRY(MPI_Info_get_nthkey, (MPI_Info handle, int index, char* key), {
  const Info& info = *infos()[handle];
  if (index < 0 || index >= std::ssize(info))
    fail(MPI_ERR_ARG, "the info has {} keys, and none at {}", info.size(), index);
  give_text(info[index].first, key, MPI_MAX_INFO_KEY);
});
FORTRAN_HANDLES(MPI_Info, MPI_Info, infos());

// Their arguments differ between versions of SimGrid and are not needed, so they are defined by their symbols alone.
#define REFUSE(name)                                                          \
  extern "C" int refuse_##name() asm("P" #name);                              \
  int refuse_##name() { return GUARDED(#name, world().refuse("this call")); } \
  extern "C" [[gnu::alias("P" #name)]] int refuse_also_##name() asm(#name);
MESHMUL_REFUSED_CALLS(REFUSE)
#undef REFUSE

extern "C" {

// What SMPI's header and meshmul.h call.
MPI_Comm smpi_process_comm_self() { return MESHMUL_COMM_SELF; }
MPI_Info smpi_process_info_env() { return MESHMUL_INFO_ENV; }
// It stands for assert in a program from smpicc. SimGrid's own may do nothing.
void check_assertion(int holds) asm("MC_assert");
void check_assertion(int holds) {
  if (holds) return;
  const CallGuard guard("assert", __builtin_return_address(0));
  world().stop(ProgramLog::Ending::error, "the assertion is false");
}
void smpi_execute_flops(double flops) { declare_flops(__builtin_return_address(0), flops); }
void smpi_execute_flops_benched(double flops) { declare_flops(__builtin_return_address(0), flops); }
void smpi_execute(double seconds) {
  const CallGuard guard("smpi_execute", __builtin_return_address(0));
  if (guard.is_outermost() && seconds > 0) self().compute_for_host_seconds(seconds);
}
[[gnu::alias("smpi_execute")]] void smpi_execute_benched(double seconds);
void smpi_bench_begin() {}
void smpi_bench_end() {}
// Every turn of a sampled loop is run.
int smpi_sample_cond(int, const char*, const char*, int, double, int) { return 1; }
void smpi_sample_iter(int, const char*, const char*) {}
int smpi_sample_exit(int, const char*, const char*, int) { return 0; }
void ignore_call_location() asm("smpi_trace_set_call_location");
void ignore_call_location() {}

void meshmul_record_phase(const char* name) {
  const CallGuard guard("meshmul_phase", __builtin_return_address(0));
  if (!guard.is_outermost() || !name) return;
  self().phase = world().phase_named(name);
  self().mark(Mark::Kind::phase);
}

// For the replay of a recording, which knows the lines and times of the program that it stands for.
int meshmul_rank() { return self().rank; }
void meshmul_call_site(const char* file, int line) {
  self().named_line = std::make_unique<std::pair<std::string, int>>(file ? file : "", line);
}
void meshmul_host_seconds(double seconds) {
  self().gives_own_host_time = true;
  const CallGuard guard("computation", __builtin_return_address(0));
  if (world().program.compute == Compute::timed && seconds > 0) self().compute_for_host_seconds(seconds);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter)

}  // namespace simulator::mpi
