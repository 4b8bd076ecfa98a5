#include "io/hdf5/snapshot_writer.hpp"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "io/files.hpp"
#include "io/hdf5/format_version.hpp"
#include "io/hdf5/parallel_file.hpp"
#include "io/on_root.hpp"

namespace slosh {
namespace {

namespace fs = std::filesystem;
using hdf5::Share;

constexpr std::string_view index_name = "snapshots.hdf.series";

std::string snapshot_name(std::size_t index) { return fmt::format("snapshots/snapshot_{:06}.hdf", index); }

/// Named as by `snapshot_name`. One listing is far cheaper on a parallel file system than a look at each
/// file.
std::set<std::string> files_beside_snapshots(const fs::path& folder) {
  std::set<std::string> names;
  for (const fs::path& path : fs::directory_iterator(folder / "snapshots")) {
    names.insert("snapshots/" + path.filename().string());
  }
  return names;
}

/// Each rank's particles are one piece of the grid, with a vertex cell for each.
void write_cells(const hdf5::ParallelFile& file, const Communicator& comm, const Share& particles) {
  for (const char* name : {"NumberOfPoints", "NumberOfCells", "NumberOfConnectivityIds"}) {
    file.write(fmt::format("VTKHDF/{}", name), H5T_NATIVE_INT64, 1, {comm.rank(), 1, comm.size()},
               &particles.count);
  }
  std::vector<std::int32_t> counting(particles.count + 1);
  std::iota(counting.begin(), counting.end(), 0);
  const Share offsets{particles.first + comm.rank(), particles.count + 1, particles.total + comm.size()};
  file.write("VTKHDF/Connectivity", H5T_NATIVE_INT32, 1, particles, counting.data());
  file.write("VTKHDF/Offsets", H5T_NATIVE_INT32, 1, offsets, counting.data());

  constexpr std::uint8_t vtk_vertex = 1;
  file.write("VTKHDF/Types", H5T_NATIVE_UINT8, 1, particles, std::vector(particles.count, vtk_vertex).data());
}

}  // namespace

void write_snapshot(const fs::path& path, const Communicator& comm, const HostArrays& particles, double time,
                    const WriteOptions& options, FieldData numbers) {
  constexpr std::int64_t bytes_per_piece = 28;
  const Share share = Share::in_rank_order(comm, static_cast<std::int64_t>(particles.rows()));
  std::int64_t bytes = share.total * snapshot_cell_bytes + comm.size() * bytes_per_piece;
  for (const HostArray& array : particles)
    bytes += share.total * static_cast<std::int64_t>(array.type.bytes());
  numbers["Time"] = {time};
  std::erase_if(numbers, [](const auto& entry) { return entry.second.empty(); });
  for (const auto& [name, values] : numbers) bytes += std::ssize(std::as_bytes(std::span(values)));

  const hdf5::ParallelFile file(partial_path(path), comm, options, bytes);
  for (const HostArray& array : particles) {
    file.write(array.name == "position" ? "VTKHDF/Points" : "VTKHDF/PointData/" + array.name, array, share);
  }
  write_cells(file, comm, share);
  for (const auto& [name, values] : numbers) {
    file.write("VTKHDF/FieldData/" + name, H5T_NATIVE_DOUBLE, 1, Share::on_root(comm, std::ssize(values)),
               values.data());
  }
  file.write("format_version", H5T_NATIVE_INT64, 1, Share::on_root(comm, 1), &snapshot_format);
  file.set_attribute("VTKHDF", "Version", std::array<std::int64_t, 2>{1, 0});
  file.set_attribute("VTKHDF", "Type", "UnstructuredGrid");
  file.close();
  on_root(comm, [&] { fs::rename(partial_path(path), path); });
}

SnapshotSeries::SnapshotSeries(fs::path folder, Communicator comm, WriteOptions options,
                               std::vector<double> times)
    : folder_(std::move(folder)),
      comm_(std::move(comm)),
      options_(std::move(options)),
      times_(std::move(times)),
      flushed_(times_.size()),
      indexed_(times_.size()) {
  on_root(comm_, [&] {
    index_snapshots(folder_, times_);
    for (const std::string& name : files_beside_snapshots(folder_)) {
      const std::size_t index = std::strtoull(name.c_str() + name.rfind('_') + 1, nullptr, 10);
      const bool is_later = index >= times_.size() && name == snapshot_name(index);
      // What a killed writer has left; MPI-IO keeps files of its own beside the one that it writes.
      if (is_later || name.find(".hdf.partial") != std::string::npos) fs::remove(folder_ / name);
    }
  });
}

SnapshotSeries::~SnapshotSeries() {
  if (!comm_.is_root() || indexed_ == times_.size()) return;
  try {
    index_snapshots(folder_, times_);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the run's own error is the one to report
  }
}

void SnapshotSeries::append(const HostArrays& particles, double time, const FieldData& numbers) {
  write_snapshot(folder_ / snapshot_name(times_.size()), comm_, particles, time, options_, numbers);
  times_.push_back(time);
  // The index is written whole, so a long one waits until it has grown by a share: the cost stays linear.
  constexpr std::size_t lag = 200;
  if ((times_.size() - indexed_) * lag < indexed_) return;
  on_root(comm_, [&] { index_snapshots(folder_, times_); });
  indexed_ = times_.size();
}

void SnapshotSeries::flush() {
  on_root(comm_, [&] {
    index_snapshots(folder_, times_);
    for (std::size_t i = flushed_; i < times_.size(); ++i) {
      // Users move snapshots away while a run goes on.
      if (fs::exists(folder_ / snapshot_name(i))) flush_to_disk(folder_ / snapshot_name(i));
    }
    flush_to_disk(folder_ / "snapshots");
    flush_to_disk(folder_ / index_name);
  });
  flushed_ = indexed_ = times_.size();
}

std::int64_t index_snapshots(const fs::path& folder, const std::vector<double>& times) {
  using Json = nlohmann::ordered_json;
  fs::create_directories(folder / "snapshots");
  Json files = Json::array();
  const std::set<std::string> present = files_beside_snapshots(folder);
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (present.contains(snapshot_name(i))) files.push_back({{"name", snapshot_name(i)}, {"time", times[i]}});
  }
  replace_file(folder / index_name, Json{{"file-series-version", "1.0"}, {"files", files}}.dump(1) + '\n');
  return std::ssize(files);
}

}  // namespace slosh
