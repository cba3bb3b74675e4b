#pragma once

#include <cmath>
#include <deque>
#include <map>
#include <unordered_map>

#include "save/chunk_index.hpp"
#include "save/edit_totals.hpp"

namespace karst::detail {

/// A chunk that is in memory, and that the storage has too.
struct EvictableChunk {
    int level = 0;
    ChunkPos position;
    std::int64_t used = 0;  ///< By the pager's clock.
};

/// Visits a share of a hash table, from 0 to 1, and goes on from there in the next call. So finding
/// chunks to evict takes the same time however many there are.
template <class Table, class Visit>
void visit_share(const Table& table, double share, std::size_t& bucket, Visit&& visit) {
    const std::size_t buckets = table.empty() ? 0 : table.bucket_count();
    auto left = static_cast<std::size_t>(std::ceil(share * static_cast<double>(buckets)));
    for (; left > 0; --left) {
        bucket = (bucket + 1) % buckets;
        for (auto it = table.begin(bucket); it != table.end(bucket); ++it)
            visit(it->first, it->second);
    }
}

/// What a save has put into the index of a level.
struct IndexNote {
    int level = 0;
    ChunkPos position;
    ChunkIndex::Value value = 0;
    // Above level 0.
    bool is_rewritten = false;  ///< Whether it has another blob, or may have.
    std::optional<Blob> blob;   ///< As it is stored, if the save has it to give.
};

/// Keeps the books on a volume's edited chunks: which are not saved, which are in memory, and their
/// hash. Those that have changed stay in memory until they are saved. Its index has the chunks
/// themselves, and the hash of each.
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
        bool is_complete = false;  ///< Whether it has all that was unsaved.
        /// The indexes by level, whose loaded pages a save need not read. Those of level 0 are as
        /// the world has them, and the others as the storage does.
        std::map<int, ChunkIndex> loaded;
    };

    ChunkStore(Pager& pager, ChunkIndex& index, const EditTotals& totals)
        : pager_(pager),
          index_(index),
          is_stored_(totals.has_index),
          size_(totals.chunks),
          sum_(totals.hash) {}
    /// For a copy of the other's index. This is the one that is saved from then on.
    ChunkStore(const ChunkStore& other, ChunkIndex& index);
    ChunkStore(const ChunkStore&) = delete;
    ChunkStore& operator=(const ChunkStore&) = delete;

    Pager& pager() const { return pager_; }
    const ChunkIndex& index() const { return index_; }
    /// Whether the storage has an index of it.
    bool is_stored() const { return is_stored_; }
    std::int64_t size() const;
    /// In order.
    Result<std::vector<ChunkPos>> positions() const;
    /// Takes note of the chunks that any thread has read, and leaves out those that are damaged.
    void settle() const;

    /// A null chunk lets the base show again. The one before has been pinned.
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
    /// A save has to read those again, to keep their bytes.
    bool has_met_damage() const { return !damaged_.empty(); }
    /// The latest snapshot has been stored.
    void saved(const Snapshot& snapshot, std::span<const IndexNote> notes);
    /// The revision up to which all changes are saved.
    std::uint64_t saved_revision() const;
    /// For a save's own copy of the store: the chunks that were set or found damaged since the
    /// last call.
    void add_writes(std::vector<Storage::Write>& writes, std::vector<IndexNote>& notes);

    /// In memory.
    std::int64_t bytes() const;
    /// Those in the next share of its chunks.
    void list_spare(double share, std::vector<EvictableChunk>& spare) const;
    void drop(ChunkPos position);
    /// See ChunkIndex::drop_nodes. It adds what the storage lacks to `kept`.
    void drop_nodes(std::int64_t recent, std::vector<ChunkPos> kept);

private:
    struct Entry {
        ChunkRef chunk;
        bool is_hashed = true;  ///< If not, the index has 0 for it.
        // Of what is not saved.
        VoxelBox changed;
        std::uint64_t first_revision = 0, last_revision = 0;

        bool is_saved() const { return first_revision == 0; }
    };

    /// Of a change in the index.
    void count(std::optional<std::uint64_t> before, std::optional<std::uint64_t> after) const;
    void set_hash(ChunkPos position, Entry& entry, std::uint64_t hash) const;
    void hold(Entry& entry, ChunkRef chunk) const;

    Pager& pager_;
    ChunkIndex& index_;
    bool is_stored_;
    std::uint64_t revision_ = 0;
    std::uint64_t complete_revision_ = 0;        ///< Of the last complete snapshot that was saved.
    std::deque<ChunkPos> unsaved_;               ///< In order of their first revision.
    std::map<std::uint64_t, VoxelBox> rebased_;  ///< By revision; not yet saved.

    // Settling and hashing catch these up.
    mutable std::unordered_map<ChunkPos, Entry, GridHash> entries_;
    mutable std::map<ChunkPos, Bytes> damaged_;
    mutable std::size_t listed_bucket_ = 0;
    mutable std::int64_t size_, bytes_ = 0;
    mutable std::uint64_t sum_, hashed_revision_ = 0;
};

/// What an entry of a hash table takes besides its chunk.
inline constexpr std::int64_t entry_bytes = 128;

}  // namespace karst::detail
