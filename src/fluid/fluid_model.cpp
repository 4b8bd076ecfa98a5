#include "fluid/fluid_model.hpp"

#include "domains/error.hpp"
#include "fluid/measure/probing.hpp"
#include "fluid/plain_step_control.hpp"
#include "fluid/start/seeding.hpp"
#include "fluid/start/settling.hpp"
#include "fluid/steering.hpp"
#include "fluid/stepper.hpp"
#include "fluid/tank_frame.hpp"
#include "particles/owned_rows.hpp"

namespace slosh {
namespace {

HostArray collect_field(const Liquid& liquid, OwnedRows& owned, const std::string& name) {
  const Quad* mean_velocity = liquid.fields[liquid.mean_velocity];
  const float* density = liquid.fields[liquid.density];
  const auto rest_density = static_cast<float>(liquid.scene.density);
  if (name == "velocity") {
    return owned.collect<Vec3f>(
        name, KOKKOS_LAMBDA(int row) { return mean_velocity[row].v; });
  }
  if (name == "density") {
    return owned.collect<float>(
        name, KOKKOS_LAMBDA(int row) { return density[row] * rest_density; });
  }
  if (name == "pressure") return owned.collect(name, liquid.pressure);
  throw InputError("the liquid has no field '" + name + "'");
}

class FluidModel final : public Model {
 public:
  FluidModel(const FluidScene& scene, const Communicator& comm, SavedState* restored)
      : liquid_(
            scene, comm,
            restored != nullptr ? std::vector<Vec3d>{} : sample_particles(scene, comm, Domain::sample_size)) {
    if (restored != nullptr) {
      restore(*restored);
      measure();
    } else {
      liquid_.fields.append(seed_particles(scene, liquid_.domain.box()));
      settle(liquid_, *stepper_, control_->plan());
      start(0);
    }
    stepper_->clock().reset();
  }

  unsigned step(unsigned requests) override {
    if (!unconverted_.empty()) start(PlainStepControl::last_dt_in(std::exchange(unconverted_, {})));
    const StepPlan plan = control_->plan();
    open_accumulator();
    totals_ = stepper_->advance(plan, requests);
    last_plan_ = last_kick_ = plan;
    if (!totals_.loads.empty()) lost_ += totals_.loads[LoadSlots::lost];
    check_speed(liquid_.scene, pacing().top_speed, progress_.time);
    probing_.follow(liquid_, totals_, plan);
    control_->observe(pacing());
    return totals_.requests;
  }

  const Progress& progress() const override { return progress_; }

  NamedValues statistics() override {
    NamedValues values = sum_statistics(liquid_, totals_, progress_.particles, last_plan_.dt);
    std::ranges::find(values, "potential_energy", &NamedValues::value_type::first)->second +=
        stepper_->self_gravity().energy(liquid_, progress_.particles, last_plan_.dt);
    const StepPlan& plan = last_plan_.dt > 0 ? last_plan_ : control_->plan();
    values.insert(values.end(), {{"time_step", plan.dt},
                                 {"iterations", plan.iterations},
                                 {"pressure_iterations", stepper_->pressure_iterations()},
                                 {"particles_in", liquid_.scene.flow->particles_by(progress_.time)},
                                 {"particles_out", lost_}});
    return values;
  }

  NamedValues probes() override { return probing_.read(liquid_, totals_, last_kick_); }

  std::vector<std::string> field_names() const override { return liquid_field_names(); }

  HostArrays particles(const std::vector<std::string>& fields) override {
    OwnedRows owned(liquid_.fields);
    HostArrays arrays = owned.positions_and_ids(liquid_.scene.origin, liquid_.scene.tank.period());
    for (const std::string& name : fields) arrays.push_back(collect_field(liquid_, owned, name));
    leave_tank_frame(arrays, liquid_.scene.solids->tank_motion, progress_.time, last_plan_.dt);
    return arrays;
  }

  std::vector<Pose> poses() const override {
    if (!liquid_.scene.tank.exists()) return {};
    std::vector<Pose> poses{liquid_.bodies.tank_pose()};
    for (int solid = 0; solid < liquid_.obstacles.view().count; ++solid)
      poses.push_back(liquid_.bodies.pose_in_cell(solid));
    return poses;
  }

  NamedValues steerable() const override { return steerable_values(liquid_.scene); }

  void steer(const std::string& name, double value) override {
    steer_value(liquid_.scene, name, value);
    control_->replan();
    if (name == "G" || name == "softening") stepper_->self_gravity().attract(liquid_);
  }

