#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/case.hpp"
#include "app/input_files.hpp"
#include "app/outputs/outputs.hpp"
#include "io/files.hpp"

namespace slosh {

/// What a checkpoint holds.
struct SavedRun {
  SavedState state;
  Outputs::Bookmarks bookmarks;
  std::string summary;
};

/// The folder of a run, which no other run may use while this lives. Methods are collective.
class RunFolder {
 public:
  /// Refuses a folder that is in use, or that holds a run and is not to be resumed.
  RunFolder(const RunOptions& options, const Case& input, Communicator comm);
  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;
  /// Removes a folder that was made for nothing.
  ~RunFolder();

  /// The resolved scene of the run that `options` would resume, if there is one.
  static std::optional<SceneFile> earlier_scene(const RunOptions& options, const Communicator& comm);

  /// The state to continue from, or nothing if the run starts at t = 0. Refuses changed physics.
  std::optional<SavedRun> load() const;
  void save(SavedRun run) const;

  /// With a copy of each file that it names.
  void write_scene() const;
  void write_summary(const std::string& summary) const;

 private:
  void lock();
  void refuse_changes(const std::string& earlier_scene,
                      const std::map<std::string, std::string>& texts) const;

  std::filesystem::path path_;
  const Case& input_;
  Communicator comm_;
  std::optional<InputFiles> files_;  ///< on the root
  std::optional<File> lock_;
  bool made_here_ = false;
};

}  // namespace slosh
