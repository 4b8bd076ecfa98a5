#pragma once

#include <cstddef>
#include <vector>

#include "domains/communicator.hpp"

namespace slosh {

/// A run of rows that goes to one rank, or comes from one. A buffer holds its messages end to end.
struct Message {
  int rank = 0;
  int rows = 0;
};
using Messages = std::vector<Message>;

std::int64_t total_rows(const Messages& messages);

/// The messages that this rank will receive, by rising rank, when no rank knows its senders beforehand.
/// Collective, at a cost that does not grow with the ranks (Hoefler, Siebert and Lumsdaine 2010).
Messages discover_senders(const Communicator& comm, const Messages& outgoing);

/// The same when the ranks in `outgoing`, and no others, also send to this one. All ranks call it.
Messages exchange_counts(const Communicator& comm, const Messages& outgoing);

/// Messages in flight. All ranks start their transfers in the same order; the buffers are MPI's until
/// `finish`.
class Transfer {
 public:
  void start(const Communicator& comm, int row_bytes, const Messages& outgoing, const std::byte* sent,
             const Messages& incoming, std::byte* received);
  void finish();

 private:
  std::vector<MPI_Request> requests_;
};

}  // namespace slosh
