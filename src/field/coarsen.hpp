#pragma once

#include "field/chunk_bits.hpp"
#include "field/grid.hpp"

// Carries edits from one level of detail to the next coarser one.
namespace karst::detail {

/// A coarse voxel rests on those this near to it, and on their finer ones.
inline constexpr int coarsen_margin = 2;

/// The voxels of one box and its margin, at two levels.
struct LevelPair {
    Grid fine, fine_base, coarse_base;
};

/// What a box of the coarser level becomes. It differs from its base only near where the finer
/// level does, and gets a full band of distances of its own.
class CoarseVoxels {
public:
    /// One that is not as the base has it, or at which the finer level has a wall or an opening
    /// that this one lacks.
    struct Voxel {
        VoxelPos position;
        Steps steps = 0;
        std::uint8_t material = 0;
        Blend blend;
        bool is_lost = false;
    };

    /// The levels must outlast it.
    explicit CoarseVoxels(const LevelPair& levels);

    bool are_base_in(const VoxelBox& part) const;
    /// The part lies in one chunk. `lost` gets the voxels there that have lost detail.
    void write(const VoxelBox& part, Chunk& chunk, ChunkBits& lost) const;

private:
    const Grid& base_;
    std::vector<Voxel> edited_;
};

}  // namespace karst::detail
