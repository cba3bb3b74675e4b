#include "volume/volume_view.hpp"

namespace karst::detail {

VolumeView::VolumeView(VolumeId id, std::shared_ptr<CheckedVolumeDef> def, ChunkIndex edits)
    : id_(id),
      def_(std::move(def)),
      traits_(traits_of(def_->def, def_->palette->has_strength())),
      home_(frame_of(def_->def)),
      frame_(home_),
      style_(def_->def.style),
      workable_(workable_of(def_->def)),
      edits_(std::move(edits)) {}

std::shared_ptr<const VolumeView> VolumeView::snapshot() const {
    auto copy = std::make_shared<VolumeView>(*this);
    copy->edits_ = edits_.snapshot();
    return copy;
}

Result<PinnedVoxels> VolumeView::pin(const VoxelBox& box) const {
    const PinnedVoxels voxels(*this);
    if (auto pinned = voxels.pin(box); !pinned) return pinned.error();
    return voxels;
}

Result<ChunkRef> VolumeView::chunk(ChunkPos position) const {
    Result<ChunkRef> edited = edits_.chunk(position);
    return !edited || *edited ? std::move(edited) : base_chunk(position);
}

ChunkRef VolumeView::chunk_at_hand(ChunkPos position) const {
    ChunkRef edited = edits_.pinned(position);
    return edited ? std::move(edited) : edits_.source().bases().find(base_key_, position);
}

void VolumeView::report(const MaterialCounts& counts, Amounts& amounts) const {
    const double size = frame_.voxel_size();
    for (std::size_t index = 1; index <= palette().materials().size(); ++index) {
        if (counts[index] == 0) continue;
        const MaterialId material{static_cast<std::uint8_t>(index)};
        amounts.push_back({id_, material, palette()[material].name, counts[index],
                           static_cast<double>(counts[index]) * (size * size * size)});
    }
}

Result<> PinnedVoxels::pin(const VoxelBox& box) const {
    if (failure_) return *failure_;
    pinned_ = pinned_ | chunks_of(box);
    return volume_->edits().load(chunks_of(box));
}

ChunkRef PinnedVoxels::chunk(ChunkPos position) const {
    assert(pinned_.contains(position) || !volume_->edits().extent().contains(position));
    ChunkRef edited = volume_->edits().pinned(position);
    return edited ? std::move(edited) : volume_->base_chunk(position);
}

// If the index cannot be read, the search goes on to a pin there, which fails.
Side PinnedVoxels::side(const VoxelBox& box) const {
    if (failure_) return Side::either;
    const Result<bool> is_edited = volume_->edits().any_in(chunks_of(box));
    if (!is_edited) failure_ = is_edited.error();
    return !is_edited || *is_edited ? Side::either : base().side(box);
}

}  // namespace karst::detail
