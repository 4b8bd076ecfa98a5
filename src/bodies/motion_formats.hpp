#pragma once

// Other programs' layouts of a motion. Each reader fills `record` from the file at its `path`, or returns
// false and leaves it alone if the file is in another layout.

#include "bodies/motion_record.hpp"

namespace slosh {

/// The PEER ground motion database's AT2, VT2 and DT2: four lines of text, then evenly spaced values. They
/// are taken to be along x, or along z if the second line names a vertical component.
bool read_peer_record(MotionRecord& record);

/// The list of `(time ((x y z) (rx ry rz)))` that OpenFOAM's tabulated6DoFMotion reads.
bool read_openfoam_table(MotionRecord& record);

}  // namespace slosh
