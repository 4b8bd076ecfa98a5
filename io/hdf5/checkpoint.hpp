#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "domains/communicator.hpp"
#include "domains/host_array.hpp"
#include "io/hdf5/write_options.hpp"

namespace slosh {

struct Checkpoint {
  SavedState state;
  std::map<std::string, std::string> texts;  ///< UTF-8, the same on every rank
};

/// Writes `folder`/checkpoint.h5 aside, flushes it and renames it. The one before stays, as
/// checkpoint.previous.h5. Collective.
void write_checkpoint(const std::filesystem::path& folder, const Communicator& comm,
                      const Checkpoint& checkpoint, const WriteOptions& options = {});

/// The newest sound checkpoint in `folder`, with an even share of its particles for each rank; nothing if
/// there is no checkpoint at all. A damaged one that is passed over is told to `notify`, and set aside.
/// Throws an InputError if all are damaged, or if the format is a newer version's. Collective.
std::optional<Checkpoint> read_checkpoint(const std::filesystem::path& folder, const Communicator& comm,
                                          const std::function<void(const std::string&)>& notify);

}  // namespace slosh
