#pragma once

#include <string>

#include "core/bytes.hpp"
#include "volume/commit.hpp"

namespace karst::detail {

/// The loose ground that one act has disturbed in one volume, and that has yet to come to rest.
struct Slide {
    std::string volume_name;
    VolumeId volume;  ///< None while it is not loaded.
    Cause cause;
    VoxelSet grains;  ///< The voxels whose grains may move.
};

/// What a restart keeps of it.
void write_slide(ByteWriter& out, const Slide& slide);
Slide read_slide(ByteReader& in);

}  // namespace karst::detail
