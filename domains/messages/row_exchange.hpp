#pragma once

#include "domains/device/device.hpp"
#include "domains/messages/gpu_aware.hpp"
#include "domains/messages/transfer.hpp"

namespace slosh {

/// Carries rows from one rank's kernels to another's. A kernel fills the send buffer; after `send` and
/// `receive`, a kernel reads the receive buffer. Both lie in GPU memory if MPI can reach that, and in pinned
/// host memory if not.
class RowExchange {
 public:
  explicit RowExchange(Communicator comm) : comm_(std::move(comm)), direct_(on_gpu && mpi_is_gpu_aware()) {}

  /// The messages of the coming rounds, until they are set again.
  void plan(Messages outgoing, Messages incoming) {
    outgoing_ = std::move(outgoing);
    incoming_ = std::move(incoming);
  }
  int outgoing_rows() const { return static_cast<int>(total_rows(outgoing_)); }
  int incoming_rows() const { return static_cast<int>(total_rows(incoming_)); }

  std::byte* send_buffer(int row_bytes) {
    row_bytes_ = row_bytes;
    return out_ = reserve(send_buffer_, total_rows(outgoing_));
  }

  /// Kernels that are queued after this call run while the rows travel.
  void send() {
    if (alone()) return;
    wait_for_device();
    in_ = reserve(receive_buffer_, total_rows(incoming_));
    transfer_.start(comm_, row_bytes_, outgoing_, out_, incoming_, in_);
  }

  /// Waits for the rows, and gives the receive buffer.
  std::byte* receive() {
    if (alone()) return out_;
    transfer_.finish();
    return in_;
  }

 private:
  struct Buffers {
    Buffer<std::byte> on_device{"messages"};
    Buffer<std::byte, PinnedMemory> pinned{"messages"};
  };

  /// A lone rank sends only to itself, across periodic sides, and needs no MPI for that.
  bool alone() const { return comm_.size() == 1; }

  std::byte* reserve(Buffers& buffers, std::int64_t rows) const {
    const std::size_t bytes = rows * row_bytes_;
    return direct_ || alone() ? buffers.on_device.reserve(bytes) : buffers.pinned.reserve(bytes);
  }

  Communicator comm_;
  bool direct_;
  Messages outgoing_, incoming_;
  int row_bytes_ = 0;
  Buffers send_buffer_, receive_buffer_;
  std::byte* out_ = nullptr;
  std::byte* in_ = nullptr;
  Transfer transfer_;
};

}  // namespace slosh
