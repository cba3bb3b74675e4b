#include "volume/volume_state.hpp"

#include "ground/make_base.hpp"

namespace karst::detail {
namespace {

Anchors anchors_of(const Collapse& collapse, const Frame& frame, const Base& base) {
    Anchors anchors{.max_voxels = collapse.max_voxels};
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

VolumeState::VolumeState(VolumeId id, VolumeDef def, std::shared_ptr<const Palette> palette)
    : id_(id),
      def_(std::move(def)),
      palette_(std::move(palette)),
      frame_({def_.position, def_.rotation}, def_.size, def_.voxel_size),
      base_chunks_(make_base(def_, frame_, *palette_)),
      anchors_(anchors_of(def_.collapse, frame_, base())) {}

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

std::int64_t VolumeState::bytes() const {
    return chunks_.bytes() + (coarse_levels_ ? coarse_levels_->bytes() : 0);
}

void VolumeState::take(const Record& record) {
    for (const ChunkChange& change : record) {
        const bool as_base = *change.after == *base_chunks_.chunk(change.position);
        chunks_.set(change.position,
                    as_base ? nullptr : base_chunks_.shared_if_uniform(change.after));
    }
    if (!coarse_levels_) return;
    for (const VoxelBox& box : boxes_around(record)) coarse_levels_->mark_changed(box);
}

void VolumeState::report(const Census& census, Amounts& amounts) const {
    const double cubic_metres = def_.voxel_size * def_.voxel_size * def_.voxel_size;
    for (std::size_t index = 1; index <= palette().materials().size(); ++index) {
        if (census[index] == 0) continue;
        const MaterialId material{static_cast<std::uint8_t>(index)};
        amounts.push_back({id_, material, palette()[material].name, census[index],
                           static_cast<double>(census[index]) * cubic_metres});
    }
}

}  // namespace karst::detail
