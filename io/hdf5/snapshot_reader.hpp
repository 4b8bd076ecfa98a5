#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "domains/host_array.hpp"

namespace slosh {
namespace hdf5 {
class InputFile;
}

/// Reads any part of a snapshot, in this process alone and without MPI. A file that is no snapshot, or lacks
/// what is asked for, gives an InputError.
class SnapshotReader {
 public:
  /// Whether the file's contents are HDF5, and so no text table.
  static bool recognizes(const std::filesystem::path& path);

  explicit SnapshotReader(std::filesystem::path path);

  std::int64_t rows() const { return rows_; }
  double time() const;  ///< s
  /// An array of the snapshot as a whole; empty if it has none of that name.
  std::vector<double> numbers(const std::string& name) const;

  /// "position", then the point data: "id", "velocity" and so on.
  std::vector<std::string> names() const;
  bool has(const std::string& name) const;

  /// `count` rows from `first` on, as they are stored.
  HostArray read(const std::string& name, std::int64_t first, std::int64_t count) const;
  /// The same, converted to `type`, whose components the stored rows must have.
  HostArray read(const std::string& name, std::int64_t first, std::int64_t count, RowType type) const;

  /// As in `read_as<Vec3d>("velocity", 0, 100)`.
  template <class T>
  std::vector<T> read_as(const std::string& name, std::int64_t first, std::int64_t count) const {
    const HostArray array = read(name, first, count, row_type_of(T{}));
    return {array.as<T>().begin(), array.as<T>().end()};
  }

 private:
  std::string dataset(const std::string& name) const;

  std::filesystem::path path_;
  std::shared_ptr<const hdf5::InputFile> file_;
  std::int64_t rows_ = 0;
};

}  // namespace slosh
