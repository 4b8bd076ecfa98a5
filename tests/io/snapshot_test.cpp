#include "io/hdf5/parallel_file.hpp"
#include "io/hdf5/snapshot_reader.hpp"
#include "io/hdf5/snapshot_writer.hpp"
#include "io/shared_folder.hpp"
#include "support/errors.hpp"

namespace slosh {
namespace {

using Snapshot = SharedFolderTest;

TEST_F(Snapshot, ReadsBackWhatWasWritten) {
  for (const int compression : {0, 1}) {
    for (const std::int64_t total : {0, 1, 70001}) {
      const auto path = folder / "a.hdf";
      write_snapshot(path, comm, uneven_share(total), 0.25, {compression, {{"cb_nodes", "1"}}},
                     {{"poses", {1, 2, 3, 4}}, {"none", {}}});
      const SnapshotReader reader(path);
      EXPECT_EQ(reader.rows(), total);
      EXPECT_EQ(reader.time(), 0.25);
      EXPECT_THAT(reader.numbers("poses"), testing::ElementsAre(1, 2, 3, 4));
      EXPECT_TRUE(reader.numbers("none").empty());
      EXPECT_THAT(reader.names(), testing::ElementsAre("position", "id", "velocity"));
      for (const HostArray& array : numbered(total / 3, total - total / 3)) {
        EXPECT_TRUE(reader.read(array.name, total / 3, total - total / 3).bytes == array.bytes) << array.name;
      }
    }
  }
}

TEST_F(Snapshot, CompressionShrinksTheFile) {
  write_snapshot(folder / "plain.hdf", comm, uneven_share(20000), 0);
  write_snapshot(folder / "small.hdf", comm, uneven_share(20000), 0, {1, {}});
  EXPECT_LT(2 * file_size(folder / "small.hdf"), file_size(folder / "plain.hdf"));
}

TEST_F(Snapshot, ReaderConvertsAndRefuses) {
  write_snapshot(folder / "a.hdf", comm, uneven_share(5), 0);
  const SnapshotReader reader(folder / "a.hdf");
  EXPECT_EQ(reader.read_as<Vec3d>("velocity", 3, 1)[0], (Vec3d{-3, 1, 2}));
  EXPECT_THAT([&] { reader.read("mass", 0, 1); }, is_refused_with("a.hdf", "no 'mass'"));
  EXPECT_THAT([&] { reader.read("id", 4, 2); }, is_refused_with("too few rows"));
  EXPECT_THAT([&] { reader.read_as<Vec3d>("id", 0, 1); }, is_refused_with("1 components, not 3"));

  const ScratchFolder own;
  const auto table = own.write("t.csv", "x,y,z\n");
  EXPECT_TRUE(SnapshotReader::recognizes(folder / "a.hdf"));
  EXPECT_FALSE(SnapshotReader::recognizes(table));
  EXPECT_THAT([&] { SnapshotReader{table}; }, is_refused_with("t.csv", "not a readable snapshot"));
}

TEST_F(Snapshot, RowsPastFourBillionLandInPlace) {
  constexpr std::int64_t first = 5'000'000'000;  // the file is sparse
  const hdf5::ParallelFile file(folder / "big.h5", comm, {}, 0);
  file.write("id", numbered(comm.rank(), 1).named("id"), {first + comm.rank(), 1, first + comm.size()});
  file.close();
  EXPECT_EQ(hdf5::InputFile(folder / "big.h5").read("id", first, comm.size()).bytes,
            numbered(0, comm.size()).named("id").bytes);
}

TEST_F(Snapshot, AMissingFolderFailsOnEveryRank) {
  EXPECT_THAT([&] { write_snapshot(folder / "none/a.hdf", comm, uneven_share(5), 0); },
              testing::ThrowsMessage<SharedError>(testing::HasSubstr("No such file or directory")));
}

TEST_F(Snapshot, AContinuedSeriesDropsLaterSnapshots) {
  SnapshotSeries first(folder, comm, {});
  for (const double time : {0.0, 0.1, 0.2}) first.append(uneven_share(5), time);
  SnapshotSeries second(folder, comm, {}, {0.0});
  second.append(uneven_share(5), 0.15);
  EXPECT_EQ(SnapshotReader(folder / "snapshots/snapshot_000001.hdf").time(), 0.15);
  EXPECT_FALSE(exists(folder / "snapshots/snapshot_000002.hdf"));
}

TEST_F(Snapshot, ALongSeriesRewritesItsIndexSeldomAndLeavesItWhole) {
  const auto lists = [&](const char* name) {
    std::ostringstream text;
    comm.barrier();
    text << std::ifstream(folder / "snapshots.hdf.series").rdbuf();
    comm.barrier();
    return text.str().find(name) != std::string::npos;
  };
  {
    SnapshotSeries series(folder, comm, {}, std::vector<double>(500));
    EXPECT_FALSE(lists("snapshot_000499"));  // which is not there
    for (int i = 0; i < 4; ++i) series.append(uneven_share(5), 1 + i);
    EXPECT_TRUE(lists("snapshot_000502"));
    EXPECT_FALSE(lists("snapshot_000503"));
  }
  EXPECT_TRUE(lists("snapshot_000503"));
}

}  // namespace
}  // namespace slosh
