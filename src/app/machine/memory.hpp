#pragma once

#include "app/case.hpp"
#include "app/machine/machine.hpp"

namespace slosh {

/// Bytes for one rank.
struct MemoryNeed {
  double host = 0;
  double device = 0;  ///< 0 in a build for CPUs
};

MemoryNeed memory_need(const Case& input, int ranks);

/// Refuses a scene whose particles, or frames, would not fit the memory at hand. Collective.
void require_memory(const Case& input, const Machine& machine, const Communicator& comm);
void require_memory_for_pictures(const Case& input, const Machine& machine, const Communicator& comm);
/// Refuses a scene of which even one of `ranks` would not fit this machine. Needs neither MPI nor a GPU.
void require_memory_for_one_rank(const Case& input, int ranks);

/// The most host memory that this process has occupied.
double peak_resident_bytes();

}  // namespace slosh
