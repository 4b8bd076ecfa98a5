#include "io/catalyst/adaptor.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <charconv>
#include <cstdlib>

#include "domains/communicator.hpp"
#include "domains/error.hpp"
#include "io/catalyst/catalyst2.hpp"
#include "io/catalyst/peer.hpp"
#include "io/on_root.hpp"

namespace slosh::catalyst {
namespace {

namespace fs = std::filesystem;

/// The plugin lies beside the program in a build folder, and among the libraries once installed.
std::optional<fs::path> find_plugin() {
  const fs::path program_folder = fs::read_symlink("/proc/self/exe").parent_path();
  for (const fs::path& folder : {program_folder, program_folder / SLOSH_PLUGIN_FOLDER}) {
    if (exists(folder / "libslosh_paraview.so")) return folder / "libslosh_paraview.so";
  }
  return std::nullopt;
}

using MakePlugin = Adaptor* (*)(const Setup&, Host&);

MakePlugin load_plugin() {
  const std::optional<fs::path> path = find_plugin();
  if (!path) {
    throw InputError(
        "--catalyst and --live need ParaView, and this slosh has neither libslosh_paraview.so beside it nor "
        "Catalyst 2. Install ParaView 5.11 or 5.13 with its headers, or libcatalyst, and build again");
  }
  if (dlopen(path->c_str(), RTLD_LAZY | RTLD_NOLOAD) != nullptr) {
    throw InputError("ParaView can be started only once in a process");
  }
  // Python's extension modules look for the interpreter among the global symbols.
  void* library = dlopen(path->c_str(), RTLD_LAZY | RTLD_GLOBAL);
  void* maker = library == nullptr ? nullptr : dlsym(library, "slosh_make_paraview_adaptor");
  if (maker == nullptr) throw InputError(fmt::format("cannot load ParaView: {}", dlerror()));
  return reinterpret_cast<MakePlugin>(maker);
}

}  // namespace

std::unique_ptr<Adaptor> make_adaptor(const Setup& setup, Host& host) {
  const Communicator comm(setup.comm);
  comm.together([&] {
    for (const fs::path& script : setup.scripts) {
      if (!exists(script)) throw InputError(fmt::format("--catalyst: there is no file {}", script.string()));
    }
  });
  on_root(comm, [&] {
    if (setup.live && Peer(*setup.live).is_unknown()) {
      throw InputError(fmt::format("--live: the host {} is unknown here", setup.live->host));
    }
  });

  if constexpr (has_catalyst2) {
    const bool wanted = std::getenv("CATALYST_IMPLEMENTATION_NAME") != nullptr || !find_plugin();
    if (comm.sum(wanted ? 1 : 0) > 0) return make_catalyst2_adaptor(setup, host);
  }
  MakePlugin make = nullptr;
  comm.together([&] { make = load_plugin(); });
  return std::unique_ptr<Adaptor>(make(setup, host));
}

std::string support() {
  std::vector<std::string> adaptors;
  if (find_plugin()) adaptors.emplace_back("ParaView " SLOSH_PARAVIEW_VERSION " plugin");
  if (has_catalyst2) adaptors.emplace_back("Catalyst 2");
  return adaptors.empty() ? "no" : fmt::format("{}", fmt::join(adaptors, ", "));
}

Address read_address(const std::string& text) {
  constexpr std::string_view host_letters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_";
  const std::size_t colon = text.find_first_not_of(host_letters);
  if (colon != 0 && colon != std::string::npos && text[colon] == ':') {
    Address address{text.substr(0, colon)};
    const char* end = text.data() + text.size();
    const char* read = std::from_chars(text.data() + colon + 1, end, address.port).ptr;
    if (read == end && address.port > 0 && address.port < 65536) return address;
  }
  throw InputError(fmt::format("--live: expected HOST:PORT, as in localhost:22222, not {:.80}", text));
}

}  // namespace slosh::catalyst
