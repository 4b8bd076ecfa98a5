#include "domains/communicator.hpp"

#include <array>

#include "domains/messages/transfer.hpp"
#include "support/errors.hpp"

namespace slosh {
namespace {

TEST(Communicator, SumsAndMaximaShareOneReduction) {
  const Communicator comm(MPI_COMM_WORLD);
  const std::int64_t large = std::int64_t{1} << 40;
  std::array<std::int64_t, 2> sums{large, comm.rank()};
  std::array<std::int64_t, 2> maxima{comm.rank(), -comm.rank()};
  comm.reduce(sums, maxima);
  EXPECT_THAT(sums, testing::ElementsAre(large * comm.size(), comm.size() * (comm.size() - 1) / 2));
  EXPECT_THAT(maxima, testing::ElementsAre(comm.size() - 1, 0));
  EXPECT_EQ(comm.sum_before(large), large * comm.rank());
}

TEST(Communicator, OneRanksErrorReachesAll) {
  const Communicator comm(MPI_COMM_WORLD);
  const auto fail_on_last_rank = [&] {
    if (comm.rank() == comm.size() - 1) throw InputError("the last rank objects");
  };
  EXPECT_THAT([&] { comm.together(fail_on_last_rank); }, is_refused_with("the last rank objects"));
}

TEST(Transfer, FindsUnknownSendersRoundAfterRound) {
  const Communicator comm(MPI_COMM_WORLD);
  for (int round = 0; round < 20; ++round) {
    const auto rows_between = [&](int from, int to) {
      return (from * 7 + to * 3 + round) % 3 == 0 ? from + to + 1 : 0;
    };
    Messages outgoing;
    std::vector<std::pair<int, int>> expected;
    for (int other = 0; other < comm.size(); ++other) {
      if (const int rows = rows_between(comm.rank(), other)) outgoing.push_back({other, rows});
      if (const int rows = rows_between(other, comm.rank())) expected.emplace_back(other, rows);
    }
    std::vector<std::pair<int, int>> found;
    for (const auto& [rank, rows] : discover_senders(comm, outgoing)) found.emplace_back(rank, rows);
    EXPECT_EQ(found, expected);
  }
}

}  // namespace
}  // namespace slosh
