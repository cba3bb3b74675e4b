#pragma once

#include <vector>

#include "field/census.hpp"
#include "field/chunk.hpp"

namespace karst::detail {

struct ChunkChange {
    ChunkPos position;
    ChunkRef before, after;
    VoxelBox box;  ///< Holds every voxel that differs.
};

/// What a change did to one volume: only the chunks that differ, in order of position.
using Record = std::vector<ChunkChange>;

/// Rock that went and came. Repainted rock is in both.
struct Yield {
    Census lost{}, gained{};

    explicit Yield(const Record& record) {
        for (const ChunkChange& change : record) {
            count_changes(*change.before, *change.after, lost, gained);
        }
    }
};

}  // namespace karst::detail
