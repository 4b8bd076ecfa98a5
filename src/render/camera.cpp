#include "render/camera.hpp"

#include <algorithm>

namespace slosh {

Camera aim_camera(const Picture& picture, const Box& box, const RenderFrame& frame) {
  const Rotation turn = Rotation::from_degrees({-picture.elevation, 0, picture.azimuth});
  const auto in_frame = [&](const Vec3d& axis) { return frame.from_scene.rotation(turn(axis)).as<float>(); };
  Camera camera;
  camera.right = in_frame({1, 0, 0});
  camera.forward = in_frame({0, 1, 0});
  camera.up = in_frame({0, 0, 1});
  camera.width = picture.width;
  camera.height = picture.height;
  camera.focal_length =
      static_cast<float>(picture.height / (2 * std::tan(picture.field_of_view * radians_per_degree / 2)));

  const auto outline_from = [&](double distance) {
    camera.eye = frame(box.center() - turn({0, distance, 0}));
    Box outline = Box::nothing();
    for (unsigned corner = 0; corner < 8; ++corner) {
      const Vec3d seen = camera.project(frame(corner_of(box, corner))).as<double>();
      outline = outline.joined({seen, seen});
    }
    return outline;
  };

  // The outline shrinks as the camera backs away, so bisection finds where it fits.
  const double colour_bar = picture.labels && picture.view != View::volume ? 0.19 * picture.height : 0;
  const double room = std::max(picture.width - colour_bar, 0.5 * picture.width);
  constexpr double filled = 0.92;
  double near = 0.55 * norm(box.size());
  double far = 1e5 * near;
  while (far > 1.0001 * near) {
    const double distance = std::sqrt(near * far);
    const Vec3d size = outline_from(distance).size();
    (size.x < filled * room && size.y < filled * picture.height ? far : near) = distance;
  }

  Vec3d middle = outline_from(far).center();
  if (picture.look_at) {
    camera.eye = frame(*picture.look_at - turn({0, far, 0}));
    middle = {};
  }
  camera.focal_length *= static_cast<float>(picture.zoom);
  camera.axis_x = static_cast<float>((picture.look_at ? picture.width : room) / 2 - picture.zoom * middle.x);
  camera.axis_y = static_cast<float>(picture.height / 2.0 - picture.zoom * middle.y);
  return camera;
}

}  // namespace slosh
