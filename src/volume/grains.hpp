#pragma once

#include "volume/volume_view.hpp"

// A grain is a voxel of a loose material.
namespace karst::detail {

/// Whether grains slide in the volume. An object is one piece, whatever it is made of.
inline bool can_slide(const VolumeView& volume) {
    return volume.palette().has_loose() && !volume.traits().is_object && !volume.motion();
}

inline ChunkBits grains_in(const Chunk& chunk, const Palette& palette) {
    return ChunkBits::where([&](std::size_t i) { return palette.is_loose(chunk.material[i]); });
}

}  // namespace karst::detail
