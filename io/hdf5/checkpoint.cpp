#include "io/hdf5/checkpoint.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <nlohmann/json.hpp>

#include "domains/error.hpp"
#include "io/files.hpp"
#include "io/hdf5/format_version.hpp"
#include "io/hdf5/parallel_file.hpp"
#include "io/on_root.hpp"

namespace slosh {
namespace {

namespace fs = std::filesystem;
using hdf5::Share;
using Json = nlohmann::ordered_json;

constexpr std::int64_t format_version = checkpoint_format;
constexpr std::string_view newest_name = "checkpoint.h5";
constexpr std::string_view previous_name = "checkpoint.previous.h5";
constexpr std::string_view damaged_name = "checkpoint.damaged.h5";

uLong extend_checksum(uLong checksum, std::span<const std::byte> bytes) {
  if (bytes.empty()) return checksum;  // zlib takes a null pointer as a request to start again
  return crc32_z(checksum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

/// The CRC-32 of a whole dataset, however it is shared out. A CRC is linear, so each rank shifts its own past
/// the bytes that follow, and the results are added without carry.
std::uint32_t shared_checksum(const Communicator& comm, const HostArray& array, const Share& share) {
  const std::int64_t rows_after = share.total - share.first - share.count;
  auto checksum = static_cast<std::uint32_t>(crc32_combine(
      extend_checksum(0, array.bytes), 0, rows_after * static_cast<std::int64_t>(array.type.bytes())));
  MPI_Allreduce(MPI_IN_PLACE, &checksum, 1, MPI_UINT32_T, MPI_BXOR, comm.handle());
  return checksum;
}

/// What every rank holds whole. The manifest names the rest, and has the checksums of the particles.
struct Header {
  std::string manifest;
  std::vector<double> numbers;

  std::int64_t checksum(std::int64_t version = format_version) const {
    const uLong of_manifest = extend_checksum(0, std::as_bytes(std::span(manifest)));
    const uLong of_version = extend_checksum(of_manifest, std::as_bytes(std::span(&version, 1)));
    return static_cast<std::int64_t>(extend_checksum(of_version, std::as_bytes(std::span(numbers))));
  }
};

Header header_of(const Communicator& comm, const Checkpoint& checkpoint, const Share& share) {
  Header header;
  Json manifest{{"rows", share.total}, {"particles", Json::object()}, {"numbers", Json::array()}};
  manifest["texts"] = checkpoint.texts;
  for (const HostArray& array : checkpoint.state.particles) {
    manifest["particles"][array.name] = shared_checksum(comm, array, share);
  }
  for (const auto& [name, values] : checkpoint.state.numbers) {
    manifest["numbers"].push_back({name, values.size()});
    header.numbers.insert(header.numbers.end(), values.begin(), values.end());
  }
  header.manifest = manifest.dump(1, ' ', false, Json::error_handler_t::replace);
  comm.broadcast(header.manifest);
  return header;
}

/// Nothing if the file lacks a part of it, or its checksum is not that of `version`.
std::optional<Header> sound_header(const hdf5::InputFile& file, std::int64_t version) {
  if (!file.has("manifest") || !file.has("numbers") || !file.has("checksum")) return {};
  Header header{file.text("manifest"), file.numbers("numbers")};
  if (file.integer("checksum") != header.checksum(version)) return {};
  return header;
}

Header read_header(const hdf5::InputFile& file, const fs::path& path) {
  const std::int64_t version = file.integer("format_version");
  // Older formats are laid out alike, and lack only arrays and numbers that the models can do without.
  const std::int64_t known = std::clamp<std::int64_t>(version, 1, format_version);
  std::optional<Header> header = sound_header(file, known);
  // Our own checksum beside another version means that only the version is damaged.
  if (!header) refuse_newer_format(path, version, format_version);
  if (!header || version != known) throw hdf5::Error("the checksum of its header is wrong");
  return std::move(*header);
}

/// Damage throws a SharedError that is no InputError.
Checkpoint read_file(const fs::path& path, const Communicator& comm) {
  Checkpoint checkpoint;
  Json manifest;
  Share share;
  comm.together([&] {
    const hdf5::InputFile file(path);
    const Header header = read_header(file, path);
    manifest = Json::parse(header.manifest);
    manifest.at("texts").get_to(checkpoint.texts);

    std::span rest(header.numbers);
    for (const Json& entry : manifest.at("numbers")) {
      const auto count = entry.at(1).get<std::size_t>();
      if (count > rest.size()) throw hdf5::Error("it has too few numbers");
      checkpoint.state.numbers[entry.at(0)].assign(rest.data(), rest.data() + count);
      rest = rest.subspan(count);
    }

    share.total = manifest.at("rows");
    share.first = share.total * comm.rank() / comm.size();
    share.count = share.total * (comm.rank() + 1) / comm.size() - share.first;
    for (const auto& array : manifest.at("particles").items()) {
      checkpoint.state.particles.push_back(file.read("particles/" + array.key(), share.first, share.count));
      checkpoint.state.particles.back().name = array.key();
    }
  });
  for (const HostArray& array : checkpoint.state.particles) {
    if (shared_checksum(comm, array, share) != manifest["particles"][array.name]) {
      throw SharedError(fmt::format("the checksum of '{}' is wrong", array.name));
    }
  }
  return checkpoint;
}

bool exists_on_root(const fs::path& path, const Communicator& comm) {
  std::error_code ignored;
  return comm.sum(comm.is_root() && fs::exists(path, ignored) ? 1 : 0) > 0;
}

}  // namespace

void write_checkpoint(const fs::path& folder, const Communicator& comm, const Checkpoint& checkpoint,
                      const WriteOptions& options) {
  const HostArrays& particles = checkpoint.state.particles;
  const Share share = Share::in_rank_order(comm, static_cast<std::int64_t>(particles.rows()));
  const Header header = header_of(comm, checkpoint, share);
  const std::int64_t checksum = header.checksum();
  std::size_t bytes = header.manifest.size() + header.numbers.size() * sizeof(double);
  for (const HostArray& array : particles) bytes += share.total * array.type.bytes();

  const fs::path path = folder / newest_name;
  const hdf5::ParallelFile file(partial_path(path), comm, options, static_cast<std::int64_t>(bytes));
  const auto write_whole = [&](const char* name, hid_t type, auto values) {
    file.write(name, type, 1, Share::on_root(comm, std::ssize(values)), values.data());
  };
  write_whole("format_version", H5T_NATIVE_INT64, std::span(&format_version, 1));
  write_whole("checksum", H5T_NATIVE_INT64, std::span(&checksum, 1));
  write_whole("manifest", H5T_NATIVE_UINT8, std::span(header.manifest));
  write_whole("numbers", H5T_NATIVE_DOUBLE, std::span(header.numbers));
  for (const HostArray& array : particles) file.write("particles/" + array.name, array, share);
  file.flush();
  file.close();

  on_root(comm, [&] {
    flush_to_disk(partial_path(path));
    if (fs::exists(path)) fs::rename(path, folder / previous_name);
    fs::rename(partial_path(path), path);
    flush_to_disk(folder);
  });
}

std::optional<Checkpoint> read_checkpoint(const fs::path& folder, const Communicator& comm,
                                          const std::function<void(const std::string&)>& notify) {
  std::vector<std::string> damage;
  for (const fs::path& path : {folder / newest_name, folder / previous_name}) {
    if (!exists_on_root(path, comm)) continue;
    std::optional<Checkpoint> checkpoint;
    try {
      checkpoint = read_file(path, comm);
    } catch (const InputError&) {
      throw;
    } catch (const SharedError& error) {
      damage.push_back(fmt::format("{} is damaged ({})", path.string(), error.what()));
      continue;
    }
    if (!damage.empty()) {
      notify(fmt::format("{}; using {}", damage.front(), path.string()));
      // Otherwise the next checkpoint would put the damaged one in the place of this.
      on_root(comm, [&] { fs::rename(folder / newest_name, folder / damaged_name); });
    }
    return checkpoint;
  }
  if (damage.empty()) return {};
  throw InputError(fmt::format("{}, and there is no other checkpoint", fmt::join(damage, ", ")));
}

}  // namespace slosh
