#include "domains/messages/transfer.hpp"

#include <algorithm>

namespace slosh {

std::int64_t total_rows(const Messages& messages) {
  std::int64_t total = 0;
  for (const Message& message : messages) total += message.rows;
  return total;
}

Messages discover_senders(const Communicator& comm, const Messages& outgoing) {
  const int tag = comm.next_tag();
  std::vector<MPI_Request> sends(outgoing.size());
  for (std::size_t i = 0; i < outgoing.size(); ++i) {
    MPI_Issend(&outgoing[i].rows, 1, MPI_INT, outgoing[i].rank, tag, comm.handle(), &sends[i]);
    comm.traffic().messages += 1;
    comm.traffic().bytes += sizeof(int);
  }

  // A synchronous send completes only once it is being received, so after the barrier none is left.
  Messages incoming;
  MPI_Request barrier = MPI_REQUEST_NULL;
  for (int all_sent = 0, done = 0; done == 0;) {
    int waiting = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, tag, comm.handle(), &waiting, &status);
    if (waiting != 0) {
      Message& message = incoming.emplace_back(Message{status.MPI_SOURCE, 0});
      MPI_Recv(&message.rows, 1, MPI_INT, message.rank, tag, comm.handle(), MPI_STATUS_IGNORE);
    } else if (all_sent != 0) {
      MPI_Test(&barrier, &done, MPI_STATUS_IGNORE);
    } else {
      MPI_Testall(static_cast<int>(sends.size()), sends.data(), &all_sent, MPI_STATUSES_IGNORE);
      if (all_sent != 0) MPI_Ibarrier(comm.handle(), &barrier);
    }
  }
  std::ranges::sort(incoming, {}, &Message::rank);
  return incoming;
}

Messages exchange_counts(const Communicator& comm, const Messages& outgoing) {
  Messages one_each;
  std::vector<int> sent;
  for (const Message& message : outgoing) {
    one_each.push_back({message.rank, 1});
    sent.push_back(message.rows);
  }
  std::vector<int> received(sent.size());
  Transfer transfer;
  transfer.start(comm, sizeof(int), one_each, reinterpret_cast<const std::byte*>(sent.data()), one_each,
                 reinterpret_cast<std::byte*>(received.data()));
  transfer.finish();

  Messages incoming = outgoing;
  for (std::size_t i = 0; i < incoming.size(); ++i) incoming[i].rows = received[i];
  return incoming;
}

void Transfer::start(const Communicator& comm, int row_bytes, const Messages& outgoing, const std::byte* sent,
                     const Messages& incoming, std::byte* received) {
  const int tag = comm.next_tag();
  MPI_Datatype row = MPI_DATATYPE_NULL;  // counting in rows lets a message pass 2 GiB
  MPI_Type_contiguous(row_bytes, MPI_BYTE, &row);
  MPI_Type_commit(&row);
  for (const auto& [rank, rows] : incoming) {
    if (rows == 0) continue;
    MPI_Irecv(received, rows, row, rank, tag, comm.handle(), &requests_.emplace_back());
    received += std::int64_t{rows} * row_bytes;
  }
  for (const auto& [rank, rows] : outgoing) {
    if (rows == 0) continue;
    MPI_Isend(sent, rows, row, rank, tag, comm.handle(), &requests_.emplace_back());
    sent += std::int64_t{rows} * row_bytes;
    comm.traffic().messages += 1;
    comm.traffic().bytes += std::int64_t{rows} * row_bytes;
  }
  MPI_Type_free(&row);  // pending operations keep it alive
}

void Transfer::finish() {
  MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  requests_.clear();
}

}  // namespace slosh
