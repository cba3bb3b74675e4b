#include "volume/volume_state.hpp"

#include <utility>

#include "ground/make_base.hpp"

namespace karst::detail {
namespace {

Anchors anchors_of(const VolumeState& volume) {
    const Collapse& collapse = volume.def().collapse;
    const Frame& frame = volume.frame();
    Anchors anchors{.max_voxels = collapse.max_voxels, .is_whole = volume.traits().is_object};
    if (anchors.is_whole && anchors.max_voxels != 0) anchors.max_voxels = INT64_MAX;
    if (volume.motion()) return anchors;
    for (const Face face : collapse.faces) {
        const int axis = static_cast<int>(face) / 2;
        VoxelBox& layer = anchors.boxes.emplace_back(volume.base().rock_bounds());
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

const VolumeView& settled(const VolumeState& volume) {
    volume.chunks().settle();
    return volume;
}

}  // namespace

VolumeState::VolumeState(VolumeId id, const CheckedVolumeDef& checked_def, Pager& pager,
                         VolumeKeys keys, const EditTotals& totals)
    : VolumeView(id, std::make_shared<CheckedVolumeDef>(checked_def),
                 {pager, std::move(keys), 0, checked_def.palette,
                  chunks_of(checked_def.base->bounds().grown(band)), totals.has_index}),
      chunks_(pager, edits_, totals) {
    take_up_definition();
}

VolumeState::VolumeState(VolumeId id, const VolumeState& left)
    : VolumeView(settled(left)),
      first_tiles_(left.first_tiles_),
      last_tile_(left.last_tile_),
      chunks_(left.chunks_, edits_) {
    id_ = id;
    def_ = std::make_shared<CheckedVolumeDef>(left.checked_def());
    edits_.reopen();
    if (motion_) motion_->state.id = id;
    copy_plants(left);
}

VolumeState::VolumeState(VolumeId id, const CheckedVolumeDef& checked_def, const VolumeState& left)
    : VolumeView(id, std::make_shared<CheckedVolumeDef>(checked_def), settled(left).edits_),
      chunks_(left.chunks_, edits_) {
    edits_.reopen();
    take_up_definition();
    copy_plants(left);
}

void VolumeState::take_up_definition() {
    follow_definition();
    anchors_ = anchors_of(*this);
    first_tiles_ = tiled();
    if (first_tiles_) set_tiles(first_tiles_);
    if (traits_.has_parent) motion_ = Motion{{id_, frame_.transform()}};
}

void VolumeState::copy_plants(const VolumeState& other) {
    plants_ = {};
    for (const auto& [old, listing] : other.plants_.all()) {
        PlantId plant = old;
        plant.volume = id_;
        plants_.set(plant, listing);
    }
}

const CheckedVolumeDef& VolumeState::checked_def() const {
    if (std::exchange(has_unstored_tiles_, false)) store_tiles(def_->stored, *tiling_of(def()));
    return *def_;
}

CoarseLevels& VolumeState::coarse_levels() const {
    if (!coarse_levels_) coarse_levels_ = std::make_unique<CoarseLevels>(base_, chunks_);
    return *coarse_levels_;
}

void VolumeState::move_to(const Transform& place) {
    def_->def.position = place.position;
    def_->def.rotation = place.rotation;
    store_place(def_->stored.ground, place);
    home_ = frame_ = frame_of(def());
    follow_definition();
}

void VolumeState::set_motion(const std::optional<Motion>& motion) {
    const bool was_body = std::exchange(motion_, motion).has_value();
    if (motion_ && is_held_)
        motion_->state = {id_, motion->state.transform, {}, {}, BodyState::Mode::resting};
    frame_ = motion ? Frame(motion->state.transform, def().size, def().voxel_size) : home_;
    if (was_body != motion.has_value()) anchors_ = anchors_of(*this);
    ++pose_revision_;
}

void VolumeState::set_held(bool is_held) {
    is_held_ = is_held;
    set_motion(std::optional(motion_));
}

std::vector<VoxelBox> VolumeState::set_tiles(const SharedTiles& tiles, TileId last) {
    std::vector<VoxelBox> boxes = tiled()->differences(*tiles);
    def_->base = tiles;
    tiling_of(def_->def)->tiles = tiles->tiles();
    if (!std::exchange(has_unstored_tiles_, true)) store_tiles(def_->stored, {.tiles = {}});
    follow_definition();
    last_tile_ = std::max(last_tile_, last);
    for (const Tile& tile : tiles->tiles()) last_tile_ = std::max(last_tile_, tile.id);
    return boxes;
}

void VolumeState::set_heights(const std::shared_ptr<const Heights>& heights,
                              const std::string& name, std::span<const double> survey) {
    def_->base = *make_base(def(), palette(), {}, heights, survey);
    def_->stored.ground["heightmap"] = name;
    follow_definition();
}

void VolumeState::follow_definition() {
    if (traits_.is_counted)
        ground_hash_ = {def_->stored.ground,
                        std::dynamic_pointer_cast<const TiledBase>(def_->base)};
    if (base_ == def_->base) return;
    base_ = def_->base;
    base_key_ = edits_.source().bases().new_key();
    if (coarse_levels_) coarse_levels_->set_base(base_);
}

void VolumeState::rebase(const VoxelBox& box) {
    base_key_ = edits_.source().bases().new_key();
    chunks_.note_rebased(box);
    if (coarse_levels_) coarse_levels_->mark_rebased(box);
    for (const ChunkPos position : *edits_.positions_in(chunks_of(box))) {
        const ChunkRef chunk = edits_.pinned(position);
        if (chunk && *chunk == *base_chunk(position))
            take({{position, chunk, chunk, voxels_of(position)}});
    }
}

void VolumeState::take(const ChunkChanges& changes) {
    for (const ChangedChunk& change : changes) {
        const bool as_base = *change.after == *base_chunk(change.position);
        chunks_.set(change.position, as_base ? nullptr : change.after, change.box);
    }
    if (!coarse_levels_) return;
    for (const VoxelBox& box : boxes_around(changes)) coarse_levels_->mark_changed(box);
}

void VolumeState::expect_chunks(std::shared_ptr<ChunkWishes> wishes) {
    edits_.set_missing(
        std::make_shared<MissingChunks>(chunks_.pager(), edits_, id_, std::move(wishes)));
}

ChunkStore::Snapshot VolumeState::snapshot_chunks(std::size_t most) const {
    ChunkStore::Snapshot snapshot = chunks_.snapshot(most);
    if (snapshot.items.empty()) return snapshot;
    if (snapshot.is_complete && !chunks_.has_met_damage())
        snapshot.loaded.emplace(0, edits_.snapshot());
    for (int level = 1; coarse_levels_ && level <= coarse_levels_->coarsest(); ++level)
        snapshot.loaded.emplace(level, coarse_levels_->stored(level).snapshot());
    return snapshot;
}

void VolumeState::saved(const ChunkStore::Snapshot& snapshot, std::span<const IndexNote> notes) {
    chunks_.saved(snapshot, notes);
    if (coarse_levels_) coarse_levels_->saved(notes);
}

std::int64_t VolumeState::bytes() const {
    return chunks_.bytes() + (coarse_levels_ ? coarse_levels_->bytes() : 0);
}

std::int64_t VolumeState::index_bytes() const {
    return edits_.bytes() + (coarse_levels_ ? coarse_levels_->index_bytes() : 0);
}

std::vector<EvictableChunk> VolumeState::evictable_chunks(double share) const {
    std::vector<EvictableChunk> spare;
    chunks_.list_spare(share, spare);
    if (coarse_levels_) coarse_levels_->list_spare(share, spare);
    return spare;
}

void VolumeState::evict_index(std::int64_t recent) {
    // The world's hash needs those of the chunks that predictions lie over.
    std::vector<ChunkPos> kept;
    kept.reserve(confirmed_.size());
    for (const auto& predicted : confirmed_) kept.push_back(predicted.first);
    chunks_.drop_nodes(recent, std::move(kept));
    if (coarse_levels_) coarse_levels_->drop_nodes(recent);
}

void VolumeState::evict(const EvictableChunk& chunk) {
    if (chunk.level == 0) return chunks_.drop(chunk.position);
    coarse_levels_->drop(chunk.level, chunk.position);
}

}  // namespace karst::detail
