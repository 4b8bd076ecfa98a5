#include "io/catalyst/paraview/live.hpp"

#include <vtkInSituInitializationHelper.h>
#include <vtkNew.h>
#include <vtkPVXMLElement.h>
#include <vtkPVXMLParser.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxyManager.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMSourceProxy.h>

#include <algorithm>
#include <csignal>
#include <limits>
#include <utility>

#include "io/catalyst/steering.hpp"

namespace slosh::catalyst {
namespace {

vtkSMSessionProxyManager* proxies() {
  return vtkSMProxyManager::GetProxyManager()->GetActiveSessionProxyManager();
}

double seconds(std::chrono::steady_clock::duration span) {
  return std::chrono::duration<double>(span).count();
}

}  // namespace

class Live::Link : public vtkLiveInsituLink {
 public:
  static Link* New() {
    auto* link = new Link;
    link->InitializeObjectBase();
    return link;
  }
  bool is_connected() const { return ExtractsDeliveryHelper != nullptr; }
};

Live::Live(const Setup& setup, Host& host, std::function<void()> publish)
    : host_(host),
      publish_(std::move(publish)),
      comm_(setup.comm),
      address_(*setup.live),
      patience_(setup.live_patience),
      link_(vtkSmartPointer<Link>::New()),
      shown_(host.steerable()),
      last_step_(host.step()) {
  std::signal(SIGPIPE, SIG_IGN);  // or writing to a client that has gone would kill the process
  int rank = 0;
  MPI_Comm_rank(comm_, &rank);
  if (rank == 0) peer_.emplace(address_);
  link_->SetHostname(address_.host.c_str());
  link_->SetInsituPort(address_.port);

  // Only a custom definition travels to the client.
  const vtkNew<vtkPVXMLParser> parser;
  parser->Parse(steering_definition(shown_).c_str());
  proxies()->RegisterCustomProxyDefinition("sources", steering_kind, parser->GetRootElement());
  steering_.TakeReference(vtkSMSourceProxy::SafeDownCast(proxies()->NewProxy("sources", steering_kind)));
  steering_->UpdateVTKObjects();
  vtkInSituInitializationHelper::SetProducer(steering_name, steering_);
}

Live::~Live() = default;

void Live::visit() {
  const Clock::time_point start = Clock::now();
  const bool was_connected = link_->is_connected();
  if (const std::jthread watching = watch(); !link_->Initialize(proxies())) {
    return plan_next_visit(start, seconds(Clock::now() - start));
  }
  publish_();
  exchange();
  const double cost = seconds(Clock::now() - start);
  if (!was_connected && link_->is_connected()) host_.notify("ParaView has connected from " + address_.text());

  if (link_->GetSimulationPaused() != 0) {
    host_.notify(fmt::format("ParaView has paused the run at step {}", host_.step()));
    while (link_->GetSimulationPaused() != 0 && wait_for_client()) exchange();
    if (link_->is_connected()) host_.notify("ParaView has resumed the run");
  }
  if (!link_->is_connected()) host_.notify("the link to ParaView has ended");
  plan_next_visit(start, cost);
}

void Live::exchange() {
  const std::jthread watching = watch();
  link_->InsituUpdate(host_.time(), host_.step());
  if (!link_->is_connected()) return;
  steer();
  vtkInSituInitializationHelper::UpdateAllProducers(host_.time());
  link_->InsituPostProcess(host_.time(), host_.step());
}

/// ParaView has given every rank the client's state.
void Live::steer() {
  for (auto& [name, shown] : shown_) {
    const double value = vtkSMPropertyHelper(steering_, name.c_str()).GetAsDouble();
    if (is_edited(std::exchange(shown, value), value)) host_.steer(name, value);
  }
}

bool Live::wait_for_client() {
  constexpr std::chrono::duration<double> nap(0.1);
  while (!on_any_rank(host_.must_stop())) {
    if (!peer_) std::this_thread::sleep_for(nap);  // MPI would spin
    if (on_any_rank(peer_ && peer_->is_readable_within(nap.count()))) {
      const std::jthread watching = watch();
      return link_->WaitForLiveChange() == 0;
    }
  }
  link_->DropLiveInsituConnection();
  next_step_ = std::numeric_limits<std::int64_t>::max();
  return false;
}

/// Ranks agree on a step, not on a time, so that the steps between need no communication. Looking for a
/// client takes half a per cent of the run's time at most, and serving one a quarter.
void Live::plan_next_visit(Clock::time_point start, double cost) {
  if (next_step_ == std::numeric_limits<std::int64_t>::max()) return;
  const double rest =
      link_->is_connected() ? std::clamp(3 * cost, 0.1, 60.0) : std::clamp(200 * cost, 0.5, 600.0);
  const auto steps = static_cast<double>(host_.step() - last_step_);
  // A few quick steps are no promise that the next thousand will be.
  const double gap = std::min(rest * steps / std::max(seconds(start - last_end_), 1e-9), 16 * steps);
  last_step_ = host_.step();
  next_step_ = last_step_ + std::max<std::int64_t>(std::llround(gap), 1);
  MPI_Bcast(&next_step_, 1, MPI_INT64_T, 0, comm_);
  last_end_ = Clock::now();
}

bool Live::on_any_rank(bool flag) const {
  MPI_Allreduce(MPI_IN_PLACE, &flag, 1, MPI_CXX_BOOL, MPI_LOR, comm_);
  return flag;
}

std::jthread Live::watch() const { return peer_ ? peer_->watch(patience_) : std::jthread(); }

}  // namespace slosh::catalyst
