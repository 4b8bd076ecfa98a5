#pragma once

#include <chrono>
#include <string>

#include "domains/named_values.hpp"

namespace slosh {

/// Adds up wall time by phase of the step. Each phase is a Kokkos profiling region too.
///
/// To see where a phase ends the host has to wait for a GPU, which then falls idle. So a model that calls
/// `next_step` has only a sample of its steps timed by phase, and the total is split in their proportions.
class PhaseClock {
 public:
  /// Runs from its construction until the device has finished what was queued during its life.
  class Phase {
   public:
    Phase(PhaseClock& clock, const std::string& name);
    Phase(const Phase&) = delete;
    Phase& operator=(const Phase&) = delete;
    ~Phase();

   private:
    PhaseClock& clock_;
    std::size_t index_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  };

  /// Calls `work`, as the phase `name`.
  template <class Work>
  auto time(const std::string& name, const Work& work) {
    const Phase phase(*this, name);
    return work();
  }

  void next_step();

  /// In the order in which the phases first ran.
  NamedValues seconds() const;
  void reset() { *this = {}; }

 private:
  NamedValues sampled_;
  double total_ = 0;
  int steps_ = 0;
  bool is_sampling_ = true;
};

}  // namespace slosh
