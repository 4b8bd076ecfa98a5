#include "app/run_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>

#include "app/text.hpp"
#include "app/version.hpp"
#include "domains/error.hpp"
#include "io/hdf5/checkpoint.hpp"
#include "io/on_root.hpp"

namespace slosh {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view lock_name = ".lock";
constexpr std::string_view scene_name = "scene.toml";
constexpr std::string_view summary_name = "summary.json";
constexpr std::string_view scene_mark = "# Resolved by slosh";
// Among a checkpoint's numbers.
constexpr std::string_view bookmark_prefix = "output:";

/// The first thing in `folder` that a run would write over.
std::optional<std::string_view> first_record(const fs::path& folder) {
  for (const std::string_view name : std::initializer_list<std::string_view>{
           scene_name, summary_name, "checkpoint.h5", "checkpoint.previous.h5", "stats.csv", "probes.csv",
           "peaks.csv", "steering.csv", "snapshots.hdf.series", "snapshots", "frames"}) {
    if (fs::exists(folder / name)) return name;
  }
  return {};
}

bool has_resolved_scene(const fs::path& folder) {
  return fs::exists(folder / scene_name) && SceneFile::read(folder / scene_name).starts_with(scene_mark);
}

void refuse_overwriting(const fs::path& folder, bool resume) {
  const auto record = first_record(folder);
  if (!record) return;
  const bool holds_run =
      has_resolved_scene(folder) || (*record != scene_name && fs::exists(folder / "checkpoint.h5"));
  if (!holds_run) {
    throw InputError(
        fmt::format("{} already holds '{}', which a run would overwrite; choose another folder with -o",
                    folder.string(), *record));
  }
  if (!resume) {
    throw InputError(
        fmt::format("{} already holds a run; continue it with --resume, or choose another folder with -o",
                    folder.string()));
  }
}

}  // namespace

RunFolder::RunFolder(const RunOptions& options, const Case& input, Communicator comm)
    : path_(options.folder), input_(input), comm_(std::move(comm)) {
  on_root(comm_, [&] {
    lock();
    refuse_overwriting(path_, options.resume);
    files_.emplace(input_.file);
  });
}

RunFolder::~RunFolder() {
  if (!made_here_) return;
  std::error_code error;
  if (std::distance(fs::directory_iterator(path_, error), {}) != 1) return;
  fs::remove(path_ / lock_name, error);
  fs::remove(path_, error);
}

std::optional<SceneFile> RunFolder::earlier_scene(const RunOptions& options, const Communicator& comm) {
  const fs::path path = options.folder / scene_name;
  std::string text;
  on_root(comm, [&] {
    if (options.resume && has_resolved_scene(options.folder)) text = SceneFile::read(path);
  });
  comm.broadcast(text);
  return text.empty() ? std::nullopt : std::optional(SceneFile(text, path));
}

void RunFolder::lock() {
  std::error_code error;
  const bool made = fs::create_directories(path_, error);
  if (error) throw std::system_error(error, "cannot make the folder " + path_.string());

  const File::Lock outcome = lock_.emplace(path_ / lock_name, O_WRONLY | O_CREAT).try_lock();
  if (outcome == File::Lock::held_by_another) {
    throw InputError(fmt::format("{} is in use by a run that is still going", path_.string()));
  }
  if (outcome == File::Lock::unsupported) {
    say(comm_, "This file system has no locks, so a second run with --resume would not be kept out.");
  }
  made_here_ = made;
}

void RunFolder::refuse_changes(const std::string& earlier_scene,
                               const std::map<std::string, std::string>& texts) const {
  std::vector<std::string> keys = input_.file.differences(SceneFile(earlier_scene, path_ / scene_name));
  std::erase_if(keys, [&](const std::string& key) {
    return key == "run.duration" || key.starts_with("output.") || key.starts_with("picture.") ||
           input_.file.files().contains(key);  // a file may move
  });
  for (const std::string& key : files_->changed_since(texts)) keys.push_back("the contents of " + key);
  if (keys.empty()) return;
  throw InputError(
      fmt::format("the run in {} cannot be resumed with a change to {}; only run.duration, [output] and "
                  "[picture] may change, a motion's table may gain rows at its end, and {} has the values "
                  "that it ran with",
                  path_.string(), fmt::join(keys, ", "), (path_ / scene_name).string()));
}

std::optional<SavedRun> RunFolder::load() const {
  std::optional<Checkpoint> checkpoint =
      read_checkpoint(path_, comm_, [&](const std::string& notice) { notify(comm_, notice); });
  on_root(comm_, [&] {
    if (checkpoint) {
      if (!checkpoint->texts.contains("scene") || !checkpoint->texts.contains("summary")) {
        throw InputError(fmt::format("the checkpoint in {} was not written by slosh run", path_.string()));
      }
      refuse_changes(checkpoint->texts.at("scene"), checkpoint->texts);
    } else if (fs::exists(path_ / summary_name)) {  // which only ever follows a checkpoint
      throw InputError(fmt::format("the checkpoint of the run in {} is gone; choose another folder with -o",
                                   path_.string()));
    } else if (has_resolved_scene(path_)) {
      refuse_changes(SceneFile::read(path_ / scene_name), {});
      say(comm_, "The earlier run ended before its first checkpoint, so it starts again.");
    }
  });
  if (!checkpoint) return {};

  SavedRun run{std::move(checkpoint->state), {}, checkpoint->texts.at("summary")};
  std::erase_if(run.state.numbers, [&](const auto& entry) {
    if (!entry.first.starts_with(bookmark_prefix)) return false;
    run.bookmarks[entry.first.substr(bookmark_prefix.size())] = entry.second;
    return true;
  });
  return run;
}

void RunFolder::save(SavedRun run) const {
  Checkpoint checkpoint{std::move(run.state),
                        files_ ? files_->fingerprints() : std::map<std::string, std::string>{}};
  checkpoint.texts["scene"] = input_.file.resolved();
  checkpoint.texts["summary"] = run.summary;
  for (const auto& [name, values] : run.bookmarks) {
    checkpoint.state.numbers[std::string(bookmark_prefix) + name] = values;
  }
  write_checkpoint(path_, comm_, checkpoint, {0, input_.output.snapshot_writing.hints});
}

void RunFolder::write_scene() const {
  on_root(comm_, [&] {
    replace_file(path_ / scene_name,
                 fmt::format("{} {} (commit {}). Running this file repeats the run.\n\n{}", scene_mark,
                             version(), commit(), input_.file.resolved(files_->copy_into(path_))));
    flush_to_disk(path_ / scene_name);
  });
}

void RunFolder::write_summary(const std::string& summary) const {
  on_root(comm_, [&] { replace_file(path_ / summary_name, summary); });
}

}  // namespace slosh
