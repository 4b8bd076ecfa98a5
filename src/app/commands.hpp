#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/options.hpp"
#include "domains/communicator.hpp"

namespace slosh {

// These are collective.
int run_scene(const RunOptions& options, const Communicator& comm);
void render_snapshots(const RenderOptions& options, const Communicator& comm);
void run_benchmarks(const BenchOptions& options, const Communicator& comm);
void print_info(const Communicator& comm);

// These need no MPI, and so work on a login node.
void check_scene(const SceneOptions& options, int ranks);
void check_scene_as_json(const SceneOptions& options, int ranks);
void print_resolved_scene(const SceneOptions& options);
void list_examples();
void write_example(const std::string& name, const std::filesystem::path& folder);

}  // namespace slosh
