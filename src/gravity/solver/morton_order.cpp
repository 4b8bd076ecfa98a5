#include "gravity/solver/morton_order.hpp"

#include "gravity/solver/extend.hpp"

namespace slosh {
namespace {

constexpr int first_run = on_gpu ? 4 : 32;         ///< entries that are sorted by insertion
constexpr int merge_piece = on_gpu ? 4 : 1 << 12;  ///< entries that one thread merges

SLOSH_FN bool precedes(const KeyedRow& a, const KeyedRow& b, const BodyRows& rows) {
  return a.key == b.key ? rows[a.row].id < rows[b.row].id : a.key < b.key;
}

void write_keys(const BodyRows& rows, const Frame& frame, int first_row, int count, KeyedRow* entries) {
  for_each_index(
      "write_keys", count, KOKKOS_LAMBDA(int i) {
        const int row = first_row + i;
        const BodyRecord body = rows[row];
        entries[i] = {is_owned(body.id) ? frame.key(body.position) : MortonKey::beyond(row), row};
      });
}

/// `from` may be `entries`.
void sort_runs(const BodyRows& rows, const KeyedRow* from, KeyedRow* entries, int count) {
  for_each_index(
      "sort_runs", (count + first_run - 1) / first_run, KOKKOS_LAMBDA(int run) {
        const int begin = run * first_run;
        const int end = lesser(begin + first_run, count);
        for (int next = begin; next < end; ++next) {
          const KeyedRow entry = from[next];
          int place = next;
          for (; place > begin && precedes(entry, entries[place - 1], rows); --place) {
            entries[place] = entries[place - 1];
          }
          entries[place] = entry;
        }
      });
}

/// Merges each two sorted runs of `width` entries. A thread finds by bisection how its piece of the result
/// divides between the two.
void merge_runs(const BodyRows& rows, const KeyedRow* from, KeyedRow* to, int count, int width) {
  const int piece = width < merge_piece ? 2 * width : merge_piece;
  for_each_index(
      "merge_runs", (count + piece - 1) / piece, KOKKOS_LAMBDA(int index) {
        int place = index * piece;
        const int stop = lesser(place + piece, count);
        const int begin = place / width / 2 * width * 2;
        const int middle = begin + lesser(width, count - begin);
        const int end = middle + lesser(width, count - middle);

        int a = partition_index(greater(begin, place - (end - middle)), lesser(middle, place), [&](int i) {
          return !precedes(from[middle + (place - i) - 1], from[i], rows);
        });
        int b = middle + (place - a);
        while (place < stop && a < middle && b < end) {
          to[place++] = precedes(from[b], from[a], rows) ? from[b++] : from[a++];
        }
        for (int rest = a < middle ? a : b; place < stop;) to[place++] = from[rest++];
      });
}

}  // namespace

void MortonOrder::sort(const BodyRows& rows, const Frame& frame) {
  write_keys(rows, frame, 0, rows.own_rows, entries_.reserve(rows.own_rows));
  merge_sort(rows, rows.own_rows);
}

void MortonOrder::add_imported(const BodyRows& rows, const Frame& frame, int kept, int imported) {
  write_keys(rows, frame, rows.own_rows, imported, extend(entries_, kept, kept + imported) + kept);
  merge_sort(rows, kept + imported);
}

void MortonOrder::merge_sort(const BodyRows& rows, int count) {
  static_assert(sizeof(KeyedRow) <= sizeof(Source));
  int merges = 0;
  while (std::int64_t{first_run} << merges < count) ++merges;

  // The last merge has to land in `entries_`.
  KeyedRow* sorted = entries_.data();
  auto* other = reinterpret_cast<KeyedRow*>(spare_.reserve(count));
  if (merges % 2 != 0) std::swap(sorted, other);
  sort_runs(rows, entries_.data(), sorted, count);
  for (int merge = 0; merge < merges; ++merge) {
    merge_runs(rows, sorted, other, count, first_run << merge);
    std::swap(sorted, other);
  }
}

}  // namespace slosh
