#include "domains/device/huge_pages.hpp"

#include <sys/mman.h>

#include <memory>

namespace slosh {

void prefer_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = 2 << 20;
  if (std::align(page, page, data, bytes) != nullptr) madvise(data, bytes / page * page, MADV_HUGEPAGE);
#endif
}

}  // namespace slosh
