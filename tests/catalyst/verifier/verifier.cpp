// Stands in for ParaView behind the real libcatalyst. It saves what it is given as JSON in the present
// folder, and fails on any channel that Conduit's verifier refuses. A client sets gravity_x at step 2.
//
// VERIFIER_VERSION (100 x major + minor) says which ParaView it acts as. The differences are those of
// Clients/InSitu/catalyst/ParaViewCatalyst.cxx at v5.11.0, v5.12.1, v5.13.3, v6.0.1 and v6.1.1:
//
//   5.11        cannot return a steering source that makes a vtkPolyData (status 101)
//   up to 5.12  answers ok whatever a script does
//   from 5.13   answers 102 at every call once a script has failed, and goes on with the others
//   up to 6.0   returns the steering source as the mesh catalyst/NAME
//   from 6.1    returns it as a multimesh, with its meshes under catalyst/NAME/data
//
// From 5.13 on, vtkSMPluginManager takes a relative path of a proxy definition for the name of a plugin.
//
// VERIFIER_FAULT is what goes wrong: a "script" fails at step 1, "script_on_root" does so on one rank, a
// "node" is refused at step 5 on one rank, or the "results" lack the steering source.

#include <catalyst_impl_verifier.h>
#include <mpi.h>

#include <catalyst.hpp>
#include <catalyst_conduit_blueprint.hpp>
#include <cstdlib>
#include <fstream>
#include <map>
#include <regex>
#include <string>

namespace {

enum ParaViewStatus { invalid_node = 100, results_failed = 101, pipeline_execute_failed = 102 };
constexpr int vtk_poly_data = 0;

struct State {
  int rank = 0;
  int version = 0;
  std::string fault;
  std::int64_t step = 0;
  std::map<std::string, double> properties;  ///< of the steering source
  int partition_type = vtk_poly_data;
  const conduit_node* last_visit = nullptr;  ///< ParaView too keeps no copy
} state;                                     // the API has no place for it

catalyst_status answer(ParaViewStatus status) { return static_cast<catalyst_status>(status); }

std::string variable(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

void save(const conduit_node* node, const std::string& name) {
  const std::string path = name + "_" + std::to_string(state.rank) + ".json";
  conduit_node_save(const_cast<conduit_node*>(node), path.c_str(), "json");
}

void read_steering_source(const std::string& path) {
  if (state.version >= 513 && !path.starts_with('/')) return;
  std::ifstream file(path);
  const std::regex property(R"re((Int|Double)VectorProperty name="(\w+)".* default_values="([^" ]+)")re");
  for (std::string element; std::getline(file, element, '<');) {
    std::smatch found;
    if (!std::regex_search(element, found, property)) continue;
    if (found[1] == "Double") state.properties[found[2]] = std::stod(found[3]);
    if (found[2] == "PartitionType") state.partition_type = std::stoi(found[3]);
  }
}

}  // namespace

catalyst_status catalyst_initialize_verifier(const conduit_node* params) {
  const conduit_cpp::Node node = conduit_cpp::cpp_node(const_cast<conduit_node*>(params));
  MPI_Comm_rank(MPI_Comm_f2c(static_cast<MPI_Fint>(node["catalyst/mpi_comm"].as_int64())), &state.rank);
  state.version = std::stoi(variable("VERIFIER_VERSION", "601"));
  state.fault = variable("VERIFIER_FAULT", "");
  if (node.has_path("catalyst/proxies"))
    read_steering_source(node["catalyst/proxies"].child(0)["filename"].as_string());
  save(params, "initialize");
  return catalyst_status_ok;
}

catalyst_status catalyst_execute_verifier(const conduit_node* params) {
  const conduit_cpp::Node node = conduit_cpp::cpp_node(const_cast<conduit_node*>(params));
  state.step = node["catalyst/state/timestep"].as_int64();
  const conduit_cpp::Node channels = node["catalyst/channels"];
  for (conduit_index_t k = 0; k < channels.number_of_children(); ++k) {
    if (conduit_cpp::Node report;
        conduit_cpp::Blueprint::verify("mesh", channels.child(k)["data"], report) == 0) {
      report.print();
      return answer(invalid_node);
    }
  }
  state.last_visit = params;
  save(params, "execute_" + std::to_string(state.step));
  if (state.step == 2) state.properties["gravity_x"] = 1.5;

  if (state.fault == "node" && state.step == 5 && state.rank == 0) return answer(invalid_node);
  const bool script_fails = state.fault == "script" || (state.fault == "script_on_root" && state.rank == 0);
  return script_fails && state.step >= 1 && state.version >= 513 ? answer(pipeline_execute_failed)
                                                                 : catalyst_status_ok;
}

catalyst_status catalyst_results_verifier(conduit_node* params) {
  if (state.rank != 0 || state.fault == "results") return catalyst_status_ok;
  if (state.version < 512 && state.partition_type == vtk_poly_data) return answer(results_failed);
  conduit_cpp::Node results = conduit_cpp::cpp_node(params);
  std::string mesh = "catalyst/steering";
  if (state.version >= 601) {
    results[mesh + "/type"].set("multimesh");
    mesh += "/data/block";  // the name is VTK's to choose
  }
  for (const auto& [name, value] : state.properties) {
    conduit_cpp::Node field = results[mesh]["fields"][name];
    field["association"].set("vertex");
    field["values"].set(value);
  }
  return catalyst_status_ok;
}

/// A script's `catalyst_finalize` may still read the channels.
catalyst_status catalyst_finalize_verifier(const conduit_node* /*params*/) {
  if (state.last_visit != nullptr) save(state.last_visit, "finalize");
  return catalyst_status_ok;
}

catalyst_status catalyst_about_verifier(conduit_node* /*params*/) { return catalyst_status_ok; }
