#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "app/bench/benchmark.hpp"
#include "io/files.hpp"
#include "io/hdf5/snapshot_writer.hpp"
#include "io/on_root.hpp"

namespace slosh {
namespace {

NamedValues measure_snapshot(const Bench& bench, double size) {
  const Communicator& comm = bench.comm();
  const auto rows = static_cast<std::size_t>(std::ceil(size / comm.size()));
  HostArrays particles;
  particles.push_back(HostArray::of<Vec3d>("position", rows));
  particles.push_back(HostArray::of<std::int64_t>("id", rows));
  particles.push_back(HostArray::of<Vec3f>("velocity", rows));
  particles.push_back(HostArray::of<float>("density", rows));
  particles.push_back(HostArray::of<float>("pressure", rows));
  const std::string cells(rows * snapshot_cell_bytes, '\0');

  const BenchFolder folder(comm);
  const std::filesystem::path snapshot = folder.path() / "snapshot.hdf";
  const std::filesystem::path own_file = folder.path() / ("plain" + std::to_string(comm.rank()));

  double snapshot_seconds = HUGE_VAL;
  double plain_seconds = HUGE_VAL;
  double bytes = 0;
  for (int trial = 0; trial < 3; ++trial) {
    Stopwatch stopwatch;
    write_snapshot(snapshot, comm, particles, 0);
    snapshot_seconds = std::min(snapshot_seconds, comm.max(stopwatch.seconds()));
    on_root(comm, [&] {
      bytes = static_cast<double>(file_size(snapshot));
      remove(snapshot);
    });

    stopwatch.lap();
    comm.together([&] {
      const File file(own_file, O_WRONLY | O_CREAT);
      for (const HostArray& array : particles) {
        file.write({reinterpret_cast<const char*>(array.bytes.data()), array.bytes.size()});
      }
      file.write(cells);
    });
    plain_seconds = std::min(plain_seconds, comm.max(stopwatch.seconds()));
    comm.together([&] { remove(own_file); });
  }

  return {{"particles", static_cast<double>(rows) * comm.size()},
          {"bytes", bytes},
          {"snapshot_seconds", snapshot_seconds},
          {"plain_seconds", plain_seconds},
          {"ratio", snapshot_seconds / plain_seconds}};
}

}  // namespace

Benchmark snapshot_benchmark() {
  return {"a snapshot in the present folder, against a plain file of its own for each rank",
          {8e6},
          false,
          measure_snapshot};
}

}  // namespace slosh
