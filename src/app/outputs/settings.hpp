#pragma once

#include <string>
#include <vector>

#include "io/hdf5/write_options.hpp"
#include "simulation/scene.hpp"

namespace slosh {

/// The table `[output]`. Nothing in it changes the course of a run.
struct OutputSettings {
  double snapshot_interval = 0;     ///< simulated s; 0: only the last state
  double probe_interval = 0;        ///< simulated s; 0: every step
  double frame_interval = 0;        ///< simulated s; 0: no frames
  double catalyst_interval = 0;     ///< simulated s; 0: every step
  double live_timeout = 0;          ///< wall s
  double checkpoint_interval = 0;   ///< wall s; 0: only when the run stops
  std::vector<std::string> fields;  ///< in snapshots, beside position and id
  WriteOptions snapshot_writing;

  /// About what a particle takes in a snapshot, uncompressed.
  double snapshot_bytes_per_particle() const;
};

OutputSettings read_output_settings(const Section& output, const Scene& scene, const Forecast& forecast);

}  // namespace slosh
