#pragma once

#include "domains/device/device.hpp"

namespace slosh {

/// Makes room for `count` values in `buffer`, and keeps the first `kept`.
template <class T>
T* extend(Buffer<T>& buffer, std::size_t kept, std::size_t count) {
  if (count <= buffer.capacity()) return buffer.data();
  const Buffer<T> before = buffer;  // shares the memory, and so keeps it alive
  queue_copy<DeviceMemory, DeviceMemory>(buffer.reserve(count), before.data(), kept);
  wait_for_device();
  return buffer.data();
}

}  // namespace slosh
