#pragma once

#include <netinet/in.h>

#include <optional>
#include <thread>
#include <vector>

#include "io/catalyst/adaptor.hpp"

namespace slosh::catalyst {

/// The far end of a live link. ParaView keeps its socket to itself and waits on it without a time limit, so
/// this finds the socket by where it leads. Like ParaView, it knows only IPv4.
class Peer {
 public:
  explicit Peer(const Address& address);

  bool is_unknown() const { return hosts_.empty(); }
  /// Whether there is something to read within `seconds`, be it only the end of the connection.
  bool is_readable_within(double seconds) const;

  /// While the result lives, a connection on which nothing moves for `patience` seconds is cut, and so is a
  /// call that nobody answers within a second or two.
  [[nodiscard]] std::jthread watch(double patience) const;

 private:
  std::optional<int> socket() const;

  std::vector<in_addr_t> hosts_;
  int port_;
};

}  // namespace slosh::catalyst
