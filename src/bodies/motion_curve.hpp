#pragma once

#include <functional>

#include "bodies/motion_noise.hpp"

namespace slosh {

/// The place along one axis, by time, of the motion whose `derivative` was sampled.
///
/// Places and velocities follow a quintic spline, which passes within `tolerance` of the samples with as few
/// knots as that needs. Samples that are too sparse for that, like the waypoints of a planned move, get a
/// curve that does not overshoot. Equal samples are a hold. Accelerations are linear between samples.
///
/// Velocities and accelerations are integrated from place 0, and from rest, at time 0 or at their first
/// sample if that is later. The curve stands still before its first sample, and keeps its speed after the
/// last.
std::function<double(double)> motion_curve(const Samples& samples, int derivative, double tolerance);

}  // namespace slosh
