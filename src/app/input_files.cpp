#include "app/input_files.hpp"

#include <algorithm>

#include "io/files.hpp"

namespace slosh {
namespace {

namespace fs = std::filesystem;

std::string checksum_name(const std::string& key) { return "checksum:" + key; }
std::string rows_name(const std::string& key) { return "rows:" + key; }

bool has_only_grown(const std::string& key, const InputFile& file,
                    const std::map<std::string, std::string>& texts) {
  if (file.row_hashes.empty()) return false;
  const auto number = [&](const std::string& name) {
    return std::strtoull(texts.at(name).c_str(), nullptr, 10);
  };
  if (texts.contains(rows_name(key))) return std::ranges::count(file.row_hashes, number(rows_name(key))) > 0;
  return starts_with_checksum(file.path, number(checksum_name(key)));  // all that earlier versions kept
}

/// Where a copy of `source` is kept: under its own name, in a numbered folder if another file has that.
fs::path keep_copy(const fs::path& source, std::uint32_t checksum, const fs::path& folder) {
  const fs::path inputs = "inputs";
  for (int number = 1;; ++number) {
    fs::path place = (number == 1 ? inputs : inputs / std::to_string(number)) / source.filename();
    const fs::path copy = folder / place;
    if (is_regular_file(copy) && file_size(copy) == file_size(source) && file_checksum(copy) == checksum) {
      return place;
    }
    if (exists(symlink_status(copy)) || (number > 1 && is_regular_file(copy.parent_path()))) continue;
    create_directories(copy.parent_path());
    copy_whole_file(source, copy);
    return place;
  }
}

}  // namespace

InputFiles::InputFiles(const SceneFile& scene) : files_(scene.files()) {
  for (const auto& [key, file] : files_) {
    if (!checksums_.contains(file.path)) checksums_[file.path] = file_checksum(file.path);
  }
}

std::map<std::string, std::string> InputFiles::fingerprints() const {
  std::map<std::string, std::string> texts;
  for (const auto& [key, file] : files_) {
    texts[checksum_name(key)] = std::to_string(checksums_.at(file.path));
    if (!file.row_hashes.empty()) texts[rows_name(key)] = std::to_string(file.row_hashes.back());
  }
  return texts;
}

std::vector<std::string> InputFiles::changed_since(const std::map<std::string, std::string>& texts) const {
  std::vector<std::string> keys;
  for (const auto& [key, file] : files_) {
    const auto checksum = texts.find(checksum_name(key));
    if (checksum == texts.end() || checksum->second == std::to_string(checksums_.at(file.path))) continue;
    if (!has_only_grown(key, file, texts)) keys.push_back(key);
  }
  return keys;
}

std::map<std::string, fs::path> InputFiles::copy_into(const fs::path& folder) const {
  std::map<fs::path, fs::path> copies;
  for (const auto& [path, checksum] : checksums_) copies[path] = keep_copy(path, checksum, folder);
  std::map<std::string, fs::path> places;
  for (const auto& [key, file] : files_) places[key] = copies.at(file.path);
  return places;
}

}  // namespace slosh
