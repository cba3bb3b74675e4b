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
/// there are edits. An edit only marks those; they are made again when someone needs them. A save
/// makes its own, so what is in memory here is never written, and can go once its edits are saved.
class CoarseLevels {
public:
    static constexpr int max_level = 8;

    CoarseLevels(const std::shared_ptr<const Base>& base, const ChunkStore& chunks);

    /// The last level at which the volume is still a few voxels long.
    int coarsest() const { return static_cast<int>(bases_.size()) - 1; }
    const std::shared_ptr<const Base>& base(int level) const { return bases_[level]; }

    /// The box is of full detail.
    void mark_changed(const VoxelBox& box) { mark_above(0, box); }
    /// The same where the base has changed, which matters only to the chunks that there are.
    void mark_rebased(const VoxelBox& box) { rebased_.push_back(box); }
    void set_base(const std::shared_ptr<const Base>& base);
    static int coarsest_for(const VoxelBox& bounds);
    /// Whether anything was ever edited in or near a chunk, of a level from 1 to `coarsest() + 1`.
    Result<bool> has_edits(int level, ChunkPos position) const;
    /// The same of a box, without a read, and so true where it cannot tell.
    bool may_have_edits(int level, const VoxelBox& box) const;
    bool has_edits() const { return chunks_.is_stored() || chunks_.revision() > 0 || was_given_; }
    /// Those of a box of such a level.
    Result<std::vector<ChunkPos>> edited_in(int level, const ChunkBox& box) const;
    /// The voxels of the next level that change with a box.
    static VoxelBox resting_on(const VoxelBox& box);

    /// For a client that lacks the finer chunks: this encoded one stands in for what would be made
    /// of them, until no bytes are given. Gives whether anything has changed.
    bool give(int level, ChunkPos position, ByteView chunk);

    /// Brings a box of a level up to date, for `losses_in`. If the deadline or a read stops it, it
    /// fails, and the next call goes on.
    Result<> refresh(int level, const VoxelBox& box, const Deadline& deadline) {
        return update(level, box, deadline, false);
    }
    /// The same, and into memory, for `find`.
    Result<> fetch(int level, const VoxelBox& box, const Deadline& deadline) {
        return update(level, box, deadline, true);
    }
    /// Null where the base shows.
    ChunkRef find(int level, ChunkPos position) const;
    /// Bit n is set if level n lacks a wall or an opening that level n − 1 has in the box.
    Result<unsigned> losses_in(int level, const VoxelBox& box) const;

    /// For a save's own copy: makes all that is marked, and gives what differs from the stored.
    Result<> add_writes(std::vector<Storage::Write>& writes, std::vector<IndexNote>& notes);
    void saved(std::span<const IndexNote> notes);

    /// It first takes in what workers have read.
    std::int64_t bytes();
    void list_spare(std::vector<EvictableChunk>& spare) const;
    void drop(int level, ChunkPos position);

private:
    struct Entry {
        ChunkRef chunk;
        VoxelBox stale;
        std::unique_ptr<ChunkBits> lost;  ///< Null if nothing is.
        unsigned losses = 0;
        bool is_read = false;        ///< Whether it has taken in what the storage has.
        bool is_as_stored = true;    ///< Whether its chunk and its lost voxels still are.
        std::uint64_t revision = 0;  ///< Of the last edit that marked it.
        std::int64_t used = 0;
    };
    /// It is decoded when it is first needed, as most lie out of sight. A damaged one shows the
    /// base.
    struct Given {
        mutable Bytes encoded;
        mutable ChunkRef chunk;
    };

    struct Level {
        ChunkIndex stored;  ///< Of each entry, its losses and whether it has a blob.
        std::unordered_map<ChunkPos, Entry, GridHash> entries;
        std::unordered_map<ChunkPos, Given, GridHash> given;
    };

    Level& at(int level) { return levels_[level - 1]; }
    const Level& at(int level) const { return levels_[level - 1]; }
    bool may_have_edits(int level, ChunkPos position) const;
    Entry& add_entry(int level, ChunkPos position);
    void mark(int level, ChunkPos position, const VoxelBox& box);
    void mark_above(int finer_level, VoxelBox box);

    Result<> mark_rebased_chunks();

    Result<> update(int level, const VoxelBox& box, const Deadline& deadline, bool reads_all);
    Result<> update_chunk(int level, ChunkPos position, const VoxelBox& box,
                          const Deadline& deadline);
    /// Null if there is none.
    Result<Entry*> read(int level, ChunkPos position);
    void remake(int level, ChunkPos position, Entry& entry);
    void hold(Entry& entry, ChunkRef chunk, const ChunkBits& lost);

    const ChunkStore& chunks_;
    std::vector<std::shared_ptr<const Base>> bases_;
    std::vector<Level> levels_;      ///< From 1 to `coarsest() + 1`. The last has no chunks.
    std::vector<VoxelBox> rebased_;  ///< The chunks there are yet to be marked.
    LevelPair scratch_;
    std::int64_t bytes_ = 0;
    bool was_given_ = false;
};

}  // namespace karst::detail
