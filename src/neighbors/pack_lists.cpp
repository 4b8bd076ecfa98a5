#include "neighbors/pack_lists.hpp"

#include <array>
#include <bit>

namespace slosh {
namespace {

constexpr int chunk_rows = 512;  // rows that one thread lists at a time

template <std::size_t... Lane>
constexpr Word lane_numbers(std::index_sequence<Lane...> /*lanes*/) {
  return Word{Lane...};
}

/// Writes the lanes of `values` that `chosen` marks to `out`, and may spoil the rest of a pack's room there.
SLOSH_FN void write_chosen(std::uint32_t* out, Word values, unsigned chosen) {
#if SLOSH_LANES == 16
  _mm512_storeu_si512(out, _mm512_mask_compress_epi32(__m512i(values), chosen, __m512i(values)));
#elif SLOSH_LANES == 8
  static constexpr auto orders = [] {
    std::array<std::uint64_t, 256> table{};  // a byte for the number of each set bit
    for (unsigned mask = 1; mask < 256; ++mask)
      table[mask] = table[mask & (mask - 1)] << 8 | std::countr_zero(mask);
    return table;
  }();
  const __m256i order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(static_cast<std::int64_t>(orders[chosen])));
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(out), _mm256_permutevar8x32_epi32(__m256i(values), order));
#else
  for (int k = 0; k < lanes; ++k) {
    *out = values[k];
    out += (chosen >> k) & 1U;
  }
#endif
}

/// Grows without clearing or checking each value, unlike a vector.
template <class T>
void ensure_room(std::vector<T>& values, std::size_t count) {
  if (values.size() < count) values.resize(2 * count);
}

/// The particles of the 27 cells around one cell, side by side, so that each of its own can scan them
/// quickly.
class Candidates {
 public:
  void gather(const Bins& bins, const Point* points, int row) {
    constexpr std::uint32_t cell_mask = ~0U << Lattice::cell_bits;
    const Vec3<std::uint32_t> at = points[row].at;
    corner_ = {at.x & cell_mask, at.y & cell_mask, at.z & cell_mask};
    const int bin = bins.of_row[row] / Bins::per_cell * Bins::per_cell;
    count_ = 0;
    for (int dz = -1; dz <= 1; ++dz) {
      for (int dy = -1; dy <= 1; ++dy) {
        bins.for_each_run(bin, -Bins::per_cell, 2 * Bins::per_cell - 1, dy, dz, [&](Bins::Run run) {
          if (run.first <= row && row < run.end) place_of_row_zero_ = count_ - run.first;
          append(points, run.first, run.end);
        });
      }
    }
    store(x_.data(), count_, splat(far));
  }

  int count() const { return count_; }

  /// Writes the list entries of the neighbours of `row`, which lies in the cell, and gives their count.
  int select(int row, std::uint32_t* out) {
    const int own = place_of_row_zero_ + row;
    const Vec3f self{x_[own], y_[own], z_[own]};
    const Vector center = splat(self);
    const Real reach2 = splat(Lattice::ticks_per_cell * Lattice::ticks_per_cell);
    const Word itself = entries_[own] + Word{};
    const float* x = x_.data();
    const float* y = y_.data();
    const float* z = z_.data();
    const std::uint32_t* entries = entries_.data();
    const std::uint32_t* const start = out;
    for (int k = 0, count = count_; k < count; k += lanes) {
      const Vector offset = center - Vector{load(x, k), load(y, k), load(z, k)};
      const auto entry = load_as<Word>(entries, k);
      const unsigned near = lanes_below(dot(offset, offset), entry == itself ? Real{} : reach2);
      write_chosen(out, entry, near);
      out += std::popcount(near);
    }
    return static_cast<int>(out - start);
  }

 private:
  static constexpr float far = 1e12F;

  void append(const Point* points, int first, int end) {
    if (const std::size_t room = count_ + end - first + 2 * lanes; x_.size() < room) {
      for (auto* column : {&x_, &y_, &z_}) ensure_room(*column, room);
      ensure_room(entries_, room);
    }
    const Vec3<Word> corner{corner_.x + Word{}, corner_.y + Word{}, corner_.z + Word{}};
    for (int row = first, to = count_; row < end; row += lanes, to += lanes) {
      const Vector offset = ticks_between(load(points, row).at, corner);  // exact: under 2^24
      const Word entry = 2 * (row + lane_numbers(std::make_index_sequence<lanes>()));
      store(x_.data(), to, offset.x);
      store(y_.data(), to, offset.y);
      store(z_.data(), to, offset.z);
      std::memcpy(&entries_[to], &entry, sizeof entry);
    }
    count_ += end - first;
  }

