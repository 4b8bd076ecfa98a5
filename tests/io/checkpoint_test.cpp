#include "io/hdf5/checkpoint.hpp"

#include <numeric>
#include <random>

#include "io/on_root.hpp"
#include "io/shared_folder.hpp"
#include "support/errors.hpp"

namespace slosh {
namespace {

class Checkpoints : public SharedFolderTest {
 protected:
  static constexpr std::int64_t total = 101;

  void write(double time) const {
    write_checkpoint(
        folder, comm,
        {{uneven_share(total), {{"a/b", {}}, {"time", {time, -HUGE_VAL}}}}, {{"scene", "d\u00e9"}}});
  }

  /// The time of the checkpoint that `readers` get, all of which must be as it was written.
  double read(const Communicator& readers) {
    notice.clear();
    const Checkpoint checkpoint =
        read_checkpoint(folder, readers, [&](const std::string& text) { notice = text; }).value();
    const auto rows = static_cast<std::int64_t>(checkpoint.state.particles.rows());
    EXPECT_EQ(readers.sum(rows), total);
    for (const HostArray& array : numbered(readers.sum_before(rows), rows)) {
      EXPECT_EQ(checkpoint.state.particles.named(array.name).bytes, array.bytes);
    }
    EXPECT_EQ(checkpoint.texts.at("scene"), "d\u00e9");
    EXPECT_TRUE(checkpoint.state.numbers.at("a/b").empty());
    EXPECT_EQ(checkpoint.state.numbers.at("time").at(1), -HUGE_VAL);
    return checkpoint.state.numbers.at("time").at(0);
  }

  std::string notice;
};

TEST_F(Checkpoints, AreReadOnAnyNumberOfRanks) {
  EXPECT_FALSE(read_checkpoint(folder, comm, {}));
  write(1);
  write(2);
  EXPECT_EQ(read(comm), 2);
  EXPECT_EQ(read(comm.split(comm.rank() % 2)), 2);
  EXPECT_EQ(notice, "");
}

TEST_F(Checkpoints, HoldDatasetsPast4GiB) {
  if (std::getenv("SLOSH_LARGE_TESTS") == nullptr) GTEST_SKIP() << "set SLOSH_LARGE_TESTS; this takes 5 GB";
  constexpr std::int64_t rows = 600'000'000;
  {
    Checkpoint large;
    const auto ids = large.state.particles.emplace_back(HostArray::of<std::int64_t>("id", rows / comm.size()))
                         .as<std::int64_t>();
    std::iota(ids.begin(), ids.end(), comm.rank() * std::ssize(ids));
    write_checkpoint(folder, comm, large);
  }
  const auto large = read_checkpoint(folder, comm, {});
  std::int64_t next = rows / comm.size() * comm.rank();
  for (const std::int64_t id : large->state.particles.named("id").as<std::int64_t>())
    next += id == next ? 1 : 0;
  EXPECT_EQ(next, rows / comm.size() * (comm.rank() + 1));
}

TEST_F(Checkpoints, ThePreviousServesIfTheWriterDiedBetweenRenames) {
  write(1);
  write(2);
  on_root(comm, [&] { rename(folder / "checkpoint.h5", folder / "checkpoint.h5.partial"); });
  EXPECT_EQ(read(comm), 1);
}

TEST_F(Checkpoints, AFlippedBitIsNoticedOrHarmless) {
  write(1);
  write(2);
  std::string sound(file_size(folder / "checkpoint.h5"), '\0');
  std::ifstream(folder / "checkpoint.h5", std::ios::binary).read(sound.data(), std::ssize(sound));
  comm.barrier();

  std::mt19937 random(1);
  const int trials = comm.size() == 1 ? 400 : 20;
  int noticed = 0;
  for (int trial = 0; trial < trials; ++trial) {
    std::string bytes = sound;
    char& byte = bytes[random() % bytes.size()];
    byte = static_cast<char>(byte ^ (1 << random() % 8));
    on_root(comm, [&] { std::ofstream(folder / "checkpoint.h5", std::ios::binary) << bytes; });
    const double time = read(comm);
    EXPECT_EQ(time == 1, notice.find("is damaged") != std::string::npos);
    noticed += time == 1 ? 1 : 0;
  }
  EXPECT_GT(noticed, trials / 2);  // the rest fall on padding
}

TEST_F(Checkpoints, ADamagedOneNeverDisplacesASoundOne) {
  write(1);
  write(2);
  on_root(comm, [&] { resize_file(folder / "checkpoint.h5", 3000); });
  EXPECT_EQ(read(comm), 1);
  write(3);
  on_root(comm, [&] { resize_file(folder / "checkpoint.h5", 0); });
  EXPECT_EQ(read(comm), 1);
}

TEST_F(Checkpoints, AreRefusedIfAllAreDamaged) {
  write(1);
  on_root(comm, [&] { resize_file(folder / "checkpoint.h5", 3000); });
  EXPECT_THAT([&] { read(comm); }, is_refused_with("checkpoint.h5 is damaged", "no other checkpoint"));
}

}  // namespace
}  // namespace slosh
