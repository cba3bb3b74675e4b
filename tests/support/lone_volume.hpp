#pragma once

#include "persist/stored_volume.hpp"
#include "support/worlds.hpp"

namespace karst::test {

/// The first volume of a layout, with no world around it, and all of it pinned.
class LoneVolume final : public detail::PagedField {
public:
    explicit LoneVolume(const Layout& layout, const Generators& generators = {})
        : state_(must(detail::begin_volume(
              {1},
              must(detail::CheckedVolumeDef::of(
                  layout.volumes[0], {must(detail::make_palette(layout.materials)), generators})),
              pager_))),
          voxels_(must(state_->pin(state_->extent()))) {}

    detail::VolumeState* operator->() const { return state_.get(); }
    const detail::Palette& palette() const { return state_->palette(); }

    const detail::Base& base() const override { return voxels_.base(); }
    detail::ChunkRef chunk(detail::ChunkPos at) const override { return voxels_.chunk(at); }
    detail::Side side(const detail::VoxelBox& box) const override { return voxels_.side(box); }
    const detail::Solid* workable() const override { return voxels_.workable(); }
    Result<> pin(const detail::VoxelBox& box) const override { return voxels_.pin(box); }

private:
    std::unique_ptr<Storage> storage_ = make_memory_storage();
    detail::Pager pager_{*storage_};
    detail::SharedVolume state_;
    detail::PinnedVoxels voxels_;
};

}  // namespace karst::test
