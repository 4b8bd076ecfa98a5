// Damaged scenes, tables, meshes, snapshots and checkpoints must be used or refused: no crash, no hang, no
// other error. docs/install.md says how to run more trials, or one again.
#include <gmock/gmock.h>
#include <unistd.h>

#include <cstdlib>
#include <functional>

#include "app/remarks.hpp"
#include "app/run_folder.hpp"
#include "domains/error.hpp"
#include "fuzz/mutator.hpp"
#include "io/hdf5/checkpoint.hpp"
#include "support/meshes.hpp"
#include "support/scratch_folder.hpp"

namespace slosh {
namespace {

namespace fs = std::filesystem;

const fs::path tests = SLOSH_TESTS_FOLDER;
const fs::path released = tests / "released/0.1.0";
constexpr std::array released_runs{"liquid", "bodies"};

std::int64_t setting(const char* variable, std::int64_t fallback) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::atoll(text) : fallback;
}

std::vector<std::string> scenes_in(const std::vector<fs::path>& folders) {
  std::vector<std::string> scenes;
  for (const fs::path& folder : folders) {
    for (const fs::path& path : fs::directory_iterator(folder)) {
      if (path.extension() == ".toml") scenes.push_back(SceneFile::read(path));
    }
  }
  std::ranges::sort(scenes);
  return scenes;
}

class Fuzz : public testing::Test {
 protected:
  /// A trial that crashes or hangs leaves its files behind, with its seed in the file "seed".
  void repeat(const std::function<void(Mutator&)>& trial) const {
    constexpr unsigned patience = 60;  // s
    const std::int64_t first = setting("SLOSH_FUZZ_SEED", 0);
    const std::int64_t trials = setting("SLOSH_FUZZ_TRIALS", 200);
    std::printf("The trials' files are in %s\n", folder.path().c_str());
    std::fflush(stdout);
    std::int64_t refused = 0;
    for (std::int64_t seed = first; seed < first + trials; ++seed) {
      SCOPED_TRACE("seed " + std::to_string(seed));
      folder.write("seed", std::to_string(seed));
      Mutator mutator(seed);
      alarm(patience);
      try {
        trial(mutator);
      } catch (const InputError&) {
        ++refused;
      } catch (const std::exception& error) {
        ADD_FAILURE() << error.what();
      }
      alarm(0);
    }
    if (trials < 200) return;
    EXPECT_GT(refused, trials / 20) << "the damage is too slight";
    EXPECT_GT(trials - refused, trials / 100) << "the damage is too great";
  }

  Case load(const std::string& scene) const {
    return Case::load({folder.write("fuzzed.toml", scene), {}}, comm);
  }

  /// Reads a scene as `slosh check` does, and takes a step if it is small.
  void check_and_step(const std::string& scene) const {
    const Case input = load(scene);
    EXPECT_GE(input.forecast.particles, 0);
    EXPECT_GE(emitted_particles(input.scene), 0);
    EXPECT_TRUE(std::isfinite(input.forecast.time_step) && input.forecast.time_step > 0)
        << input.forecast.time_step;
    EXPECT_THAT(load(input.file.resolved()).file.differences(input.file), testing::IsEmpty());
    folder.write("fuzzed.toml", scene);
    for (const Remark& remark : remarks_on(input.scene)) EXPECT_FALSE(remark.text.empty());
    if (input.forecast.particles > 1000) return;
    try {
      Simulation(input.scene, comm).step();
    } catch (const SharedError&) {  // a run may stop, with a message
    }
  }

  /// A run's folder that holds nothing but this checkpoint.
  fs::path run_with(const std::string& checkpoint) const {
    remove_all(folder.path() / "run");
    create_directory(folder.path() / "run");
    return folder.write("run/checkpoint.h5", checkpoint).parent_path();
  }

  /// Takes up a run as `slosh run --resume` does, and returns the state that it read.
  SavedState resume(const fs::path& run, const std::string& scene) const {
    RunOptions options;
    options.folder = run;
    options.resume = true;
    const Case input = load(SceneFile::read(released / (scene + ".toml")));
    SavedState state = RunFolder(options, input, comm).load().value().state;
    Simulation(input.scene, comm, state).step();
    return state;
  }

