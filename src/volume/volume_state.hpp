#pragma once

#include <memory>

#include "ground/heights.hpp"
#include "ground/tiled_base.hpp"
#include "volume/chunk_store.hpp"
#include "volume/coarse_levels.hpp"
#include "volume/volume_view.hpp"

namespace karst::detail {

/// One volume as the host's thread has it: its view, and all that changes and saves it.
class VolumeState final : public VolumeView {
public:
    /// The totals are of what the storage has under the keys. Its plants are yet to be listed.
    VolumeState(VolumeId id, const CheckedVolumeDef& checked_def, Pager& pager, VolumeKeys keys,
                const EditTotals& totals);
    /// One that has left the world, as it comes back under another id.
    VolumeState(VolumeId id, const VolumeState& left);
    /// The same under another definition, in which its chunks and plants mean what they did.
    VolumeState(VolumeId id, const CheckedVolumeDef& checked_def, const VolumeState& left);
    VolumeState(const VolumeState&) = delete;
    VolumeState& operator=(const VolumeState&) = delete;

    const VolumeDef& def() const { return def_->def; }
    /// Its stored form has the place and the tiles that it has now, and the tool and the style that
    /// it began with.
    const CheckedVolumeDef& checked_def() const;
    /// Grows with each change of its motion.
    std::uint64_t pose_revision() const { return pose_revision_; }
    const ChunkStore& chunks() const { return chunks_; }

    /// Null unless it is a terrain of tiles. The second are those of its first definition.
    SharedTiles tiled() const { return std::dynamic_pointer_cast<const TiledBase>(base_); }
    const SharedTiles& first_tiles() const { return first_tiles_; }
    /// The greatest id that a tile has had.
    TileId last_tile() const { return last_tile_; }

    /// Made on first use, so that a volume which nobody sees from afar pays nothing for them.
    CoarseLevels& coarse_levels() const;
    std::map<ChunkPos, ChunkRef>& change_confirmed() { return confirmed_; }

    void set_tool(const ToolShape& tool) { def_->def.tool = tool; }
    void set_style(const MeshStyle& style) { def_->def.style = style_ = style; }
    void move_to(const Transform& place);
    /// With none, it is back at the place of its definition.
    void set_motion(const std::optional<Motion>& motion);
    void set_held(bool is_held);
    /// It leaves the edits as they are, and gives the boxes in which the base has changed.
    std::vector<VoxelBox> set_tiles(const SharedTiles& tiles, TileId last = {});
    /// For a client's volume that is new: other heights stand in for the heightmap of that name.
    /// `survey` is that of its splines, on the true heights.
    void set_heights(const std::shared_ptr<const Heights>& heights, const std::string& name,
                     std::span<const double> survey);
    // These two need the chunks pinned.
    /// Forgets what rested on the base in the box.
    void rebase(const VoxelBox& box);
    /// Keeps only the chunks that differ from the base.
    void take(const ChunkChanges& changes);
    void list_plant(const PlantId& id, const Listing& listing) { plants_.set(id, listing); }

    /// On a client, for a volume that is new.
    void expect_chunks(std::shared_ptr<ChunkWishes> wishes);
    MissingChunks& change_missing() { return edits_.change_missing(); }

    /// See ChunkStore::snapshot.
    ChunkStore::Snapshot snapshot_chunks(std::size_t most) const;
    /// A snapshot of its chunks has been stored.
    void saved(const ChunkStore::Snapshot& snapshot, std::span<const IndexNote> notes);
    /// Of its edited chunks in memory, at all levels.
    std::int64_t bytes() const;
    std::int64_t index_bytes() const;
    /// Those in the next share of its chunks, from 0 to 1.
    std::vector<EvictableChunk> evictable_chunks(double share) const;
    void evict(const EvictableChunk& chunk);
    /// Drops the parts of its indexes that have no chunk in memory, and were used before `recent`.
    void evict_index(std::int64_t recent);

private:
    void take_up_definition();
    void copy_plants(const VolumeState& other);
    /// Catches up with the base and the stored form of its definition.
    void follow_definition();

    std::uint64_t pose_revision_ = 0;
    SharedTiles first_tiles_;
    TileId last_tile_;
    /// Whether the stored form of its definition lists none, until `checked_def` is next called.
    mutable bool has_unstored_tiles_ = false;
    ChunkStore chunks_;
    mutable std::unique_ptr<CoarseLevels> coarse_levels_;
};

}  // namespace karst::detail
