#pragma once

#include <vector>

#include "field/chunk.hpp"
#include "field/material_counts.hpp"
#include "field/voxel_set.hpp"

namespace karst::detail {

struct ChangedChunk {
    ChunkPos position;
    ChunkRef before, after;
    VoxelBox box;  ///< Holds every voxel that differs.

    /// With the smallest such box.
    static ChangedChunk between(ChunkPos position, ChunkRef before, ChunkRef after);

    /// The voxels that differ in any way.
    ChunkBits differences() const;
    /// Holds the rock that became air, and the air that became rock.
    VoxelBox turned() const;
};

/// What a change did to one volume: only the chunks that differ, in order of position.
using ChunkChanges = std::vector<ChangedChunk>;

VoxelBox box_around(const ChunkChanges& record);
/// Boxes that hold all that differs: one, unless the changes lie far apart.
std::vector<VoxelBox> boxes_around(const ChunkChanges& record);

/// The rock that became air, and the air that became rock.
VoxelSet opened_by(const ChunkChanges& record);
VoxelSet closed_by(const ChunkChanges& record);

/// Rock that went and came. Repainted rock is in both.
struct Yield {
    MaterialCounts lost{}, gained{};
    std::int64_t voxels = 0;  ///< Whose material differs.

    explicit Yield(const ChunkChanges& record);
};

}  // namespace karst::detail
