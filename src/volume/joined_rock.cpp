#include "volume/joined_rock.hpp"

#include "volume/neighbours.hpp"

namespace karst::detail {

Result<> JoinedRock::pin(const VoxelBox& box) {
    const VoxelBox read = box.grown(band + 1);
    const bool is_inside =
        !volume_.traits().has_tiles && volume_.bounds().grown(-band).contains(read);
    const auto near = is_inside ? VolumeFinder::Volumes{} : neighbours_near(read);
    if (near.empty()) return RockView::pin(box);

    const VoxelBox wide = box_looked_at(volume_, read, near);
    for (const VolumeView* other : neighbours_near(wide)) {
        if (auto pinned = voxels_of(*other).pin(box_read(*other, volume_, wide)); !pinned)
            return pinned;
    }
    return field().pin(wide.grown(JoinedField::margin));
}

VolumeFinder::Volumes JoinedRock::neighbours_near(const VoxelBox& box) const {
    VolumeFinder::Volumes found = neighbours_of(volumes_, volume_, box);
    std::erase_if(found, [&](const VolumeView* other) { return !lets_meet(filter_, *other); });
    return found;
}

const PagedField& JoinedRock::voxels_of(const VolumeView& neighbour) {
    const auto known = std::ranges::find(neighbours_, &neighbour, &Neighbour::volume);
    if (known != neighbours_.end()) return *known->voxels;
    if (!joined_field_) {
        joined_field_ = std::make_unique<JoinedField>(
            GroundPart{field(), volume_.frame(), volume_.palette()}, volume_.extent());
        join(*joined_field_);
    }
    neighbours_.push_back({&neighbour, reader_ != nullptr
                                           ? reader_(neighbour)
                                           : std::make_unique<PinnedVoxels>(neighbour)});
    const PagedField& voxels = *neighbours_.back().voxels;
    joined_field_->add(
        {voxels, neighbour.frame(), neighbour.palette(), passed_in(neighbour, filter_)});
    return voxels;
}

VoxelBox box_looked_at(const VolumeView& volume, const VoxelBox& box,
                       const VolumeFinder::Volumes& neighbours) {
    double largest = 0;
    for (const VolumeView* other : neighbours)
        largest = std::max(largest, other->frame().voxel_size() / volume.frame().voxel_size());
    return box.grown(floor_to_grid((band + 0.5) * (1 + largest)) + 1);
}

VoxelBox box_read(const VolumeView& neighbour, const VolumeView& volume,
                  const VoxelBox& looked_at) {
    return VoxelMap(volume.frame(), neighbour.frame()).box(looked_at).grown(JoinedField::margin) &
           neighbour.extent();
}

}  // namespace karst::detail