  Vec3<std::uint32_t> corner_;
  int count_ = 0;
  int place_of_row_zero_ = 0;  ///< as if all rows were laid out like those of the cell itself
  std::vector<float> x_, y_, z_;
  std::vector<std::uint32_t> entries_;
};

/// The lists of a chunk of rows, end to end, on their way into sheets.
class ChunkLists {
 public:
  void find(const Bins& bins, const std::int64_t* tag, const Point* points, int first, int end) {
    first_ = first;
    packs_ = (end - first + lanes - 1) / lanes;
    int cell = -1;
    for (int i = 0; i < packs_ * lanes; ++i) {
      const int row = first + i;
      starts_[i + 1] = starts_[i];
      if (row >= end || !is_owned(tag[row])) continue;
      if (std::exchange(cell, bins.of_row[row] / Bins::per_cell) != bins.of_row[row] / Bins::per_cell) {
        candidates_.gather(bins, points, row);
      }
      ensure_room(entries_, starts_[i] + candidates_.count() + lanes);
      starts_[i + 1] += candidates_.select(row, &entries_[starts_[i]]);
    }
  }

  std::size_t sheet_count() const {
    std::size_t sheets = 0;
    for (int pack = 0; pack < packs_; ++pack) sheets += (longest(pack) + 3) / 4;
    return sheets;
  }

  void write(std::size_t next_sheet, Sheet* sheets, PackExtent* extents, float* paddings) {
    using Four = std::int32_t __attribute__((vector_size(16)));
    for (int pack = 0; pack < packs_; ++pack) {
      const int longest = this->longest(pack);
      extents[first_ / lanes + pack] = {static_cast<std::uint32_t>(next_sheet), longest};

      for (int k = 0; k < lanes; ++k) {
        const int i = pack * lanes + k;
        const int padding = longest - count(i);
        const std::uint32_t* list = &entries_[starts_[i]];
        const Four itself = 2 * (first_ + i) + Four{};
        Four place = Four{0, 1, 2, 3} - padding;
        paddings[first_ + i] = static_cast<float>(padding);
        for (int at = 0; at < longest; at += 4, place += 4) {
          const Four entries = place >= 0 ? load_as<Four>(list, std::max(at - padding, -3)) : itself;
          std::memcpy(sheets[next_sheet + at / 4].entries[k], &entries, sizeof entries);
        }
      }
      next_sheet += (longest + 3) / 4;
    }
  }

 private:
  int count(int i) const { return static_cast<int>(starts_[i + 1] - starts_[i]); }
  int longest(int pack) const {
    int longest = 0;
    for (int k = 0; k < lanes; ++k) longest = std::max(longest, count(pack * lanes + k));
    return longest;
  }

  int first_ = 0;
  int packs_ = 0;
  Candidates candidates_;
  std::array<std::size_t, chunk_rows + 1> starts_{
      3};  ///< after room to read a four that begins in the padding
  std::vector<std::uint32_t> entries_ = std::vector<std::uint32_t>(8);
};

}  // namespace

void ListStorage::build(const Bins& bins, const std::int64_t* tag, const Point* points, int rows) {
  const int packs = (rows + lanes - 1) / lanes;
  const int chunks = (rows + chunk_rows - 1) / chunk_rows;
  PackExtent* extents = extents_.reserve(packs);
  float* paddings = paddings_.reserve(rows + lanes);
  auto wanted = static_cast<std::size_t>(packs * (typical_count_ / 4 + 1));
  do {
    Sheet* sheets = sheets_.reserve(wanted);
    wanted = 0;
    // Threads take chunks as they come free, and each keeps its working memory from one to the next.
    int next_chunk = 0;
    for_each_index("list_neighbors", Device().concurrency(), [&](int /*thread*/) {
      ChunkLists lists;
      for (int chunk = 0; (chunk = Kokkos::atomic_fetch_add(&next_chunk, 1)) < chunks;) {
        lists.find(bins, tag, points, chunk * chunk_rows, std::min(rows, (chunk + 1) * chunk_rows));
        const std::size_t count = lists.sheet_count();
        const std::size_t first = Kokkos::atomic_fetch_add(&wanted, count);
        if (first + count <= sheets_.capacity()) lists.write(first, sheets, extents, paddings);
      }
    });
  } while (wanted > sheets_.capacity());
}

}  // namespace slosh
