#pragma once

#include <functional>

#include "domains/communicator.hpp"

namespace slosh {

/// What the command line asks for. It reports a SharedError once, and returns the exit status.
using Action = std::function<int()>;

/// Starts MPI for `work`, which returns the exit status.
Action with_status_on_all_ranks(std::function<int(const Communicator&)> work);
Action on_all_ranks(std::function<void(const Communicator&)> work);
/// Needs no MPI. Under mpirun the other processes succeed, or it would end the first before that had spoken.
Action on_first_process(std::function<void()> work);

/// For std::set_terminate. Any exception but a SharedError may be one rank's alone. Nothing catches it, so
/// that the job ends here without running destructors that would wait for the other ranks.
[[noreturn]] void end_all_ranks();

}  // namespace slosh
