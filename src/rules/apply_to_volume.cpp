#include "rules/apply_to_volume.hpp"

#include <deque>

#include "edit/apply.hpp"
#include "edit/ground_around.hpp"
#include "volume/joined_rock.hpp"
#include "volume/neighbours.hpp"

namespace karst::detail {
namespace {

/// Whether a side of the volume or of its tiles has a say in any distance of the box.
bool meets_a_side(const VolumeView& volume, VoxelBox box) {
    if (!volume.bounds().grown(-band).contains(box)) return true;
    if (!volume.traits().has_tiles) return false;
    box.max.y = box.min.y + 1;
    std::vector<Steps> layer(static_cast<std::size_t>(box.count()), deep_rock);
    volume.base().clip(box, layer.data());
    return std::ranges::max(layer) != deep_rock;
}

/// Holds the edit's grids that meet a side. Empty if it has none.
VoxelBox box_at_sides(const VoxelEdit& edit, const VolumeView& volume) {
    VoxelBox whole;
    if (!reads_around(edit)) return whole;
    const auto* stroke = std::get_if<Stroke>(&edit.operation);
    const int overrun = stroke != nullptr ? stroke->own_overrun() : Stroke::overrun;
    for (const VoxelBox& box : boxes_of(edit, volume.extent())) {
        if (meets_a_side(volume, box.grown(Stroke::margin)))
            whole = whole | box.grown(Stroke::margin + overrun);
    }
    if (stroke == nullptr || whole.empty()) return whole;
    return whole & stroke->box().grown(Stroke::margin + Stroke::overrun);
}

}  // namespace

VolumeFinder::Volumes neighbours_read(const VoxelEdit& edit, const VolumeView& volume,
                                      const VolumeFinder& volumes) {
    const VoxelBox box = box_at_sides(edit, volume);
    if (box.empty()) return {};
    VolumeFinder::Volumes near = neighbours_of(volumes, volume, box.grown(band + 1));
    if (near.empty()) return near;
    return neighbours_of(volumes, volume, box_looked_at(volume, box, near));
}

Result<ChunkChanges> apply_to_volume(const VoxelEdit& edit, const VolumeView& volume,
                                     const VolumeFinder::Volumes& neighbours, JobSystem* workers) {
    const PinnedVoxels own(volume);
    for (const VoxelBox& box : boxes_of(edit, volume.extent())) {
        if (auto pinned = own.pin(box.grown(Stroke::margin)); !pinned) return pinned.error();
    }
    const bool has_ground_beyond = volume.traits().has_cut_sides || !neighbours.empty();
    const VoxelBox box = has_ground_beyond ? box_at_sides(edit, volume) : VoxelBox{};
    if (box.empty()) return apply(edit, own, volume.palette(), workers);

    GroundAround around{volume.frame(), volume.traits().has_cut_sides};
    const VoxelBox looked_at = box_looked_at(volume, box, neighbours);
    std::deque<PinnedVoxels> theirs;
    for (const VolumeView* other : neighbours) {
        const PinnedVoxels& voxels = theirs.emplace_back(*other);
        if (auto pinned = voxels.pin(box_read(*other, volume, looked_at)); !pinned)
            return pinned.error();
        around.neighbours.push_back(
            {voxels, other->frame(), other->palette(), {}, other->traits().has_cut_sides});
    }
    return apply(edit, own, volume.palette(), workers, &around);
}

}  // namespace karst::detail
