#pragma once

#include <mpi.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "domains/host_array.hpp"
#include "domains/named_values.hpp"

namespace slosh::catalyst {

/// This rank's part of one data set that scripts ask for by name.
struct Channel {
  std::string name;
  HostArrays points;  ///< "position" (float64), and the point data
  /// Three point indices to a triangle. Without the list, each point is a cell.
  std::optional<std::vector<std::int64_t>> triangles;
};

/// Where a ParaView waits for simulations.
struct Address {
  std::string host;
  int port = 0;

  std::string text() const { return host + ':' + std::to_string(port); }
};

struct Setup {
  MPI_Comm comm = MPI_COMM_NULL;  ///< for ParaView's use alone
  std::vector<std::filesystem::path> scripts;
  std::vector<std::string> arguments;  ///< what each script's `catalyst.get_args()` gives
  std::optional<Address> live;
  double live_patience = 0;      ///< s for which a client may stay silent when it owes an answer
  std::filesystem::path folder;  ///< of the run
};

/// The run, as an adaptor sees it. All ranks make the same calls in the same order.
class Host {
 public:
  virtual ~Host() = default;

  virtual std::int64_t step() const = 0;
  virtual double time() const = 0;
  /// Copies the data to host memory.
  virtual std::vector<Channel> channels() = 0;

  virtual NamedValues steerable() const = 0;
  /// An unfit value is reported, and changes nothing.
  virtual void steer(const std::string& name, double value) = 0;
  /// Whether the run has been asked to stop, which ends a pause. Ranks may differ.
  virtual bool must_stop() = 0;
  /// Tells the user, once for all ranks.
  virtual void notify(const std::string& text) const = 0;
};

/// One way to reach ParaView. Making one throws an InputError if ParaView cannot start or, with the plugin,
/// if a script cannot; Catalyst 2 loads scripts only in the first visit. After that no failure is thrown.
/// Everything is collective, destruction too.
class Adaptor {
 public:
  virtual ~Adaptor() = default;

  /// Runs the scripts that are due, and serves a live client.
  virtual void visit() = 0;
};

/// `host` must outlive the adaptor. ParaView starts only once in a process.
std::unique_ptr<Adaptor> make_adaptor(const Setup& setup, Host& host);

/// Which adaptors this build has, in words.
std::string support();

/// Reads HOST:PORT.
Address read_address(const std::string& text);

}  // namespace slosh::catalyst
