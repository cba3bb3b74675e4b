#pragma once

#include <vector>

#include "field/chunk_bits.hpp"

namespace karst::detail {

/// The edge of the boxes that hold cells, in voxels: a power of two that comes to 2 m or less,
/// but 4 at least and a chunk at most.
int cell_side(double voxel_size);

/// The rock of one cell.
struct CellRock {
    ChunkBits voxels;
    VoxelBox box;  ///< The box that it was taken from, as offsets in the chunk.
    bool is_anchor = false;
};

/// Parts a chunk's rock into cells: the connected pieces within each box of that side. A box is cut
/// once more along an axis where the section of its rock has a step or a neck, since that is where
/// rock breaks, and stress is known only between cells. The anchors of a box are one cell.
std::vector<CellRock> cells_of(const ChunkBits& rock, const ChunkBits& anchors, int side);

}  // namespace karst::detail
