#pragma once

#include <functional>

#include "bodies/solid.hpp"
#include "render/camera.hpp"
#include "render/renderer.hpp"
#include "scene/scene_file.hpp"

namespace slosh {

/// A tank of 2 x 1 x 1 m with the solids and the `[picture]` of a scene's text, and particles placed at will.
struct TestScene {
  static constexpr double spacing = 0.025;
  SceneInfo scene_info;
  Picture picture;
  std::vector<Vec3d> points;
  std::function<float(const Vec3d&)> speed = [](const Vec3d& point) { return point.x; };

  explicit TestScene(const std::string& text, const Vec3d& corner = {}) {
    const SceneFile file(text, "scene.toml");
    Basin basin;
    basin.box = {corner, corner + Vec3d{2, 1, 1}};
    basin.spacing = spacing;
    scene_info.duration = 1;
    scene_info.solids = std::make_shared<SolidsScene>(read_solids(file.root(), basin, scene_info.duration));
    scene_info.forecast.bounds = basin.box;
    scene_info.forecast.spacing = spacing;
    scene_info.forecast.rest_density = 1000;
    scene_info.forecast.fields = {"velocity", "density", "pressure"};
    picture = read_picture(file.root(), scene_info);
    file.reject_unknown_keys();
  }

  void fill(const Box& box) {
    const Vec3<int> count = (box.size() / spacing + Vec3d{0.5, 0.5, 0.5}).as<int>();
    for (int k = 0; k < count.x * count.y * count.z; ++k) {
      const Vec3<int> place{k % count.x, k / count.x % count.y, k / count.x / count.y};
      points.push_back(box.min + (place.as<double>() + Vec3d{0.5, 0.5, 0.5}) * spacing);
    }
  }

  /// The points go round the ranks in turn; given `idle`, that rank gets none.
  Image draw(const Communicator& comm, int idle = -1, const Pose& tank = {}) const {
    std::vector<Vec3d> own;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const auto rank = static_cast<int>(i % comm.size());
      if ((rank == idle ? (rank + 1) % comm.size() : rank) == comm.rank()) own.push_back(points[i]);
    }
    FrameData frame_data{
        0, {HostArray::of<Vec3d>("position", own.size()), HostArray::of<Vec3f>("velocity", own.size())}, {}};
    for (std::size_t i = 0; i < own.size(); ++i) {
      frame_data.particles[0].as<Vec3d>()[i] = tank(own[i]);
      frame_data.particles[1].as<Vec3f>()[i] = {0, speed(own[i]), 0};
    }
    frame_data.poses.resize(1 + scene_info.solids->solids.size());
    frame_data.poses[0] = tank;
    return Renderer(picture, scene_info, comm).draw(frame_data);
  }

  Image draw_alone() const { return draw(Communicator(MPI_COMM_SELF)); }

  /// The pixel that shows a point of the scene.
  Vec3<int> pixel_of(const Vec3d& point) const {
    const RenderFrame frame{{{}, -scene_info.box().center()}, norm(scene_info.box().size()) / 2};
    return aim_camera(picture, scene_info.swept_box(), frame).project(frame(point)).as<int>();
  }
  Image::Pixel color_at(const Image& image, const Vec3d& point) const {
    return image.at(pixel_of(point).x, pixel_of(point).y);
  }
};

}  // namespace slosh
