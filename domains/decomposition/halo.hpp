#pragma once

#include "domains/decomposition/domain.hpp"
#include "domains/period.hpp"

namespace slosh {

/// Reads and writes the rows of some columns, for a halo exchange.
template <class T, int Count>
struct ColumnSet {
  struct Row {
    T values[Count];
  };

  T* columns[Count];

  SLOSH_FN Row operator()(int row) const {
    Row read;
    for (int c = 0; c < Count; ++c) read.values[c] = columns[c][row];
    return read;
  }
  SLOSH_FN void operator()(int row, const Row& written) const {
    for (int c = 0; c < Count; ++c) columns[c][row] = written.values[c];
  }
};

/// Ghosts: copies of the particles within reach of this rank's box, from other ranks and across periodic
/// sides.
///
/// Once a step, `gather` brings their persistent fields. Whatever a kernel computes after that is right for
/// owned particles only, until `begin` and `finish` have passed it on to the ghosts. All methods are
/// collective.
class Halo {
 public:
  /// Owned particles in `region` are ghosts of `rank`, at their position plus `shift`.
  struct Zone {
    Box region;
    Vec3d shift;
    int rank;
  };

  /// A period must be at least twice `reach` (m).
  Halo(const Communicator& comm, const Period& period, double reach)
      : period_(period),
        reach_(reach),
        crosses_ranks_(comm.size() > 1),
        overlaps_kernels_(on_gpu ? crosses_ranks_ : comm.node().size() < comm.size()),
        exchange_(comm) {}

  /// Whether there can be ghosts at all.
  bool needed() const { return crosses_ranks_ || period_.any(); }
  /// Whether kernels can run while ghosts' values travel. Between the CPUs of one node they cannot, as the
  /// cores themselves do the copying.
  bool overlaps_kernels() const { return overlaps_kernels_; }

  /// Appends a row for each ghost. Particles must have migrated, and older ghosts must be flagged as gone.
  void gather(const Domain& domain, FieldSet& fields);
  /// Tells the halo that row i has become row `moved_to[i]`.
  void renumber_rows(const int* moved_to);

  /// The owned rows that are ghosts elsewhere, in device memory. A row may appear more than once.
  const Export* exports() const { return router_.exports(); }
  int export_count() const { return exchange_.outgoing_rows(); }

  /// Starts sending `read(row)`, a T, to each ghost of an owned row.
  template <class T, class Read>
  void begin(const Read& read) {
    auto* send_buffer = reinterpret_cast<T*>(exchange_.send_buffer(sizeof(T)));
    for_each_index("pack_halo", export_count(), Pack<T, Read>{send_buffer, exports(), read});
    exchange_.send();
  }

  /// Calls `write(row, value)` for each ghost.
  template <class T, class Write>
  void finish(const Write& write) {
    const auto* receive_buffer = reinterpret_cast<const T*>(exchange_.receive());
    for_each_index("unpack_halo", exchange_.incoming_rows(),
                   Unpack<T, Write>{receive_buffer, ghost_rows_.data(), write});
  }

  template <class T, class Read>
  struct Pack {
    T* send_buffer;
    const Export* exports;
    Read read;
    SLOSH_FN void operator()(int i) const { send_buffer[i] = read(exports[i].row); }
  };
  template <class T, class Write>
  struct Unpack {
    const T* receive_buffer;
    const int* rows;
    Write write;
    SLOSH_FN void operator()(int i) const { write(rows[i], receive_buffer[i]); }
  };

 private:
  void plan_zones(const Domain& domain);

  Period period_;
  double reach_;
  bool crosses_ranks_;
  bool overlaps_kernels_;
  std::vector<Cut> planned_for_;
  std::vector<int> peers_;
  std::vector<Zone> zones_;  ///< by rising rank
  Buffer<Zone> device_zones_{"zones"};
  Buffer<int> ghost_rows_{"ghost_rows"};
  Router router_;
  RowExchange exchange_;
};

}  // namespace slosh
