#include "io/catalyst/peer.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <utility>

namespace slosh::catalyst {
namespace {

/// A server on loopback that never says a word by itself, and has room for one caller.
class SilentServer : public testing::Test {
 protected:
  SilentServer() {
    socklen_t size = sizeof address_;
    EXPECT_EQ(bind(server, address(), size), 0);
    getsockname(server, address(), &size);
    listen(server, 0);
  }
  ~SilentServer() override {
    for (const int descriptor : {server, caller, second_caller}) close(descriptor);
  }

  bool call(int descriptor) { return connect(descriptor, address(), sizeof address_) == 0; }
  Peer peer() const { return Peer({"127.0.0.1", ntohs(address_.sin_port)}); }

  int server = socket(AF_INET, SOCK_STREAM, 0);
  int caller = socket(AF_INET, SOCK_STREAM, 0);
  int second_caller = socket(AF_INET, SOCK_STREAM, 0);

 private:
  sockaddr* address() { return reinterpret_cast<sockaddr*>(&address_); }

  sockaddr_in address_{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
};

TEST_F(SilentServer, IsCutOffWhenItOwesAnAnswer) {
  ASSERT_TRUE(call(caller));
  const Peer far_end = peer();
  const std::jthread watching = far_end.watch(0.05);
  char answer = 0;
  EXPECT_EQ(read(caller, &answer, 1), 0);
}

TEST_F(SilentServer, IsGivenUpWhenItIgnoresACall) {
  ASSERT_TRUE(call(caller));
  close(std::exchange(caller, -1));  // it still fills the server's queue
  const Peer far_end = peer();
  const std::jthread watching = far_end.watch(0.05);
  EXPECT_FALSE(call(second_caller));
  EXPECT_NE(errno, ETIMEDOUT);
}

TEST_F(SilentServer, IsHeardOnceItSpeaks) {
  ASSERT_TRUE(call(caller));
  EXPECT_FALSE(peer().is_readable_within(0.01));
  const int answering = accept(server, nullptr, nullptr);
  EXPECT_EQ(write(answering, "x", 1), 1);
  EXPECT_TRUE(peer().is_readable_within(60));
  close(answering);
}

}  // namespace
}  // namespace slosh::catalyst
