#include "experiments/lab/server.hpp"

#include <fmt/format.h>
#include <httplib.h>

#include <csignal>
#include <cstring>
#include <nlohmann/json.hpp>

#include "experiments/lab/access.hpp"
#include "experiments/lab/answer.hpp"
#include "experiments/lab/offers.hpp"
#include "experiments/lab/runner.hpp"
#include "experiments/report/page.hpp"
#include "experiments/system/folders.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

using httplib::Request;
using httplib::Response;

/// Each visitor who waits for an answer keeps a thread.
constexpr int lab_threads = 128;

void refuse(Response& response, int status, std::string_view reason) {
  response.status = status;
  response.set_content(error_line(reason), "application/json");
}

// All this is decided before the body is read. The library applies no limit to a body in chunks, or a compressed one.
bool is_refused(const Request& request, Response& response, const Access& access) {
  const std::string bearer = request.get_header_value("Authorization");
  const std::string token = bearer.starts_with("Bearer ") ? bearer.substr(7) : request.get_param_value("token");
  const bool has_length = request.has_header("Content-Length") && !request.has_header("Transfer-Encoding");
  if (const auto reason = access.refusal(request.get_header_value("Host"), request.get_header_value("Origin"), token))
    refuse(response, 403, *reason);
  else if (request.method != "GET" && request.method != "POST")
    refuse(response, 405, "the lab takes only GET and POST");
  else if (request.method == "POST" && !has_length)
    refuse(response, 411, "the request needs a Content-Length");
  else if (request.has_header("Content-Encoding") || request.is_multipart_form_data())
    refuse(response, 415, "send the settings as plain JSON");
  else
    return false;
  return true;
}

void add_guards(httplib::Server& server, const Access& access) {
  using Handling = httplib::Server::HandlerResponse;
  server.set_pre_routing_handler([&](const Request& request, Response& response) {
    return is_refused(request, response, access) ? Handling::Handled : Handling::Unhandled;
  });
  server.set_error_handler([](const Request&, Response& response) {
    if (!response.body.empty()) return;
    refuse(response, response.status,
           response.status == 413 ? fmt::format("the request is longer than the limit of {} bytes", most_request_bytes)
           : response.status == 404 ? "the lab has only GET /, GET /version, POST /run and POST /view"
                                    : "the request cannot be read");
  });
  server.set_default_headers({{"Content-Security-Policy", "frame-ancestors 'none'"},
                              {"Referrer-Policy", "same-origin"},
                              {"X-Content-Type-Options", "nosniff"},
                              {"Cache-Control", "no-store"}});
  server.set_payload_max_length(most_request_bytes);
  server.set_keep_alive_max_count(1);
}

// The library does not tell a handler its socket, by which alone it can see that the visitor has left.
int socket_of(const Request& request) {
  for (const auto& entry : list_folder("/proc/self/fd")) {
    const int descriptor = std::stoi(entry.filename());
    sockaddr_storage peer{};
    socklen_t size = sizeof peer;
    std::array<char, NI_MAXHOST> host{}, port{};
    if (auto* const address = reinterpret_cast<sockaddr*>(&peer);
        getpeername(descriptor, address, &size) == 0 &&
        getnameinfo(address, size, host.data(), host.size(), port.data(), port.size(),
                    NI_NUMERICHOST | NI_NUMERICSERV) == 0 &&
        request.remote_addr == host.data() && std::to_string(request.remote_port) == port.data())
      return descriptor;
  }
  throw platforms::RunFailure("the visitor has left");
}

// The library would spend seconds on compressing a body that it is handed whole.
void add_routes(httplib::Server& server, RequestRunner& runner, const std::string& page, const LabProgram& own) {
  server.Get("/", [&](const Request&, Response& response) {
    response.set_content_provider(
        page.size(), "text/html; charset=utf-8", [&](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
          const std::string_view part = std::string_view(page).substr(std::min(offset, page.size()), length);
          return !part.empty() && sink.write(part.data(), part.size());
        });
  });
  server.Get("/version", [&](const Request&, Response& response) {
    response.set_content(json_line(source_version(own)), "application/json");
  });
  server.Post("/run", [&](const Request& request, Response& response) {
    std::string answer;
    const int status =
        runner.run(wants_record, request.body, socket_of(request), [&](std::string_view lines) { answer = lines; });
    response.status = status == 0 ? 200 : status == request_refused ? 400 : 422;
    response.set_content(answer, "application/json");
  });
  server.Post("/view", [&](const Request& request, Response& response) {
    response.set_chunked_content_provider("application/x-ndjson", [&, body = request.body, socket = socket_of(request)](
                                                                      std::size_t, httplib::DataSink& sink) {
      runner.run(wants_view, body, socket, [&](std::string_view lines) { sink.write(lines.data(), lines.size()); });
      sink.done();
      return true;
    });
  });
}

int bind_lab(httplib::Server& server, const std::string& host, int port) {
  // The library's own options would let two servers share a port, and its queue holds five visitors.
  const auto listener = std::make_shared<int>(-1);
  server.set_socket_options([listener](int socket) {
    const int yes = 1;
    setsockopt(*listener = socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  errno = EADDRNOTAVAIL;
  const int bound = port == 0 ? server.bind_to_any_port(host) : server.bind_to_port(host, port) ? port : -1;
  if (bound < 0)
    throw platforms::InputError("cannot listen on {}, port {}: {}; choose another with --port or --host", host, port,
                                std::strerror(errno));
  listen(*listener, SOMAXCONN);
  return bound;
}

std::function<void()> stop_lab;

}  // namespace

void serve_lab(const LabOptions& options) {
  const auto& [seconds, bytes, jobs, confines_programs, own] = options.setup;
  if (own.is_given()) check_own_program(options.setup);
  const std::string limits = fmt::format("A request may take {} s and {}, and a sweep {} points.", seconds,
                                         platforms::format_bytes(bytes), most_lab_points);
  const Access access(options.host);
  RequestRunner runner(options.setup);
  Json data = runner.offers();
  data.update({{"kind", "lab"}, {"title", "meshmul lab"}, {"limits", limits}, {"has_sandbox", confines_programs}});
  if (own.is_given()) data["own"] = subject_for_page(own);
  const std::string page = page_with(std::move(data));

  httplib::Server server;
  server.new_task_queue = [] { return new httplib::ThreadPool(lab_threads); };
  server.set_tcp_nodelay(true);
  add_guards(server, access);
  add_routes(server, runner, page, own);
  const int port = bind_lab(server, access.host(), options.port);

  stop_lab = [&] {
    runner.stop();
    server.stop();
  };
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { stop_lab(); });
  for (const std::string& link : access.links(port)) fmt::print("The lab is at {}\n", link);
  if (own.is_given() && options.host) fmt::print("Whoever has the link can read the program's source and output.\n");
  fmt::print("{} {} run at a time. Ctrl-C ends the lab.\n", limits, jobs);
  std::fflush(stdout);
  server.listen_after_bind();
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
}

}  // namespace experiments
