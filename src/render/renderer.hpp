#pragma once

#include <memory>
#include <vector>

#include "domains/communicator.hpp"
#include "domains/host_array.hpp"
#include "geometry/pose.hpp"
#include "io/image.hpp"
#include "render/picture.hpp"

namespace slosh {

/// One instant of a run.
struct FrameData {
  double time = 0;          ///< s
  HostArrays particles;     ///< any share of them: "position", and `Picture::fields`
  std::vector<Pose> poses;  ///< of the tank in the scene, then of each solid in the tank; none without a tank
};

/// Draws pictures of particles that stay spread over the ranks. A picture has the same bits however they are
/// spread. MPI and Kokkos must be running.
class Renderer {
 public:
  Renderer(const Picture& picture, const SceneInfo& scene_info, const Communicator& comm);
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  ~Renderer();

  /// Only the root's image has pixels. Collective.
  Image draw(const FrameData& frame_data);

  struct Impl;

 private:
  std::unique_ptr<Impl> impl_;
};

}  // namespace slosh
