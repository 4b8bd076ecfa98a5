#pragma once

#include <string>

#include "domains/field_set.hpp"
#include "domains/period.hpp"

namespace slosh {

/// Copies the particles that this rank owns to the host, a field at a time and all in one order.
class OwnedRows {
 public:
  explicit OwnedRows(const FieldSet& fields)
      : fields_(fields), count_(find_owned_rows(fields, rows_.reserve(fields.size()))) {}

  /// `value(row)`, a T, for each of them.
  template <class T, class Value>
  HostArray collect(const std::string& name, const Value& value) {
    HostArray array = HostArray::of<T>(name, count_);
    const std::span<T> all = array.as<T>();
    for (int first = 0; first < count_; first += batch) {
      const int count = std::min(batch, count_ - first);
      const int* rows = rows_.data() + first;
      auto* staged = reinterpret_cast<T*>(staging_.reserve(count * sizeof(T)));
      for_each_index("collect_field", count, CollectKernel<T, Value>{staged, rows, value});
      copy_to_host(all.subspan(first, count), staged);
    }
    return array;
  }

  template <class T>
  HostArray collect(const std::string& name, Field<T> field) {
    return collect<T>(name, ReadColumn<T>{fields_[field]});
  }

  /// "position", wrapped into `period` and with `origin` added, and "id".
  HostArrays positions_and_ids(const Vec3d& origin, const Period& period = {});
  /// Every persistent field, as FieldSet::append takes them.
  HostArrays persistent_fields();

  template <class T>
  struct ReadColumn {
    const T* column;
    SLOSH_FN T operator()(int row) const { return column[row]; }
  };
  template <class T, class Value>
  struct CollectKernel {
    T* staged;
    const int* rows;
    Value value;
    SLOSH_FN void operator()(int i) const { staged[i] = value(rows[i]); }
  };

 private:
  static constexpr int batch =
      on_gpu ? 1 << 22 : 1 << 15;  ///< rows; bounds the device memory that output takes

  const FieldSet& fields_;
  Buffer<int> rows_{"owned_rows"};
  Buffer<std::byte> staging_{"output_staging"};
  int count_;
};

}  // namespace slosh
