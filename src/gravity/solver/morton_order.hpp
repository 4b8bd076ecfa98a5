#pragma once

#include "domains/field_set.hpp"
#include "gravity/solver/frame.hpp"
#include "gravity/solver/interactions.hpp"

namespace slosh {

/// A body as it is sent to another rank for one evaluation of the forces.
struct BodyRecord {
  std::int64_t id;
  Vec3d position;  ///< m
  double mass;     ///< kg
};

/// The rows of a FieldSet, followed by the bodies imported from other ranks.
struct BodyRows {
  int own_rows = 0;
  const std::int64_t* tag = nullptr;
  const Vec3d* position = nullptr;
  Masses masses;
  const BodyRecord* imported = nullptr;

  BodyRows(const FieldSet& fields, const Masses& row_masses)
      : own_rows(fields.size()),
        tag(fields[FieldSet::tag]),
        position(fields[FieldSet::position]),
        masses(row_masses) {}

  SLOSH_FN BodyRecord operator[](int row) const {
    return row < own_rows ? BodyRecord{tag[row], position[row], masses[row]} : imported[row - own_rows];
  }
};

struct KeyedRow {
  MortonKey key;
  int row;
};

/// Rows sorted by key, then by id: an order that depends on the bodies alone.
class MortonOrder {
 public:
  /// Sorting overwrites `sources`, which are only written after it.
  explicit MortonOrder(Buffer<Source>& sources) : spare_(sources) {}

  /// Orders the FieldSet's rows. Those that are not owned come last.
  void sort(const BodyRows& rows, const Frame& frame);
  /// Orders the first `kept` entries, whose keys may have changed, together with `imported` more bodies.
  void add_imported(const BodyRows& rows, const Frame& frame, int kept, int imported);

  /// In device memory.
  KeyedRow* entries() const { return entries_.data(); }

 private:
  void merge_sort(const BodyRows& rows, int count);

  Buffer<KeyedRow> entries_{"morton_order"};
  Buffer<Source>& spare_;
};

}  // namespace slosh
