#include "simulator/mpi/calls/entry.hpp"

namespace simulator::mpi {

CallGuard::CallGuard(std::string_view call, const void* return_address)
    : is_outermost_(world().is_main_thread() && world().depth == 0) {
  if (!is_outermost_) return;
  world().depth = 1;
  self().enter(call, return_address);
}

CallGuard::~CallGuard() {
  if (!is_outermost_) return;
  self().leave();
  world().depth = 0;
}

std::string_view error_name(int code) {
#define NAME_OF(error) #error,
  static const std::vector<std::string_view> names{FOREACH_ERROR(NAME_OF)};
#undef NAME_OF
  return code >= 0 && code < std::ssize(names) ? names[code] : "an error of the program's own";
}

int handle_error(const Error& error, ErrorScope scope) {
  int code = error.code;
  if (scope.error_handler->is_fatal)
    world().stop(ProgramLog::Ending::error, fmt::format("{} ({})", error.text, error_name(code)), code);
  if (scope.error_handler->function) scope.error_handler->function(&scope.handle, &code);
  return error.code;
}

int guarded(std::string_view call, const void* return_address, const void* stack_pointer, CallBody body) {
  constexpr std::array<std::string_view, 6> for_any_thread{"MPI_Comm_rank",          "MPI_Comm_size",
                                                           "MPI_Get_processor_name", "MPI_Query_thread",
                                                           "MPI_Is_thread_main",     "MPI_Initialized"};
  if (!world().is_main_thread() && std::ranges::count(for_any_thread, call) == 0)
    world().refuse(fmt::format("{} from a second thread", call));
  const CallGuard guard(call, return_address);
  if (guard.is_outermost()) self().check_stack(address_of(stack_pointer));
  Error error;
  try {
    body();
  } catch (Error& caught) {
    error = std::move(caught);
  } catch (const std::bad_alloc&) {
    error = {MPI_ERR_NO_MEM, "this computer is out of memory"};
  }
  if (world().is_main_thread()) {
    self().buffers.end_call();
    self().variables.buffers.clear();
  }
  return error.text.empty() ? MPI_SUCCESS : handle_error(error, self().error_scope);
}

MPI_Errhandler handle_of(const std::shared_ptr<const ErrorHandler>& handler) {
  if (handler->function) return error_handlers().add(handler);
  return handler->is_fatal ? MPI_ERRORS_ARE_FATAL : MPI_ERRORS_RETURN;
}

double read_clock(std::string_view call, const void* return_address, std::optional<Mark::Kind> mark) {
  const CallGuard guard(call, return_address);
  if (!guard.is_outermost()) return world().run.now();
  self().allow_for_spinning();
  if (mark) self().mark(*mark);
  if (mark && world().program.trial_output)
    return world().program.clock_step * static_cast<double>(++self().clock_readings);
  return self().now().time;
}

void give_text(std::string_view text, char* out, std::size_t room, int* length) {
  const std::size_t size = text.copy(&at(out), room - 1);
  out[size] = '\0';
  if (length) *length = static_cast<int>(size);
}

}  // namespace simulator::mpi
