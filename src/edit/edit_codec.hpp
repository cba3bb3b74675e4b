#pragma once

#include "core/bytes.hpp"
#include "edit/voxel_edit.hpp"
#include "field/palette.hpp"

namespace karst::detail {

/// Not if it has a stamp or an image, which the reader would lack, or too many clips.
bool can_write(const VoxelEdit& edit);
void write_edit(ByteWriter& out, const VoxelEdit& edit);

/// Any bytes give an edit that is safe to apply, or mark the reader as failed.
VoxelEdit read_edit(ByteReader& in, const Palette& palette);

}  // namespace karst::detail
