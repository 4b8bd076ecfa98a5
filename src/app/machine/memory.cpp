#include "app/machine/memory.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include "app/machine/limits.hpp"
#include "app/text.hpp"
#include "simulation/build_info.hpp"

namespace slosh {
namespace {

constexpr double most_particles_per_rank = 2e9;  // indices within a rank have 32 bits

/// Bytes that one of `sharers` ranks may take on this node.
double host_room(int sharers) {
  double bytes = SystemLimits().memory_bytes() / sharers;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    getrlimit(resource, &limit);
    if (limit.rlim_cur != RLIM_INFINITY) bytes = lesser(bytes, static_cast<double>(limit.rlim_cur));
  }
  return bytes;
}

double gpu_room(const Machine& machine) { return gpu_in_use().free_bytes / machine.ranks_on_gpu(); }

[[noreturn]] void refuse_size(const Case& input, const std::string& why) {
  const std::string problem = fmt::format("{} {}", count_text(input.forecast.particles, "particle"), why);
  const Section root = input.file.root();
  if (input.scene.fluid) root.section("fluid").fail("spacing", problem + "; use a larger spacing");
  root.section("nbody").fail("fill", problem + "; use fewer bodies");
}

void require_room(const Case& input, int ranks, double needed, double room, std::string_view kind) {
  if (needed <= room) return;
  refuse_size(input, fmt::format("would need {} of {} for each rank on {}, and {} is at hand",
                                 bytes_text(needed), kind, count_text(ranks, "rank"), bytes_text(room)));
}

/// Measured: every rank holds a depth and a colour for each sample, and develops its own band of the picture.
double picture_bytes(const Picture& picture, int ranks) {
  return (33 + 27.0 / ranks) * picture.width * picture.height;
}

void require_picture_room(const Case& input, int ranks, double room) {
  const double needed = picture_bytes(input.picture, ranks);
  if (needed <= room) return;
  input.file.root().section("picture").fail(
      "width", fmt::format("a picture of {} x {} would need {} of memory for each rank, and {} is at hand",
                           input.picture.width, input.picture.height, bytes_text(needed), bytes_text(room)));
}

void require_host_room(const Case& input, int ranks, int sharers) {
  require_room(input, ranks, memory_need(input, ranks).host, host_room(sharers), "memory");
  if (input.forecast.particles / ranks > most_particles_per_rank) {
    refuse_size(input, fmt::format("are more than {} for each rank", count_text(most_particles_per_rank)));
  }
}

}  // namespace

MemoryNeed memory_need(const Case& input, int ranks) {
  const double particles = input.forecast.particles / ranks;
  const double working = particles * input.forecast.bytes_per_particle;
  const double output =
      particles * input.output.snapshot_bytes_per_particle();  // copied on its way to a file
  return kernel_build().on_gpu ? MemoryNeed{output, working} : MemoryNeed{working + output, 0};
}

void require_memory_for_pictures(const Case& input, const Machine& machine, const Communicator& comm) {
  comm.together([&] {
    require_picture_room(input, comm.size(),
                         machine.ranks_on_gpu() > 0 ? gpu_room(machine) : host_room(machine.ranks_on_node()));
  });
}

void require_memory(const Case& input, const Machine& machine, const Communicator& comm) {
  if (input.output.frame_interval > 0) require_memory_for_pictures(input, machine, comm);
  comm.together([&] {
    if (machine.ranks_on_gpu() > 0) {
      require_room(input, comm.size(), memory_need(input, comm.size()).device, gpu_room(machine),
                   "GPU memory");
    }
    require_host_room(input, comm.size(), machine.ranks_on_node());
  });
}

void require_memory_for_one_rank(const Case& input, int ranks) {
  if (input.output.frame_interval > 0 && !kernel_build().on_gpu)
    require_picture_room(input, ranks, host_room(1));
  require_host_room(input, ranks, 1);
}

double peak_resident_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024 * static_cast<double>(usage.ru_maxrss);
}

}  // namespace slosh
