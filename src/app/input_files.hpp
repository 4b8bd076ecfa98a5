#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "scene/scene_file.hpp"

namespace slosh {

/// The files that a scene names, as a run keeps track of them. For one process.
class InputFiles {
 public:
  explicit InputFiles(const SceneFile& scene);

  /// What a checkpoint keeps among its texts, to know the files again.
  std::map<std::string, std::string> fingerprints() const;

  /// The keys of those that differ from what `fingerprints` gave, by more than rows added to a motion.
  std::vector<std::string> changed_since(const std::map<std::string, std::string>& texts) const;

  /// Copies the files into `folder`/inputs, without ever replacing one that is there. Returns their paths
  /// relative to `folder`, by key.
  std::map<std::string, std::filesystem::path> copy_into(const std::filesystem::path& folder) const;

 private:
  const std::map<std::string, InputFile>& files_;
  std::map<std::filesystem::path, std::uint32_t> checksums_;
};

}  // namespace slosh
