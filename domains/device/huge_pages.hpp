#pragma once

#include <cstddef>

namespace slosh {

/// Asks the system to back a large, untouched array in host memory with huge pages, which spare kernels most
/// of their address translations. It is only a hint.
void prefer_huge_pages(void* data, std::size_t bytes);

}  // namespace slosh
