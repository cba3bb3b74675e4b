#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "core/deadline.hpp"
#include "field/base.hpp"
#include "field/coarsen.hpp"
#include "volume/chunk_store.hpp"
#include "volume/received_levels.hpp"

namespace karst::detail {

/// A volume in voxels 2, 4 and up to 256 times as large: for each level a base, and chunks where
/// there are edits. An edit only marks those; they are made again when someone needs them. A save
/// makes its own on its worker, and they then take the place of these.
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
    bool has_edits() const { return chunks_.is_stored() || chunks_.revision() > 0 || lacks_any(); }
    /// Those of a box of such a level.
    Result<std::vector<ChunkPos>> edited_in(int level, const ChunkBox& box) const;
    /// The voxels of the next level that change with a box.
    static VoxelBox resting_on(const VoxelBox& box);

    /// Null but on a client.
    ReceivedLevels* received() { return received_ ? &*received_ : nullptr; }

    /// Brings a box of a level up to date, for `losses_in`. If the deadline or a read stops it, it
    /// fails, and the next call goes on. A client asks the server for what it cannot make.
    Result<> refresh(int level, const VoxelBox& box, const Deadline& deadline) {
        return prepare(level, box, deadline, false);
    }
    /// The same, and into memory, for `find`.
    Result<> fetch(int level, const VoxelBox& box, const Deadline& deadline) {
        return prepare(level, box, deadline, true);
    }
    /// Null where the base shows.
    ChunkRef find(int level, ChunkPos position) const;
    /// Bit n is set if level n lacks a wall or an opening that level n − 1 has in the box.
    Result<unsigned> losses_in(int level, const VoxelBox& box) const;

    struct Content {
        ChunkRef chunk;
        unsigned losses = 0;
    };
    Result<Content> current(LevelPos at, const Deadline& deadline);
    /// As of the last save, which takes no work but a read.
    Result<Content> last_saved(LevelPos at, const Deadline& deadline);
    ChunkIndex& stored(int level) { return at(level).stored; }

    // For a save's own copy, in this order. It has all that the storage has, so it follows a change
    // only up to the first level at which no voxel changes. Each `next` call is a short step.
    /// The box is of full detail.
    void add_change(const VoxelBox& box);
    bool has_changes() const;
    Result<> make_next_change();
    Result<> begin_writes();
    bool has_writes() const { return !unwritten_.empty(); }
    /// Gives what differs from the stored, and after the last of a level its index.
    Result<> add_next_write(std::vector<Storage::Write>& writes, std::vector<IndexNote>& notes);

    void saved(std::span<const IndexNote> notes);

    /// It first takes in what workers have read.
    std::int64_t bytes();
    std::int64_t index_bytes() const;
    /// Those in the next share of its chunks.
    void list_spare(double share, std::vector<EvictableChunk>& spare) const;
    void drop(int level, ChunkPos position);
    /// See ChunkIndex::drop_nodes.
    void drop_nodes(std::int64_t recent);

private:
    struct Entry {
        ChunkRef chunk;
        VoxelBox stale;
        std::unique_ptr<ChunkBits> lost;  ///< Null if nothing is.
        unsigned losses = 0;
        bool is_read = false;        ///< Whether it has taken in what the storage has.
        bool is_as_stored = true;    ///< Whether its chunk and its lost voxels still are.
        bool is_refreshed = false;   ///< Whether `stale` has shrunk since it was read.
        std::uint64_t revision = 0;  ///< Of the last edit that marked it.
        std::int64_t used = 0;
    };

    struct Level {
        ChunkIndex stored;  ///< Of each entry, its losses and whether it has a blob.
        std::unordered_map<ChunkPos, Entry, GridHash> entries;
        std::vector<VoxelBox> changes;  ///< That a save has yet to make.
        mutable std::size_t listed_bucket = 0;
    };

    static VoxelBox fine_voxels_read(const VoxelBox& coarse) {
        return finer<VoxelSpace>(coarse.grown(coarsen_margin), 1);
    }

    Level& at(int level) { return levels_[level - 1]; }
    const Level& at(int level) const { return levels_[level - 1]; }
    bool may_have_edits(int level, ChunkPos position) const;
    Entry& add_entry(int level, ChunkPos position);
    void mark(int level, ChunkPos position, const VoxelBox& box);
    void mark_above(int finer_level, VoxelBox box);

    Result<> mark_rebased_chunks();

    bool lacks_any() const { return lacks_fine_under(0, chunks_.index().extent()); }
    bool lacks_fine_under(int level, const ChunkBox& box) const {
        return received_ && received_->lacks_fine_under(level, box);
    }
    // These know nothing of what a client has received.
    ChunkRef find_own(int level, ChunkPos position) const;
    Result<unsigned> own_losses_in(int level, const ChunkBox& box) const;
    bool may_have_own_edits(int level, const VoxelBox& box) const;

    Result<> prepare(int level, const VoxelBox& box, const Deadline& deadline, bool reads_all);
    Result<> update(int level, const VoxelBox& box, const Deadline& deadline, bool reads_all);
    Result<> update_chunk(int level, ChunkPos position, const VoxelBox& box,
                          const Deadline& deadline);
    /// Null if there is none.
    Result<Entry*> read(int level, ChunkPos position);
    /// The finer level has been fetched. What it gives lasts until the next call.
    CoarseVoxels coarsen(int level, const VoxelBox& part);
    /// Gives a box around the voxels that it changes.
    VoxelBox write(int level, const VoxelBox& part, const CoarseVoxels& voxels, Entry& entry);
    void queue_change(int finer_level, const VoxelBox& box);
    /// The value that the index is to have.
    Result<unsigned> value_to_store(int level, ChunkPos position);
    void hold(Entry& entry, ChunkRef chunk, const ChunkBits& lost);

    const ChunkStore& chunks_;
    std::vector<std::shared_ptr<const Base>> bases_;
    std::vector<Level> levels_;      ///< From 1 to `coarsest() + 1`. The last has no chunks.
    std::vector<VoxelBox> rebased_;  ///< The chunks there are yet to be marked.
    std::vector<std::pair<int, ChunkPos>> unwritten_;  ///< By level, the lowest last.
    LevelPair scratch_;
    std::int64_t bytes_ = 0;
    std::optional<ReceivedLevels> received_;
};

}  // namespace karst::detail
