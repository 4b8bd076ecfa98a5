#include "io/catalyst/peer.hpp"

#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>

namespace slosh::catalyst {
namespace {

bool is_stuck(int socket, double patience) {
  tcp_info info{};
  socklen_t size = sizeof info;
  getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &size);
  return info.tcpi_state == TCP_SYN_SENT ||
         std::min(info.tcpi_last_data_recv, info.tcpi_last_data_sent) >= 1000 * patience;
}

}  // namespace

Peer::Peer(const Address& address) : port_(address.port) {
  addrinfo wanted{};
  wanted.ai_family = AF_INET;
  addrinfo* found = nullptr;
  if (getaddrinfo(address.host.c_str(), nullptr, &wanted, &found) != 0) return;
  for (const addrinfo* entry = found; entry != nullptr; entry = entry->ai_next) {
    hosts_.push_back(reinterpret_cast<const sockaddr_in*>(entry->ai_addr)->sin_addr.s_addr);
  }
  freeaddrinfo(found);
}

std::optional<int> Peer::socket() const {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
    const int descriptor = std::stoi(entry.path().filename());
    sockaddr_in peer{};
    socklen_t size = sizeof peer;
    // Unlike getpeername, this also knows a connection that is still being made.
    if (getsockopt(descriptor, SOL_SOCKET, SO_PEERNAME, &peer, &size) == 0 && peer.sin_family == AF_INET &&
        ntohs(peer.sin_port) == port_ && std::ranges::count(hosts_, peer.sin_addr.s_addr) > 0) {
      return descriptor;
    }
  }
  return std::nullopt;
}

bool Peer::is_readable_within(double seconds) const {
  const std::optional<int> descriptor = socket();
  if (!descriptor) return true;
  // A pause is rightly silent. These probes end it within two minutes if the client's machine has gone.
  const int on = 1;
  const int probe_seconds = 10;
  setsockopt(*descriptor, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);
  for (const int option : {TCP_KEEPIDLE, TCP_KEEPINTVL}) {
    setsockopt(*descriptor, IPPROTO_TCP, option, &probe_seconds, sizeof probe_seconds);
  }
  pollfd reading{*descriptor, POLLIN, 0};
  return poll(&reading, 1, static_cast<int>(1000 * seconds)) > 0;
}

std::jthread Peer::watch(double patience) const {
  return std::jthread([this, patience](const std::stop_token& done) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any alarm;
    const std::chrono::duration<double> rest(std::min(patience, 1.5));
    while (!alarm.wait_for(lock, done, rest, [&] { return done.stop_requested(); })) {
      const std::optional<int> descriptor = socket();
      if (descriptor && is_stuck(*descriptor, patience)) shutdown(*descriptor, SHUT_RDWR);
    }
  });
}

}  // namespace slosh::catalyst
