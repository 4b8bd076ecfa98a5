#include "fluid/pressure/laplacian.hpp"

namespace slosh {
namespace {

SLOSH_FN Real product_at(const Laplacian& matrix, int first, const PointPack& self, const Point* q) {
  const NearWalls near(matrix.around.walls, first);
  Real sum{};
  near.for_each_visible(matrix.around.pairs, self.at, q,
                        [&](const Pair& pair, Real /*w*/, Real g) { sum += g * (self.w - pair.w); });
  return 2 * matrix.around.units.weight * sum +
         (load(matrix.rows.air_weight, first) + matrix.compliance) * self.w;
}

void multiply_tiles(const Laplacian& matrix, const Tiles& tiles, const Point* q, float* product) {
  for_each_pack<5>(
      "laplacian", tiles,
      KOKKOS_LAMBDA(int first) { store(product, first, product_at(matrix, first, load(q, first), q)); });
}

void sweep_tiles(const Laplacian& matrix, const Tiles& tiles, float weight, const Point* before,
                 Point* after) {
  for_each_pack<5>(
      "sweep_pressure", tiles, KOKKOS_LAMBDA(int first) {
        const PointPack self = load(before, first);
        const Real left = load(matrix.rows.residual, first) - product_at(matrix, first, self, before);
        store(after, first, {self.at, self.w + weight * load(matrix.rows.inverse_diagonal, first) * left});
      });
}

}  // namespace

void Laplacian::multiply(const Tiles& tiles, const Point* q, float* product) const {
  multiply_tiles(*this, tiles, q, product);
}

void Laplacian::sweep(const Tiles& tiles, float weight, const Point* before, Point* after) const {
  sweep_tiles(*this, tiles, weight, before, after);
}

}  // namespace slosh
