#pragma once

#include <filesystem>
#include <vector>

#include "domains/communicator.hpp"
#include "domains/host_array.hpp"
#include "io/hdf5/write_options.hpp"

namespace slosh {

/// What a snapshot takes for each particle beside its arrays: one vertex cell.
inline constexpr int snapshot_cell_bytes = 9;

/// Further arrays of a snapshot as a whole, by name; the same on every rank.
using FieldData = std::map<std::string, std::vector<double>>;

/// Writes all ranks' particles as one VTKHDF file, which takes its name only when whole. The array "position"
/// gives the points, and the others their data. Collective.
void write_snapshot(const std::filesystem::path& path, const Communicator& comm, const HostArrays& particles,
                    double time, const WriteOptions& options = {}, FieldData numbers = {});

/// A run's numbered snapshots, and the index by which ParaView opens them as one. Methods are collective.
class SnapshotSeries {
 public:
  /// Continues after the snapshots at `times`, and removes any later ones.
  SnapshotSeries(std::filesystem::path folder, Communicator comm, WriteOptions options,
                 std::vector<double> times = {});
  SnapshotSeries(const SnapshotSeries&) = delete;
  SnapshotSeries& operator=(const SnapshotSeries&) = delete;
  /// Brings the index up to date if it can, for a run that has failed. Not collective.
  ~SnapshotSeries();

  void append(const HostArrays& particles, double time, const FieldData& numbers = {});
  /// Returns once the series so far would survive a power cut.
  void flush();
  const std::vector<double>& times() const { return times_; }

 private:
  std::filesystem::path folder_;
  Communicator comm_;
  WriteOptions options_;
  std::vector<double> times_;
  std::size_t flushed_, indexed_;  ///< of `times_`
};

/// Writes the index of the snapshots at `times`, less those that are gone. Returns how many it lists.
std::int64_t index_snapshots(const std::filesystem::path& folder, const std::vector<double>& times);

}  // namespace slosh
