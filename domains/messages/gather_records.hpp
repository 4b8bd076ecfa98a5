#pragma once

#include <cstring>
#include <vector>

#include "domains/communicator.hpp"

namespace slosh {

/// Gives every rank all of `records`, each of which is zero bytes on all ranks but one. Collective.
template <class T>
void gather_records(const Communicator& comm, std::vector<T>& records) {
  static_assert(std::is_trivially_copyable_v<T> && sizeof(T) % sizeof(std::int64_t) == 0);
  std::vector<std::int64_t> words(records.size() * sizeof(T) / sizeof(std::int64_t));
  std::memcpy(words.data(), records.data(), records.size() * sizeof(T));
  comm.sum(words);
  std::memcpy(static_cast<void*>(records.data()), words.data(), records.size() * sizeof(T));
}

}  // namespace slosh
