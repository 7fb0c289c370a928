#include "simulator/mpi/library/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <bit>
#include <cstring>

#include "simulator/mpi/library/world.hpp"

namespace simulator::mpi {
namespace {

[[noreturn]] void fail_on_file(std::string_view path, int problem) {
  const int code = problem == ENOENT   ? MPI_ERR_NO_SUCH_FILE
                   : problem == EEXIST ? MPI_ERR_FILE_EXISTS
                   : problem == EACCES ? MPI_ERR_ACCESS
                                       : MPI_ERR_IO;
  fail(code, "{}: {}", path, std::strerror(problem));
}

void check_mode(int mode) {
  const int access = mode & (MPI_MODE_RDONLY | MPI_MODE_WRONLY | MPI_MODE_RDWR);
  const int excluded = access == MPI_MODE_RDONLY ? MPI_MODE_CREATE | MPI_MODE_EXCL
                       : access == MPI_MODE_RDWR ? MPI_MODE_SEQUENTIAL
                                                 : 0;
  require(std::has_single_bit(static_cast<unsigned>(access)) && !(mode & excluded), MPI_ERR_AMODE,
          "the mode needs one of MPI_MODE_RDONLY, _WRONLY and _RDWR, and flags that suit it");
}

int open_flags(int mode) {
  const int access = mode & MPI_MODE_RDWR ? O_RDWR : mode & MPI_MODE_WRONLY ? O_WRONLY : O_RDONLY;
  return access | O_CLOEXEC | (mode & MPI_MODE_CREATE ? O_CREAT : 0) | (mode & MPI_MODE_EXCL ? O_EXCL : 0);
}

}  // namespace

Handles<MPI_File, File>& files() {
  static Handles<MPI_File, File> table("file", MPI_ERR_FILE);
  return table;
}

ErrorScope& scope_without_file() {
  static std::map<Rank, ErrorScope> scopes;
  return scopes.try_emplace(self().rank, ErrorScope{nullptr, error_handlers()[MPI_ERRORS_RETURN]}).first->second;
}

File& file(MPI_File handle) {
  self().error_scope = scope_without_file();
  File& found = *files()[handle];
  self().error_scope = found;
  return found;
}

File::Shared::~Shared() { ::close(descriptor); }

MPI_File File::open(MPI_Comm comm, const char* path, int mode) {
  const Communicator& parent = communicator(comm);
  self().error_scope = scope_without_file();
  check_mode(mode);
  world().log.used_files = true;
  const auto made = std::make_shared<File>();
  const auto meeting = meet(parent, std::make_shared<Shared>());
  Shared& shared = *(made->shared_ = meeting->from<std::shared_ptr<Shared>>(0));
  if (shared.descriptor < 0 && shared.problem == 0) {
    shared.descriptor = ::open(&at(path), open_flags(mode), 0666);
    shared.problem = shared.descriptor < 0 ? errno : 0;
    shared.path = path;
    if (shared.problem == 0 && mode & MPI_MODE_APPEND) shared.position = made->size();
  }
  if (shared.problem != 0) fail_on_file(path, shared.problem);
  made->comm = {{}, meeting->number, parent.group, parent.me};
  made->error_handler = scope_without_file().error_handler;
  made->mode = mode;
  made->own_position = shared.position;
  made->item = made->pattern = datatypes()[MPI_BYTE];
  meet(made->comm);  // before anybody moves the shared position
  const MPI_File handle = files().add(made);
  made->handle = handle;
  return handle;
}

void File::close() {
  meet(comm);
  if (mode & MPI_MODE_DELETE_ON_CLOSE && !shared_->path.empty()) remove(std::exchange(shared_->path, {}).c_str());
}

void File::remove(const char* path) {
  if (unlink(&at(path)) != 0) fail_on_file(path, errno);
}

void File::set_view(MPI_Offset start, MPI_Datatype new_item, MPI_Datatype new_pattern) {
  if (start < 0 || datatypes()[new_item]->map.size() == 0)
    fail(MPI_ERR_ARG, "the view starts before the file, or has empty items");
  item = datatypes()[new_item];
  pattern = datatypes()[new_pattern];
  view_start = start;
  run_starts_ = {0};
  for (const TypeMap::Run& run : pattern->map.runs()) run_starts_.push_back(run_starts_.back() + run.size);
  meet(comm);
  own_position = shared_->position = 0;
  meet(comm);
}

void File::resize(MPI_Offset bytes) {
  meet(comm);
  const int problem = ftruncate(shared_->descriptor, bytes) == 0 ? 0 : errno;
  meet(comm);
  if (problem != 0) fail_on_file(shared_->path, problem);
}

MPI_Offset File::size() const {
  struct stat facts {};
  fstat(shared_->descriptor, &facts);
  return facts.st_size;
}

std::pair<MPI_Offset, std::size_t> File::stretch_at(std::size_t byte) const {
  const TypeMap& map = pattern->map;
  if (map.size() == 0) fail(MPI_ERR_IO, "this rank's view of the file is empty");
  if (map.is_dense()) return {view_start + map.true_lower() + static_cast<MPI_Offset>(byte), SIZE_MAX};
  const std::size_t within = byte % map.size();
  const auto run = std::ranges::upper_bound(run_starts_, within) - run_starts_.begin() - 1;
  return {view_start + static_cast<MPI_Offset>(byte / map.size()) * map.extent() + map.runs()[run].offset +
              static_cast<MPI_Offset>(within - run_starts_[run]),
          run_starts_[run + 1] - within};
}

MPI_Offset File::byte_at(MPI_Offset position) const { return stretch_at(position * item_size()).first; }

MPI_Status File::move(Direction direction, MPI_Offset& position, const Buffer& buffer) const {
  if (position < 0) fail(MPI_ERR_ARG, "the offset is {}, and must not be negative", position);
  const bool reads = direction == Direction::read;
  const Data data = reads ? Data(buffer.size()) : buffer.pack().or_zeros();
  std::size_t moved = 0;
  while (moved < data.size()) {
    const auto [offset, room] = stretch_at(position * item_size() + moved);
    const std::size_t size = std::min(room, data.size() - moved);
    const ssize_t count = reads ? pread(shared_->descriptor, data.start() + moved, size, offset)
                                : pwrite(shared_->descriptor, data.start() + moved, size, offset);
    if (count < 0) fail_on_file(shared_->path, errno);
    if (count == 0) break;
    moved += count;
  }
  if (reads) buffer.fill(data.slice(0, moved));
  position += static_cast<MPI_Offset>(moved) / item_size();
  MPI_Status status = empty_status();
  set_bytes(status, moved);
  return status;
}

MPI_Status File::move_in_order(Direction direction, const Buffer& buffer) {
  const auto items = meet(comm, static_cast<MPI_Offset>(buffer.size()) / item_size());
  MPI_Offset position = shared_->position, end = position;
  for (int member = 0; member < comm.size(); end += items->from<MPI_Offset>(member++))
    if (member == comm.me) position = end;
  const MPI_Status status = move(direction, position, buffer);
  meet(comm);
  shared_->position = end;
  meet(comm);
  return status;
}

void File::seek(MPI_Offset& position, MPI_Offset offset, int whence) const {
  require(whence == MPI_SEEK_SET || whence == MPI_SEEK_CUR || whence == MPI_SEEK_END, MPI_ERR_ARG,
          "{} is not MPI_SEEK_SET, _CUR or _END", whence);
  if (whence == MPI_SEEK_CUR) offset += position;
  if (whence == MPI_SEEK_END) {
    MPI_Offset first = 0;
    for (MPI_Offset bytes = size(), last = bytes; first < last;) {
      const MPI_Offset middle = (first + last) / 2;
      byte_at(middle) < bytes ? first = middle + 1 : last = middle;
    }
    offset += first;
  }
  if (offset < 0) fail(MPI_ERR_ARG, "the position would be {}, before the start of the file", offset);
  position = offset;
}

}  // namespace simulator::mpi