  SavedState save() override {
    SavedState state{OwnedRows(liquid_.fields).persistent_fields(), {}};
    state.numbers["progress"] = {progress_.time, static_cast<double>(progress_.steps)};
    state.numbers["step_control"] = unconverted_.empty() ? control_->save() : unconverted_;
    state.numbers["bodies"] = liquid_.bodies.save();
    if (unconverted_.empty()) {
      state.numbers["expected_loads"] = liquid_.bodies.expected_loads();
      state.numbers["sensors"] = probing_.save();
    }
    state.numbers["particles_out"] = {static_cast<double>(lost_)};
    for (const auto& [name, value] : steerable()) state.numbers["steered." + name] = {value};
    return state;
  }

  NamedValues phase_seconds() const override { return stepper_->clock().seconds(); }

 private:
  void measure() {
    totals_ = stepper_->measure(control_->plan());
    stepper_->self_gravity().attract(liquid_);
  }

  /// The velocities are those of the middle of a step of `last_dt`, or at t = 0 those of the scene.
  void start(double last_dt) {
    if (progress_.steps == 0) enter_tank_frame(liquid_);
    measure();
    control_->start(pacing());
    open_accumulator();
    stepper_->start(control_->plan(), last_dt, last_kick_, totals_);
  }

  Pacing pacing() const {
    const bool is_plain = liquid_.scene.solver.is_plain();
    const Box wet = is_plain ? Box::everything() : totals_.bounds.shifted(liquid_.scene.origin);
    return {progress_.time, totals_.mean_compression, is_plain ? totals_.top_speed : totals_.closing_speed,
            [this, wet](double delay, double horizon) {
              return liquid_.bodies.top_speed(progress_.time + delay, horizon, wet);
            }};
  }

  /// The accumulator costs time, and stays closed unless something will read it.
  void open_accumulator() {
    const FluidScene& scene = liquid_.scene;
    const bool loses = !scene.flow->drains.empty() ||
                       (scene.tank.exists() && std::ranges::count(scene.tank.faces, Face::open) > 0);
    const bool weighs = probing_.wants_forces() || scene.solids->anything_floats();
    liquid_.load_sums.open(weighs || loses ? LoadSlots::of(face_count + liquid_.obstacles.view().count) : 0);
    liquid_.sums_tank_loads =
        probing_.wants_tank_forces() || (weighs && !scene.solver.is_plain());  // see close_momentum
  }

  void restore(SavedState& state) {
    progress_.time = state.numbers.at("progress").at(0);
    progress_.steps = std::llround(state.numbers.at("progress").at(1));
    for (const auto& [name, value] : steerable()) {
      if (const double saved = state.numbers.at("steered." + name).at(0); saved != value) steer(name, saved);
    }
    const std::vector<double>& control = state.numbers.at("step_control");
    if (!state.numbers.contains("sensors")) unconverted_ = control;
    if (unconverted_.empty() || liquid_.scene.solver.is_plain()) control_->restore(control);
    liquid_.bodies.restore(state.numbers.at("bodies"));
    if (unconverted_.empty()) {
      liquid_.bodies.restore_expected_loads(state.numbers.at("expected_loads"));
      probing_.restore(state.numbers.at("sensors"));
    }
    liquid_.obstacles.stand_at(liquid_.bodies);
    lost_ = std::llround(state.numbers.at("particles_out").at(0));
    liquid_.fields.append(std::exchange(state.particles, {}));
    liquid_.domain.recut(liquid_.fields);
  }

  Liquid liquid_;
  std::unique_ptr<StepControl> control_ = make_step_control(liquid_.scene);
  Probing probing_{liquid_.scene};
  Progress progress_;
  std::unique_ptr<Stepper> stepper_ =
      (liquid_.scene.solver.is_plain() ? make_plain_stepper : make_liquid_stepper)(liquid_, progress_);
  StepPlan last_plan_;
  StepPlan last_kick_;  ///< that of the loads in `totals_`
  /// The step control of a checkpoint of format 1, until the first step. Its liquid has no pressure yet.
  std::vector<double> unconverted_;
  StepTotals totals_;
  std::int64_t lost_ = 0;  ///< particles, since the start
};

}  // namespace

std::unique_ptr<Model> make_fluid_model(const FluidScene& scene, const Communicator& comm,
                                        SavedState* restored) {
  return std::make_unique<FluidModel>(scene, comm, restored);
}

}  // namespace slosh
