#include "gravity/body_set.hpp"

#include <sstream>

#include "domains/error.hpp"
#include "particles/owned_rows.hpp"
#include "particles/step_reduction.hpp"

namespace slosh {
namespace {

/// What one body adds to each total of the statistics.
struct Terms {
  enum Total { kinetic, potential, momentum, angular_momentum = momentum + 3, totals = angular_momentum + 3 };
  struct Values {
    double of[totals];
  };

  const Vec3d* position;
  const Vec3d* velocity;
  const double* mass;
  const Pull* pull;
  Vec3d uniform_gravity;

  SLOSH_FN Values operator()(int row) const {
    const Vec3d p = velocity[row] * mass[row];
    const Vec3d l = cross(position[row], p);
    const double energy = mass[row] * (0.5 * pull[row].potential - dot(uniform_gravity, position[row]));
    return {{0.5 * dot(p, velocity[row]), energy, p.x, p.y, p.z, l.x, l.y, l.z}};
  }
};

}  // namespace

void BodySet::advance(const Vec3d& uniform_gravity, double kick_time, double drift_time) const {
  const std::int64_t* tag = fields[FieldSet::tag];
  Vec3d* x = fields[FieldSet::position];
  Vec3d* v = fields[velocity];
  const Pull* pulls = fields[pull];
  for_each_index(
      "advance", fields.size(), KOKKOS_LAMBDA(int row) {
        if (!is_owned(tag[row])) return;
        v[row] += (pulls[row].acceleration + uniform_gravity) * kick_time;
        if (drift_time != 0) x[row] += v[row] * drift_time;
      });
}

unsigned BodySet::reduce_step(const Communicator& comm, unsigned requests, Progress& progress) const {
  const std::int64_t* tag = fields[FieldSet::tag];
  const Vec3d* v = fields[velocity];
  const Pull* pulls = fields[pull];
  auto reduced = reduce_exactly<1, 1>(
      "step_totals", fields.size(), KOKKOS_LAMBDA(int row, ExactSums<1, 1>& t) {
        if (!is_owned(tag[row])) return;
        t.sums[0] += 1;
        const double size = dot(v[row], v[row]) + dot(pulls[row].acceleration, pulls[row].acceleration);
        if (!(size < HUGE_VAL)) t.raise(0, tag[row] + 1);
      });
  requests = slosh::reduce_step(comm, reduced, requests, progress);
  if (reduced.maxima[0] == 0) return requests;

  std::ostringstream message;
  message << "the run turned non-finite at t = " << progress.time << " s, step " << progress.steps
          << ": body " << reduced.maxima[0] - 1
          << " is too close to another for the size of the system; raise nbody.softening";
  throw SharedError(message.str());
}

NamedValues BodySet::statistics(const Communicator& comm, const Vec3d& uniform_gravity,
                                std::int64_t count) const {
  constexpr int totals = Terms::totals;
  const std::int64_t* tag = fields[FieldSet::tag];
  const Terms terms{fields[FieldSet::position], fields[velocity], fields[mass], fields[pull],
                    uniform_gravity};

  using Bounds = ExactSums<1, totals + 1>;  // and the top speed
  Bounds bounds = reduce_exactly<1, totals + 1>(
      "bound_statistics", fields.size(), KOKKOS_LAMBDA(int row, Bounds& t) {
        if (!is_owned(tag[row])) return;
        const Terms::Values values = terms(row);
        for (int i = 0; i < totals; ++i) t.raise(i, ordered_bits(values.of[i]));
        t.raise(totals, ordered_bits(norm(terms.velocity[row])));
      });
  bounds.combine(comm);

  std::vector<FixedPoint> scales;
  for (int i = 0; i < totals; ++i) scales.emplace_back(from_ordered_bits(bounds.maxima[i]), count);
  Buffer<FixedPoint> buffer("statistics_scales");
  const FixedPoint* fixed = buffer.assign(scales);
  auto sums = reduce_exactly<totals, 1>(
      "sum_statistics", fields.size(), KOKKOS_LAMBDA(int row, ExactSums<totals, 1>& t) {
        if (!is_owned(tag[row])) return;
        const Terms::Values values = terms(row);
        for (int i = 0; i < totals; ++i) t.sums[i] += fixed[i].encode(values.of[i]);
      });
  sums.combine(comm);

  const auto total = [&](int i) { return scales[i].decode(sums.sums[i]); };
  NamedValues values{{"kinetic_energy", total(Terms::kinetic)},
                     {"potential_energy", total(Terms::potential)},
                     {"mean_compression", 0},  // so that the first columns are those of any run
                     {"max_compression", 0},
                     {"max_speed", from_ordered_bits(bounds.maxima[totals])}};
  for (const auto& [name, first] :
       {std::pair{"momentum_", Terms::momentum}, {"angular_momentum_", Terms::angular_momentum}}) {
    for (int axis = 0; axis < 3; ++axis)
      values.emplace_back(std::string(name) + "xyz"[axis], total(first + axis));
  }
  return values;
}

HostArrays BodySet::collect(const std::vector<std::string>& names, const Vec3d& uniform_gravity) const {
  OwnedRows owned(fields);
  const Pull* pulls = fields[pull];
  HostArrays arrays = owned.positions_and_ids({});
  for (const std::string& name : names) {
    if (name == "velocity") {
      arrays.push_back(owned.collect(name, velocity));
    } else if (name == "mass") {
      arrays.push_back(owned.collect(name, mass));
    } else if (name == "acceleration") {
      arrays.push_back(owned.collect<Vec3d>(
          name, KOKKOS_LAMBDA(int row) { return pulls[row].acceleration + uniform_gravity; }));
    } else if (name == "potential") {
      arrays.push_back(owned.collect<double>(
          name, KOKKOS_LAMBDA(int row) { return pulls[row].potential; }));
    } else {
      throw InputError("bodies have no field '" + name + "'");
    }
  }
  return arrays;
}

}  // namespace slosh
