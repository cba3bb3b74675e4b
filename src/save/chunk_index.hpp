#pragma once

#include <functional>
#include <set>

#include "save/format.hpp"
#include "save/pager.hpp"

namespace karst::detail {

/// A number for each chunk that a level of a volume has. It is a tree of 4 × 4 × 4 ways whose nodes
/// come from storage when they are first needed, so a large save opens as fast as a small one.
class ChunkIndex {
public:
    using Value = std::uint64_t;
    /// Works out a chunk's value again, when the node that had it is damaged.
    using Salvage = std::function<std::optional<Value>(ChunkPos)>;

    ChunkIndex(Pager& pager, const VolumeKeys& volume_keys, int level, const ChunkBox& extent,
               bool is_stored, Salvage salvage);

    // On a miss these find none, say yes, and leave some out.
    std::optional<Value> find(ChunkPos position) const;
    bool any_in(const ChunkBox& box) const;
    std::vector<ChunkPos> positions_in(const ChunkBox& box) const;

    /// Gives the value that it had. It does nothing on a miss, so `find` it first.
    std::optional<Value> set(ChunkPos position, std::optional<Value> value);
    /// Catches up with a value that a save has stored, and reads nothing.
    void note(ChunkPos position, Value value);

    /// Makes it all that another of the same shelf and level is.
    void copy_from(const ChunkIndex& other);

    /// The nodes that `set` has changed.
    void add_writes(std::vector<Storage::Write>& writes) const;

private:
    struct Node;
    struct Slot {
        Value value = 0;             ///< In tier 0.
        std::unique_ptr<Node> node;  ///< In the others; null until it is read.
    };
    struct Node {
        std::uint64_t mask = 0;
        std::vector<Slot> slots;  ///< One for each bit.
        bool is_changed = false;

        bool has(int way) const { return (mask >> way & 1) != 0; }
        Slot& at(int way);
        Slot& add(int way);
        void remove(int way);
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

    std::string key_of(const Place& at) const {
        return volume_keys_.node_key(level_, at.tier, at.corner);
    }
    static Slot copy_of(const Slot& slot);
    /// Null on a miss.
    Node* open(Slot& slot, const Place& place) const;
    static std::unique_ptr<Node> decode(const Blob& blob, const Place& place);
    std::unique_ptr<Node> rebuild(const Place& place) const;

    bool any_in(Slot& slot, const Place& place, const ChunkBox& box) const;
    void list(Slot& slot, const Place& place, const ChunkBox& box,
              std::vector<ChunkPos>& out) const;
    std::optional<Value> set(Slot& slot, const Place& place, ChunkPos position,
                             std::optional<Value> value);
    void add_writes(Node& node, const Place& place, std::vector<Storage::Write>& writes) const;

    Pager& pager_;
    const VolumeKeys& volume_keys_;
    int level_;
    ChunkBox extent_;
    Salvage salvage_;
    Place top_;
    mutable Slot root_;
    std::set<Place> emptied_;
};

}  // namespace karst::detail
