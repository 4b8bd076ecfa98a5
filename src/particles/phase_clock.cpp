#include "particles/phase_clock.hpp"

#include "domains/device/device.hpp"

namespace slosh {

PhaseClock::Phase::Phase(PhaseClock& clock, const std::string& name) : clock_(clock), index_(0) {
  NamedValues& phases = clock.sampled_;
  while (index_ < phases.size() && phases[index_].first != name) ++index_;
  if (index_ == phases.size()) phases.emplace_back(name, 0);
  Kokkos::Profiling::pushRegion("slosh::" + name);
}

PhaseClock::Phase::~Phase() {
  if (clock_.is_sampling_) wait_for_device();
  Kokkos::Profiling::popRegion();
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  clock_.total_ += seconds;
  if (clock_.is_sampling_) clock_.sampled_[index_].second += seconds;
}

void PhaseClock::next_step() {
  constexpr int period = 13;  // shares no factor with the periods of a step's occasional work
  is_sampling_ = !on_gpu || steps_ == 0;
  steps_ = (steps_ + 1) % period;
}

NamedValues PhaseClock::seconds() const {
  double sampled = 0;
  for (const auto& [name, seconds] : sampled_) sampled += seconds;
  NamedValues phases = sampled_;
  for (auto& [name, seconds] : phases) seconds *= sampled > 0 ? total_ / sampled : 0;
  return phases;
}

}  // namespace slosh
