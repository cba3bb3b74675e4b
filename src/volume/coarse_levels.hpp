#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "core/deadline.hpp"
#include "field/base.hpp"
#include "field/coarsen.hpp"
#include "volume/chunk_store.hpp"

namespace karst::detail {

/// A volume in voxels 2, 4 and up to 256 times as large: for each level a base, and chunks where
/// there are edits. An edit only marks those; they are made again when someone needs them.
class CoarseLevels {
public:
    static constexpr int max_level = 8;

    CoarseLevels(const std::shared_ptr<const Base>& base, const ChunkStore& chunks);

    /// The last level at which the volume is still a few voxels long.
    int coarsest() const { return static_cast<int>(bases_.size()) - 1; }
    const std::shared_ptr<const Base>& base(int level) const { return bases_[level]; }

    /// The box is of full detail.
    void mark_changed(VoxelBox box);
    /// Whether anything was ever edited in or near a chunk, of a level from 1 to `coarsest() + 1`.
    bool has_edits(int level, ChunkPos position) const { return levels_[level].contains(position); }
    bool has_edits(int level, const VoxelBox& box) const;
    bool has_edits() const { return !levels_[1].empty(); }

    /// Brings a box of a level up to date. If the deadline stops it, the next call goes on.
    bool refresh(int level, const VoxelBox& box, const Deadline& deadline);
    /// Null where the base shows.
    ChunkRef find(int level, ChunkPos position) const;
    /// Bit n is set if level n lacks a wall or an opening that level n − 1 has in the box.
    unsigned losses_in(int level, const VoxelBox& box) const;

    std::int64_t bytes() const { return bytes_; }

private:
    struct Entry {
        ChunkRef chunk;
        VoxelBox stale;
        std::unique_ptr<ChunkBits> lost;  ///< Null if nothing is.
        unsigned losses = 0;
    };

    void remake(int level, ChunkPos position, Entry& entry);

    const ChunkStore& chunks_;
    std::vector<std::shared_ptr<const Base>> bases_;
    std::vector<std::unordered_map<ChunkPos, Entry, GridHash>> levels_;
    LevelPair scratch_;
    std::int64_t bytes_ = 0;
};

}  // namespace karst::detail
