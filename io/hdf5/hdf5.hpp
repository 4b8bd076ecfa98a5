#pragma once

#include <hdf5.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "domains/host_array.hpp"

/// HDF5's C interface with ownership and exceptions. Private to `io`.
namespace slosh::hdf5 {

struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The innermost cause of the HDF5 call that has just failed.
Error last_error();

/// The result of an HDF5 call, unless that failed.
template <class Result>
Result checked(Result result) {
  if (result < 0) throw last_error();
  return result;
}

/// Owns an identifier of any kind.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(checked(id)) {}
  Handle(Handle&& other) noexcept : id_(other.release()) {}
  Handle& operator=(Handle&&) = delete;
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }
  hid_t release() { return std::exchange(id_, H5I_INVALID_HID); }

 private:
  hid_t id_;
};

/// Properties for opening a file. From here on HDF5 leaves it to us to report its errors.
Handle file_access();

hid_t native_type(Scalar scalar);

/// A space of `rows`, with a second dimension only if there are several `components`.
Handle row_space(std::int64_t rows, int components);
/// Selects `count` whole rows from `first` on.
void select_rows(hid_t space, std::int64_t first, std::int64_t count);

/// A file opened for reading by this process alone. Names are paths from the file's root.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  bool has(const std::string& name) const;
  std::vector<std::string> names_in(const std::string& group) const;
  std::int64_t rows(const std::string& name) const;
  RowType row_type(const std::string& name) const;

  /// Rows of a dataset, converted to `scalar` if that is given. The array takes the last part of `name`.
  HostArray read(const std::string& name, std::int64_t first, std::int64_t count,
                 std::optional<Scalar> scalar = {}) const;
  std::vector<double> numbers(const std::string& name) const;
  /// The first value of a dataset.
  std::int64_t integer(const std::string& name) const;
  /// A dataset of bytes.
  std::string text(const std::string& name) const;

 private:
  Handle dataset(const std::string& name) const;

  Handle file_;
};

}  // namespace slosh::hdf5
