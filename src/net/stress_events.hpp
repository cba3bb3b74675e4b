#pragma once

#include <karst/structure.hpp>

#include "net/protocol.hpp"

namespace karst::detail {

/// To a millimetre, a millisecond, and a thousandth of the strength.
void write_stress_event(ByteWriter& out, const StressEvent& event);
/// The material of a volume that the client lacks is zero.
StressEvent read_stress_event(ByteReader& in, const VolumeSet& volumes);

}  // namespace karst::detail
