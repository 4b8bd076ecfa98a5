#pragma once

#include <vector>

#include "domains/device.hpp"
#include "domains/fixed_point.hpp"

namespace slosh {

/// Where kernels book what a few of their particles give to something else. See Ledger.
struct LedgerPages {
  std::int64_t* sums = nullptr;
  int accounts = 0;
  int copies = 0;  ///< of each account, so that threads rarely wait for each other; a power of two

  SLOSH_FN bool is_open() const { return sums != nullptr; }
  SLOSH_FN void add(int row, int account, std::int64_t amount) const {
    if (amount != 0) Kokkos::atomic_add(&sums[(row / 64 & (copies - 1)) * accounts + account], amount);
  }
};

/// Integer sums that any kernel can add to, and that are the same in any order.
class Ledger {
 public:
  /// Sets all to zero. Without accounts the ledger stays closed and costs nothing.
  void open(int accounts) {
    int copies = 64;
    while (copies > 1 && copies * accounts > 16384) copies /= 2;
    pages_ = {accounts > 0 ? sums_.reserve(1UL * copies * accounts) : nullptr, accounts, copies};
    fill_with<std::int64_t>(pages_.sums, copies * accounts, 0);
  }

  const LedgerPages& pages() const { return pages_; }

  /// This rank's sum of each account.
  std::vector<std::int64_t> totals() const {
    if (!pages_.is_open()) return {};
    const auto copies = to_host(pages_.sums, 1UL * pages_.copies * pages_.accounts);
    std::vector<std::int64_t> totals(pages_.accounts);
    for (auto copy = copies.begin(); copy != copies.end(); copy += pages_.accounts)
      for (int account = 0; account < pages_.accounts; ++account)
        totals[account] = wrapping_sum(totals[account], copy[account]);
    return totals;
  }

 private:
  Buffer<std::int64_t> sums_{"ledger"};
  LedgerPages pages_;
};

}  // namespace slosh
