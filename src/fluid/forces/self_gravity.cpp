#include "fluid/forces/self_gravity.hpp"

#include "domains/device/exact_sums.hpp"

namespace slosh {

void SelfGravity::attract(const Liquid& liquid) {
  if (!gravity_ || !liquid.scene.self_gravity) return;
  gravity_->attract(*liquid.scene.self_gravity, liquid.fields, Masses{.each = liquid.scene.particle_mass()},
                    pulls_.reserve(liquid.fields.size()));
}

void SelfGravity::kick(Liquid& liquid, const StepPlan& plan) const {
  if (!is_on()) return;
  const std::int64_t* tag = liquid.fields[FieldSet::tag];
  Vec3f* velocity = liquid.fields[liquid.velocity];
  const Pull* pulls = pulls_.data();
  const double time = plan.kick_time;
  for_each_index(
      "self_gravity_kick", liquid.fields.size(), KOKKOS_LAMBDA(int row) {
        if (is_owned(tag[row])) velocity[row] += (pulls[row].acceleration * time).as<float>();
      });
}

double SelfGravity::energy(const Liquid& liquid, std::int64_t particles, double last_dt) const {
  if (!is_on()) return 0;
  const std::int64_t* tag = liquid.fields[FieldSet::tag];
  const Quad* mean_velocity = liquid.fields[liquid.mean_velocity];
  const Pull* pulls = pulls_.data();
  // All the liquid in one ball has a potential of 3 times the square of the speed scale.
  const FixedPoint fixed(1e3 * std::pow(liquid.scene.scales.speed, 2), particles);
  auto reduced = reduce_exactly<1, 1>(
      "self_gravity_energy", liquid.fields.size(), KOKKOS_LAMBDA(int row, ExactSums<1, 1>& t) {
        if (!is_owned(tag[row])) return;
        const double work = dot(pulls[row].acceleration, mean_velocity[row].v.as<double>()) * last_dt;
        t.sums[0] += fixed.encode((pulls[row].potential + work) / 2);
      });
  reduced.combine(liquid.domain.comm());
  return liquid.scene.particle_mass() * fixed.decode(reduced.sums[0]);
}

}  // namespace slosh
