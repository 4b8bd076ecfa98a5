#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include "domains/communicator.hpp"
#include "io/hdf5/hdf5.hpp"
#include "io/hdf5/write_options.hpp"

namespace slosh::hdf5 {

/// This rank's rows among those of all ranks.
struct Share {
  std::int64_t first = 0;
  std::int64_t count = 0;
  std::int64_t total = 0;

  /// Each rank's `count` rows follow those of the rank before. Collective.
  static Share in_rank_order(const Communicator& comm, std::int64_t count) {
    return {comm.sum_before(count), count, comm.sum(count)};
  }
  /// All rows are the root's.
  static Share on_root(const Communicator& comm, std::int64_t total) {
    return {0, comm.is_root() ? total : 0, total};
  }
};

/// A new file that all ranks write together; every method is collective. Groups come into being with their
/// first member. A lack of room or permission is met first, and throws a SharedError.
class ParallelFile {
 public:
  /// `bytes` is about how much data will follow.
  ParallelFile(std::filesystem::path path, Communicator comm, WriteOptions options, std::int64_t bytes);
  ParallelFile(const ParallelFile&) = delete;
  ParallelFile& operator=(const ParallelFile&) = delete;

  void write(const std::string& name, hid_t type, int components, const Share& share, const void* rows) const;
  void write(const std::string& name, const HostArray& array, const Share& share) const;

  void set_attribute(const std::string& object, const std::string& name, const std::string& text) const;
  void set_attribute(const std::string& object, const std::string& name,
                     std::span<const std::int64_t> values) const;

  /// Returns once every rank's data would survive a power cut.
  void flush() const;
  /// Not left to a destructor, where a rank that had failed alone would wait for the others for ever.
  void close() const;

 private:
  Handle create_dataset(const std::string& name, hid_t type, int components, std::int64_t rows) const;
  void check(std::int64_t status) const;

  std::filesystem::path path_;
  Communicator comm_;
  WriteOptions options_;
  hid_t file_ = H5I_INVALID_HID;
};

}  // namespace slosh::hdf5
