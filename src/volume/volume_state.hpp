#pragma once

#include <memory>

#include <karst/layout.hpp>
#include <karst/physics.hpp>

#include "edit/islands.hpp"
#include "field/base.hpp"
#include "field/frame.hpp"
#include "field/material_counts.hpp"
#include "ground/heights.hpp"
#include "ground/objects.hpp"
#include "ground/tiled_base.hpp"
#include "volume/base_cache.hpp"
#include "volume/checked_volume_def.hpp"
#include "volume/chunk_store.hpp"
#include "volume/coarse_levels.hpp"
#include "volume/plant_list.hpp"

namespace karst::detail {

/// How a body moves.
struct Motion {
    BodyState state;
    Vec3 centre;  ///< Of mass, as in Body.

    bool is_resting() const { return state.mode == BodyState::Mode::resting; }
    Vec3 velocity_at(WorldPos point) const {
        return state.velocity + cross(state.spin, point - state.transform.to_world(centre));
    }
};

/// One volume: its definition, its base, and the chunks that lie over it.
class VolumeState final : public Field {
public:
    /// The tally is of what the shelf holds. Its plants are yet to be listed.
    VolumeState(VolumeId id, CheckedVolumeDef checked_def, Pager& pager, VolumeKeys volume_keys,
                const EditTotals& tally);
    /// One that has left the world, as it comes back under another id.
    VolumeState(VolumeId id, const VolumeState& left);

    VolumeId id() const { return id_; }
    const VolumeDef& def() const { return checked_def_.def; }
    const Palette& palette() const { return *checked_def_.palette; }
    /// Its stored form has the place and the tiles that it has now, and the tool and the style that
    /// it began with.
    const CheckedVolumeDef& checked_def() const { return checked_def_; }
    const Frame& frame() const { return frame_; }
    const Anchors& anchors() const { return anchors_; }
    /// None unless it is a body. Its frame is then at this pose, and its definition where it began.
    const std::optional<Motion>& motion() const { return motion_; }
    /// Grows with each change of that.
    std::uint64_t pose_revision() const { return pose_revision_; }
    bool is_fragment() const { return remnant_of(def()) != nullptr; }
    /// Whether a way can lead over it or be blocked by it.
    bool is_obstacle() const { return !is_passable(def()) && (!motion_ || motion_->is_resting()); }
    const ChunkStore& chunks() const { return chunks_; }
    const PlantList& plants() const { return plants_; }
    const std::shared_ptr<const Base>& shared_base() const { return base_chunks_.base(); }

    const Base& base() const override { return *shared_base(); }
    ChunkRef chunk(ChunkPos position) const override;
    Side side(const VoxelBox& box) const override;
    const Solid* workable() const override { return workable_ ? &*workable_ : nullptr; }
    /// Null unless it is a terrain of tiles. The second are those of its first definition.
    SharedTiles tiled() const { return std::dynamic_pointer_cast<const TiledBase>(shared_base()); }
    const SharedTiles& first_tiles() const { return first_tiles_; }
    /// The greatest id that a tile has had.
    TileId last_tile() const { return last_tile_; }

    /// The chunk, or null if the base would have to be sampled for it.
    ChunkRef chunk_at_hand(ChunkPos position) const;
    /// Made on first use, so that a volume which nobody sees from afar pays nothing for them.
    CoarseLevels& coarse_levels() const;
    /// On a client: the chunks that predictions lie over.
    const std::map<ChunkPos, ChunkRef>& confirmed() const { return confirmed_; }
    std::map<ChunkPos, ChunkRef>& confirmed() { return confirmed_; }

    /// What the base has there.
    ChunkRef base_chunk(ChunkPos position) const { return base_chunks_.chunk(position); }

    void set_tool(const ToolShape& tool) { checked_def_.def.tool = tool; }
    void set_style(const MeshStyle& style) { checked_def_.def.style = style; }
    void move_to(const Transform& place);
    /// With none, it is back at the place of its definition.
    void set_motion(const std::optional<Motion>& motion);
    /// It leaves the edits as they are, and gives the boxes in which the base has changed.
    std::vector<VoxelBox> set_tiles(const SharedTiles& tiles, TileId last = {});
    /// For a client's volume that is new: other heights stand in for the heightmap of that name.
    void set_heights(const std::shared_ptr<const Heights>& heights, const std::string& name);
    /// Forgets what rested on the base in the box.
    void rebase(const VoxelBox& box);
    /// These two read now all that `rebase`, or a commit of the record and those who hear of it,
    /// would read from the storage.
    void prepare_rebase(const VoxelBox& box) const;
    void prepare_commit(const ChunkChanges& record) const;
    /// Keeps only the chunks that differ from the base. VolumeSet::commit tells those who listen.
    void take(const ChunkChanges& record);
    void list_plant(const PlantId& id, const Listing& listing) { plants_.set(id, listing); }

    /// A snapshot of its chunks has been stored.
    void saved(const ChunkStore::Snapshot& snapshot, std::span<const IndexNote> notes);
    /// Of its edited chunks in memory, at all levels.
    std::int64_t bytes() const;
    std::vector<EvictableChunk> spare_chunks() const;
    void drop(const EvictableChunk& chunk);

    /// Adds what the census counted to `amounts`.
    void report(const MaterialCounts& census, Amounts& amounts) const;

private:
    VolumeId id_;
    CheckedVolumeDef checked_def_;
    Frame frame_;
    mutable BaseCache base_chunks_;
    Anchors anchors_;
    std::optional<Motion> motion_;
    std::uint64_t pose_revision_ = 0;
    std::optional<Solid> workable_;
    SharedTiles first_tiles_;
    TileId last_tile_;
    ChunkStore chunks_;
    std::map<ChunkPos, ChunkRef> confirmed_;
    PlantList plants_;
    mutable std::unique_ptr<CoarseLevels> coarse_levels_;
};

}  // namespace karst::detail
