#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "scene/section.hpp"

namespace slosh {

struct Document;

/// A file that a scene names.
struct InputFile {
  std::filesystem::path path;
  std::vector<std::uint64_t> row_hashes;  ///< of a table that may grow: of the rows up to each, as read
};

/// A scene's TOML document, with the overrides of the command line applied. It never communicates: every rank
/// reads the same text and so meets the same errors.
class SceneFile {
 public:
  /// `path` names the text in messages, and anchors the files that it mentions. An override reads
  /// `fluid.spacing=0.01` or `fluid.fill[0].max=[1,1,2]`.
  SceneFile(const std::string& text, const std::filesystem::path& path,
            const std::vector<std::string>& overrides = {});

  /// The text of the file at `path`.
  static std::string read(const std::filesystem::path& path);

  /// Call before reading, with the resolved scene of the run that this one resumes.
  void continue_from(const SceneFile& earlier) const;

  Section root() const;

  /// Call once all readers have had their turn.
  void reject_unknown_keys() const;

  /// The scene as TOML, with every override and every default that was asked for. Paths are absolute, but
  /// for those that `moved` gives by full key.
  std::string resolved(const std::map<std::string, std::filesystem::path>& moved = {}) const;

  /// The files that readers have asked for, by full key.
  const std::map<std::string, InputFile>& files() const;
  /// What readers have had to tell the user.
  const std::vector<std::string>& notices() const;

  /// The full names of the keys whose values differ from those of a resolved scene. A key that an earlier
  /// version did not have is no difference while it keeps its default.
  std::vector<std::string> differences(const SceneFile& earlier) const;

 private:
  std::shared_ptr<Document> document_;
};

}  // namespace slosh
