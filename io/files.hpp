#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace slosh {

/// An open file of this process. Failures throw a std::system_error that names it.
class File {
 public:
  /// `flags` are those of open(2).
  File(std::filesystem::path path, int flags);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  void write(std::string_view bytes) const;
  void truncate(std::int64_t bytes) const;
  /// Makes sure that the disk has room for `bytes`, and sets it aside where the file system can.
  void reserve(std::int64_t bytes) const;
  /// Returns once the contents would survive a power cut.
  void flush() const;

  enum class Lock { taken, held_by_another, unsupported };
  /// A lock lasts until the file is closed or the process ends, however it ends.
  Lock try_lock() const;

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  int descriptor_;
};

/// Where a file is written before it takes its name, so that no reader ever meets half of it.
std::filesystem::path partial_path(const std::filesystem::path& path);

/// Writes a whole file in one indivisible step.
void replace_file(const std::filesystem::path& path, std::string_view bytes);

/// Copies a file in one indivisible step, which has reached the disk on return.
void copy_whole_file(const std::filesystem::path& from, const std::filesystem::path& to);

/// `File::flush` for a closed file, or for the names in a folder.
void flush_to_disk(const std::filesystem::path& path);

/// The CRC-32 of a file's contents.
std::uint32_t file_checksum(const std::filesystem::path& path);

/// Whether a text file, up to the end of one of its lines, has this CRC-32.
bool starts_with_checksum(const std::filesystem::path& path, std::uint32_t checksum);

/// Far quicker than reading the lines, so that a table past its limit is refused at once.
bool has_more_lines_than(const std::filesystem::path& path, std::int64_t most);

}  // namespace slosh
