#pragma once

#include <map>

#include "field/chunk_bits.hpp"

namespace karst::detail {

/// Any voxels of a volume, as bits.
class VoxelSet {
public:
    void add(ChunkPos position, const ChunkBits& bits);
    const ChunkBits& operator[](ChunkPos position) const;

    bool empty() const { return chunks_.empty(); }
    std::int64_t count() const;
    // The chunks that have any, in order.
    auto begin() const { return chunks_.begin(); }
    auto end() const { return chunks_.end(); }

    /// With all that share a face with one of these.
    VoxelSet with_neighbours() const;
    /// With all that are at most `margin` from one of these along each axis.
    VoxelSet grown(int margin) const;

private:
    VoxelSet spread(int first_axis, int last_axis) const;

    std::map<ChunkPos, ChunkBits> chunks_;
};

}  // namespace karst::detail
