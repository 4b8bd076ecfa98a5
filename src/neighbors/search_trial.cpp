#include "neighbors/search_trial.hpp"

#include <numeric>

#include "domains/hash.hpp"
#include "neighbors/neighbor_list.hpp"
#include "particles/tiles.hpp"

namespace slosh {

SearchTrial search_by_cells(const std::vector<Vec3d>& points, double typical_count) {
  std::vector<std::int64_t> numbers(points.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  FieldSet fields;
  const Field<Point> records_field = fields.scratch<Point>();
  fields.append(
      {HostArray::from("id", std::move(numbers)), HostArray::from("position", std::vector(points))});
  const Lattice lattice(1);
  CellGrid grid(lattice);
  NeighborList list(typical_count);

  SearchTrial trial;
  for (int round = 0; round < 2; ++round) {  // the first also allocates
    const Kokkos::Timer timer;
    grid.sort(fields);
    const Vec3d* position = fields[FieldSet::position];
    Point* records = fields[records_field];
    for_each_index(
        "make_points", fields.size(), KOKKOS_LAMBDA(int row) {
          records[row] = {lattice.ticks(position[row]).as<std::uint32_t>(), static_cast<float>(row)};
        });
    list.build(grid, fields, records);
    wait_for_device();
    trial.seconds = timer.seconds();
  }

  const int rows = fields.size();
  const std::int64_t* id = fields[FieldSet::tag];
  const Vec3d* position = fields[FieldSet::position];
  const Point* records = fields[records_field];
  const Neighbors neighbors = list.view();
  Buffer<std::uint64_t> buffer("signatures");
  std::uint64_t* signatures = buffer.reserve(rows);
  fill_with<std::uint64_t>(signatures, rows, 0);
  for_each_pack(
      "sign_neighbors", Tiles::all(rows), KOKKOS_LAMBDA(int first) {
        neighbors.for_each(
            first, load(records, first).at, records, [](Real /*padding*/) {},
            [&](Pair pair) {
              for (int k = 0; k < lanes && first + k < rows; ++k) {
                const auto other = static_cast<int>(lane(pair.w, k));
                const Vec3d offset = position[first + k] - position[other];
                if (other != first + k && dot(offset, offset) < 1 - SearchTrial::doubt) {
                  signatures[id[first + k]] += scramble(id[other]);
                }
              }
            });
      });
  trial.signatures = to_host(signatures, rows);
  return trial;
}

}  // namespace slosh
