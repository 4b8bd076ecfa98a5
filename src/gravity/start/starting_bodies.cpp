#include "gravity/start/starting_bodies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

#include "domains/error.hpp"
#include "domains/fixed_point.hpp"
#include "gravity/start/body_models.hpp"
#include "particles/particle_file.hpp"

namespace slosh {
namespace {

/// Every `stride`th body from `first` on.
struct Share {
  std::int64_t first = 0, stride = 1;

  std::size_t of(const BodyFill& fill) const { return (fill.count + stride - 1 - first) / stride; }
};

/// The rows that one fill writes.
struct FillRows {
  std::span<std::int64_t> id;
  std::span<Vec3d> position, velocity;
  std::span<double> mass;
};

/// Moves the mean of `count` values, spread over the ranks, to zero.
void remove_mean(std::span<Vec3d> values, std::int64_t count, const Communicator* comm) {
  double bound = 0;
  for (const Vec3d& value : values) bound = std::max(bound, norm(value));
  const FixedPoint fixed(comm != nullptr ? comm->max(bound) : bound, count);
  std::array<std::int64_t, 3> sums{};
  for (const Vec3d& value : values) {
    for (int axis = 0; axis < 3; ++axis) sums[axis] += fixed.encode(value[axis]);
  }
  if (comm != nullptr) comm->sum(sums);
  const Vec3d total{fixed.decode(sums[0]), fixed.decode(sums[1]), fixed.decode(sums[2])};
  for (Vec3d& value : values) value -= total / static_cast<double>(count);
}

void draw_bodies(const BodyFill& fill, const NbodyScene& scene, const Share& share, const Communicator* comm,
                 const FillRows& rows) {
  const BodyModel model(fill, scene);
  for (std::size_t row = 0; row < rows.id.size(); ++row) {
    rows.id[row] = share.first + static_cast<std::int64_t>(row) * share.stride;
    const PhasePoint body = model(rows.id[row]);
    rows.position[row] = body.position;
    rows.velocity[row] = body.velocity;
  }
  remove_mean(rows.velocity, fill.count, comm);
  if (fill.kind == FillKind::plummer)
    remove_mean(rows.position, fill.count, comm);  // the others have edges to keep
}

void read_bodies(const BodyFill& fill, const Share& share, const FillRows& rows) {
  std::int64_t seen = 0;
  const auto keep = [&](const FileParticle& body) {
    const std::int64_t index = seen++;
    if (index % share.stride != share.first || index >= fill.count) return;
    const std::int64_t row = index / share.stride;
    rows.id[row] = body.id;
    rows.position[row] = body.position;
    rows.velocity[row] = body.velocity;
    rows.mass[row] = body.mass;
  };
  for_each_particle_in(fill.file, keep, !fill.shares_mass);
  if (seen != fill.count) throw InputError(fill.file.path.string() + " changed while it was being read");
}

std::string describe_body(const NbodyScene& scene, std::int64_t id) {
  const BodyFill& fill =
      *std::ranges::find_if(scene.fills, [&](const BodyFill& f) { return id < f.first_id + f.id_span; });
  if (fill.kind != FillKind::file) return fmt::format("body {} of {}", id - fill.first_id, fill.place);
  std::string text;
  std::int64_t row = 0;
  for_each_particle_in(fill.file, [&](const FileParticle& body) {
    ++row;
    if (body.id + fill.first_id == id)
      text = fmt::format("row {} ({}) of {}", row, body.place(), fill.file.path.string());
  });
  return text;
}

}  // namespace

HostArrays starting_bodies(const NbodyScene& scene, const Communicator* comm) {
  const Share share = comm != nullptr ? Share{comm->rank(), comm->size()} : Share{};
  std::size_t total = 0;
  for (const BodyFill& fill : scene.fills) total += share.of(fill);
  HostArrays arrays;
  arrays.push_back(HostArray::of<std::int64_t>("id", total));
  arrays.push_back(HostArray::of<Vec3d>("position", total));
  arrays.push_back(HostArray::of<Vec3d>("velocity", total));
  arrays.push_back(HostArray::of<double>("mass", total));

  std::size_t first = 0;
  for (const BodyFill& fill : scene.fills) {
    const std::size_t count = share.of(fill);
    const FillRows rows{
        arrays[0].as<std::int64_t>().subspan(first, count), arrays[1].as<Vec3d>().subspan(first, count),
        arrays[2].as<Vec3d>().subspan(first, count), arrays[3].as<double>().subspan(first, count)};
    if (fill.kind != FillKind::file) {
      draw_bodies(fill, scene, share, comm, rows);
    } else if (comm != nullptr) {
      comm->together([&] { read_bodies(fill, share, rows); });
    } else {
      read_bodies(fill, share, rows);
    }
    if (fill.kind != FillKind::file || fill.shares_mass) {
      std::ranges::fill(rows.mass, fill.mass / static_cast<double>(fill.count));
    }
    for (std::size_t row = 0; row < count; ++row) {
      rows.id[row] += fill.first_id;
      rows.position[row] += fill.center;
      rows.velocity[row] += fill.velocity;
    }
    first += count;
  }
  return arrays;
}

void refuse_coincident(const NbodyScene& scene, const HostArrays& bodies) {
  const auto id = bodies.named("id").as<std::int64_t>();
  const auto position = bodies.named("position").as<Vec3d>();
  std::vector<int> order(bodies.rows());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](int i) { return std::tuple(position[i].x, position[i].y, position[i].z, id[i]); });
  const auto pair = std::ranges::adjacent_find(order, {}, [&](int i) { return position[i]; });
  if (pair == order.end()) return;
  const Vec3d& at = position[pair[0]];
  throw InputError(fmt::format(
      "two bodies are coincident at ({}, {}, {}): {} and {}. Move one, or set nbody.softening above 0", at.x,
      at.y, at.z, describe_body(scene, id[pair[0]]), describe_body(scene, id[pair[1]])));
}

}  // namespace slosh
