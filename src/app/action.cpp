#include "app/action.hpp"

#include <fmt/core.h>

#include <exception>

#include "app/machine/launcher.hpp"
#include "app/options.hpp"
#include "domains/error.hpp"
#include "io/mpi_session.hpp"

namespace slosh {
namespace {

int reporting_errors(bool speaks, const Action& action) {
  try {
    return action();
  } catch (const SharedError& error) {
    std::fflush(stdout);
    if (speaks) fmt::print(stderr, "slosh: {}\n", error.what());
    return dynamic_cast<const InputError*>(&error) != nullptr ? exit_status::bad_input : exit_status::failed;
  }
}

}  // namespace

Action with_status_on_all_ranks(std::function<int(const Communicator&)> work) {
  return [work = std::move(work)] {
    const MpiSession mpi;
    return reporting_errors(mpi.world().is_root(), [&] { return work(mpi.world()); });
  };
}

Action on_all_ranks(std::function<void(const Communicator&)> work) {
  return with_status_on_all_ranks([work = std::move(work)](const Communicator& comm) {
    work(comm);
    return exit_status::finished;
  });
}

Action on_first_process(std::function<void()> work) {
  return [work = std::move(work)] {
    return reporting_errors(true, [&] {
      if (is_first_process()) work();
      return exit_status::finished;
    });
  };
}

void end_all_ranks() {
  std::string message = "an unknown error";
  try {
    if (std::current_exception()) std::rethrow_exception(std::current_exception());
  } catch (const std::bad_alloc&) {
    message = "out of memory";
  } catch (const std::exception& error) {
    message = error.what();
  }
  MpiSession::abort("slosh: " + message, exit_status::failed);
}

}  // namespace slosh
