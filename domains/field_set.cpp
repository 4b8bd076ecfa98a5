#include "domains/field_set.hpp"

#include <stdexcept>
#include <utility>

namespace slosh {
namespace {

constexpr std::int64_t most_rows = std::int64_t{1} << 30;

/// Row i of `to` becomes row `source[i]` of `from`, or row i without a `source`.
void gather_rows(const Rows& from, const int* source, const Rows& to, int count) {
  for_each_index(
      "gather_rows", count, KOKKOS_LAMBDA(int i) { from.copy(source != nullptr ? source[i] : i, to, i); });
}

}  // namespace

FieldSet::FieldSet() {
  persistent<std::int64_t>("id");
  persistent<Vec3d>("position");
}

int FieldSet::declare(const std::string& name, RowType type) {
  if (declared_.size() == Rows::most_columns) throw std::logic_error("too many persistent fields");
  declared_.emplace_back(name, type);
  offsets_.push_back(offsets_.back() + type.bytes());
  return static_cast<int>(declared_.size()) - 1;
}

Rows FieldSet::layout(std::byte* slab) const {
  Rows rows;
  rows.columns = static_cast<int>(declared_.size());
  for (int column = 0; column < rows.columns; ++column) {
    rows.bytes[column] = rows.stride[column] = static_cast<int>(declared_[column].second.bytes());
    rows.start[column] = slab + offsets_[column] * capacity_;
  }
  return rows;
}

int FieldSet::packed_row_bytes() const {
  std::size_t bytes = 0;
  for (const auto& [name, type] : declared_) bytes += (type.bytes() + 7) / 8 * 8;
  return static_cast<int>(bytes);
}

Rows FieldSet::packed_rows(std::byte* message) const {
  Rows rows = this->rows();
  std::size_t offset = 0;
  for (int column = 0; column < rows.columns; ++column) {
    rows.start[column] = message + offset;
    rows.stride[column] = packed_row_bytes();
    offset += (rows.bytes[column] + 7UL) / 8 * 8;
  }
  return rows;
}

int FieldSet::grow(std::int64_t count) {
  const std::int64_t wanted = size_ + count;
  if (wanted > most_rows) throw std::length_error("a rank can hold at most 2^30 particles: use more ranks");
  if (static_cast<std::size_t>(wanted + padding) > capacity_) {
    const Rows old_rows = rows();
    const auto old_slab = live_;
    const std::int64_t margin = capacity_ == 0 ? 0 : wanted / 16;
    // An odd multiple of the padding keeps columns aligned, and off each other's cache sets.
    capacity_ = (((wanted + margin) / padding + 2) | 1) * padding;
    const std::size_t bytes = capacity_ * std::max(offsets_.back(), scratch_offsets_.back());
    idle_ = {};
    live_ = allocate<std::byte>("fields", bytes);
    gather_rows(old_rows, nullptr, rows(), size_);
    wait_for_device();
  }
  if (idle_.size() == 0) idle_ = allocate<std::byte>("fields", live_.size());
  return std::exchange(size_, static_cast<int>(wanted));
}

void FieldSet::append(const HostArrays& arrays) {
  const int first = grow(static_cast<std::int64_t>(arrays.rows()));
  const Rows to = rows();
  for (int column = 0; column < to.columns; ++column) {
    const auto& [name, type] = declared_[column];
    if (std::ranges::count(arrays, name, &HostArray::name) == 0 && column > FieldSet::position.index) {
      fill_with(reinterpret_cast<std::int32_t*>(to.at(column, first)),
                static_cast<int>(arrays.rows() * type.bytes() / 4), 0);
      continue;
    }
    const HostArray& array = arrays.named(name);
    if (array.type != type || array.rows() != arrays.rows()) {
      throw std::invalid_argument("the array '" + name + "' has the wrong type or length");
    }
    copy_to_device(to.at(column, first), std::span(array.bytes));
  }
}

void FieldSet::adopt_spare_rows(int count) {
  std::swap(live_, idle_);
  size_ = count;
}

void FieldSet::compact() {
  Buffer<int> owned("owned_rows");
  const int count = find_owned_rows(*this, owned.reserve(size_));
  if (count == size_) return;
  gather_rows(rows(), owned.data(), spare_rows(), count);
  wait_for_device();
  adopt_spare_rows(count);
}

HostArrays FieldSet::blank_arrays(std::size_t rows) const {
  HostArrays arrays;
  for (const auto& [name, type] : declared_)
    arrays.push_back({name, type, std::vector<std::byte>(rows * type.bytes())});
  return arrays;
}

int find_owned_rows(const FieldSet& fields, int* owned) {
  const std::int64_t* tag = fields[FieldSet::tag];
  int count = 0;
  if (fields.size() == 0) return count;
  Kokkos::parallel_scan(
      "find_owned_rows", indices(fields.size()),
      KOKKOS_LAMBDA(int i, int& before, bool final) {
        if (!is_owned(tag[i])) return;
        if (final) owned[before] = i;
        ++before;
      },
      count);
  return count;
}

}  // namespace slosh