  const Communicator comm{MPI_COMM_WORLD};
  const ScratchFolder folder;
};

TEST_F(Fuzz, Scenes) {
  copy_file(tests / "../jobs/scenes/knot.obj", folder.path() / "knot.obj");
  const std::vector<std::string> small = scenes_in({tests / "fuzz", released});
  const std::vector<std::string> bundled = scenes_in({tests / "../jobs/scenes"});
  repeat([&](Mutator& mutator) {
    check_and_step(mutator.text(mutator.one_of(mutator.below(4) > 0 ? small : bundled), small));
  });
}

TEST_F(Fuzz, Tables) {
  const std::vector<std::string> tables{
      "time,x,y,z,vx,mass,rz\n0,0.25,0.5,0.5,1,2,0\n0.5,0.5,0.25,0.5,-1,3,1\n1,0.75,0.5,0.25,0,1,2\n",
      "\ufeffA title\r\n\r\n\"X [m]\";Y;Z;Mass (kg);Time\r\n0,25;0,5;0,5;1 000;0\r\n0,5;0,25;0,5;2;2\r\n",
      "# t x y z m\ns m m m kg\n0 2.5e-1 0.5 0.5 1\n# a remark\n1 0.5 0.25 0.5 2\n"};
  const std::string tank = "tank = {min = [0, 0, 0], max = [1, 1, 1]";
  const std::array scenes{
      tank + "}\nfluid = {spacing = 0.1, fill = {file = 't.csv'}}",
      tank +
          ", motion = {kind = 'table', file = 't.csv'}}\n"
          "fluid = {spacing = 0.2, fill = {shape = 'box', min = [0, 0, 0], max = [1, 1, 0.4]}}",
      std::string("nbody = {G = 1, softening = 0.1, fill = {file = 't.csv'}}")};
  repeat([&](Mutator& mutator) {
    folder.write("t.csv", mutator.text(mutator.one_of(tables), tables));
    check_and_step("run = {duration = 1}\n" + mutator.one_of(scenes));
  });
}

TEST_F(Fuzz, Meshes) {
  const Box box{{0.2, 0.2, 0.1}, {0.8, 0.8, 0.7}};
  const std::array surfaces{box_mesh(box), box_mesh(box, open_top),
                            thick_cup({0.5, 0.5, 0.1}, 0.5, 0.6, 0.1)};
  const std::string pool =
      "run = {duration = 1}\ntank = {min = [0, 0, 0], max = [1, 1, 1]}\n"
      "fluid = {spacing = 0.1, fill = {shape = 'box', min = [0, 0, 0], max = [1, 1, 0.5]}}\n";
  const std::array uses{"", "container = true", "density = 500\nclose_holes = true"};
  repeat([&](Mutator& mutator) {
    const auto [name, bytes] = mutator.one_of(files_of(mutator.one_of(surfaces)));
    const bool is_text = bytes.find('\0') == std::string::npos;
    folder.write(name, is_text ? mutator.text(bytes, {bytes}) : mutator.bytes(bytes));
    check_and_step(pool + "[solid]\nshape = 'mesh'\nfile = '" + name + "'\n" + mutator.one_of(uses));
  });
}

TEST_F(Fuzz, Snapshots) {
  const std::string sound = SceneFile::read(released / "bodies/snapshots/snapshot_000000.hdf");
  repeat([&](Mutator& mutator) {
    folder.write("s.hdf", mutator.bytes(sound));
    check_and_step("run = {duration = 1}\nnbody = {G = 1, time_step = 0.01, fill = {file = 's.hdf'}}");
  });
}

TEST_F(Fuzz, CheckpointsAreRefusedOrUnharmed) {
  repeat([&](Mutator& mutator) {
    const std::string name = mutator.one_of(released_runs);
    const SavedState read =
        resume(run_with(mutator.bytes(SceneFile::read(released / name / "checkpoint.h5"))), name);
    const SavedState sound = read_checkpoint(released / name, comm, {})->state;
    for (const HostArray& array : sound.particles)
      EXPECT_TRUE(read.particles.named(array.name).bytes == array.bytes);
    for (const auto& [key, values] : read.numbers) EXPECT_EQ(sound.numbers.at(key), values);
  });
}

/// As another program might write them: with true checksums, but with a part that is missing or misshapen.
TEST_F(Fuzz, CheckpointsWithTrueChecksums) {
  repeat([&](Mutator& mutator) {
    const std::string name = mutator.one_of(released_runs);
    Checkpoint checkpoint = read_checkpoint(released / name, comm, {}).value();
    auto& [particles, numbers] = checkpoint.state;
    const auto array = particles.begin() + static_cast<std::ptrdiff_t>(mutator.below(particles.size()));
    const std::string key = mutator.one_of(numbers).first;
    const std::size_t kind = mutator.below(6);
    if (kind == 0) particles.erase(array);
    if (kind == 1) *array = HostArray::of<float>(array->name, array->rows());
    if (kind == 2) numbers.erase(key);
    if (kind == 3) numbers[key].resize(mutator.below(2 * numbers[key].size() + 1));
    if (kind == 4) checkpoint.texts.erase(mutator.one_of(checkpoint.texts).first);
    if (kind == 5) checkpoint.texts["scene"] = mutator.text(checkpoint.texts["scene"], {"a = 1"});
    const fs::path run = run_with("");
    write_checkpoint(run, comm, checkpoint);
    resume(run, name);
  });
}

}  // namespace
}  // namespace slosh
