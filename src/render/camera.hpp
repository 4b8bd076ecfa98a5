#pragma once

#include "render/picture.hpp"
#include "render/ray.hpp"

namespace slosh {

/// A pinhole. Places in the picture are in pixels from its top left corner.
struct Camera {
  Vec3f eye, right, up, forward;
  float focal_length = 1;        ///< pixels
  float axis_x = 0, axis_y = 0;  ///< where `forward` points
  int width = 0, height = 0;

  SLOSH_FN Ray ray(float x, float y) const {
    return {eye, unit(forward * focal_length + right * (x - axis_x) - up * (y - axis_y))};
  }

  /// A point's place in the picture, and as z its depth along `forward`.
  SLOSH_FN Vec3f project(const Vec3f& point) const {
    const Vec3f offset = point - eye;
    const float depth = dot(offset, forward);
    const float scale = focal_length / depth;
    return {axis_x + scale * dot(offset, right), axis_y - scale * dot(offset, up), depth};
  }

  /// The width of a pixel at the RenderFrame's origin.
  SLOSH_FN float pixel_size() const { return norm(eye) / focal_length; }
};

/// The camera that stands still in the scene and, at a zoom of 1, just takes in `box`. It is given in
/// `frame`.
Camera aim_camera(const Picture& picture, const Box& box, const RenderFrame& frame);

}  // namespace slosh
