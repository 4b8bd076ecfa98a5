#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "domains/device/device.hpp"
#include "domains/host_array.hpp"

namespace slosh {

/// A row's tag is its particle's id, with a flag on top if this rank does not own that particle.
inline constexpr std::int64_t ghost_flag = std::int64_t{1}
                                           << 61;  ///< a copy of a particle near this rank's box
inline constexpr std::int64_t gone_flag = std::int64_t{1} << 62;  ///< the next reordering drops the row

SLOSH_FN bool is_owned(std::int64_t tag) { return tag < ghost_flag; }
SLOSH_FN bool is_gone(std::int64_t tag) { return tag >= gone_flag; }
SLOSH_FN std::int64_t id_of(std::int64_t tag) { return tag & (ghost_flag - 1); }

/// A handle on one column of a FieldSet.
template <class T>
struct Field {
  int index = -1;
  bool persistent = false;
};

/// The persistent columns of some rows, as kernels see them.
struct Rows {
  static constexpr int most_columns = 10;
  int columns = 0;
  int bytes[most_columns] = {};
  int stride[most_columns] = {};
  std::byte* start[most_columns] = {};

  SLOSH_FN std::byte* at(int column, int row) const {
    return start[column] + static_cast<std::ptrdiff_t>(row) * stride[column];
  }
  SLOSH_FN std::int64_t& tag(int row) const { return *reinterpret_cast<std::int64_t*>(at(0, row)); }
  SLOSH_FN Vec3d& position(int row) const { return *reinterpret_cast<Vec3d*>(at(1, row)); }

  SLOSH_FN void copy(int row, const Rows& to, int to_row) const {
    copy_as<std::int64_t>(0, row, to, to_row);
    copy_as<Vec3d>(1, row, to, to_row);
    for (int column = 2; column < most_columns; ++column) {  // a fixed bound, so that a GPU unrolls it
      if (column >= columns) break;
      if (bytes[column] == 4) copy_as<float>(column, row, to, to_row);
      if (bytes[column] == 8) copy_as<std::int64_t>(column, row, to, to_row);
      if (bytes[column] == 12) copy_as<Vec3f>(column, row, to, to_row);
      if (bytes[column] == 24) copy_as<Vec3d>(column, row, to, to_row);
    }
  }

 private:
  template <class T>
  SLOSH_FN void copy_as(int column, int row, const Rows& to, int to_row) const {
    *reinterpret_cast<T*>(to.at(column, to_row)) = *reinterpret_cast<const T*>(at(column, row));
  }
};

/// A rank's particles in device memory, a column for each field.
///
/// Persistent fields follow their particle through sorting, migration and checkpoints. Scratch fields are
/// lost when rows are added or reordered, because they live in the memory that reordering copies into. Those
/// two operations also invalidate every pointer. Every column may be read and written up to `padding` rows
/// past the end.
class FieldSet {
 public:
  static constexpr int padding = 32;  ///< over a SIMD pack, and a 128-byte cache line of floats
  static constexpr Field<std::int64_t> tag{0, true};
  static constexpr Field<Vec3d> position{1, true};  ///< m

  FieldSet();

  /// Fields are declared before the first row is added.
  template <class T>
  Field<T> persistent(const std::string& name) {
    return {declare(name, row_type_of(T{})), true};
  }
  template <class T>
  Field<T> scratch() {
    scratch_offsets_.push_back(scratch_offsets_.back() + sizeof(T));
    return {static_cast<int>(scratch_offsets_.size()) - 2, false};
  }

  /// A scratch field in the memory of another, for when that is no longer needed.
  template <class T, class Earlier>
  static Field<T> scratch_after(Field<Earlier> earlier) {
    static_assert(sizeof(T) == sizeof(Earlier));
    return {earlier.index, false};
  }

  template <class T>
  T* operator[](Field<T> field) const {
    return reinterpret_cast<T*>(field.persistent ? live_.data() + offsets_[field.index] * capacity_
                                                 : idle_.data() + scratch_offsets_[field.index] * capacity_);
  }

  /// Rows, whether owned or not.
  int size() const { return size_; }
  /// Adds rows with undefined contents, and gives the first.
  int grow(std::int64_t count);
  /// Adds a row for each of `arrays`, which holds the persistent fields by name. Those that it lacks
  /// start at zero, but for the id and the position.
  void append(const HostArrays& arrays);

  Rows rows() const { return layout(live_.data()); }
  /// To reorder, copy `rows()` into `spare_rows()`, and then adopt those.
  Rows spare_rows() const { return layout(idle_.data()); }
  void adopt_spare_rows(int count);
  /// Drops the rows that are not owned, and keeps the order of the rest.
  void compact();

  /// Rows laid end to end in a message.
  Rows packed_rows(std::byte* message) const;
  int packed_row_bytes() const;

  /// The names and types of the persistent fields, as arrays of `rows` zeros.
  HostArrays blank_arrays(std::size_t rows) const;

 private:
  int declare(const std::string& name, RowType type);
  Rows layout(std::byte* slab) const;

  std::vector<std::pair<std::string, RowType>> declared_;
  std::vector<std::size_t> offsets_{0};  ///< bytes a row before each column, and after the last
  std::vector<std::size_t> scratch_offsets_{0};
  Kokkos::View<std::byte*, DeviceMemory> live_, idle_;
  std::size_t capacity_ = 0;
  int size_ = 0;
};

/// Writes the numbers of the owned rows into `owned`, in order, and gives their count.
int find_owned_rows(const FieldSet& fields, int* owned);

}  // namespace slosh
