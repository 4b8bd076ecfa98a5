#include "io/catalyst/catalyst2.hpp"

#include <fmt/format.h>

#include <catalyst.hpp>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <utility>

#include "domains/error.hpp"
#include "io/catalyst/steering.hpp"
#include "io/files.hpp"
#include "io/on_root.hpp"

namespace slosh::catalyst {
namespace {

using conduit_cpp::Node;

constexpr const char* live_script = R"(from paraview import catalyst, simple

for channel in ("particles", "sample", "solids", "tank"):
    simple.TrivialProducer(registrationName=channel)
simple.CreateSteerableParameters("{0}", "{1}", "{1}")
options = catalyst.Options()
options.EnableCatalystLive = 1
options.CatalystLiveURL = "{2}"
)";

/// What ParaView answers from 5.13 on, at every call, once it has dropped a script. It still runs the others.
constexpr int status_script_failed = 102;

/// Points `node` at one component of an array, which is not copied.
void lend(Node node, HostArray& array, int component) {
  const auto rows = static_cast<conduit_index_t>(array.rows());
  const auto stride = static_cast<conduit_index_t>(array.type.bytes());
  const conduit_index_t offset = component * stride / array.type.components;
  void* data = array.bytes.data();
  if (array.type.scalar == Scalar::float32)
    node.set_external(static_cast<conduit_float32*>(data), rows, offset, stride);
  if (array.type.scalar == Scalar::float64)
    node.set_external(static_cast<conduit_float64*>(data), rows, offset, stride);
  if (array.type.scalar == Scalar::int64)
    node.set_external(static_cast<conduit_int64*>(data), rows, offset, stride);
}

/// By Conduit's mesh blueprint.
void describe(Node mesh, Channel& channel) {
  std::vector<std::int64_t> cells =
      channel.triangles.value_or(std::vector<std::int64_t>(channel.points.rows()));
  if (!channel.triangles) std::iota(cells.begin(), cells.end(), 0);
  mesh["coordsets/coords/type"].set("explicit");
  mesh["topologies/mesh/type"].set("unstructured");
  mesh["topologies/mesh/coordset"].set("coords");
  mesh["topologies/mesh/elements/shape"].set(channel.triangles ? "tri" : "point");
  mesh["topologies/mesh/elements/connectivity"].set(cells);

  for (HostArray& array : channel.points) {
    std::string values = "coordsets/coords/values";
    if (array.name != "position") {
      Node field = mesh["fields/" + array.name];
      field["association"].set("vertex");
      field["topology"].set("mesh");
      field["volume_dependent"].set("false");
      values = "fields/" + array.name + "/values";
    }
    const int components = array.type.components;
    for (int k = 0; k < components; ++k)
      lend(mesh[components == 1 ? values : values + '/' + "xyz"[k]], array, k);
  }
}

/// The first value of a field in any mesh at or below `node`. ParaView 6.1 nests its results two levels
/// deeper than earlier versions.
std::optional<double> find_value(const Node& node, const std::string& field) {
  if (const std::string path = "fields/" + field + "/values"; node.has_path(path))
    return node[path].to_float64();
  for (conduit_index_t k = 0; k < node.number_of_children(); ++k) {
    if (const std::optional<double> value = find_value(node.child(k), field)) return value;
  }
  return std::nullopt;
}

class Catalyst2Adaptor : public Adaptor {
 public:
  Catalyst2Adaptor(const Setup& setup, Host& host) : host_(host), comm_(setup.comm) {
    Node node;
    std::vector<std::filesystem::path> scripts = setup.scripts;
    if (setup.live) scripts.push_back(prepare_live(setup, node));
    script_count_ = scripts.size();
    for (std::size_t k = 0; k < scripts.size(); ++k) {
      Node script = node[fmt::format("catalyst/scripts/script{}", k)];
      script["filename"].set(scripts[k].string());
      for (const std::string& argument : setup.arguments) script["args"].append().set(argument);
    }
    node["catalyst/mpi_comm"].set(static_cast<conduit_int64>(MPI_Comm_c2f(setup.comm)));
    // Left unnamed, the implementation would be the stub, which does nothing and says nothing.
    const char* named = std::getenv("CATALYST_IMPLEMENTATION_NAME");
    const std::string implementation = named != nullptr ? named : "paraview";
    node["catalyst_load/implementation"].set(implementation);

    const catalyst_status status = catalyst_initialize(conduit_cpp::c_node(&node));
    comm_.together([&] {
      if (status == catalyst_status_ok) return;
      throw InputError(
          status == catalyst_status_error_not_found
              ? fmt::format("Catalyst 2 cannot load libcatalyst-{}.so; set CATALYST_IMPLEMENTATION_PATHS to "
                            "its folder, or CATALYST_DEBUG=1 to see why",
                            implementation)
              : fmt::format("Catalyst 2's implementation \"{}\" failed to start, with status {}",
                            implementation, static_cast<int>(status)));
    });
  }

