#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "domains/vec3.hpp"

namespace slosh {

enum class Scalar { float32, float64, int64 };

/// What one row of an array holds.
struct RowType {
  Scalar scalar = Scalar::float32;
  int components = 1;

  constexpr std::size_t bytes() const { return (scalar == Scalar::float32 ? 4UL : 8UL) * components; }
  constexpr bool operator==(const RowType&) const = default;
};

constexpr RowType row_type_of(float /*row*/) { return {Scalar::float32, 1}; }
constexpr RowType row_type_of(double /*row*/) { return {Scalar::float64, 1}; }
constexpr RowType row_type_of(std::int64_t /*row*/) { return {Scalar::int64, 1}; }
template <class T>
constexpr RowType row_type_of(Vec3<T> /*row*/) {
  return {row_type_of(T{}).scalar, 3};
}

/// One field of this rank's particles in host memory: how the physics and `io` pass data.
struct HostArray {
  std::string name;
  RowType type;
  std::vector<std::byte> bytes;

  template <class T>
  static HostArray of(std::string name, std::size_t rows) {
    return {std::move(name), row_type_of(T{}), std::vector<std::byte>(rows * sizeof(T))};
  }

  /// Frees `values`, so that only one array at a time exists twice.
  template <class T>
  static HostArray from(std::string name, std::vector<T>&& values) {
    const std::vector<T> taken = std::move(values);
    const auto bytes = std::as_bytes(std::span(taken));
    return {std::move(name), row_type_of(T{}), {bytes.begin(), bytes.end()}};
  }

  std::size_t rows() const { return bytes.size() / type.bytes(); }

  template <class T>
  std::span<T> as() {
    require(row_type_of(T{}));
    return {reinterpret_cast<T*>(bytes.data()), rows()};
  }
  template <class T>
  std::span<const T> as() const {
    require(row_type_of(T{}));
    return {reinterpret_cast<const T*>(bytes.data()), rows()};
  }

 private:
  void require(RowType wanted) const {
    if (wanted != type) throw std::logic_error("the array '" + name + "' holds another type");
  }
};

/// Arrays with equally many rows, one row a particle.
struct HostArrays : std::vector<HostArray> {
  using vector::vector;

  const HostArray& named(std::string_view name) const {
    for (const HostArray& array : *this) {
      if (array.name == name) return array;
    }
    throw std::out_of_range("there is no array '" + std::string(name) + "'");
  }
  std::size_t rows() const { return empty() ? 0 : front().rows(); }
};

/// All that a run needs to continue, whatever the rank count.
struct SavedState {
  HostArrays particles;                                ///< any share of them, in any order
  std::map<std::string, std::vector<double>> numbers;  ///< the same on every rank
};

}  // namespace slosh
