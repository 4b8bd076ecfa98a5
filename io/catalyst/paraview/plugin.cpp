#include <fmt/core.h>
#include <vtkCellArray.h>
#include <vtkDataArray.h>
#include <vtkIdTypeArray.h>
#include <vtkInSituInitializationHelper.h>
#include <vtkInSituPipeline.h>
#include <vtkLogger.h>
#include <vtkPVTrivialProducer.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkSMProxyManager.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMSourceProxy.h>

#include <cstring>
#include <numeric>
#include <set>
#include <utility>

#include "domains/error.hpp"
#include "io/catalyst/paraview/live.hpp"
#include "io/catalyst/paraview/script.hpp"

namespace slosh::catalyst {
namespace {

using Helper = vtkInSituInitializationHelper;

/// Copied, since a script may keep an array for a later step.
vtkSmartPointer<vtkDataArray> to_vtk(const HostArray& array) {
  const Scalar scalar = array.type.scalar;
  const int type = scalar == Scalar::float32   ? VTK_FLOAT
                   : scalar == Scalar::float64 ? VTK_DOUBLE
                                               : VTK_TYPE_INT64;
  auto copy = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(type));
  copy->SetName(array.name.c_str());
  copy->SetNumberOfComponents(array.type.components);
  copy->SetNumberOfTuples(static_cast<vtkIdType>(array.rows()));
  std::ranges::copy(array.bytes, static_cast<std::byte*>(copy->GetVoidPointer(0)));
  return copy;
}

vtkSmartPointer<vtkPolyData> to_vtk(const Channel& channel) {
  auto data = vtkSmartPointer<vtkPolyData>::New();
  const vtkNew<vtkPoints> points;
  for (const HostArray& array : channel.points) {
    if (array.name == "position") {
      points->SetData(to_vtk(array));
    } else {
      data->GetPointData()->AddArray(to_vtk(array));
    }
  }
  data->SetPoints(points);

  const vtkNew<vtkIdTypeArray> corners;
  const auto count =
      static_cast<vtkIdType>(channel.triangles ? channel.triangles->size() : channel.points.rows());
  vtkIdType* first = corners->WritePointer(0, count);
  const vtkNew<vtkCellArray> cells;
  if (channel.triangles) {
    std::ranges::copy(*channel.triangles, first);
    cells->SetData(3, corners);
    data->SetPolys(cells);
  } else {
    std::iota(first, first + count, 0);
    cells->SetData(1, corners);
    data->SetVerts(cells);
  }
  return data;
}

/// Scripts can ask ParaView for the step and the time only from within one of its pipelines.
class CallbackPipeline : public vtkInSituPipeline {
 public:
  static CallbackPipeline* New() {
    auto* pipeline = new CallbackPipeline;
    pipeline->InitializeObjectBase();
    return pipeline;
  }

  bool Execute(int /*step*/, double /*time*/) override {
    work();
    return true;
  }
  std::function<void()> work;
};

/// ParaView's in-situ library, for as long as this lives. Each of its complaints is shown once.
class Session {
 public:
  Session(MPI_Comm comm, Host& host) : host_(host) {
    vtkLogger::EnableUnsafeSignalHandler = false;
    Helper::Initialize(MPI_Comm_c2f(comm));
    vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
    vtkLogger::AddCallback("slosh", pass_on, this, vtkLogger::VERBOSITY_WARNING);
    Helper::AddPipeline(pipeline_);
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    Helper::Finalize();
    vtkLogger::RemoveCallback("slosh");
  }

  void run_in_pipeline(const std::function<void()>& work) {
    pipeline_->work = work;
    Helper::ExecutePipelines(static_cast<int>(host_.step()), host_.time());
  }

 private:
  static void pass_on(void* session, const vtkLogger::Message& message) {
    Session& self = *static_cast<Session*>(session);
    const std::string text = message.message;
    // A build without Conduit says the first at every call, and `Live` has its own words for a lost client.
    if (text.find("IOCatalystConduit") != std::string::npos ||
        std::strstr(message.filename, "Socket") != nullptr)
      return;
    constexpr std::size_t most = 100;
    if (self.shown_.size() < most && self.shown_.insert(text).second) self.host_.notify("ParaView: " + text);
  }

  Host& host_;
  vtkNew<CallbackPipeline> pipeline_;
  std::set<std::string> shown_;
};

class ParaViewAdaptor : public Adaptor {
 public:
  ParaViewAdaptor(const Setup& setup, Host& host) : host_(host), session_(setup.comm, host) {
    publish();
    if (setup.live) live_.emplace(setup, host, [this] { publish(); });
    if (setup.scripts.empty()) return;

    std::string failure = Script::prepare_python(setup.comm);
    if (!failure.empty()) throw InputError("ParaView's Python modules cannot be loaded: " + failure);
    for (const std::filesystem::path& path : setup.scripts) {
      session_.run_in_pipeline(
          [&] { failure = scripts_.emplace_back(vtkSmartPointer<Script>::New())->start(path, setup); });
      if (!failure.empty())
        throw InputError(fmt::format("the Catalyst script {} failed: {}", path.string(), failure));
    }
  }

  ParaViewAdaptor(const ParaViewAdaptor&) = delete;
  ParaViewAdaptor& operator=(const ParaViewAdaptor&) = delete;
  ~ParaViewAdaptor() override {
    for (Script* script : scripts_) report(*script, script->finish());
  }

  void visit() override {
    const auto step = static_cast<int>(host_.step());
    std::erase_if(scripts_, [&](Script* script) {
      if (!script->is_due(step, host_.time())) return false;
      publish();
      std::string failure;
      session_.run_in_pipeline([&] { failure = script->run(step, host_.time()); });
      report(*script, failure);
      return !failure.empty();
    });
    if (live_ && live_->is_due()) live_->visit();
  }

 private:
  void report(const Script& script, const std::string& failure) const {
    if (failure.empty()) return;
    host_.notify(fmt::format("the Catalyst script {} failed at step {}, and the run goes on without it: {}",
                             script.GetScriptFileName(), host_.step(), failure));
  }

  /// Hands ParaView the data of this step, unless it has them.
  void publish() {
    if (std::exchange(published_step_, host_.step()) == host_.step()) return;
    for (const Channel& channel : host_.channels()) {
      if (Helper::GetProducer(channel.name) == nullptr) {
        auto* proxies = vtkSMProxyManager::GetProxyManager()->GetActiveSessionProxyManager();
        const auto proxy = vtk::TakeSmartPointer(proxies->NewProxy("sources", "PVTrivialProducer"));
        Helper::SetProducer(channel.name, vtkSMSourceProxy::SafeDownCast(proxy));
      }
      vtkObjectBase* producer = Helper::GetProducer(channel.name)->GetClientSideObject();
      vtkPVTrivialProducer::SafeDownCast(producer)->SetOutput(to_vtk(channel), host_.time());
      Helper::MarkProducerModified(channel.name);
    }
  }

  Host& host_;
  Session session_;
  std::vector<vtkSmartPointer<Script>> scripts_;
  std::optional<Live> live_;
  std::int64_t published_step_ = -1;
};

}  // namespace
}  // namespace slosh::catalyst

extern "C" slosh::catalyst::Adaptor* slosh_make_paraview_adaptor(const slosh::catalyst::Setup& setup,
                                                                 slosh::catalyst::Host& host) {
  return new slosh::catalyst::ParaViewAdaptor(setup, host);
}
