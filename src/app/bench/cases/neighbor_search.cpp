#include <nanoflann.hpp>
#include <random>

#include "app/bench/benchmark.hpp"
#include "domains/error.hpp"
#include "domains/hash.hpp"
#include "domains/lattice.hpp"
#include "fluid/solver_settings.hpp"
#include "neighbors/search_trial.hpp"

namespace slosh {
namespace {

/// The points as nanoflann reads them.
struct TreePoints {
  const std::vector<Vec3d>& points;

  std::size_t kdtree_get_point_count() const { return points.size(); }
  double kdtree_get_pt(std::size_t i, std::size_t axis) const { return points[i][static_cast<int>(axis)]; }
  template <class Bounds>
  bool kdtree_get_bbox(Bounds& /*bounds*/) const {
    return false;
  }
};

/// Takes the neighbours of one point from nanoflann.
struct TreeFinds {
  using DistanceType = double;
  using IndexType = std::uint32_t;

  std::size_t self;
  std::uint64_t& signature;

  static double worstDist() { return 1 - SearchTrial::doubt; }
  static bool full() { return true; }
  static void sort() {}
  bool addPoint(double distance2, std::size_t other) {
    if (other != self && distance2 < worstDist()) signature += scramble(other);
    return true;
  }
};

SearchTrial search_by_tree(const std::vector<Vec3d>& points) {
  using Tree =
      nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, TreePoints>, TreePoints, 3>;
  SearchTrial trial{0, std::vector<std::uint64_t>(points.size())};
  const Stopwatch stopwatch;
  const TreePoints source{points};
  const Tree tree(3, source, {16});
  for (std::size_t i = 0; i < points.size(); ++i) {
    TreeFinds finds{i, trial.signatures[i]};
    tree.findNeighbors(finds, &points[i].x, {});
  }
  trial.seconds = stopwatch.seconds();
  return trial;
}

/// A cube of points, in rows, `pitch` apart and each moved at random by up to `jitter` of that.
std::vector<Vec3d> shaken_lattice(double count, double pitch, double jitter) {
  const auto side = static_cast<int>(std::lround(std::cbrt(count)));
  std::mt19937 random(1);
  std::uniform_real_distribution<double> noise(-jitter, jitter);
  std::vector<Vec3d> points;
  for (int i = 0; i < side * side * side; ++i) {
    const Vec3<int> cell{i % side, i / side % side, i / side / side};
    const Vec3d place = (cell.as<double>() + Vec3d{noise(random), noise(random), noise(random)}) * pitch;
    points.push_back(Lattice(1).ticks(place).as<double>() / double{Lattice::ticks_per_cell});
  }
  return points;
}

NamedValues measure_neighbor_search(const Bench& /*bench*/, double size) {
  SolverSettings solver;
  solver.support = 2.2;
  if (size > 1.6e7) throw InputError("neighbor_search takes at most 16M particles");  // rows travel as floats
  NamedValues row;
  const auto compare = [&](const std::string& name, const std::vector<Vec3d>& points, double typical_count) {
    const SearchTrial cells = search_by_cells(points, typical_count);
    const SearchTrial tree = search_by_tree(points);
    if (cells.signatures != tree.signatures)
      throw SharedError("the cells and the tree disagree on " + name + " points");
    const auto count = static_cast<double>(points.size());
    if (row.empty()) row.emplace_back("particles", count);
    row.insert(row.end(), {{name + "_cells_ns", 1e9 * cells.seconds / count},
                           {name + "_tree_ns", 1e9 * tree.seconds / count}});
  };
  compare("settled", shaken_lattice(size, 1 / solver.support, 0.2), solver.neighbors());
  compare("scattered", shaken_lattice(size, 5 / solver.support, 1), 4);
  return row;
}

}  // namespace

Benchmark neighbor_search_benchmark() {
  return {"the cell grid against a k-d tree, which has one thread: set OMP_NUM_THREADS=1",
          {1e6},
          false,
          measure_neighbor_search};
}

}  // namespace slosh
