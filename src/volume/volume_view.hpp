#pragma once

#include <map>
#include <memory>

#include <karst/physics.hpp>

#include "edit/anchors.hpp"
#include "edit/chunk_changes.hpp"
#include "field/frame.hpp"
#include "field/material_counts.hpp"
#include "field/palette.hpp"
#include "ground/traits.hpp"
#include "save/chunk_index.hpp"
#include "volume/checked_volume_def.hpp"
#include "volume/ground_hash.hpp"
#include "volume/plant_list.hpp"

namespace karst::detail {

class PinnedVoxels;

/// How a body moves.
struct Motion {
    BodyState state;
    Vec3 centre;  ///< Of mass, as in Body.

    bool is_resting() const { return state.mode == BodyState::Mode::resting; }
    Vec3 velocity_at(WorldPos point) const {
        return state.velocity + cross(state.spin, point - state.transform.to_world(centre));
    }
};

/// All that a query reads of one volume. Its voxels come only through a pin, which fails if the
/// storage does.
class VolumeView {
public:
    /// A copy that never changes, for any thread.
    std::shared_ptr<const VolumeView> snapshot() const;

    VolumeId id() const { return id_; }
    const VolumeTraits& traits() const { return traits_; }
    // The world shares the definition with its snapshots, and never changes these parts of it.
    const std::string& name() const { return def_->def.name; }
    const std::vector<FoliageDef>& foliage() const { return def_->def.foliage; }
    auto collision_layer() const { return def_->def.collision_layer; }
    const std::shared_ptr<const Palette>& shared_palette() const { return def_->palette; }
    const Palette& palette() const { return *def_->palette; }
    const std::shared_ptr<const AppearanceDef>& appearance() const { return def_->looks; }
    /// Null unless it has a parent.
    const Remnant* remnant() const { return std::get_if<Remnant>(&def_->def.base); }

    const Frame& frame() const { return frame_; }
    /// Where its definition puts it. A body has left that place.
    const Frame& home() const { return home_; }
    /// None unless it is a body.
    const std::optional<Motion>& motion() const { return motion_; }
    /// Whether the game keeps it in place. A body that is held rests.
    bool is_held() const { return is_held_; }
    /// Whether a way can lead over it or be blocked by it.
    bool is_obstacle() const { return traits_.is_solid && (!motion_ || motion_->is_resting()); }
    const MeshStyle& style() const { return style_; }
    const PlantList& plants() const { return plants_; }
    /// Of its definition's share in the world's hash.
    std::uint64_t ground_hash() const { return ground_hash_.value(); }

    const Base& base() const { return *base_; }
    const std::shared_ptr<const Base>& shared_base() const { return base_; }
    const VoxelBox& bounds() const { return base_->bounds(); }
    /// See Field.
    VoxelBox extent() const { return bounds().grown(band); }
    const Anchors& anchors() const { return anchors_; }
    const Solid* workable() const { return workable_ ? &*workable_ : nullptr; }
    /// What the base has there.
    ChunkRef base_chunk(ChunkPos at) const {
        return edits_.source().bases().chunk(*base_, base_key_, at);
    }
    /// The chunks that differ from the base.
    const ChunkIndex& edits() const { return edits_; }
    /// On a client: the chunks that predictions lie over.
    const std::map<ChunkPos, ChunkRef>& confirmed() const { return confirmed_; }

    Result<PinnedVoxels> pin(const VoxelBox& box) const;
    /// Pins one chunk, and gives it.
    Result<ChunkRef> chunk(ChunkPos position) const;
    /// Of one that is pinned. Null if the base would have to be sampled for it.
    ChunkRef chunk_at_hand(ChunkPos position) const;
    /// It reads nothing, and so says `either` where the index is not in memory.
    Side side(const VoxelBox& box) const {
        return edits_.may_have(chunks_of(box)) ? Side::either : base_->side(box);
    }
    /// Reads the index over the box, after which `side` tells all that it can there.
    Result<> load_index(const VoxelBox& box) const {
        return edits_.load(chunks_of(box), ChunkIndex::Depth::nodes);
    }

    /// Adds what was counted to `amounts`.
    void report(const MaterialCounts& counts, Amounts& amounts) const;

private:
    friend class VolumeState;

    VolumeView(VolumeId id, std::shared_ptr<CheckedVolumeDef> def, ChunkIndex edits);

    VolumeId id_;
    std::shared_ptr<CheckedVolumeDef> def_;
    VolumeTraits traits_;
    Frame home_, frame_;
    std::optional<Motion> motion_;
    bool is_held_ = false;
    MeshStyle style_;
    GroundHash ground_hash_;
    std::shared_ptr<const Base> base_;
    BaseCache::Key base_key_ = 0;
    Anchors anchors_;
    std::optional<Solid> workable_;
    ChunkIndex edits_;
    std::map<ChunkPos, ChunkRef> confirmed_;
    PlantList plants_;
};

/// The voxels of a volume that have been pinned, for one thread. It must not outlast the volume, or
/// the call in which it was made.
class PinnedVoxels final : public PagedField {
public:
    /// With none yet.
    explicit PinnedVoxels(const VolumeView& volume) : volume_(&volume) {}

    const VolumeView& volume() const { return *volume_; }

    Result<> pin(const VoxelBox& box) const override;
    const Base& base() const override { return volume_->base(); }
    ChunkRef chunk(ChunkPos position) const override;
    Side side(const VoxelBox& box) const override;
    const Solid* workable() const override { return volume_->workable(); }

private:
    const VolumeView* volume_;
    mutable ChunkBox pinned_;               ///< Around all pins, for assertions.
    mutable std::optional<Error> failure_;  ///< Of a read of the index for `side`.
};

}  // namespace karst::detail
