#pragma once

#include <vector>

#include "edit/anchors.hpp"
#include "edit/chunk_changes.hpp"
#include "field/base.hpp"
#include "field/palette.hpp"
#include "field/voxel_set.hpp"

namespace karst::detail {

/// The parts of a field that have no way through faces to an anchor, among those that touch what
/// the record opened. The field has the record applied. Each search ends at the first anchor or
/// at `max_voxels`, so its cost does not grow with the volume. It pins what it reads.
Result<std::vector<VoxelSet>> find_islands(const PagedField& field, const Palette& palette,
                                           const Anchors& anchors, const ChunkChanges& record);

/// The groups of voxels that are joined through faces.
std::vector<VoxelSet> parts_of(const VoxelSet& voxels);

}  // namespace karst::detail
