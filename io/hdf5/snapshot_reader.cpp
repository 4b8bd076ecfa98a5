#include "io/hdf5/snapshot_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "domains/error.hpp"
#include "io/hdf5/format_version.hpp"
#include "io/hdf5/hdf5.hpp"

namespace slosh {
namespace {

template <class Read>
auto blaming(const std::filesystem::path& path, const Read& read) {
  try {
    return read();
  } catch (const hdf5::Error& error) {
    throw InputError(fmt::format("{}: not a readable snapshot ({})", path.string(), error.what()));
  }
}

}  // namespace

bool SnapshotReader::recognizes(const std::filesystem::path& path) {
  std::string signature(4, '\0');
  std::ifstream(path, std::ios::binary).read(signature.data(), 4);
  return signature == "\x89HDF";
}

SnapshotReader::SnapshotReader(std::filesystem::path path)
    : path_(std::move(path)),
      file_(blaming(path_, [&] { return std::make_shared<const hdf5::InputFile>(path_); })) {
  blaming(path_, [&] {
    // The first format needs no mark, so that other programs can write it too.
    if (file_->has("format_version"))
      refuse_newer_format(path_, file_->integer("format_version"), snapshot_format);
    rows_ = file_->rows("VTKHDF/Points");
  });
}

double SnapshotReader::time() const {
  const std::vector<double> times = numbers("Time");
  if (times.empty()) throw InputError(path_.string() + ": the snapshot has no time");
  return times.front();
}

std::vector<double> SnapshotReader::numbers(const std::string& name) const {
  const std::string field = "VTKHDF/FieldData/" + name;
  return blaming(path_, [&] { return file_->has(field) ? file_->numbers(field) : std::vector<double>{}; });
}

std::vector<std::string> SnapshotReader::names() const {
  std::vector<std::string> names = blaming(path_, [&] { return file_->names_in("VTKHDF/PointData"); });
  names.insert(names.begin(), "position");
  return names;
}

bool SnapshotReader::has(const std::string& name) const { return std::ranges::count(names(), name) > 0; }

std::string SnapshotReader::dataset(const std::string& name) const {
  if (!has(name)) {
    throw InputError(
        fmt::format("{}: the snapshot has no '{}', only {}", path_.string(), name, fmt::join(names(), ", ")));
  }
  return name == "position" ? "VTKHDF/Points" : "VTKHDF/PointData/" + name;
}

HostArray SnapshotReader::read(const std::string& name, std::int64_t first, std::int64_t count) const {
  return read(name, first, count, blaming(path_, [&] { return file_->row_type(dataset(name)); }));
}

HostArray SnapshotReader::read(const std::string& name, std::int64_t first, std::int64_t count,
                               RowType type) const {
  HostArray array = blaming(path_, [&] { return file_->read(dataset(name), first, count, type.scalar); });
  if (array.type != type) {
    throw InputError(fmt::format("{}: '{}' has {} components, not {}", path_.string(), name,
                                 array.type.components, type.components));
  }
  array.name = name;
  return array;
}

}  // namespace slosh
