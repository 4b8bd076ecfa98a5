#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "domains/communicator.hpp"

// How ranks join their parts of a picture. All is in integers, so no pixel depends on the rank count. Every
// function is collective.

namespace slosh {

enum class Blend { least, sum };

/// Leaves the blend of all ranks' `values` on each of them.
void blend_ranks(const Communicator& comm, std::span<std::uint64_t> values, Blend blend);

/// The ranks' bytes end to end, on all of them.
std::vector<std::uint8_t> join_everywhere(const Communicator& comm, std::vector<std::uint8_t> bytes);
/// The same on the root, and nothing elsewhere.
std::vector<std::uint8_t> join_on_root(const Communicator& comm, std::vector<std::uint8_t> bytes);

/// Numbered runs of counters, all of one length.
struct Counters {
  std::vector<int> keys;  ///< not negative
  std::vector<std::uint32_t> values;
};

/// Adds up the runs that share a key. Each sum ends on one rank, and all ranks get about as many.
Counters sum_by_key(const Communicator& comm, Counters counters, int length);

}  // namespace slosh
