#include "io/hdf5/parallel_file.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>

#include "io/files.hpp"
#include "io/on_root.hpp"

namespace slosh::hdf5 {
namespace {

constexpr std::int64_t metadata_bytes = 1 << 16;
constexpr std::int64_t largest_write = 1 << 30;  // bytes; MPI-IO libraries stumble from 2 GiB on
constexpr std::int64_t chunk_rows = 1 << 16;

Handle parallel_access(const Communicator& comm, const WriteOptions& options) {
  Handle access = file_access();
  MPI_Info info = MPI_INFO_NULL;
  MPI_Info_create(&info);
  for (const auto& [key, value] : options.hints) MPI_Info_set(info, key.c_str(), value.c_str());
  checked(H5Pset_fapl_mpio(access, comm.handle(), info));
  MPI_Info_free(&info);
  checked(H5Pset_all_coll_metadata_ops(access, true));
  checked(H5Pset_coll_metadata_write(access, true));
  // This layout has checksums on its own structure, so damage there is an error and not a crash.
  checked(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
  return access;
}

void write_attribute(hid_t file, const std::string& object, const std::string& name, hid_t type, hid_t space,
                     const void* value) {
  const Handle owner(H5Oopen(file, object.c_str(), H5P_DEFAULT));
  const Handle attribute(H5Acreate2(owner, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(attribute, type, value));
}

/// Runs `work` on the root. If it fails, the file at `path` goes, and all ranks throw.
void on_root_or_remove(const Communicator& comm, const std::filesystem::path& path,
                       const std::function<void()>& work) {
  on_root(comm, [&] {
    try {
      work();
    } catch (const std::system_error&) {
      std::error_code ignored;
      std::filesystem::remove(path, ignored);
      throw;
    }
  });
}

}  // namespace

ParallelFile::ParallelFile(std::filesystem::path path, Communicator comm, WriteOptions options,
                           std::int64_t bytes)
    : path_(std::move(path)), comm_(std::move(comm)), options_(std::move(options)) {
  // MPI-IO reports a full disk late, on some ranks only, or not at all. So the room is claimed beforehand.
  const auto reserve = [&](int flags) { File(path_, O_WRONLY | flags).reserve(bytes + metadata_bytes); };
  const bool hinted = !options_.hints.empty();  // hints on striping only reach a file that MPI itself creates
  on_root_or_remove(comm_, path_, [&] {
    reserve(O_CREAT | O_TRUNC);
    if (hinted) std::filesystem::remove(path_);
  });
  const Handle access = parallel_access(comm_, options_);
  file_ = H5Fcreate(path_.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access);
  comm_.together([&] { check(file_); });
  if (hinted) on_root_or_remove(comm_, path_, [&] { reserve(0); });
}

void ParallelFile::check(std::int64_t status) const {
  if (status < 0) throw Error("cannot write " + path_.string() + ": " + last_error().what());
}

Handle ParallelFile::create_dataset(const std::string& name, hid_t type, int components,
                                    std::int64_t rows) const {
  const Handle links(H5Pcreate(H5P_LINK_CREATE));
  checked(H5Pset_create_intermediate_group(links, 1));
  const Handle layout(H5Pcreate(H5P_DATASET_CREATE));
  if (options_.compression > 0 && rows > comm_.size()) {
    const std::array chunk{static_cast<hsize_t>(std::min(rows, chunk_rows)),
                           static_cast<hsize_t>(components)};
    checked(H5Pset_chunk(layout, components == 1 ? 1 : 2, chunk.data()));
    checked(H5Pset_shuffle(layout));
    checked(H5Pset_deflate(layout, options_.compression));
  } else {
    checked(H5Pset_fill_time(layout, H5D_FILL_TIME_NEVER));
  }
  const Handle space = row_space(rows, components);
  const hid_t dataset = H5Dcreate2(file_, name.c_str(), type, space, links, layout, H5P_DEFAULT);
  check(dataset);
  return Handle(dataset);
}

void ParallelFile::write(const std::string& name, hid_t type, int components, const Share& share,
                         const void* rows) const {
  const Handle dataset = create_dataset(name, type, components, share.total);
  const Handle transfer(H5Pcreate(H5P_DATASET_XFER));
  checked(H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE));

  const auto row_bytes = static_cast<std::int64_t>(H5Tget_size(type)) * components;
  const std::int64_t batch = largest_write / row_bytes;
  const auto most_rows = static_cast<std::int64_t>(comm_.max(static_cast<double>(share.count)));
  for (std::int64_t done = 0; done < most_rows; done += batch) {
    const std::int64_t count = std::clamp<std::int64_t>(share.count - done, 0, batch);
    const Handle in_file(H5Dget_space(dataset));
    select_rows(in_file, share.first + done, count);
    const Handle in_memory = row_space(count, components);
    const void* start = count > 0 ? static_cast<const char*>(rows) + done * row_bytes : "";
    check(H5Dwrite(dataset, type, in_memory, in_file, transfer, start));
  }
}

void ParallelFile::write(const std::string& name, const HostArray& array, const Share& share) const {
  write(name, native_type(array.type.scalar), array.type.components, share, array.bytes.data());
}

void ParallelFile::set_attribute(const std::string& object, const std::string& name,
                                 const std::string& text) const {
  const Handle type(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(type, text.size()));
  checked(H5Tset_strpad(type, H5T_STR_NULLPAD));
  write_attribute(file_, object, name, type, Handle(H5Screate(H5S_SCALAR)), text.data());
}

void ParallelFile::set_attribute(const std::string& object, const std::string& name,
                                 std::span<const std::int64_t> values) const {
  write_attribute(file_, object, name, H5T_NATIVE_INT64, row_space(std::ssize(values), 1), values.data());
}

void ParallelFile::flush() const { check(H5Fflush(file_, H5F_SCOPE_GLOBAL)); }

void ParallelFile::close() const {
  check(H5Fclose(file_));
  comm_.barrier();
  on_root_or_remove(comm_, path_, [&] {  // gives back the room that was not needed
    File(path_, O_WRONLY).truncate(static_cast<std::int64_t>(std::filesystem::file_size(path_)));
  });
}

}  // namespace slosh::hdf5
