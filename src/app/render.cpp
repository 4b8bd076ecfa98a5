#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "app/case.hpp"
#include "app/commands.hpp"
#include "app/machine/memory.hpp"
#include "app/outputs/poses.hpp"
#include "app/text.hpp"
#include "bodies/solid.hpp"
#include "domains/error.hpp"
#include "io/hdf5/snapshot_reader.hpp"
#include "io/on_root.hpp"
#include "render/renderer.hpp"

namespace slosh {
namespace {

namespace fs = std::filesystem;

/// The run's folder, then the snapshots to draw.
std::vector<fs::path> find_snapshots(const fs::path& source) {
  const bool single = is_regular_file(source);
  const fs::path run = single ? absolute(source).lexically_normal().parent_path().parent_path() : source;
  if (!exists(run / "scene.toml") || !is_directory(run / "snapshots")) {
    throw InputError(fmt::format("{} is neither the folder of a run nor a snapshot in one", source.string()));
  }
  if (single) return {run, source};

  std::vector<fs::path> paths{run};
  for (const fs::directory_entry& entry : fs::directory_iterator(run / "snapshots")) {
    const fs::path& path = entry.path();
    if (path.extension() == ".hdf" && !path.filename().string().starts_with('.')) paths.push_back(path);
  }
  if (paths.size() == 1) throw InputError(fmt::format("the run in {} has no snapshots", run.string()));
  std::sort(paths.begin() + 1, paths.end());
  return paths;
}

/// The root alone looks, since a run in progress adds snapshots at any time.
std::vector<fs::path> find_snapshots(const fs::path& source, const Communicator& comm) {
  std::string names;
  on_root(comm, [&] {
    for (const fs::path& path : find_snapshots(source)) names += path.string() + '\0';
  });
  comm.broadcast(names);
  std::vector<fs::path> paths;
  std::istringstream stream(names);
  for (std::string name; std::getline(stream, name, '\0');) paths.emplace_back(name);
  return paths;
}

/// This rank's share of a snapshot.
FrameData read_frame_data(const fs::path& path, const Case& input, const Communicator& comm) {
  const SnapshotReader snapshot(path);
  const std::int64_t first = snapshot.rows() * comm.rank() / comm.size();
  const std::int64_t count = snapshot.rows() * (comm.rank() + 1) / comm.size() - first;
  FrameData frame_data{snapshot.time(), {}, {}};
  frame_data.particles.push_back(snapshot.read("position", first, count, row_type_of(Vec3d{})));
  if (input.picture.view != View::volume) {
    frame_data.particles.push_back(snapshot.read(input.picture.color.field, first, count));
  }

  const auto poses =
      poses_in(snapshot.numbers("poses"), input.scene.solids ? 1 + input.scene.solids->solids.size() : 0);
  if (!poses) {
    throw InputError(fmt::format("{} does not have the tank and solids of the run's scene", path.string()));
  }
  frame_data.poses = *poses;
  return frame_data;
}

}  // namespace

void render_snapshots(const RenderOptions& options, const Communicator& comm) {
  const std::vector<fs::path> paths = find_snapshots(options.source, comm);
  const fs::path& run = paths.front();
  const fs::path folder = options.folder.empty() ? run / "frames" : options.folder;
  const Case input = Case::load({run / "scene.toml", options.overrides}, comm);
  const Machine machine(comm);
  require_memory_for_pictures(input, machine, comm);
  Renderer renderer(input.picture, input.scene_info(), comm);

  for (const fs::path& path : std::span(paths).subspan(1)) {
    FrameData frame_data;
    comm.together([&] { frame_data = read_frame_data(path, input, comm); });
    const Image image = renderer.draw(frame_data);
    on_root(comm, [&] {
      create_directories(folder);
      write_png(folder / path.filename().replace_extension(".png"), image);
    });
  }
  say(comm, fmt::format("Drew {} in {}", count_text(static_cast<double>(paths.size() - 1), "picture"),
                        folder.string()));
}

}  // namespace slosh
