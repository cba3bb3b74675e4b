#pragma once

#include <karst/events.hpp>
#include <memory>
#include <ranges>
#include <vector>

#include "edit/chunk_changes.hpp"
#include "edit/voxel_edit.hpp"
#include "volume/volume_state.hpp"

namespace karst::detail {

class VolumeSet;

/// What throws the rock that an explosion cuts loose.
struct Blast {
    WorldPos centre;
    double speed = 0;
};

/// Follows every change to a set's voxels for as long as it lives: meshing, saving and replication.
class ChangeListener {
public:
    /// Only few have to hear of cosmetic debris.
    enum class Hears { volumes, debris_too };

    explicit ChangeListener(VolumeSet& volumes, Hears hears = Hears::volumes);
    ChangeListener(const ChangeListener&) = delete;
    ChangeListener& operator=(const ChangeListener&) = delete;
    virtual ~ChangeListener();

    /// `edit` is the one that made the record, or null if it cannot be made again from an edit.
    virtual void changed(const VolumeState& /*volume*/, const ChunkChanges& /*record*/,
                         const VoxelEdit* /*edit*/) {}
    /// The base has changed in the box.
    virtual void rebased(const VolumeState& /*volume*/, const VoxelBox& /*box*/) {}
    /// A plant has been planted or removed, or that has been taken back.
    virtual void listed(const PlantId& /*id*/) {}
    /// A client's copy of a coarse level has changed over the box, which is of full detail.
    virtual void coarsened(const VolumeState& /*volume*/, const VoxelBox& /*box*/) {}
    virtual void retooled(const VolumeState& /*volume*/) {}
    /// Comes before the edit that it tells of.
    virtual void cued(const Cue& /*cue*/) {}
    /// Comes after all changes of an edit.
    virtual void reported(const Edited& /*edited*/) {}
    /// The next change is of rock that falls as cosmetic debris.
    virtual void crumbles(const std::optional<Blast>& /*blast*/) {}
    /// Its motion has changed, begun or ended.
    virtual void posed(const VolumeState& /*volume*/) {}
    /// One that is removed has left the set already.
    virtual void placed(const VolumeState& volume, VolumeEvent::Kind how) = 0;

protected:
    VolumeSet& volumes() const { return volumes_; }

private:
    friend class VolumeSet;
    VolumeSet& volumes_;
    Hears hears_;
};

/// The volumes of a world, and the one way in which they and their voxels change.
class VolumeSet {
public:
    static constexpr std::size_t max_volumes = 65535;
    /// Each machine numbers its cosmetic debris from here.
    static constexpr VolumeId first_debris{1U << 31};

    VolumeSet(SharedDefs shared_defs, Pager& pager)
        : shared_defs_(std::move(shared_defs)), pager_(pager) {}

    const SharedDefs& shared_defs() const { return shared_defs_; }
    Pager& pager() const { return pager_; }

    /// In order of id, and without cosmetic debris.
    auto all() const {
        const std::span lasting(volumes_.begin(), std::ranges::lower_bound(volumes_, first_debris,
                                                                           {}, &VolumeState::id));
        return std::views::transform(lasting,
                                     [](const auto& it) -> const VolumeState& { return *it; });
    }
    /// Null if there is none.
    const VolumeState* find(VolumeId id) const { return share(id).get(); }
    const std::shared_ptr<VolumeState>& share(VolumeId id) const;
    Result<> require(VolumeId id) const;
    const VolumeState& operator[](VolumeId id) const { return *share(id); }

    void add(std::shared_ptr<VolumeState> volume);
    void remove(VolumeId volume);
    Result<> move(VolumeId volume, const Transform& place);
    /// See VolumeState::set_motion.
    void pose(VolumeId volume, const std::optional<Motion>& motion);
    Result<> set_tool(VolumeId volume, const ToolShape& tool);
    Result<> set_style(VolumeId volume, const MeshStyle& style);

    /// The edits there that no longer fit are the caller's to mend.
    void retile(VolumeId volume, const SharedTiles& tiles);
    void rebase(VolumeId volume, const VoxelBox& box);
    void commit(VolumeId volume, const ChunkChanges& record, const VoxelEdit* edit = nullptr);
    /// Commits a chunk that was made elsewhere.
    void replace(VolumeId volume, ChunkPos position, ChunkRef chunk);
    /// Lays a client's guess over the confirmed chunks. Nothing else may commit to those chunks
    /// until `retract` has taken all guesses back.
    void predict(VolumeId volume, const ChunkChanges& record);
    void retract();
    /// See CoarseLevels::give.
    void give_coarse(VolumeId volume, int level, ChunkPos position, ByteView chunk);
    void announce(const Cue& cue) const;
    void announce_crumbling(const std::optional<Blast>& blast) const;
    void announce(const Edited& edited) const;

    void list_plant(const PlantId& id, const Listing& listing);
    void set_plants(VolumeId volume, const std::map<PlantId, Listing>& plants);

private:
    friend class ChangeListener;

    void announce(const VolumeState& volume, VolumeEvent::Kind how);

    static bool hears(const ChangeListener& listener, VolumeId volume) {
        return volume < first_debris || listener.hears_ == ChangeListener::Hears::debris_too;
    }

    SharedDefs shared_defs_;
    Pager& pager_;
    std::vector<std::shared_ptr<VolumeState>> volumes_;
    std::shared_ptr<VolumeState> none_;
    std::vector<ChangeListener*> listeners_;
};

/// A chunk of any volume.
struct ChunkKey {
    VolumeId volume;
    ChunkPos position;
    friend auto operator<=>(const ChunkKey&, const ChunkKey&) = default;
};

}  // namespace karst::detail
