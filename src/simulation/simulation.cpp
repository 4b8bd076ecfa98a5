#include "simulation/simulation.hpp"

#include "domains/error.hpp"
#include "fluid/fluid_model.hpp"
#include "gravity/nbody_model.hpp"

namespace slosh {
namespace {

std::unique_ptr<Model> make_model(const Scene& scene, const Communicator& comm, SavedState* restored) {
  if (!scene.fluid) return make_nbody_model(*scene.nbody, comm, restored);
  return make_fluid_model(*scene.fluid, comm, restored);
}

/// The names and shapes in a saved state are the same on every rank, so all of them miss the same part.
std::unique_ptr<Model> restore_model(const Scene& scene, const Communicator& comm, SavedState& state) {
  try {
    return make_model(scene, comm, &state);
  } catch (const std::logic_error& error) {
    throw InputError(std::string("the checkpoint lacks a part of this scene's state (") + error.what() + ")");
  }
}

}  // namespace

Simulation::Simulation(const Scene& scene, const Communicator& comm)
    : duration_(scene.duration), model_(make_model(scene, comm, nullptr)) {}

Simulation::Simulation(const Scene& scene, const Communicator& comm, SavedState state)
    : duration_(scene.duration), model_(restore_model(scene, comm, state)) {}

Simulation::~Simulation() = default;

unsigned Simulation::step(unsigned requests) { return model_->step(requests); }

double Simulation::time() const { return model_->progress().time; }
std::int64_t Simulation::steps() const { return model_->progress().steps; }
std::int64_t Simulation::particle_count() const { return model_->progress().particles; }
double Simulation::imbalance() const { return model_->progress().imbalance; }
bool Simulation::finished() const { return time() >= duration_ * (1 - 1e-9); }  // a sum of steps is rounded

NamedValues Simulation::statistics() { return model_->statistics(); }
NamedValues Simulation::probes() { return model_->probes(); }

std::vector<std::string> Simulation::field_names() const { return model_->field_names(); }
HostArrays Simulation::particles(const std::vector<std::string>& fields) { return model_->particles(fields); }

std::vector<Pose> Simulation::poses() const { return model_->poses(); }

NamedValues Simulation::steerable() const { return model_->steerable(); }
void Simulation::steer(const std::string& name, double value) { model_->steer(name, value); }

SavedState Simulation::save() { return model_->save(); }
NamedValues Simulation::phase_seconds() const { return model_->phase_seconds(); }

}  // namespace slosh
