#pragma once

#include <bit>
#include <set>

#include "core/cells.hpp"
#include "save/format.hpp"
#include "save/pager.hpp"

namespace karst::detail {

class MissingChunks;

/// The chunks that one level of a volume has, each with a number. It is a tree of 4 × 4 × 4 ways
/// whose nodes and chunks are read when they are first needed, so a large save opens as fast as a
/// small one.
///
/// A snapshot shares the nodes, and a change copies those that are shared. What is not read yet is
/// an empty node or page, which any thread fills, once, for all who share it. The world reads a
/// chunk before it changes it, so a snapshot has the old chunk before a save can store a new one.
/// For that it must read into the same pages, so a node that the world drops is kept for as long as
/// an older snapshot lives, and comes back in place of what the storage has.
class ChunkIndex {
public:
    using Value = std::uint64_t;
    /// Above level 0, the bit of a value which says that a chunk is stored.
    static constexpr Value has_blob = 1;
    /// How far down to read: until it is known which cells have any, or which chunks, or all.
    enum class Depth { cells, nodes, chunks };
    /// Gives what need not be read and decoded, or null.
    using Known = std::function<const Blob*(ChunkPos)>;

    struct Page {
        std::atomic<bool> is_loaded = false;
        std::atomic<std::int64_t> used = 0;  ///< By the pager's clock.
        Blob blob;
    };

    ChunkIndex(Pager& pager, VolumeKeys keys, int level, std::shared_ptr<const Palette> palette,
               const ChunkBox& extent, bool is_stored);
    /// A copy for any thread. It never changes, and waits for what it reads.
    ChunkIndex snapshot() const;

    const VolumeKeys& keys() const { return stored_->keys; }
    const std::shared_ptr<const Palette>& palette() const { return stored_->palette; }
    const ChunkBox& extent() const { return stored_->extent; }
    ChunkSource& source() const { return *stored_->source; }
    CellGrid grid() const { return {extent().min}; }
    /// Null but on a client.
    const MissingChunks* missing() const { return missing_.get(); }

    /// Brings what lies in the box into memory, where it stays until the world's next update.
    Result<> load(const ChunkBox& box, Depth depth = Depth::chunks) const;
    /// On a client it fails, as `load` does, if the server has more there.
    Result<> require_known(const ChunkBox& box) const;
    /// Loads what is about to be drawn. A client asks the server for what it lacks of that.
    Result<> load_to_draw(const ChunkBox& box) const;
    /// On a client, also those that are missing count.
    Result<bool> any_in(const ChunkBox& box) const;
    /// The same without a read, and so true where it cannot tell.
    bool may_have(const ChunkBox& box) const {
        return search(box).value_or(true) || (missing_ && is_unknown(box));
    }
    Result<std::vector<ChunkPos>> positions_in(const ChunkBox& box) const;
    /// Those that meet the box and have any chunk. It reads only a sixty-fourth of the nodes.
    Result<std::vector<CellPos>> cells_in(const ChunkBox& box) const;
    /// Null if there is none.
    Result<ChunkRef> chunk(ChunkPos position) const;
    /// The same, but it waits in any case, and one that has to be read does not stay in memory.
    Result<ChunkRef> peek(ChunkPos position) const;
    /// The same of one that has been loaded.
    ChunkRef pinned(ChunkPos position) const;

    // These read nothing, and find nothing under a node that is not in memory.
    std::optional<Value> value(ChunkPos position) const;
    /// Null unless it is loaded.
    const Page* page(ChunkPos position) const;

    // The rest is for the host's thread. Each of these three needs the position loaded.
    /// Gives the value that it had. None removes it.
    std::optional<Value> set(ChunkPos position, std::optional<Value> value);
    /// The same, with the chunk.
    std::optional<Value> set(ChunkPos position, Value value, ChunkRef chunk);
    /// The storage must have what the page has.
    void unload(ChunkPos position);
    /// About what its nodes take.
    std::int64_t bytes() const { return stored_->slots * slot_bytes; }
    /// Drops the nodes that have no loaded page under them, and were last loaded before `recent`.
    /// The storage must have what they have, but on the way to the `kept` positions.
    void drop_nodes(std::int64_t recent, std::span<const ChunkPos> kept = {});
    /// Catches up with a value that a save has stored, and reads nothing. Its page has the blob, if
    /// there is one.
    void note_saved(ChunkPos position, Value value, std::optional<Blob> blob);
    /// For a save's own index.
    void set_known(Known known) { stored_->known = std::move(known); }
    void set_missing(std::shared_ptr<MissingChunks> missing) { missing_ = std::move(missing); }
    MissingChunks& change_missing();
    /// Where pages have been loaded since the last call. Their nodes may have been dropped.
    std::vector<ChunkPos> take_loaded() const;

    /// Nothing is read from now on, also for snapshots, since another world may change the storage.
    void close() const;
    /// Lets this copy of a closed one read again.
    void reopen();

    /// The nodes that `set` has changed.
    void add_writes(std::vector<Storage::Write>& writes) const;

private:
    /// With its page or its node.
    static constexpr std::int64_t slot_bytes = 160;

    struct Node;
    struct Slot {
        Value value = 0;             ///< In tier 0.
        std::shared_ptr<Page> page;  ///< Likewise; null if no chunk is stored.
        std::shared_ptr<Node> node;  ///< In the others.
    };
    struct Ways {
        std::uint64_t mask = 0;
        std::vector<Slot> slots;  ///< One for each bit.
        bool is_changed = false;

