#pragma once

#include "slides/other_rock.hpp"
#include "volume/protected_regions.hpp"

namespace karst::detail {

/// One volume's voxels while a step moves grains in them. It pins each chunk as it is first asked
/// for. One that cannot be pinned is a wall, and the step must be thrown away: see `status`.
class SlideGround {
public:
    struct Block {
        ChunkPos position;
        ChunkRef before;
        std::shared_ptr<Chunk> after;  ///< Null until it is changed.
        const Chunk* now = nullptr;
        ChunkBits fixed;  ///< Voxels that may not change in any way.
        ChunkBits walls;  ///< Those, and the others that no grain enters or leaves.
        OtherRock others;

        Chunk& change();
    };

    /// `regions` is null for an act of the game's, which they do not hold back.
    SlideGround(const VolumeFinder& volumes, const VolumeView& volume,
                const ProtectedRegions* regions)
        : volumes_(volumes), volume_(volume), regions_(regions) {}

    const VolumeView& volume() const { return volume_; }
    const Result<>& status() const { return status_; }
    std::size_t chunks_read() const { return blocks_.size(); }
    std::size_t chunks_changed() const { return moved_.size(); }

    Block& block(ChunkPos at) {
        Block*& slot = recent_[(at.x & 3) << 4 | (at.y & 3) << 2 | (at.z & 3)];
        if (slot == nullptr || slot->position != at) slot = &find_block(at);
        return *slot;
    }

    /// The material of a grain that may move; otherwise 0.
    std::uint8_t grain_at(VoxelPos voxel) {
        Block& at = block(chunk_of(voxel));
        const std::uint8_t material = at.now->material[index_in_chunk(voxel)];
        return volume_.palette().is_loose(material) && !is_wall(at, voxel) ? material : 0;
    }
    bool is_free(VoxelPos voxel) {
        Block& at = block(chunk_of(voxel));
        return at.now->material[index_in_chunk(voxel)] == 0 && !is_wall(at, voxel);
    }
    /// Whether a grain can go from a voxel to one that shares a face with it.
    bool can_pass(VoxelPos from, VoxelPos to) {
        if (!is_free(to)) return false;
        const VoxelPos low = std::min(from, to);
        const int axis = from.x != to.x ? 0 : from.y != to.y ? 1 : 2;
        OtherRock& others = block(chunk_of(low)).others;
        return others.empty() || !others.bars(low, axis);
    }

    /// Puts a grain there, or with 0 takes it away. The surface is yet to be fitted to it.
    void set(VoxelPos voxel, std::uint8_t material);
    /// Those whose material has changed.
    VoxelSet moved();
    ChunkChanges finish() &&;

private:
    /// Where two volumes both have rock it stays, since to move either would show more of it.
    static bool is_wall(Block& at, VoxelPos voxel) {
        return at.walls.has(index_in_chunk(voxel)) ||
               (!at.others.empty() && at.others.distance(voxel) < 0);
    }
    Block& find_block(ChunkPos at);
    Result<> read(Block& block) const;

    VolumeFinder volumes_;
    const VolumeView& volume_;
    const ProtectedRegions* regions_;
    Result<> status_;
    std::map<ChunkPos, Block> blocks_;
    std::array<Block*, 64> recent_{};
    std::set<ChunkPos> moved_;
};

}  // namespace karst::detail
