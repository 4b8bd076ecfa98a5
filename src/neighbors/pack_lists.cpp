#include "neighbors/pack_lists.hpp"

#include <stdexcept>

#include "neighbors/pack_search.hpp"

namespace slosh {
namespace {

constexpr int chunk_rows = 1024;  // that one thread lists at a time

/// The lists of one pack, each in a line of its own, on their way into slices.
class PackLines {
 public:
  /// Where lane `k` may write up to `count` entries.
  std::uint32_t* line(int k, int count) {
    if (count + lanes > width_) widen(2 * count + lanes);
    return &entries_[(k + 1UL) * width_];
  }
  void set_count(int k, int count) { counts_[k] = count; }

  int longest() const { return *std::ranges::max_element(counts_); }

  Int padding() const { return longest() - load(counts_.data(), 0); }

  /// Calls `write(place, rows)` for each place in the padded lists of the pack at `first`, as long as it
  /// gives true.
  template <class Write>
  bool for_each_place(int first, const Write& write) const {
    const int longest = this->longest();
    const Int padding = this->padding();
    std::array<const std::uint32_t*, lanes> begins{};  // the line before gives room for the padding
    for (int k = 0; k < lanes; ++k) begins[k] = &entries_[(k + 1UL) * width_ - padding[k]];
    const Word itself = first + lane_numbers();
    for (int at = 0; at < longest; at += 4) {
      const QuadPack four = load_records([&](int k) { return begins[k] + at; });
      const std::array<Real, 4> rows{four.v.x, four.v.y, four.v.z, four.w};
      for (int k = 0; k < std::min(4, longest - at); ++k) {
        if (!write(at + k, at + k >= padding ? bits_of(rows[k]) : itself)) return false;
      }
    }
    return true;
  }

 private:
  void widen(int width) {
    std::vector<std::uint32_t> wider((lanes + 1UL) * width);
    for (std::size_t k = 1; k <= lanes; ++k) std::copy_n(&entries_[k * width_], width_, &wider[k * width]);
    entries_ = std::move(wider);
    width_ = width;
  }

  int width_ = lanes;
  std::vector<std::uint32_t> entries_ = std::vector<std::uint32_t>((lanes + 1UL) * lanes);
  std::array<std::int32_t, lanes> counts_{};
};

/// One thread's share of all slices, which it takes a batch at a time.
class SliceAllocator {
 public:
  static constexpr std::size_t batch = 4096;

  explicit SliceAllocator(std::size_t* taken) : taken_(taken) {}

  /// The first of at least `count` free slices.
  std::size_t find_room(std::size_t count) {
    if (next_ + count > end_) {
      const std::size_t size = std::max(batch, count);
      next_ = Kokkos::atomic_fetch_add(taken_, size);
      end_ = next_ + size;
    }
    return next_;
  }
  void use(std::size_t count) { next_ += count; }

 private:
  std::size_t* taken_;
  std::size_t next_ = 0, end_ = 0;
};

/// Finds the lists of one pack after another.
class PackSearch {
 public:
  PackSearch(const Bins& bins, const std::int64_t* tag, const Point* points)
      : bins_(bins), tag_(tag), points_(points) {}

  /// For the pack at `first`, in a chunk that ends at the row `end`. Packs come in rising order.
  const PackLines& find(int first, int end) {
    for (int k = 0; k < lanes; ++k) {
      const int row = first + k;
      lines_.set_count(k, 0);
      if (row >= end || !is_owned(tag_[row])) continue;
      if (row >= cell_end_) {
        const int cell = bins_.of_row[row] / Bins::per_cell;
        for (cell_end_ = row + 1; cell_end_ < end && bins_.of_row[cell_end_] / Bins::per_cell == cell;)
          ++cell_end_;
        candidates_.gather(bins_, points_, row, cell_end_);
      }
      lines_.set_count(k, candidates_.select(points_, row, lines_.line(k, candidates_.count())));
    }
    return lines_;
  }

 private:
  Bins bins_;
  const std::int64_t* tag_;
  const Point* points_;
  int cell_end_ = 0;  ///< of the rows that the candidates serve
  Candidates candidates_;
  PackLines lines_;
};

/// Codes the lists through `windows`, which mostly serve from one pack to the next. False if no windows will
/// do.
bool write_coded(const PackLines& lines, int first, RowWindows& windows, Slice* slices) {
  for (int attempt = 0; attempt < 2; ++attempt, windows = {}) {
    const auto write = [&](int place, Word rows) {
      const std::optional<HalfWord> codes = windows.encode(rows);
      __builtin_prefetch(slices + place + 64, 1);
      if (codes) slices[place].codes = *codes;
      return codes.has_value();
    };
    if (lines.for_each_place(first, write)) return true;
  }
  return false;
}

void write_plain(const PackLines& lines, int first, Slice* slices) {
  lines.for_each_place(first, [&](int place, Word rows) {
    const Word doubled = 2 * rows;
    std::memcpy(static_cast<void*>(slices + 2L * place), &doubled, sizeof doubled);
    return true;
  });
}

}  // namespace

void ListStorage::build(const Bins& bins, const std::int64_t* tag, const Point* points, int rows) {
  const int packs = (rows + lanes - 1) / lanes;
  const int chunks = (rows + chunk_rows - 1) / chunk_rows;
  const int threads = std::min(Device().concurrency(), chunks);
  PackHead* heads = heads_.reserve(packs);
  float* paddings = paddings_.reserve(rows + lanes);
  auto wanted = static_cast<std::size_t>(packs * typical_count_) + threads * SliceAllocator::batch;
  do {
    Slice* slices = slices_.reserve(wanted);
    wanted = 0;
    // Threads take chunks as they come free, and each keeps its working memory from one to the next.
    int next_chunk = 0;
    for_each_index("list_neighbors", threads, [&](int /*thread*/) {
      PackSearch search(bins, tag, points);
      SliceAllocator allocator(&wanted);
      RowWindows windows;
      for (int chunk = 0; (chunk = Kokkos::atomic_fetch_add(&next_chunk, 1)) < chunks;) {
        const int end = std::min(rows, (chunk + 1) * chunk_rows);
        for (int first = chunk * chunk_rows; first < end; first += lanes) {
          const PackLines& lines = search.find(first, end);
          const int longest = lines.longest();
          const std::size_t at = allocator.find_room(2UL * longest);
          bool is_coded = longest <= PackHead::longest_coded && rows <= RowWindows::most_rows;
          if (at + 2UL * longest <= slices_.capacity()) {  // else the slices are only counted
            is_coded = is_coded && write_coded(lines, first, windows, slices + at);
            if (!is_coded) write_plain(lines, first, slices + at);
          }
          allocator.use(is_coded ? longest : 2UL * longest);
          heads[first / lanes] = {static_cast<std::uint32_t>(at), longest, is_coded, windows};
          store(paddings, first, to_real(lines.padding()));
        }
      }
    });
    if (wanted > UINT32_MAX)
      throw std::length_error("the particles are too crowded for one rank's neighbour lists");
  } while (wanted > slices_.capacity());
}

}  // namespace slosh
