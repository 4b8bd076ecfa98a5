#include <gtest/gtest.h>

#include "gravity/scenes.hpp"

namespace slosh {
namespace {

/// Checks this rank's bodies of `model` against those of `whole`, which has them all.
void expect_same_bits(Model& model, Model& whole) {
  EXPECT_EQ(model.statistics(), whole.statistics());
  EXPECT_EQ(model.progress().time, whole.progress().time);
  EXPECT_EQ(model.progress().particles, whole.progress().particles);
  const HostArrays part = model.particles(body_field_names());
  const HostArrays all = whole.particles(body_field_names());
  std::map<std::int64_t, std::size_t> row_of;
  for (std::size_t row = 0; row < all.rows(); ++row) row_of[all.named("id").as<std::int64_t>()[row]] = row;
  for (const HostArray& array : part) {
    const std::size_t size = array.type.bytes();
    for (std::size_t row = 0; row < part.rows(); ++row) {
      const std::size_t other = row_of.at(part.named("id").as<std::int64_t>()[row]);
      ASSERT_EQ(memcmp(&array.bytes[row * size], &all.named(array.name).bytes[other * size], size), 0)
          << array.name;
    }
  }
}

class NbodyRun : public testing::TestWithParam<const char*> {};

TEST_P(NbodyRun, IsTheSameOnAnyRanksAndAcrossAResume) {
  const Communicator comm(MPI_COMM_WORLD);
  const NbodyScene scene =
      scene_of("softening = 0.05\ntime_step = 0.05" + fill_of("plummer", 700) + fill_of("disk", 500) +
                   fill_of("cube", 300, "center = [4, 0, 1]\nvelocity = [-3, 0, 0]"),
               {GetParam()});
  const auto whole = make_nbody_model(scene, comm.split(comm.rank()), nullptr);
  auto spread = make_nbody_model(scene, comm, nullptr);
  expect_same_bits(*spread, *whole);

  for (Model* model : {whole.get(), spread.get()}) {
    take_steps(*model, 5);
    model->steer("G", 1.5);
    model->steer("time_step", 0.03);
    take_steps(*model, 6);
  }
  SavedState state = spread->save();
  spread = make_nbody_model(scene, comm, &state);
  expect_same_bits(*spread, *whole);

  for (Model* model : {whole.get(), spread.get()}) take_steps(*model, 10);
  expect_same_bits(*spread, *whole);
}

INSTANTIATE_TEST_SUITE_P(Settings, NbodyRun,
                         testing::Values("nbody.method=tree", "nbody.method=direct",
                                         "nbody.integrator=euler"));

TEST(AdaptiveSteps, AreTheSameOnAnyRanksAndAcrossAResume) {
  const Communicator comm(MPI_COMM_WORLD);
  const std::string binary = fill_of("plummer", 1, "center = [0, 0, 0]\nvelocity = [0, 6, 0]") +
                             fill_of("plummer", 1, "center = [0.01, 0, 0]\nvelocity = [0, -6, 1]");
  const NbodyScene scene = scene_of("softening = 0" + fill_of("plummer", 40) + binary);
  ASSERT_TRUE(scene.adaptive);
  const auto whole = make_nbody_model(scene, comm.split(comm.rank()), nullptr);
  take_steps(*whole, 40);
  EXPECT_GT(whole->progress().time, 40 * 5e-5);  // the binary is on its Kepler orbit
  auto spread = make_nbody_model(scene, comm, nullptr);
  take_steps(*spread, 15);
  SavedState state = spread->save();
  spread = make_nbody_model(scene, comm, &state);
  take_steps(*spread, 25);
  expect_same_bits(*spread, *whole);
}

TEST(NbodyBalance, OutlastsEscapingBodies) {
  const Communicator comm(MPI_COMM_WORLD);
  const auto model = make_nbody_model(
      scene_of("softening = 0.05\ntime_step = 0.05" + fill_of("plummer", 8000, "velocity = [2, 1, 0]") +
               fill_of("cube", 5, "velocity = [1e9, 0, 0]")),
      comm, nullptr);
  double sum = 0;
  for (int step = 0; step < 20; ++step) {
    model->step(0);
    sum += model->progress().imbalance;
  }
  EXPECT_EQ(model->progress().particles, 8005);
  EXPECT_LT(sum / 20, 1.4);  // without new cuts it would reach the number of ranks
}

}  // namespace
}  // namespace slosh
