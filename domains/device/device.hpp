#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "domains/device/huge_pages.hpp"
#include "domains/vec3.hpp"

namespace slosh {

/// Where kernels run. They are queued in order; the host waits only where it reads a result.
using Device = Kokkos::DefaultExecutionSpace;
using DeviceMemory = Device::memory_space;

static_assert(on_gpu != std::is_same_v<Device, Kokkos::DefaultHostExecutionSpace>,
              "domains/backend.hpp does not know this back end of Kokkos");

inline void wait_for_device() { Device().fence(); }

/// Passes a kernel's captures as arguments, which spares a GPU a copy and a wait.
template <class Policy>
auto with_light_launch(const Policy& policy) {
  return Kokkos::Experimental::require(policy, Kokkos::Experimental::WorkItemProperty::HintLightWeight);
}

/// The indices [0, count).
template <class... Traits>
auto indices(int count) {
  return with_light_launch(Kokkos::RangePolicy<Device, Kokkos::IndexType<int>, Traits...>(0, count));
}

template <class Kernel>
void for_each_index(const char* label, int count, const Kernel& kernel) {
  if (count > 0) Kokkos::parallel_for(label, indices(count), kernel);
}

/// Queues a copy. Host memory must stay as it is until the next wait.
template <class ToMemory, class FromMemory, class T>
void queue_copy(T* to, const T* from, std::size_t count) {
  using Bytes = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
  const std::size_t size = count * sizeof(T);
  if (size == 0) return;
  Kokkos::deep_copy(Device(), Kokkos::View<char*, ToMemory, Bytes>(reinterpret_cast<char*>(to), size),
                    Kokkos::View<const char*, FromMemory, Bytes>(reinterpret_cast<const char*>(from), size));
}

template <class T>
void copy_to_device(T* to, std::span<const T> from) {
  queue_copy<DeviceMemory, Kokkos::HostSpace>(to, from.data(), from.size());
  wait_for_device();
}

template <class T>
void copy_to_host(std::span<T> to, const T* from) {
  queue_copy<Kokkos::HostSpace, DeviceMemory>(to.data(), from, to.size());
  wait_for_device();
}

template <class T>
std::vector<T> to_host(const T* from, std::size_t count) {
  std::vector<T> copy(count);
  copy_to_host(std::span(copy), from);
  return copy;
}

// A kernel that several source files instantiate alike must be a struct: a GPU's lambdas keep hidden state
// for each file, and crash once the linker has merged their users.

template <class T>
struct FillKernel {
  T* values;
  T value;
  SLOSH_FN void operator()(int i) const { values[i] = value; }
};

template <class T>
void fill_with(T* values, int count, T value) {
  for_each_index("fill", count, FillKernel<T>{values, value});
}

/// An array whose contents are undefined.
template <class T, class Memory = DeviceMemory>
Kokkos::View<T*, Memory> allocate(const std::string& label, std::size_t count) {
  Kokkos::View<T*, Memory> view(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), count);
  if (!on_gpu) prefer_huge_pages(view.data(), count * sizeof(T));
  return view;
}

/// Working memory that grows on demand and does not keep its contents when it does.
template <class T, class Memory = DeviceMemory>
class Buffer {
 public:
  explicit Buffer(std::string label) : label_(std::move(label)) {}

  /// Room for at least `count` values. Growth leaves a margin, so that a creeping count rarely allocates.
  T* reserve(std::size_t count) {
    if (count > capacity()) {
      const std::size_t margin = count / (capacity() == 0 ? 64 : 16) + 64;
      view_ = {};  // freed first, to keep the peak down
      view_ = allocate<T, Memory>(label_, count + margin);
    }
    return data();
  }

  T* assign(std::span<const T> values) {
    copy_to_device(reserve(values.size()), values);
    return data();
  }

  T* data() const { return view_.data(); }
  std::size_t capacity() const { return view_.extent(0); }

 private:
  std::string label_;
  Kokkos::View<T*, Memory> view_;
};

}  // namespace slosh
