#include "gravity/nbody_model.hpp"

#include "domains/decomposition/domain.hpp"
#include "domains/messages/gather_records.hpp"
#include "gravity/body_set.hpp"
#include "gravity/gravity.hpp"
#include "gravity/pair_step.hpp"
#include "gravity/start/starting_bodies.hpp"
#include "gravity/steering.hpp"
#include "particles/owned_rows.hpp"
#include "particles/phase_clock.hpp"

namespace slosh {
namespace {

std::vector<Vec3d> sample_of(const HostArrays& bodies) {
  const auto position = bodies.named("position").as<Vec3d>();
  std::vector<Vec3d> sample;
  const std::size_t stride = position.size() / Domain::sample_size + 1;
  for (std::size_t row = 0; row < position.size(); row += stride) sample.push_back(position[row]);
  return sample;
}

/// One of `parts` equal runs of rows.
HostArrays part_of(const HostArrays& arrays, std::size_t part, std::size_t parts) {
  HostArrays rows;
  for (const HostArray& array : arrays) {
    const auto start = [&](std::size_t i) {
      return array.bytes.data() + array.rows() * i / parts * array.type.bytes();
    };
    rows.push_back({array.name, array.type, {start(part), start(part + 1)}});
  }
  return rows;
}

/// Gives those of the `bodies` that this rank owns their positions and velocities.
void overwrite(const BodySet& body_set, const std::vector<MovingMass>& bodies, Buffer<MovingMass>& buffer) {
  const std::int64_t* tag = body_set.fields[FieldSet::tag];
  Vec3d* position = body_set.fields[FieldSet::position];
  Vec3d* velocity = body_set.fields[body_set.velocity];
  const MovingMass* given = buffer.assign(bodies);
  const auto count = static_cast<int>(bodies.size());
  for_each_index(
      "overwrite_bodies", body_set.fields.size(), KOKKOS_LAMBDA(int row) {
        for (int k = 0; k < count; ++k) {
          if (tag[row] != given[k].id) continue;
          position[row] = given[k].position;
          velocity[row] = given[k].velocity;
        }
      });
}

/// Between steps, positions, velocities and pulls all belong to one instant.
class NbodyModel final : public Model {
 public:
  NbodyModel(NbodyScene scene, const Communicator& comm, HostArrays bodies, const SavedState* restored)
      : scene_(std::move(scene)), domain_(comm, sample_of(bodies)), gravity_(comm) {
    share_out(bodies);
    bodies = {};
    if (restored != nullptr) {
      restore(restored->numbers);
    } else if (scene_.force.softening == 0) {
      comm.together([&] { refuse_coincident(scene_, bodies_.collect({}, {})); });
    }
    gravity_.sort_rows(scene_.force, bodies_.fields);
    attract();
    bodies_.reduce_step(comm, 0, progress_);
    gravity_.reset_phases();
  }

  unsigned step(unsigned requests) override {
    PairStep plan{scene_.time_step, {}};
    std::vector<MovingMass> members;  // of binaries, whose own moves replace those of `advance`
    if (scene_.adaptive) {
      clock_.time("pair step", [&] {
        const std::vector<MovingMass> all = all_bodies();
        plan = pair_step(scene_, all, progress_.time);
        members = kicked_binaries(scene_, all, plan);
        drift_binaries(scene_, members, plan.dt);
      });
      since_ = progress_;
    }
    const double dt = plan.dt;
    const double late_kick = scene_.integrator == Integrator::leapfrog ? dt / 2 : 0;

    clock_.time("integrate", [&] { bodies_.advance(scene_.uniform_gravity, dt - late_kick, dt); });
    if (!members.empty()) {
      clock_.time("pair step", [&] {
        overwrite(bodies_, members, members_);
        members = kicked_binaries(scene_, all_bodies(), plan);
      });
    }
    clock_.time("migrate", [&] {
      domain_.keep_balanced(bodies_.fields, progress_.imbalance);
      domain_.migrate(bodies_.fields);
    });
    if (progress_.steps % sort_interval == sort_interval - 1)
      gravity_.sort_rows(scene_.force, bodies_.fields);
    attract();
    if (late_kick > 0)
      clock_.time("integrate", [&] { bodies_.advance(scene_.uniform_gravity, late_kick, 0); });
    if (!members.empty()) overwrite(bodies_, members, members_);

    progress_.steps += 1;
    progress_.time = since_.time + static_cast<double>(progress_.steps - since_.steps) * dt;
    return clock_.time("reduce", [&] { return bodies_.reduce_step(domain_.comm(), requests, progress_); });
  }

