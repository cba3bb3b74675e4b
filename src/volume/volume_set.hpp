#pragma once

#include <memory>
#include <ranges>
#include <set>
#include <vector>

#include "volume/commit.hpp"
#include "volume/volume_tree.hpp"

namespace karst::detail {

/// What has happened to a volume as a whole.
enum class VolumeChange {
    added,
    moved,
    posed,  ///< Its motion has changed, begun or ended.
    retooled,
    removed,  ///< It has left the set already.
};

/// The volumes of a world, by id and by place.
class VolumeSet {
    struct Entry {
        std::shared_ptr<VolumeState> volume;
        std::optional<Bounds> box;  ///< Of its leaf in the tree.

        VolumeId id() const { return volume->id(); }
    };

public:
    using Observer = std::function<void(const VolumeState&, VolumeChange)>;

    static constexpr std::size_t max_volumes = 65535;
    /// Each machine numbers the volumes that are not replicated from here.
    static constexpr VolumeId first_debris{1U << 31};

    VolumeSet(SharedDefs shared_defs, Pager& pager, Observer observer)
        : shared_defs_(std::move(shared_defs)), pager_(pager), observer_(std::move(observer)) {}

    const SharedDefs& shared_defs() const { return shared_defs_; }
    Pager& pager() const { return pager_; }

    /// In order of id, and without cosmetic debris.
    auto all() const {
        const std::span lasting(entries_.begin(),
                                std::ranges::lower_bound(entries_, first_debris, {}, &Entry::id));
        return std::views::transform(
            lasting, [](const Entry& entry) -> const VolumeState& { return *entry.volume; });
    }
    /// Those that have or had edits, in order of id. No other holds any chunk.
    auto edited() const {
        return std::views::transform(
            edited_, [this](VolumeId id) -> const VolumeState& { return (*this)[id]; });
    }
    /// Null if there is none.
    const VolumeState* find(VolumeId id) const;
    std::map<std::string, VolumeId> ids_by_name() const;
    std::shared_ptr<const VolumeState> share(VolumeId id) const { return entry_of(id).volume; }
    Result<> require(VolumeId id) const { return finder().require(id); }
    const VolumeState& operator[](VolumeId id) const { return *entry_of(id).volume; }
    /// For a change that nothing has to follow.
    VolumeState& change(VolumeId id);

    VolumeFinder finder() const { return {tree_, true}; }
    /// See VolumeFinder::around.
    std::vector<const VolumeState*> around(const Bounds& region) const;
    /// One of those with the largest voxels, objects apart; or null.
    const VolumeState* coarsest() const;
    /// Around them all.
    std::optional<Bounds> bounds() const { return tree_.bounds(); }
    /// The tree, with a snapshot of each volume as it is now. Only those that have changed cost
    /// anything.
    const VolumeTree& snapshot();

    void add(std::shared_ptr<VolumeState> volume);
    void remove(VolumeId volume);
    Result<> move(VolumeId volume, const Transform& place);
    /// See VolumeState::set_motion.
    void pose(VolumeId volume, const std::optional<Motion>& motion);
    void set_held(VolumeId volume, bool is_held);
    Result<> set_tool(VolumeId volume, const ToolShape& tool);

    void set_water(std::shared_ptr<const WaterView> water) { tree_.set_water(std::move(water)); }

    /// Pins all that `store` reads.
    static Result<> pin(const Commit& commit);
    /// Changes the volumes' tiles, chunks and plants.
    void store(Commit& commit);

private:
    const Entry& entry_of(VolumeId id) const {
        return *std::ranges::lower_bound(entries_, id, {}, &Entry::id);
    }
    /// Gives it a leaf in the tree where it is now.
    void place(VolumeId volume);

    SharedDefs shared_defs_;
    Pager& pager_;
    Observer observer_;
    std::vector<Entry> entries_;
    VolumeTree tree_;
    std::set<VolumeId> changed_;  ///< Their leaves have no snapshot.
    std::set<VolumeId> edited_;
    std::set<std::pair<double, VolumeId>> by_voxel_size_;
};

/// A chunk of any volume.
struct ChunkKey {
    VolumeId volume;
    ChunkPos position;
    friend auto operator<=>(const ChunkKey&, const ChunkKey&) = default;
};

}  // namespace karst::detail
