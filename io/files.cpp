#include "io/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <vector>

namespace slosh {
namespace {

/// Hands `take` a file's contents a block at a time, for as long as it returns true.
template <class Take>
void read_blocks(const std::filesystem::path& path, const Take& take) {
  std::ifstream file(path, std::ios::binary);
  std::vector<char> block(1 << 16);
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    if (!take(std::string_view(block.data(), file.gcount()))) return;
  }
}

/// Has `write` fill the partial file, and then gives that its name.
template <class Write>
void write_aside(const std::filesystem::path& path, const Write& write) {
  const std::filesystem::path partial = partial_path(path);
  try {
    write(File(partial, O_WRONLY | O_CREAT | O_TRUNC));
  } catch (const std::system_error&) {
    unlink(partial.c_str());
    throw;
  }
  std::filesystem::rename(partial, path);
}

}  // namespace

File::File(std::filesystem::path path, int flags)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail();
}

File::~File() { close(descriptor_); }

void File::fail() const {
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), "cannot write " + path_.string());
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes.remove_prefix(written);
  }
}

void File::truncate(std::int64_t bytes) const {
  if (ftruncate(descriptor_, bytes) != 0) fail();
}

void File::reserve(std::int64_t bytes) const {
  while (fallocate(descriptor_, FALLOC_FL_KEEP_SIZE, 0, bytes) != 0) {
    if (errno == EINTR) continue;
    if (errno != EOPNOTSUPP && errno != ENOSYS) fail();
    if (std::filesystem::space(path_).available >= static_cast<std::uintmax_t>(bytes)) return;
    errno = ENOSPC;
    fail();
  }
}

void File::flush() const {
  if (fsync(descriptor_) != 0 && errno != EINVAL) fail();  // some file systems cannot flush a folder
}

File::Lock File::try_lock() const {
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return Lock::taken;
  return errno == EWOULDBLOCK ? Lock::held_by_another : Lock::unsupported;
}

std::filesystem::path partial_path(const std::filesystem::path& path) { return path.string() + ".partial"; }

void replace_file(const std::filesystem::path& path, std::string_view bytes) {
  write_aside(path, [&](const File& file) { file.write(bytes); });
}

void copy_whole_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  write_aside(to, [&](const File& file) {
    read_blocks(from, [&](std::string_view block) {
      file.write(block);
      return true;
    });
    file.flush();
  });
}

void flush_to_disk(const std::filesystem::path& path) { File(path, O_RDONLY).flush(); }

std::uint32_t file_checksum(const std::filesystem::path& path) {
  uLong checksum = 0;
  read_blocks(path, [&](std::string_view block) {
    checksum = crc32_z(checksum, reinterpret_cast<const Bytef*>(block.data()), block.size());
    return true;
  });
  return static_cast<std::uint32_t>(checksum);
}

bool starts_with_checksum(const std::filesystem::path& path, std::uint32_t checksum) {
  std::ifstream file(path, std::ios::binary);
  uLong so_far = 0;
  for (std::string line; so_far != checksum && std::getline(file, line);) {
    line += '\n';
    so_far = crc32_z(so_far, reinterpret_cast<const Bytef*>(line.data()), line.size());
  }
  return so_far == checksum;
}

bool has_more_lines_than(const std::filesystem::path& path, std::int64_t most) {
  std::int64_t feeds = 0;
  std::int64_t returns = 0;
  const auto within = [&] { return std::max(feeds, returns) <= most; };
  read_blocks(path, [&](std::string_view block) {
    feeds += std::ranges::count(block, '\n');
    returns += std::ranges::count(block, '\r');
    return within();
  });
  return !within();
}

}  // namespace slosh
