#include "volume/volume_state.hpp"

#include "ground/make_base.hpp"

namespace karst::detail {
namespace {

Anchors anchors_of(const VolumeDef& def, const Frame& frame, const Base& base) {
    const Collapse& collapse = def.collapse;
    Anchors anchors{.max_voxels = collapse.max_voxels, .is_whole = is_portable(def)};
    if (anchors.is_whole && anchors.max_voxels > 0) anchors.max_voxels = INT64_MAX;
    for (const Face face : collapse.faces) {
        const int axis = static_cast<int>(face) / 2;
        VoxelBox& layer = anchors.boxes.emplace_back(base.rock_bounds());
        if (static_cast<int>(face) % 2 == 1) layer.min[axis] = layer.max[axis] - 1;
        layer.max[axis] = layer.min[axis] + 1;
    }
    for (const AnchorBox& box : collapse.boxes) {
        const Vec3 centre = frame.centre() + box.offset / frame.voxel_size();
        // Just inside its faces, so that it takes every voxel that it enters and no more.
        const Vec3 half = box.size / frame.voxel_size() * (0.5 - 1e-9);
        const VoxelBox voxels{voxel_at(centre - half), voxel_at(centre + half) + 1};
        if (!(voxels & frame.bounds()).empty()) anchors.boxes.push_back(voxels & frame.bounds());
    }
    return anchors;
}

}  // namespace

VolumeState::VolumeState(VolumeId id, CheckedVolumeDef checked_def, Pager& pager,
                         VolumeKeys volume_keys, const EditTotals& tally)
    : id_(id),
      checked_def_(std::move(checked_def)),
      frame_(frame_of(def())),
      base_chunks_(checked_def_.base),
      anchors_(anchors_of(def(), frame_, base())),
      workable_(workable_of(def())),
      first_tiles_(tiled()),
      chunks_(pager, std::move(volume_keys), checked_def_.palette, chunks_of(extent()), tally) {
    if (first_tiles_) set_tiles(first_tiles_);
    if (is_fragment()) motion_ = Motion{{id, frame_.transform()}};
}

VolumeState::VolumeState(VolumeId id, const VolumeState& left)
    : id_(id),
      checked_def_(left.checked_def_),
      frame_(left.frame_),
      base_chunks_(checked_def_.base),
      anchors_(left.anchors_),
      motion_(left.motion_),
      workable_(left.workable_),
      first_tiles_(left.first_tiles_),
      last_tile_(left.last_tile_),
      chunks_(left.chunks_) {
    if (motion_) motion_->state.id = id;
    for (const auto& [old, listing] : left.plants_.all()) {
        PlantId plant = old;
        plant.volume = id;
        plants_.set(plant, listing);
    }
}

ChunkRef VolumeState::chunk(ChunkPos position) const {
    const ChunkRef& changed = chunks_.find(position);
    return changed ? changed : base_chunks_.chunk(position);
}

ChunkRef VolumeState::chunk_at_hand(ChunkPos position) const {
    const ChunkRef& changed = chunks_.find(position);
    return changed ? changed : base_chunks_.find(position);
}

Side VolumeState::side(const VoxelBox& box) const {
    return chunks_.any_in(chunks_of(box)) ? Side::either : base().side(box);
}

CoarseLevels& VolumeState::coarse_levels() const {
    if (!coarse_levels_) coarse_levels_ = std::make_unique<CoarseLevels>(shared_base(), chunks_);
    return *coarse_levels_;
}

void VolumeState::move_to(const Transform& place) {
    checked_def_.def.position = place.position;
    checked_def_.def.rotation = place.rotation;
    store_place(checked_def_.stored.ground, place);
    frame_ = frame_of(def());
}

void VolumeState::set_motion(const std::optional<Motion>& motion) {
    motion_ = motion;
    frame_ =
        motion ? Frame(motion->state.transform, def().size, def().voxel_size) : frame_of(def());
    ++pose_revision_;
}

std::vector<VoxelBox> VolumeState::set_tiles(const SharedTiles& tiles, TileId last) {
    std::vector<VoxelBox> boxes = tiled()->differences(*tiles);
    checked_def_.base = tiles;
    tiling_of(checked_def_.def)->tiles = tiles->tiles();
    store_tiles(checked_def_.stored, *tiling_of(def()));
    base_chunks_ = BaseCache(tiles);
    if (coarse_levels_) coarse_levels_->set_base(tiles);
    last_tile_ = std::max(last_tile_, last);
    for (const Tile& tile : tiles->tiles()) last_tile_ = std::max(last_tile_, tile.id);
    return boxes;
}

void VolumeState::set_heights(const std::shared_ptr<const Heights>& heights,
                              const std::string& name) {
    checked_def_.base = *make_base(def(), palette(), {}, heights);
    checked_def_.stored.ground["heightmap"] = name;
    base_chunks_ = BaseCache(checked_def_.base);
    if (coarse_levels_) coarse_levels_->set_base(checked_def_.base);
}

void VolumeState::rebase(const VoxelBox& box) {
    base_chunks_ = BaseCache(checked_def_.base);
    chunks_.note_rebased(box);
    if (coarse_levels_) coarse_levels_->mark_rebased(box);
    for (const ChunkPos position : chunks_.positions_in(chunks_of(box))) {
        const ChunkRef chunk = chunks_.find(position);
        if (chunk && *chunk == *base_chunk(position))
            take({{position, chunk, chunk, voxels_of(position)}});
    }
}

void VolumeState::prepare_rebase(const VoxelBox& box) const {
    chunks_.fetch(chunks_of(box));
    if (coarse_levels_) coarse_levels_->prepare_rebase(box);
}

// Foliage looks this far around a change for ground that a brush has moved.
void VolumeState::prepare_commit(const ChunkChanges& record) const {
    if (def().foliage.empty() || !chunks_.is_stored()) return;
    for (const VoxelBox& box : boxes_around(record)) chunks_.fetch(chunks_of(box.grown(2 * band)));
}

void VolumeState::take(const ChunkChanges& record) {
    for (const ChangedChunk& change : record) {
        const bool as_base = *change.after == *base_chunks_.chunk(change.position);
        chunks_.set(change.position, as_base ? nullptr : change.after, change.box);
    }
    if (!coarse_levels_) return;
    for (const VoxelBox& box : boxes_around(record)) coarse_levels_->mark_changed(box);
}

void VolumeState::saved(const ChunkStore::Snapshot& snapshot, std::span<const IndexNote> notes) {
    chunks_.saved(snapshot, notes);
    if (coarse_levels_) coarse_levels_->saved(notes);
}

std::int64_t VolumeState::bytes() const {
    return chunks_.bytes() + (coarse_levels_ ? coarse_levels_->bytes() : 0);
}

std::vector<EvictableChunk> VolumeState::spare_chunks() const {
    std::vector<EvictableChunk> spare;
    chunks_.list_spare(spare);
    if (coarse_levels_) coarse_levels_->list_spare(spare);
    return spare;
}

void VolumeState::drop(const EvictableChunk& chunk) {
    if (chunk.level == 0) return chunks_.drop(chunk.position);
    coarse_levels_->drop(chunk.level, chunk.position);
}

void VolumeState::report(const MaterialCounts& census, Amounts& amounts) const {
    const double cubic_metres = def().voxel_size * def().voxel_size * def().voxel_size;
    for (std::size_t index = 1; index <= palette().materials().size(); ++index) {
        if (census[index] == 0) continue;
        const MaterialId material{static_cast<std::uint8_t>(index)};
        amounts.push_back({id_, material, palette()[material].name, census[index],
                           static_cast<double>(census[index]) * cubic_metres});
    }
}

}  // namespace karst::detail
