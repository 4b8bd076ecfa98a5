#pragma once

#include <utility>

#include "domains/device/device.hpp"

namespace slosh {

/// A flag for kernels to raise in rare cases. It lies in host memory, so looking at it costs a wait but no
/// copy.
class HostFlag {
 public:
  struct Trigger {
    volatile int* flag;
    SLOSH_FN void operator()() const { *flag = 1; }
  };

  HostFlag() { *flag_.reserve(1) = 0; }

  Trigger trigger() const { return {flag_.data()}; }

  /// Whether a kernel has raised it since the last call.
  bool test_and_clear() {
    wait_for_device();
    return std::exchange(*flag_.data(), 0) != 0;
  }

 private:
  Buffer<int, PinnedMemory> flag_{"host_flag"};
};

}  // namespace slosh
