#pragma once

#include <algorithm>
#include <vector>

#include "domains/device/exact_sums.hpp"
#include "particles/model.hpp"

namespace slosh {

/// A step's one reduction. It combines `reduced` over the ranks, whose first sum counts the owned particles,
/// and takes along the rank balance and the flags of `requests`, and any `more_sums`. Updates `progress`, and
/// gives the flags of all ranks.
template <int Sums, int Maxima>
unsigned reduce_step(const Communicator& comm, ExactSums<Sums, Maxima>& reduced, unsigned requests,
                     Progress& progress, std::span<std::int64_t> more_sums = {}) {
  constexpr int flags = 8;
  std::vector<std::int64_t> maxima(reduced.maxima, reduced.maxima + Maxima);
  maxima.push_back(reduced.sums[0]);
  for (int flag = 0; flag < flags; ++flag) maxima.push_back((requests >> flag) & 1U);
  std::vector<std::int64_t> sums(reduced.sums, reduced.sums + Sums);
  sums.insert(sums.end(), more_sums.begin(), more_sums.end());
  comm.reduce(sums, maxima);
  std::copy_n(sums.begin(), Sums, reduced.sums);
  std::copy(sums.begin() + Sums, sums.end(), more_sums.begin());
  std::copy_n(maxima.begin(), Maxima, reduced.maxima);

  progress.particles = reduced.sums[0];
  const double mean = static_cast<double>(progress.particles) / comm.size();
  progress.imbalance = mean > 0 ? static_cast<double>(maxima[Maxima]) / mean : 1;
  for (int flag = 0; flag < flags; ++flag)
    requests |= static_cast<unsigned>(maxima[Maxima + 1 + flag]) << flag;
  return requests;
}

}  // namespace slosh
