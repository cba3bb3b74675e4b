#pragma once

#include <karst/physics.hpp>

#include "net/protocol.hpp"

namespace karst::detail {

// Impacts on the wire.

/// Of one update, for one client. The hardest go.
inline constexpr std::size_t most_impacts_sent = 8;

/// To a millimetre, about half a degree, a centimetre a second, and a thousandth of a newton
/// second.
void write_impact(ByteWriter& out, const Impact& impact);
/// The material of a volume that the client lacks is zero.
Impact read_impact(ByteReader& in, const VolumeSet& volumes);

}  // namespace karst::detail
