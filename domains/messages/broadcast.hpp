#pragma once

#include <cstdint>
#include <span>

#include "domains/communicator.hpp"

namespace slosh {

/// A nonblocking broadcast of 64-bit words. All ranks start their broadcasts
/// in the same order, with equally many words, which are MPI's until `finish`.
class Broadcast {
 public:
  void start(const Communicator& comm, int sender, std::span<std::int64_t> words);
  void finish();

 private:
  MPI_Request request_ = MPI_REQUEST_NULL;
};

}  // namespace slosh