  const Progress& progress() const override { return progress_; }

  NamedValues statistics() override {
    return bodies_.statistics(domain_.comm(), scene_.uniform_gravity, progress_.particles);
  }

  std::vector<std::string> field_names() const override { return body_field_names(); }

  HostArrays particles(const std::vector<std::string>& fields) override {
    return bodies_.collect(fields, scene_.uniform_gravity);
  }

  NamedValues steerable() const override { return steerable_values(scene_); }

  void steer(const std::string& name, double value) override {
    if (!steer_value(scene_, name, value)) return;
    if (name == "time_step") since_ = progress_;
    if (name == "G" || name == "softening") attract();
  }

  SavedState save() override {
    SavedState state{OwnedRows(bodies_.fields).persistent_fields(), {}};
    state.numbers["progress"] = {progress_.time, static_cast<double>(progress_.steps)};
    state.numbers["time_step_since"] = {since_.time, static_cast<double>(since_.steps)};
    for (const auto& [name, value] : steerable()) state.numbers["steered." + name] = {value};
    return state;
  }

  NamedValues phase_seconds() const override {
    NamedValues seconds = gravity_.phase_seconds();
    for (const auto& phase : clock_.seconds()) seconds.push_back(phase);
    return seconds;
  }

 private:
  /// Steps between reorderings of the rows, which keep memory access local and drop bodies that have left.
  static constexpr int sort_interval = 8;

  /// In the order of their ids, which is the same on any ranks.
  std::vector<MovingMass> all_bodies() const {
    const std::vector<MovingMass> own = moving_masses(bodies_.collect({"velocity", "mass"}, {}));
    std::vector<MovingMass> all(progress_.particles);
    std::ranges::copy(own, all.begin() + domain_.comm().sum_before(std::ssize(own)));
    gather_records(domain_.comm(), all);
    std::ranges::sort(all, {}, &MovingMass::id);
    return all;
  }

  void attract() {
    gravity_.attract(scene_.force, bodies_.fields, {.by_row = bodies_.fields[bodies_.mass]},
                     bodies_.fields[bodies_.pull]);
  }

  /// Nearly all bodies start on the wrong rank. They go to the right one in parts, to keep buffers small.
  void share_out(const HostArrays& bodies) {
    if (domain_.comm().size() == 1) return bodies_.fields.append(bodies);
    constexpr std::size_t parts = 16;
    for (std::size_t part = 0; part < parts; ++part) {
      bodies_.fields.append(part_of(bodies, part, parts));
      domain_.migrate(bodies_.fields);
      bodies_.fields.compact();
    }
  }

  void restore(const std::map<std::string, std::vector<double>>& numbers) {
    const auto progress_in = [&](const std::string& name) {
      return Progress{numbers.at(name).at(0), std::llround(numbers.at(name).at(1))};
    };
    progress_ = progress_in("progress");
    since_ = progress_in("time_step_since");
    for (const auto& [name, value] : steerable())
      steer_value(scene_, name, numbers.at("steered." + name).at(0));
  }

  NbodyScene scene_;
  Domain domain_;
  Gravity gravity_;
  BodySet bodies_;
  Buffer<MovingMass> members_{"binary_members"};
  PhaseClock clock_;
  Progress progress_;
  Progress since_;  ///< when the time step was set: time counts from there, so that rounding does not add up
};

}  // namespace

std::unique_ptr<Model> make_nbody_model(const NbodyScene& scene, const Communicator& comm,
                                        SavedState* restored) {
  HostArrays bodies =
      restored != nullptr ? std::exchange(restored->particles, {}) : starting_bodies(scene, &comm);
  return std::make_unique<NbodyModel>(scene, comm, std::move(bodies), restored);
}

}  // namespace slosh
