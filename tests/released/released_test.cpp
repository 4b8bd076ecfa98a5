// Each folder here holds scenes, and the runs that the release of that name made of them with
// `mpirun -np 2 slosh run NAME.toml -o NAME --steps 30`. They are never made again.
#include <gmock/gmock.h>

#include <algorithm>

#include "app/case.hpp"
#include "io/hdf5/checkpoint.hpp"
#include "io/hdf5/snapshot_reader.hpp"
#include "simulation/simulation.hpp"

namespace slosh {
namespace {

using Rows = std::map<std::int64_t, std::vector<std::byte>>;

Rows rows_by_id(const HostArrays& arrays, const std::string& name) {
  const HostArray& array = arrays.named(name);
  Rows rows;
  const std::byte* row = array.bytes.data();
  for (const std::int64_t id : arrays.named("id").as<std::int64_t>()) {
    rows[id] = {row, row + array.type.bytes()};
    row += array.type.bytes();
  }
  return rows;
}

class Released : public testing::TestWithParam<const char*> {
 protected:
  Checkpoint read(const Communicator& readers) const { return read_checkpoint(run, readers, {}).value(); }

  const std::filesystem::path run = std::filesystem::path(SLOSH_TESTS_FOLDER) / "released" / GetParam();
  const Communicator comm{MPI_COMM_WORLD};
  const Case input = Case::load({run.string() + ".toml", {}}, comm);
  Simulation simulation{input.scene, comm, read(comm).state};
};

TEST_P(Released, ACheckpointIsSavedAgainAsItWas) {
  const SavedState stored = read(comm.split(comm.rank())).state;
  const SavedState saved = simulation.save();
  EXPECT_EQ(simulation.steps(), 30);
  EXPECT_EQ(comm.sum(static_cast<std::int64_t>(saved.particles.rows())), stored.particles.rows());
  for (const HostArray& array : stored.particles) {
    EXPECT_TRUE(std::ranges::includes(rows_by_id(stored.particles, array.name),
                                      rows_by_id(saved.particles, array.name)))
        << array.name;
  }
  for (const auto& [name, values] : stored.numbers) {
    if (name.starts_with("output:")) continue;
    EXPECT_EQ(saved.numbers.at(name), values) << name;
  }
}

TEST_P(Released, ASnapshotShowsWhatItsCheckpointHolds) {
  const SnapshotReader snapshot(run / "snapshots/snapshot_000000.hdf");
  EXPECT_EQ(snapshot.time(), simulation.time());
  ASSERT_EQ(snapshot.rows(), simulation.particle_count());
  for (const std::string& name : snapshot.names()) {
    EXPECT_EQ(snapshot.read(name, 0, snapshot.rows()).rows(), snapshot.rows());
  }
  const auto ids = snapshot.read_as<std::int64_t>("id", 0, snapshot.rows());
  const auto positions = snapshot.read_as<Vec3d>("position", 0, snapshot.rows());
  const HostArrays particles = simulation.particles({});
  for (std::size_t row = 0; row < particles.rows(); ++row) {
    const auto stored = std::ranges::find(ids, particles.named("id").as<std::int64_t>()[row]) - ids.begin();
    EXPECT_LT(norm(positions.at(stored) - particles.named("position").as<Vec3d>()[row]), 1e-12);
  }
}

INSTANTIATE_TEST_SUITE_P(Runs, Released, testing::Values("0.1.0/liquid", "0.1.0/bodies"));

}  // namespace
}  // namespace slosh