  Catalyst2Adaptor(const Catalyst2Adaptor&) = delete;
  Catalyst2Adaptor& operator=(const Catalyst2Adaptor&) = delete;
  ~Catalyst2Adaptor() override {
    Node nothing;
    catalyst_finalize(conduit_cpp::c_node(&nothing));
  }

  /// The API cannot say whether a script is due, so each visit hands the data over.
  void visit() override {
    if (failed_) return;
    Node& node = visit_.emplace();
    channels_ = host_.channels();
    node["catalyst/state/timestep"].set(static_cast<conduit_int64>(host_.step()));
    node["catalyst/state/time"].set(host_.time());
    for (Channel& channel : channels_) {
      node["catalyst/channels/" + channel.name + "/type"].set("mesh");
      describe(node["catalyst/channels/" + channel.name + "/data"], channel);
    }
    take_status(catalyst_execute(conduit_cpp::c_node(&node)));
    if (!failed_ && !shown_.empty()) steer();
  }

 private:
  void take_status(int status) {
    if (comm_.sum(status == catalyst_status_ok ? 0 : 1) == 0) return;
    // A script that only some ranks have dropped would leave the others waiting for them.
    failed_ = script_count_ == 1 || comm_.sum(status == status_script_failed ? 0 : 1) > 0;
    if (failed_) {
      host_.notify(fmt::format("Catalyst 2 failed at step {}; the run goes on without it", host_.step()));
    } else if (!std::exchange(told_of_script_, true)) {
      host_.notify(fmt::format("a Catalyst script failed at step {}, as ParaView reports; the others go on",
                               host_.step()));
    }
  }

  /// Writes the script of the live link, and the definition of the source that steers.
  std::filesystem::path prepare_live(const Setup& setup, Node& node) {
    shown_ = host_.steerable();
    std::filesystem::path script = setup.folder / "catalyst" / "slosh_live.py";
    const std::filesystem::path definition = setup.folder / "catalyst" / "steering.xml";
    on_root(comm_, [&] {
      create_directories(script.parent_path());
      replace_file(script,
                   fmt::format(fmt::runtime(live_script), steering_kind, steering_name, setup.live->text()));
      replace_file(definition, R"(<ServerManagerConfiguration><ProxyGroup name="sources">)" +
                                   steering_definition(shown_) +
                                   "</ProxyGroup></ServerManagerConfiguration>\n");
    });
    // From 5.13 on, ParaView takes a relative path for the name of a plugin.
    node["catalyst/proxies/proxy0/filename"].set(absolute(definition).string());
    return script;
  }

  /// By the root's results, which are the only ones sure to be there.
  void steer() {
    Node results;
    const bool answered = catalyst_results(conduit_cpp::c_node(&results)) == catalyst_status_ok;
    const Node source = results[fmt::format("catalyst/{}", steering_name)];
    std::vector<double> values(shown_.size());
    for (std::size_t k = 0; k < values.size() && comm_.is_root(); ++k) {
      const std::optional<double> value = answered ? find_value(source, shown_[k].first) : std::nullopt;
      values[k] = value.value_or(shown_[k].second);
      if (!value && !std::exchange(told_of_steering_, true)) {
        host_.notify(
            fmt::format("Catalyst 2 returns no value of {}, so steering has no effect", shown_[k].first));
      }
    }
    comm_.sum(values);
    for (std::size_t k = 0; k < values.size(); ++k) {
      if (is_edited(std::exchange(shown_[k].second, values[k]), values[k]))
        host_.steer(shown_[k].first, values[k]);
    }
  }

  Host& host_;
  Communicator comm_;
  // ParaView copies neither, and may read them until the next visit, or as it finalizes.
  std::vector<Channel> channels_;
  std::optional<Node> visit_;
  NamedValues shown_;  ///< what a live client sees; empty without a live link
  std::size_t script_count_ = 0;
  bool failed_ = false;
  bool told_of_script_ = false;
  bool told_of_steering_ = false;
};

}  // namespace

std::unique_ptr<Adaptor> make_catalyst2_adaptor(const Setup& setup, Host& host) {
  return std::make_unique<Catalyst2Adaptor>(setup, host);
}

}  // namespace slosh::catalyst
