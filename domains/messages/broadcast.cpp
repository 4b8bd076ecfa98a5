#include "domains/messages/broadcast.hpp"

namespace slosh {

void Broadcast::start(const Communicator& comm, int sender, std::span<std::int64_t> words) {
  // NOLINTNEXTLINE(mpi-type-mismatch): std::int64_t is long
  MPI_Ibcast(words.data(), static_cast<int>(words.size()), MPI_INT64_T, sender, comm.handle(), &request_);
}

void Broadcast::finish() { MPI_Wait(&request_, MPI_STATUS_IGNORE); }

}  // namespace slosh
