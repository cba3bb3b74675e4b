#pragma once

#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "save/chunk_index.hpp"
#include "save/edit_totals.hpp"

namespace karst::detail {

/// A chunk that is in memory, and that the storage has too.
struct EvictableChunk {
    int level = 0;
    ChunkPos position;
    std::int64_t used = 0;  ///< By the pager's clock.
};

/// What a save has put into the index of a level.
struct IndexNote {
    int level = 0;
    ChunkPos position;
    ChunkIndex::Value value = 0;
};

/// The sparse layer of a volume's chunks that differ from its base. Those that have changed are in
/// memory until they are saved; the others come from storage when they are needed. Its index has
/// each chunk's hash.
class ChunkStore {
public:
    struct Snapshot {
        struct Item {
            ChunkPos position;
            ChunkRef chunk;  ///< Null where the base shows again.
            VoxelBox changed;
        };

        std::vector<Item> items;
        std::vector<VoxelBox> rebased;
        std::uint64_t revision = 0;
    };

    ChunkStore(Pager& pager, VolumeKeys volume_keys, std::shared_ptr<const Palette> palette,
               const ChunkBox& extent, const EditTotals& tally);
    /// The copy is the one that is saved from then on.
    ChunkStore(const ChunkStore& other);
    ChunkStore& operator=(const ChunkStore&) = delete;

    Pager& pager() const { return pager_; }
    const VolumeKeys& volume_keys() const { return volume_keys_; }
    const std::shared_ptr<const Palette>& palette() const { return palette_; }
    const ChunkBox& extent() const { return extent_; }
    /// Whether the storage has an index of it. If not, no read can miss.
    bool is_stored() const { return is_stored_; }

    /// Null where the base shows.
    const ChunkRef& find(ChunkPos position) const;
    /// The same, but one that has to be read does not stay in memory.
    ChunkRef peek(ChunkPos position) const;
    /// Brings those of a box into memory.
    void fetch(const ChunkBox& box) const;
    std::vector<ChunkPos> positions_in(const ChunkBox& box) const {
        return index_.positions_in(box);
    }
    bool any_in(const ChunkBox& box) const { return size_ > 0 && index_.any_in(box); }
    std::int64_t size() const { return size_; }
    /// In order.
    std::vector<ChunkPos> positions() const;

    /// A null chunk lets the base show again. The caller has found the one before, with no miss.
    void set(ChunkPos position, ChunkRef chunk, const VoxelBox& changed);
    /// The base has changed in the box, so a save must make the coarse levels there again.
    void note_rebased(const VoxelBox& box);
    /// Grows with each of these two.
    std::uint64_t revision() const { return revision_; }

    /// The sum of the chunks' hashes. Only those that changed since the last call are hashed, so an
    /// edit pays nothing for it.
    std::uint64_t hash() const;

    std::size_t unsaved() const { return unsaved_.size(); }
    bool is_saved() const { return unsaved_.empty() && rebased_.empty(); }
    /// Up to so many of the chunks that are not saved, the first to change first.
    Snapshot snapshot(std::size_t most = SIZE_MAX) const;
    /// The latest snapshot has been stored.
    void saved(const Snapshot& snapshot, std::span<const IndexNote> notes);
    /// The revision up to which all changes are saved.
    std::uint64_t saved_revision() const;
    /// For a save's own copy of the store: all that has changed, and what was found damaged.
    void add_writes(std::vector<Storage::Write>& writes, std::vector<IndexNote>& notes) const;

    /// In memory.
    std::int64_t bytes() const { return bytes_; }
    void list_spare(std::vector<EvictableChunk>& spare) const;
    void drop(ChunkPos position);

private:
    struct Entry {
        ChunkRef chunk;
        std::int64_t used = 0;
        // Of what is not saved.
        VoxelBox changed;
        std::uint64_t first_revision = 0, last_revision = 0;

        bool is_saved() const { return first_revision == 0; }
    };

    ChunkRef read(ChunkPos position) const;
    std::optional<ChunkIndex::Value> salvage(ChunkPos position) const;
    void index(ChunkPos position, std::optional<std::uint64_t> hash) const;
    void hold(Entry& entry, ChunkRef chunk) const;

    Pager& pager_;
    VolumeKeys volume_keys_;
    std::shared_ptr<const Palette> palette_;
    ChunkBox extent_;
    bool is_stored_;
    std::uint64_t revision_ = 0;
    std::deque<ChunkPos> unsaved_;               ///< In order of their first revision.
    std::map<std::uint64_t, VoxelBox> rebased_;  ///< By revision; not yet saved.
    ChunkRef none_;

    // Reading fills these, and mends them when it finds damage.
    mutable ChunkIndex index_;
    mutable std::unordered_map<ChunkPos, Entry, GridHash> entries_;
    mutable std::unordered_set<ChunkPos, GridHash> unhashed_;  ///< The index has 0 for these.
    mutable std::map<std::string, Bytes> damaged_;
    mutable UniformChunks uniform_;
    mutable std::int64_t size_, bytes_ = 0;
    mutable std::uint64_t sum_;
};

/// What an entry of a hash table takes besides its chunk.
inline constexpr std::int64_t entry_bytes = 128;

}  // namespace karst::detail