        bool has(int way) const { return (mask >> way & 1) != 0; }
        std::size_t place_of(int way) const;
        Slot& add(int way);
    };
    struct Node : Ways {
        explicit Node(bool loaded = false) : is_loaded(loaded) {}
        Node(const Node& other) : Ways(other), is_loaded(true), used(other.used.load()) {}

        std::atomic<bool> is_loaded;
        std::atomic<std::int64_t> used = 0;  ///< By the pager's clock.
        std::weak_ptr<Node> dropped;         ///< The one whose place it has taken.
    };
    /// The nodes that were dropped at one time, and through `next` all those since. A copy of the
    /// index holds the one that is yet to be filled.
    struct Dropped {
        Dropped() = default;
        Dropped(const Dropped&) = delete;
        Dropped& operator=(const Dropped&) = delete;
        ~Dropped();

        std::vector<std::shared_ptr<Node>> nodes;
        std::shared_ptr<Dropped> next;
    };
    /// Where a node lies. Each of its ways is 4^`tier` chunks a side.
    struct Place {
        int tier = 0;
        ChunkPos corner;

        int way_to(ChunkPos position) const;
        Place child(int way) const;
        ChunkBox box() const { return {corner, corner + (4 << 2 * tier)}; }
        std::uint64_t ways_into(const ChunkBox& other) const;
        friend auto operator<=>(const Place&, const Place&) = default;
    };
    /// What all copies share.
    struct Stored {
        std::shared_ptr<ChunkSource> source;
        VolumeKeys keys;
        int level;
        std::shared_ptr<const Palette> palette;
        ChunkBox extent;

        std::mutex mutex;  ///< Over filling a node or a page, and the next three.
        bool is_closed = false;
        std::vector<ChunkPos> loaded;
        std::atomic<bool> has_loaded = false;
        std::atomic<std::int64_t> slots = 0;  ///< In memory, or a few more.
        std::set<Place> emptied;              ///< For the host's thread.
        Known known;
    };

    /// Visits the slots of tier 0 in the box, and gives false as soon as `visit` does. It gives
    /// `enter` the nodes that are not loaded, and leaves off likewise. For cells it stops at
    /// tier 1.
    template <class Enter, class Visit>
    bool walk(Node& node, const Place& place, const ChunkBox& box, Depth depth, Enter&& enter,
              Visit&& visit) const;
    bool is_unknown(const ChunkBox& box) const;
    /// None if it takes a read to tell.
    std::optional<bool> search(const ChunkBox& box) const;
    static std::optional<bool> search(const Node& node, const Place& place, const ChunkBox& box);
    /// Null if there is none; none if it takes a read to tell.
    std::optional<const Slot*> find(ChunkPos position) const;
    /// Copies the shared nodes on the way, and adds those that are missing.
    Slot& slot_to_change(ChunkPos position, Value value, std::optional<Value>& before);
    std::optional<Value> erase(std::shared_ptr<Node>& node, const Place& place, ChunkPos position);
    void add_writes(const Node& node, const Place& place, std::vector<Storage::Write>& out) const;
    /// Gives the number of slots that stay in memory at and under it.
    std::int64_t drop_nodes(std::shared_ptr<Node>& node, const Place& place, std::int64_t recent,
                            const std::set<Place>& kept);

    // In chunk_index_reads.cpp.
    Result<> read(const ChunkBox& box, Depth depth, std::int64_t& reads_left) const;
    Result<> read_node(Node& node, const Place& place) const;
    /// Reports the pages that snapshots have loaded under a node while it was dropped.
    void note_loaded(const Node& node, const Place& place) const;
    Result<Ways> rebuild(const Place& place) const;
    Result<Blob> read_chunk_blob(ChunkPos position) const;
    /// Gives the chunk that the page has then.
    Result<ChunkRef> read_page(Page& page, ChunkPos position, bool keeps) const;
    Slot unloaded_slot(int tier, Value value) const;
    Error closed() const;
    std::string key_of(const Place& at) const {
        return keys().node_key(stored_->level, at.tier, at.corner);
    }

    std::shared_ptr<Stored> stored_;
    Pager* pager_;  ///< Null in a snapshot.
    Place top_;
    std::shared_ptr<Node> root_;
    std::shared_ptr<Dropped> dropped_ = std::make_shared<Dropped>();
    std::shared_ptr<MissingChunks> missing_;
    bool is_all_loaded_;  ///< Since nothing was ever left to the storage.
};

template <class Enter, class Visit>
bool ChunkIndex::walk(Node& node, const Place& place, const ChunkBox& box, Depth depth,
                      Enter&& enter, Visit&& visit) const {
    const bool is_last = place.tier <= (depth == Depth::cells ? 1 : 0);
    if (!node.is_loaded && !enter(node, place)) return false;
    if (const std::int64_t now = source().clock(); node.used != now) node.used = now;
    for (std::uint64_t left = node.mask & place.ways_into(box); left != 0; left &= left - 1) {
        const int way = std::countr_zero(left);
        const Slot& slot = node.slots[node.place_of(way)];
        const Place child = place.child(way);
        if (!(is_last ? visit(slot, child.corner)
                      : walk(*slot.node, child, box, depth, enter, visit)))
            return false;
    }
    return true;
}

}  // namespace karst::detail
