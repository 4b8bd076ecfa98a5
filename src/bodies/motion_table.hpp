#pragma once

#include "bodies/motion.hpp"

namespace slosh {

/// The motion that follows the file which `section` names. That must last until `duration`.
Motion read_motion_table(const Section& section, const Vec3d& pivot, double duration);

}  // namespace slosh
